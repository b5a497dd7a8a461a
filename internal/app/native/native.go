// Package native gives native programs what the tab gets from the browser: the heavy modules, and a place for state.
package native

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"alcove/internal/document"
	"alcove/internal/document/documentapi"
	"alcove/internal/document/picture"
	"alcove/internal/extension/wasi"
	"alcove/internal/index"
	"alcove/internal/module"
	"alcove/internal/privacy/vault"
	"alcove/internal/sheet/service/sheetservice"
	"alcove/internal/sheet/service/sqlservice"
	"alcove/internal/workspace/text/gosyntax"
)

// Modules has a line for each directory of wasm/ but the core. All cores in a process can use it, since the shared
// modules know files by their content and callers by their session.
var Modules = &module.Local{
	Shared: map[string]func() module.Server{
		"document": document.Module,
		"ocr":      picture.Module,
		"pdf":      pdfModule,
		"sheet":    sheetservice.Module,
		"sql":      sqlservice.Module,
		"syntax":   gosyntax.Module,
		"vault":    func() module.Server { return vault.Module(time.Now) },
		"wasi":     wasiModule,
	},
	Private: map[string]func(context.Context, module.Folders) module.Server{
		"index": index.InMemory,
	},
}

// pdfModule only refuses, because the PDF reader is JavaScript.
func pdfModule() module.Server {
	return module.Server{documentapi.PDFText.Handle(func(context.Context, []byte) (documentapi.Text, error) {
		return documentapi.Text{}, errors.New("reading a PDF needs the page. Open this folder in Alcove's page, or save the PDF as text")
	})}
}

// wasiModule keeps its machine code with the state, which neither tools nor sandboxed commands can write to.
func wasiModule() module.Server {
	home, err := Home()
	if err != nil {
		return wasi.New("").Module()
	}
	return wasi.New(filepath.Join(home, "wasi-cache")).Module()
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
