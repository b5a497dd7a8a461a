// Package pdfium runs PDFium's wasm build: on wazero natively, and on the browser's own engine in the tab. Both run the
// same bytes, and neither gives them a file system.
package pdfium

import (
	"context"
	"errors"
	"unsafe"
)

// MaxMemory is the highest limit.
const MaxMemory = 384 << 20

// ErrMemory says that a call needed more than the limit.
var ErrMemory = errors.New("out of memory")

// Engine is a running copy of PDFium, for one goroutine at a time. After an error it is only fit to be closed.
type Engine interface {
	// Call runs a function of PDFium's C interface that takes and gives only whole numbers, handles and addresses.
	Call(ctx context.Context, function string, args ...int32) (int32, error)
	// CallEach runs a function of up to five arguments once for each result. In the tab that is one crossing into
	// JavaScript, which costs as much as a hundred of the calls.
	CallEach(ctx context.Context, function string, args []Series, results []int32) error
	// Read and Write copy from and to memory that PDFium has allocated.
	Read(address int32, into []byte)
	Write(address int32, data []byte)
	// Limit sets the size that it may grow to.
	Limit(size int)
	// Size is the memory that it has taken, which never shrinks.
	Size() int
	Close()
}

// Series gives one argument for each of many calls: from List, or else counting from First by Step.
type Series struct {
	First, Step int32
	List        []int32
}

// BytesOf is the memory of some numbers, for Read and Write. Wasm is little-endian, as is every system that Alcove is
// built for.
func BytesOf[T byte | int32 | uint16 | float32 | float64](numbers []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(numbers))), len(numbers)*int(unsafe.Sizeof(T(0))))
}

// Start makes an Engine.
type Start func(context.Context) (Engine, error)
