//go:build !js

package pdfium

import (
	"context"
	"errors"
	"io"
	"os"
	"reflect"
	"runtime"

	gopdfium "github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// Native compiles PDFium on first use. With a cacheDir, which must hold nothing else, the machine code is kept there for
// later processes. Only one of its engines may be open at a time.
func Native(cacheDir string) Start {
	var (
		pool    gopdfium.Pool
		current *cappedMemory
	)
	allocate := experimental.MemoryAllocatorFunc(func(_, _ uint64) experimental.LinearMemory {
		current = &cappedMemory{limit: MaxMemory}
		return current
	})
	return func(ctx context.Context) (_ Engine, err error) {
		if pool == nil {
			if pool, err = compile(experimental.WithMemoryAllocator(context.Background(), allocate), cacheDir); err != nil {
				return nil, err
			}
		}
		instance, err := pool.GetInstanceWithContext(ctx)
		if err != nil {
			return nil, err
		}
		return &native{instance: instance, memory: current, functions: map[string]api.Function{}}, nil
	}
}

// compile does without a cache that is damaged, full or gone, and clears it for the next process.
func compile(ctx context.Context, cacheDir string) (gopdfium.Pool, error) {
	config := webassembly.Config{
		Context:  experimental.WithCompilationWorkers(ctx, runtime.GOMAXPROCS(0)),
		MaxTotal: 1, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
		RuntimeConfig: wazero.NewRuntimeConfig().WithDebugInfoEnabled(false).WithCloseOnContextDone(true).
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling),
	}
	if cacheDir == "" {
		return webassembly.Init(config)
	}
	if cache, err := wazero.NewCompilationCacheWithDir(cacheDir); err == nil {
		cached := config
		cached.RuntimeConfig = config.RuntimeConfig.WithCompilationCache(cache)
		if pool, err := webassembly.Init(cached); err == nil {
			return pool, nil
		}
		_ = os.RemoveAll(cacheDir)
	}
	return webassembly.Init(config)
}

// cappedMemory remembers a refusal, since PDFium may answer one by leaving something out in silence.
type cappedMemory struct {
	bytes   []byte
	limit   int
	refused bool
}

func (m *cappedMemory) Reallocate(size uint64) []byte {
	if size > uint64(m.limit) {
		m.refused = true
		return nil
	}
	if int(size) > cap(m.bytes) {
		room := 2 * int(size)
		if room > MaxMemory/4 {
			room = m.limit // it costs nothing until it is used, while every further copy would
		}
		m.bytes = append(make([]byte, 0, room), m.bytes...)
	}
	m.bytes = m.bytes[:size]
	return m.bytes
}

func (m *cappedMemory) Free() {}

type native struct {
	instance  gopdfium.Pdfium
	memory    *cappedMemory
	functions map[string]api.Function
}

// find reaches past go-pdfium's typed wrappers, which the tab cannot share, to the function itself. The type that has
// it is handed out but cannot be imported.
func (n *native) find(name string) (api.Function, error) {
	if known, ok := n.functions[name]; ok {
		return known, nil
	}
	lookUp := reflect.ValueOf(n.instance.GetImplementation()).MethodByName("Fn")
	export, ok := reflect.TypeAssert[api.Function](lookUp.Call([]reflect.Value{reflect.ValueOf(name)})[0])
	if !ok {
		return nil, errors.New("PDFium has no function " + name)
	}
	n.functions[name] = export
	return export, nil
}

func (n *native) Call(ctx context.Context, name string, args ...int32) (int32, error) {
	series, result := make([]Series, len(args)), []int32{0}
	for i, arg := range args {
		series[i].First = arg
	}
	err := n.CallEach(ctx, name, series, result)
	return result[0], err
}

func (n *native) CallEach(ctx context.Context, name string, args []Series, results []int32) error {
	function, err := n.find(name)
	stack := make([]uint64, len(args)+1)
	for i := 0; i < len(results) && err == nil; i++ {
		for place, arg := range args {
			if stack[place] = api.EncodeI32(arg.First + int32(i)*arg.Step); arg.List != nil {
				stack[place] = api.EncodeI32(arg.List[i])
			}
		}
		if err = function.CallWithStack(ctx, stack); n.memory.refused {
			err = ErrMemory
		}
		results[i] = api.DecodeI32(stack[0])
	}
	return err
}

func (n *native) Read(address int32, into []byte)  { copy(into, n.memory.bytes[address:]) }
func (n *native) Write(address int32, data []byte) { copy(n.memory.bytes[address:], data) }
func (n *native) Limit(size int)                   { n.memory.limit = size }
func (n *native) Size() int                        { return len(n.memory.bytes) }

func (n *native) Close() {
	_ = n.instance.Kill() // it fails only if it was closed before
	n.memory.bytes = nil
}
