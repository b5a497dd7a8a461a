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
)

// keptModules bounds the compiled guests in memory. Each takes many times its file's size.
const keptModules = 4

const inTab = runtime.GOOS == "js"

// Service compiles guests and runs them, one at a time.
type Service struct {
	turn chan struct{}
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
	service := &Service{turn: make(chan struct{}, 1), plain: newRuntime(config), cacheDir: cacheDir}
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

// Answer serves one encoded wasiapi.Message.
func (s *Service) Answer(ctx context.Context, message []byte) ([]byte, error) {
	request, err := wasiapi.Decode(message)
	if err != nil {
		return nil, err
	}
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	var reply wasiapi.Message
	switch guest := s.find(request.Module); {
	case guest == nil && request.Compile && len(request.Bytes) > 0:
		err = s.compile(ctx, request.Module, request.Bytes)
	case guest == nil:
		reply.Missing = true
	case !request.Compile:
		reply, err = run(ctx, guest.runtime, guest.module, request)
	}
	if err != nil {
		return nil, err
	}
	return reply.Encode(), nil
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
