package wasi

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/experimental/sysfs"
	"github.com/tetratelabs/wazero/sys"

	"alcove/internal/extension/wasi/wasiapi"
)

const maxOutput = 1 << 20

// limitError is a limit that a guest has passed. A host function panics with it, which is how wazero unwinds a guest:
// an error code would let the guest try again for ever, or carry on and leave half a result.
type limitError struct{ error }

func exceed(format string, args ...any) {
	panic(limitError{fmt.Errorf("it was stopped at its limit of "+format, args...)})
}

// run grants only arguments, standard streams and the files. Wall clock and random numbers are wazero's fixed ones.
func run(ctx context.Context, runtime wazero.Runtime, module wazero.CompiledModule, request wasiapi.Command) (reply wasiapi.Outcome, err error) {
	defer func() {
		// A first memory above the limit panics outside the guest, where wazero does not catch it.
		if thrown := recover(); thrown != nil {
			err = fmt.Errorf("%v", thrown)
		}
	}()
	files, err := newFileSystem(request.Files)
	if err != nil {
		return reply, err
	}
	var printed output
	clock := clock{allowed: int64(time.Duration(request.Seconds) * time.Second)}
	config := wazero.NewModuleConfig().WithName("").WithArgs(request.Args...).
		WithStdin(bytes.NewReader(request.Stdin)).WithStdout(&printed).WithStderr(&printed).
		WithNanotime(clock.now, 1).WithNanosleep(clock.sleep).
		WithFSConfig(wazero.NewFSConfig().(sysfs.FSConfig).WithSysFSMount(files, "/"))
	allocate := func(_, _ uint64) experimental.LinearMemory { return &memory{limit: uint64(request.MemoryMB) << 20} }
	instance, err := runtime.InstantiateModule(experimental.WithMemoryAllocator(ctx, experimental.MemoryAllocatorFunc(allocate)), module, config)
	if err == nil {
		err = instance.Close(ctx)
	}
	reply.Output = printed
	if ctx.Err() != nil {
		return reply, ctx.Err()
	}
	if limit, ok := errors.AsType[limitError](err); ok {
		return reply, limit
	}
	if exit, ok := errors.AsType[*sys.ExitError](err); ok {
		reply.Status = exit.ExitCode()
		return reply, nil
	}
	if err != nil {
		cause, _, _ := strings.Cut(err.Error(), "\n")
		return crashed(printed, cause), nil
	}
	reply.Files, reply.Deleted = files.changes(request.Files)
	return reply, nil
}

// crashed reports a trap as a shell reports an abort, and keeps the output, where C and Rust say what went wrong.
func crashed(printed output, cause string) wasiapi.Outcome {
	const aborted = 134
	return wasiapi.Outcome{Status: aborted, Output: fmt.Appendf(printed, "\nIt crashed: %.300s", cause)}
}

// output holds both streams, in order.
type output []byte

func (o *output) Write(data []byte) (int, error) {
	if len(*o)+len(data) > maxOutput {
		exceed("%d MB of output. Give it less to do", maxOutput>>20)
	}
	*o = append(*o, data...)
	return len(data), nil
}

// clock moves only when it is read or slept on, so a sleep takes no time but counts toward the limit.
type clock struct{ nanos, allowed int64 }

func (c *clock) now() int64 {
	c.nanos += int64(10 * time.Microsecond)
	return c.nanos
}

func (c *clock) sleep(nanos int64) {
	if c.allowed -= nanos; c.allowed < 0 {
		panic(limitError{wasiapi.ErrTime})
	}
	c.nanos += nanos
}

// memory is a guest's linear memory.
type memory struct {
	data  []byte
	limit uint64
}

func (m *memory) Reallocate(size uint64) []byte {
	if size > m.limit {
		exceed("%d MB of memory. Give it less to do, or raise memoryMB in its manifest", m.limit>>20)
	}
	if size > uint64(cap(m.data)) {
		m.data = append(make([]byte, 0, min(2*size, m.limit)), m.data...)
	}
	m.data = m.data[:size]
	return m.data
}

func (m *memory) Free() { m.data = nil }
