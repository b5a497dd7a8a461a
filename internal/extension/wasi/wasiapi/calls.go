// Package wasiapi declares the calls to the module that runs WASI commands, and holds their time limits.
package wasiapi

import (
	"context"
	"errors"
	"time"

	"alcove/internal/document/documentapi"
	"alcove/internal/module"
)

var (
	// IsCompiled tells whether the module still holds the code that has this hash.
	IsCompiled = module.Func[string, bool]{Module: "wasi", Name: "isCompiled"}
	// Compile readies code to run, and keeps it under its hash.
	Compile = module.Func[Code, module.None]{Module: "wasi", Name: "compile"}
	// Execute runs code that is compiled. Cancelling the call stops the guest.
	Execute = module.Func[Command, Outcome]{Module: "wasi", Name: "execute"}
)

// Code is a guest's .wasm file, with its SHA-256.
type Code struct {
	Hash  string
	Bytes []byte
}

// Command is one run of a guest.
type Command struct {
	// Hash is that of the guest's Code.
	Hash string
	// Args starts with the program's name.
	Args     []string
	Seconds  int
	MemoryMB int
	Stdin    []byte
	// Files are what the guest is given. A path that ends in "/" is a directory.
	Files []documentapi.File
}

// Outcome is what a guest did.
type Outcome struct {
	Status uint32
	// Output is all that it printed.
	Output []byte
	// Files are those that it created or changed.
	Files   []documentapi.File
	Deleted []string
}

// ErrTime ends a guest that ran or slept for longer than it may.
var ErrTime = errors.New("it was stopped at its time limit. Give it less to do, or raise seconds in its manifest")

var errSlowCompile = errors.New("its module took over two minutes to compile. Build a smaller one")

// Run has code compiled if need be, which does not count toward the guest's time, and runs it.
func Run(ctx context.Context, modules module.Caller, code []byte, command Command) (Outcome, error) {
	const loading = 2 * time.Minute
	// This first call may have to fetch the module and start its worker.
	compiled, err := callWithin(ctx, modules, IsCompiled, command.Hash, loading, errSlowCompile)
	if err == nil && !compiled {
		_, err = callWithin(ctx, modules, Compile, Code{command.Hash, code}, loading, errSlowCompile)
	}
	if err != nil {
		return Outcome{}, err
	}
	return callWithin(ctx, modules, Execute, command, time.Duration(command.Seconds)*time.Second, ErrTime)
}

// callWithin keeps the time on this side, since no timer fires in a worker that is busy with a guest.
func callWithin[Request, Reply any](
	ctx context.Context, modules module.Caller, f module.Func[Request, Reply], request Request, limit time.Duration, late error,
) (Reply, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, late)
	defer cancel()
	reply, err := f.Call(ctx, modules, request)
	if err != nil && errors.Is(context.Cause(ctx), late) {
		err = late
	}
	return reply, err
}
