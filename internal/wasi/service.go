// Package wasi runs WASI commands on wazero, each on copies of files in memory and with no way to the host.
package wasi

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"alcove/internal/wasi/job"
)

// keptModules bounds the compiled guests in memory. Each takes many times its file's size.
const keptModules = 4

// Service compiles guests and runs them, one at a time.
type Service struct {
	turn    chan struct{}
	runtime wazero.Runtime
	// compiled has the most recently used last.
	compiled []compiled
}

type compiled struct {
	hash   string
	module wazero.CompiledModule
}

// New makes a service. With a cacheDir, machine code is kept there for later processes.
func New(cacheDir string) *Service {
	// In a tab a guest is stopped by ending the worker, which spares a check in every loop.
	config := wazero.NewRuntimeConfig().WithDebugInfoEnabled(false).WithCloseOnContextDone(runtime.GOOS != "js")
	if cacheDir != "" {
		// Without a cache guests only start more slowly.
		if cache, err := wazero.NewCompilationCacheWithDir(cacheDir); err == nil {
			config = config.WithCompilationCache(cache)
		}
	}
	service := &Service{turn: make(chan struct{}, 1), runtime: wazero.NewRuntimeWithConfig(context.Background(), config)}
	wasi_snapshot_preview1.MustInstantiate(context.Background(), service.runtime)
	return service
}

// Answer serves one encoded job.Message.
func (s *Service) Answer(ctx context.Context, message []byte) ([]byte, error) {
	request, err := job.Decode(message)
	if err != nil {
		return nil, err
	}
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	var reply job.Message
	switch module := s.find(request.Module); {
	case module == nil && request.Compile && len(request.Bytes) > 0:
		err = s.compile(ctx, request.Module, request.Bytes)
	case module == nil:
		reply.Missing = true
	case !request.Compile:
		reply, err = run(ctx, s.runtime, module, request)
	}
	if err != nil {
		return nil, err
	}
	return reply.Encode(), nil
}

func (s *Service) find(hash string) wazero.CompiledModule {
	i := slices.IndexFunc(s.compiled, func(one compiled) bool { return one.hash == hash })
	if i < 0 {
		return nil
	}
	found := s.compiled[i]
	s.compiled = append(slices.Delete(s.compiled, i, i+1), found)
	return found.module
}

func (s *Service) compile(ctx context.Context, hash string, code []byte) error {
	module, err := s.runtime.CompileModule(experimental.WithCompilationWorkers(ctx, runtime.GOMAXPROCS(0)), code)
	if err != nil {
		return fmt.Errorf("its module cannot be compiled (%w). Build it again for WASI preview 1", err)
	}
	if module.ExportedFunctions()["_start"] == nil {
		return errors.Join(errors.New("its module has no _start. Build it as a WASI command, not as a library"), module.Close(ctx))
	}
	if s.compiled = append(s.compiled, compiled{hash, module}); len(s.compiled) > keptModules {
		err = s.compiled[0].module.Close(ctx)
		s.compiled = slices.Delete(s.compiled, 0, 1)
	}
	return err
}
