// Package javascript is the native module that runs JavaScript, on QuickJS in wazero. The part of Node that scripts get is in
// runtime/, which runs inside QuickJS. The tab runs the same two through static/host/javascript-worker.js.
package javascript

import (
	"context"
	"embed"
	"errors"
	"os"
	"runtime"
	"sync"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"alcove/internal/module"
	"alcove/internal/script/scriptapi"
)

//go:embed all:built runtime/*.js
var embedded embed.FS

// mostPages bounds what QuickJS does not count against its own limit, at 1 GB.
const mostPages = 1 << 14

// Module compiles QuickJS on first use. With a cacheDir, which must hold nothing else, the machine code is kept there.
func Module(cacheDir string) module.Server {
	load := sync.OnceValues(func() (*engine, error) { return compile(cacheDir) })
	return module.Server{
		scriptapi.Run(scriptapi.JavaScript).Handle(func(ctx context.Context, program scriptapi.Program) (scriptapi.Exit, error) {
			type outcome struct {
				exit scriptapi.Exit
				err  error
			}
			// QuickJS heeds a stop only between its steps, and the caller does not wait for a long one.
			done := make(chan outcome, 1)
			go func() {
				var got outcome
				var compiled *engine
				if compiled, got.err = load(); got.err == nil {
					got.exit.Status, got.err = compiled.run(ctx, program)
				}
				done <- got
			}()
			select {
			case got := <-done:
				return got.exit, got.err
			case <-ctx.Done():
				return scriptapi.Exit{}, ctx.Err()
			}
		}),
	}
}

type engine struct {
	runtime wazero.Runtime
	quickJS wazero.CompiledModule
}

// compile does without a cache that is damaged, full or gone, and clears it for the next process.
func compile(cacheDir string) (*engine, error) {
	code, err := embedded.ReadFile("built/quickjs.wasm")
	if err != nil {
		return nil, errors.New("this program was built without QuickJS; run `make vendor` in its checkout, and build it again")
	}
	config := wazero.NewRuntimeConfig().WithDebugInfoEnabled(false).WithMemoryLimitPages(mostPages)
	if cacheDir != "" {
		if cache, err := wazero.NewCompilationCacheWithDir(cacheDir); err == nil {
			if cached, err := newEngine(config.WithCompilationCache(cache), code); err == nil {
				return cached, nil
			}
			_ = os.RemoveAll(cacheDir)
		}
	}
	return newEngine(config, code)
}

func newEngine(config wazero.RuntimeConfig, code []byte) (e *engine, err error) {
	ctx := experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0))
	e = &engine{runtime: wazero.NewRuntimeWithConfig(ctx, config)}
	if _, err = wasi_snapshot_preview1.Instantiate(ctx, e.runtime); err != nil { // with no directory, so only for the clock
		return nil, err
	}
	if err = addImports(ctx, e.runtime); err != nil {
		return nil, err
	}
	e.quickJS, err = e.runtime.CompileModule(ctx, code)
	return e, err
}
