package native

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"alcove/internal/extension/wasi"
)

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

// guests knows modules by their content, so all projects can share it. Its cache holds machine code, and so
// belongs with the state, which neither tools nor sandboxed commands can write to.
var guests = sync.OnceValue(func() *wasi.Service {
	home, err := Home()
	if err != nil {
		return wasi.New("")
	}
	return wasi.New(filepath.Join(home, "wasi-cache"))
})

// CallWASI implements wasiapi.Modules.
func (Modules) CallWASI(ctx context.Context, message []byte) ([]byte, error) {
	return guests().Answer(ctx, message)
}
