// Package native gives native programs what the tab gets from the browser: the heavy modules, and a place for state.
package native

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"alcove/internal/connector"
	"alcove/internal/document"
	"alcove/internal/document/pdf"
	"alcove/internal/document/pdf/pdfium"
	"alcove/internal/document/picture"
	"alcove/internal/extension/wasi"
	"alcove/internal/index"
	"alcove/internal/module"
	"alcove/internal/privacy/vault"
	"alcove/internal/script/javascript"
	"alcove/internal/sheet/service/sheetservice"
	"alcove/internal/sheet/service/sqlservice"
	"alcove/internal/workspace/text/gosyntax"
	"alcove/internal/workspace/text/jssyntax"
)

// Modules has a line for each directory of wasm/ but the core. All cores in a process can use it, since the shared
// modules know files by their content and callers by their session.
var Modules = &module.Local{
	Shared: map[string]func() module.Server{
		"connector":  connector.Module,
		"document":   document.Module,
		"javascript": func() module.Server { return javascript.Module(cacheDir("javascript-cache")) },
		"jssyntax":   jssyntax.Module,
		"ocr":        func() module.Server { return picture.Module(cacheDir("font-cache")) },
		"pdf":        func() module.Server { return pdf.Module(pdfium.Native(cacheDir("pdf-cache"))) },
		"sheet":      sheetservice.Module,
		"sql":        sqlservice.Module,
		"syntax":     gosyntax.Module,
		"vault":      func() module.Server { return vault.Module(time.Now) },
		"wasi":       func() module.Server { return wasi.New(cacheDir("wasi-cache")).Module() },
	},
	Private: map[string]func(context.Context, module.Folders) module.Server{
		"index": index.InMemory,
	},
}

// cacheDir is where machine code is kept, or "" for nowhere. It is with the state, which neither tools nor sandboxed
// commands can write to.
func cacheDir(name string) string {
	home, err := Home()
	if err != nil {
		return ""
	}
	return filepath.Join(home, name)
}

// Home is the directory of the native programs' state.
func Home() (string, error) {
	if home := os.Getenv("ALCOVE_HOME"); home != "" {
		return home, nil
	}
	config, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("set ALCOVE_HOME to a directory for Alcove's state: %w", err)
	}
	return filepath.Join(config, "alcove"), nil
}
