// Package wasiapi is what the core knows of running a WASI command: the messages to and from the module that does it.
package wasiapi

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"alcove/internal/document/documentapi"
)

// Modules passes a message to the WASI module, and gives its answer. Cancelling ctx stops the guest.
type Modules interface {
	CallWASI(ctx context.Context, message []byte) ([]byte, error)
}

// Header is the part of a request or a reply that is not bulk.
type Header struct {
	// Module is the SHA-256 of the guest's code.
	Module string
	// Compile asks only that the message's bytes be compiled, and kept as Module.
	Compile bool
	// Args starts with the program's name.
	Args     []string
	Seconds  int
	MemoryMB int

	// Missing answers a request for a module that has to be compiled first.
	Missing bool
	Status  uint32
	Deleted []string
}

// Message is a request or a reply.
type Message struct {
	Header
	// Bytes are the code to compile, the guest's standard input, or all that it printed.
	Bytes []byte
	// Files are what the guest is given, or what it created and changed. A path that ends in "/" is a directory.
	Files []documentapi.File
}

// Encode packs a message.
func (m Message) Encode() []byte {
	header, _ := json.Marshal(m.Header) // strings and numbers always encode
	return documentapi.Append(nil, append([]documentapi.File{{Data: header}, {Data: m.Bytes}}, m.Files...))
}

// Decode undoes Encode. The result shares the memory of raw.
func Decode(raw []byte) (m Message, err error) {
	parts, err := documentapi.Split(raw)
	if err != nil || len(parts) < 2 {
		return m, errors.New("the message of the WASI module is cut short")
	}
	m.Bytes, m.Files = parts[1].Data, parts[2:]
	err = json.Unmarshal(parts[0].Data, &m.Header)
	return m, err
}

// ErrTime ends a guest that ran or slept for longer than it may.
var ErrTime = errors.New("it was stopped at its time limit. Give it less to do, or raise seconds in its manifest")

var errSlowCompile = errors.New("its module took over two minutes to compile. Build a smaller one")

// Run has code compiled if need be, which does not count toward the guest's time, and runs it.
func Run(ctx context.Context, modules Modules, code []byte, request Message) (Message, error) {
	const loading = 2 * time.Minute
	// This first call may have to fetch the module and start its worker.
	known, err := call(ctx, modules, Message{Header: Header{Module: request.Module, Compile: true}}, loading, errSlowCompile)
	if err == nil && known.Missing {
		_, err = call(ctx, modules, Message{Header: Header{Module: request.Module, Compile: true}, Bytes: code}, loading, errSlowCompile)
	}
	if err != nil {
		return Message{}, err
	}
	reply, err := call(ctx, modules, request, time.Duration(request.Seconds)*time.Second, ErrTime)
	if err == nil && reply.Missing {
		err = errors.New("its module was unloaded before it could run. Call it again")
	}
	return reply, err
}

// call keeps the time on this side, since no timer fires in a worker that is busy with a guest.
func call(ctx context.Context, modules Modules, request Message, limit time.Duration, late error) (Message, error) {
	message := request.Encode()
	timed, cancel := context.WithCancel(ctx)
	defer cancel()
	defer time.AfterFunc(limit, cancel).Stop()
	answer, err := modules.CallWASI(timed, message)
	switch {
	case err == nil:
		return Decode(answer)
	case ctx.Err() != nil:
		err = ctx.Err()
	case timed.Err() != nil:
		err = late
	}
	return Message{}, err
}
