// Package pdfium runs PDFium's wasm build: on wazero natively, and on the browser's own engine in the tab. Both run the
// same bytes, and neither gives them a file system.
package pdfium

import (
	"context"
	"errors"
)

// MaxMemory is all that one copy may take, with the open file.
const MaxMemory = 384 << 20

// ErrMemory says that a call needed more than MaxMemory.
var ErrMemory = errors.New("out of memory")

// Engine is a running copy of PDFium, for one goroutine at a time. After an error it is only fit to be closed.
type Engine interface {
	// Call runs a function of PDFium's C interface. Handles and addresses are numbers too.
	Call(ctx context.Context, function string, args ...float64) (float64, error)
	// CallEach runs a function once for each result, on an equal share of args. In the tab that is one crossing into
	// JavaScript, which costs as much as a hundred of the calls.
	CallEach(ctx context.Context, function string, args []int32, results []float64) error
	// Read and Write copy from and to memory that PDFium has allocated.
	Read(address int32, into []byte)
	Write(address int32, data []byte)
	// Size is the memory that it has taken, which never shrinks.
	Size() int
	Close()
}

// Start makes an Engine.
type Start func(context.Context) (Engine, error)
