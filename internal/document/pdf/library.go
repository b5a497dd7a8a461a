package pdf

import (
	"context"
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"unicode/utf16"

	"alcove/internal/document/pdf/layout"
	"alcove/internal/document/pdf/pdfium"
)

// library calls PDFium's C interface. After the first failure, which it keeps, every call gives zeros.
type library struct {
	engine pdfium.Engine
	ctx    context.Context //nolint:containedctx // It is that of the call being served.
	err    error

	// room is the engine's memory for what functions write, and roomSize its length.
	room, roomSize int32
	// These are used again by each call, since a page makes hundreds of kilobytes of them.
	args    []int32
	results []float64
	written []byte
	glyphs  []layout.Glyph
}

func (l *library) fail(err error) {
	if l.err == nil {
		l.err = err
	}
}

// call runs a function that gives a handle, a count or a truth value.
func (l *library) call(function string, args ...int32) int32 {
	numbers := make([]float64, len(args))
	for i, arg := range args {
		numbers[i] = float64(arg)
	}
	return int32(l.callWith(function, numbers...))
}

func (l *library) callWith(function string, args ...float64) (result float64) {
	if l.err == nil {
		result, l.err = l.engine.Call(l.ctx, function, args...)
	}
	return result
}

func (l *library) allocate(size int) int32 {
	address := l.call("malloc", int32(max(size, 1)))
	if address == 0 {
		l.fail(pdfium.ErrMemory)
	}
	return address
}

// reserve gives the address of room for output, which lasts until the next reserve.
func (l *library) reserve(size int) int32 {
	if size > int(l.roomSize) {
		l.call("free", l.room)
		l.roomSize = int32(max(size, 1<<16))
		l.room = l.allocate(int(l.roomSize))
	}
	return l.room
}

// read gives the start of the room, until the next read.
func (l *library) read(size int) record {
	l.written = slices.Grow(l.written[:0], size)[:size]
	if l.err != nil {
		clear(l.written)
	} else if size > 0 {
		l.engine.Read(l.room, l.written)
	}
	return l.written
}

// A record is what functions have written. Its methods count in values of their type.
type record []byte

func (r record) float(i int) float64 {
	return float64(math.Float32frombits(binary.LittleEndian.Uint32(r[4*i:])))
}

func (r record) double(i int) float64 {
	return math.Float64frombits(binary.LittleEndian.Uint64(r[8*i:]))
}

func (r record) matrix(i int) matrix {
	return matrix{r.float(6 * i), r.float(6*i + 1), r.float(6*i + 2), r.float(6*i + 3), r.float(6*i + 4), r.float(6*i + 5)}
}

// A series gives one argument for each of many calls: from a list, or else counting from first by step.
type series struct {
	first, step int32
	list        []int32
}

func always(value int32) series { return series{first: value} }
func among(list []int32) series { return series{list: list} }

var counting = series{step: 1}

// each runs a function count times. The results last until the next each.
func (l *library) each(function string, count int, args ...series) []float64 {
	l.args = slices.Grow(l.args[:0], count*len(args))[:count*len(args)]
	l.results = slices.Grow(l.results[:0], count)[:count]
	all, width := l.args, len(args)
	for column, arg := range args {
		for i, value := range arg.list {
			all[i*width+column] = value
		}
		for at, value := column, arg.first; arg.list == nil && at < len(all); at, value = at+width, value+arg.step {
			all[at] = value
		}
	}
	if l.err == nil && count > 0 {
		l.err = l.engine.CallEach(l.ctx, function, all, l.results)
	}
	if l.err != nil {
		clear(l.results)
	}
	return l.results
}

// eachWhole is each for a function that gives handles or other whole numbers, which it copies.
func (l *library) eachWhole(function string, count int, args ...series) []int32 {
	whole := make([]int32, count)
	for i, result := range l.each(function, count, args...) {
		whole[i] = int32(result)
	}
	return whole
}

// eachWriting is each for a function whose last arguments point to some values, of a size each, for it to write.
func (l *library) eachWriting(function string, count int, values, size int32, args ...series) record {
	room := l.reserve(count * int(values*size))
	for i := range values {
		args = append(args, series{first: room + i*size, step: values * size})
	}
	l.each(function, count, args...)
	return l.read(count * int(values*size))
}

// maxString is far above what anyone types into a note or a field.
const maxString = 1 << 20

// readString runs a function that writes UTF-16 into a buffer, whose address and length are its last arguments. The text comes
// back on one line.
func (l *library) readString(function string, args ...int32) string {
	size := l.call(function, append(args, 0, 0)...)
	if size > maxString {
		l.fail(errCrowded)
	}
	if size <= 2 || l.err != nil {
		return ""
	}
	l.call(function, append(args, l.reserve(int(size)), size)...)
	written, units := l.read(int(size)), make([]uint16, size/2)
	for i := range units {
		units[i] = binary.LittleEndian.Uint16(written[2*i:])
	}
	return strings.Join(strings.FieldsFunc(string(utf16.Decode(units)), func(r rune) bool { return r <= ' ' }), " ")
}

// lend copies data into the engine for as long as use runs.
func (l *library) lend(data []byte, use func(address int32)) {
	address := l.allocate(len(data))
	if l.err == nil {
		l.engine.Write(address, data)
		use(address)
		l.call("free", address)
	}
}
