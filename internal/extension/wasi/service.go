// Package wasi runs WASI commands on wazero, each on copies of files in memory and with no way to the host.
package wasi

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"alcove/internal/extension/wasi/wasiapi"
	"alcove/internal/module"
	"alcove/internal/platform/pace"
)

// keptModules bounds the compiled guests in memory. Each takes many times its file's size.
const keptModules = 4

const inTab = runtime.GOOS == "js"

// Service compiles guests and runs them, one at a time.
type Service struct {
	turn pace.Turn
	// plain has no cache. cached is nil unless there is one.
	plain, cached wazero.Runtime
	cacheDir      string
	// compiled has the most recently used last.
	compiled []compiled
}

type compiled struct {
	hash    string
	runtime wazero.Runtime
	module  wazero.CompiledModule
}

// New makes a service. With a cacheDir, which must hold nothing else, machine code is kept there for later processes.
func New(cacheDir string) *Service {
	// In a tab a guest is stopped by ending the worker, which spares a check in every loop.
	config := wazero.NewRuntimeConfig().WithDebugInfoEnabled(false).WithCloseOnContextDone(!inTab)
	service := &Service{turn: pace.NewTurn(), plain: newRuntime(config), cacheDir: cacheDir}
	if cacheDir != "" {
		// Without a cache guests only start more slowly.
		if cache, err := wazero.NewCompilationCacheWithDir(cacheDir); err == nil {
			service.cached = newRuntime(config.WithCompilationCache(cache))
		}
	}
	return service
}

func newRuntime(config wazero.RuntimeConfig) wazero.Runtime {
	made := wazero.NewRuntimeWithConfig(context.Background(), config)
	wasi_snapshot_preview1.MustInstantiate(context.Background(), made)
	return made
}

// Module serves the calls of wasiapi.
func (s *Service) Module() module.Server {
	return module.Server{
		inTurn(s, wasiapi.IsCompiled, func(_ context.Context, hash string) (bool, error) { return s.find(hash) != nil, nil }),
		inTurn(s, wasiapi.Compile, func(ctx context.Context, code wasiapi.Code) (module.None, error) {
			return module.None{}, s.compile(ctx, code.Hash, code.Bytes)
		}),
		inTurn(s, wasiapi.Execute, s.execute),
	}
}

func inTurn[Request, Reply any](s *Service, f module.Func[Request, Reply], handle func(context.Context, Request) (Reply, error)) module.Handler {
	return f.Handle(func(ctx context.Context, request Request) (reply Reply, err error) {
		if err := s.turn.Take(ctx); err != nil {
			return reply, err
		}
		defer s.turn.Release()
		return handle(ctx, request)
	})
}

func (s *Service) execute(ctx context.Context, command wasiapi.Command) (wasiapi.Outcome, error) {
	guest := s.find(command.Hash)
	if guest == nil {
		return wasiapi.Outcome{}, errors.New("its module was unloaded before it could run. Call it again")
	}
	return run(ctx, guest.runtime, guest.module, command)
}

func (s *Service) find(hash string) *compiled {
	i := slices.IndexFunc(s.compiled, func(one compiled) bool { return one.hash == hash })
	if i < 0 {
		return nil
	}
	found := s.compiled[i]
	s.compiled = append(slices.Delete(s.compiled, i, i+1), found)
	return &found
}

func (s *Service) compile(ctx context.Context, hash string, code []byte) error {
	if s.find(hash) != nil {
		return nil // another caller was first
	}
	guest, err := s.translate(experimental.WithCompilationWorkers(ctx, runtime.GOMAXPROCS(0)), code)
	if err != nil {
		return fmt.Errorf("its module cannot be compiled (%w). Build it again for WASI preview 1", err)
	}
	if guest.module.ExportedFunctions()["_start"] == nil {
		return errors.Join(errors.New("its module has no _start. Build it as a WASI command, not as a library"), guest.module.Close(ctx))
	}
	guest.hash = hash
	if s.compiled = append(s.compiled, guest); len(s.compiled) > keptModules {
		err = s.compiled[0].module.Close(ctx)
		s.compiled = slices.Delete(s.compiled, 0, 1)
	}
	return err
}

// translate does without a cache that is damaged, full or gone, and clears it for the next process.
func (s *Service) translate(ctx context.Context, code []byte) (guest compiled, err error) {
	if code, err = restrain(code); err != nil {
		return guest, err
	}
	if guest.runtime = s.cached; s.cached != nil {
		if guest.module, err = s.cached.CompileModule(ctx, code); err == nil || ctx.Err() != nil {
			return guest, err
		}
	}
	guest.runtime = s.plain
	if guest.module, err = s.plain.CompileModule(ctx, code); err == nil && s.cached != nil {
		s.cached, _ = nil, os.RemoveAll(s.cacheDir)
	}
	return guest, err
}
