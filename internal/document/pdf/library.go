package pdf

import (
	"context"
	"io"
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
	results  []int32
	floats   []float32
	origins  []float64
	glyphs   []layout.Glyph
	inflater io.Reader
}

func (l *library) fail(err error) {
	if l.err == nil {
		l.err = err
	}
}

func (l *library) call(function string, args ...int32) (result int32) {
	if l.err == nil {
		result, l.err = l.engine.Call(l.ctx, function, args...)
	}
	if l.err != nil {
		return 0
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

// readRoom gives the first count numbers in the room, in the memory of spare if that has enough.
func readRoom[T byte | int32 | uint16 | float32 | float64](l *library, spare []T, count int) []T {
	numbers := slices.Grow(spare[:0], count)[:count]
	if l.err != nil {
		clear(numbers)
	} else if count > 0 {
		l.engine.Read(l.room, pdfium.BytesOf(numbers))
	}
	return numbers
}

type series = pdfium.Series

func always(value int32) series { return series{First: value} }
func among(list []int32) series { return series{List: list} }

var counting = series{Step: 1}

// each runs a function count times.
func (l *library) each(function string, count int, args ...series) []int32 {
	results := make([]int32, count)
	l.repeat(function, args, results)
	return results
}

func (l *library) repeat(function string, args []series, results []int32) {
	if l.err == nil && len(results) > 0 {
		l.err = l.engine.CallEach(l.ctx, function, args, results)
	}
	if l.err != nil {
		clear(results)
	}
}

// eachWriting is each for a function whose last arguments are some pointers, through each of which it writes size bytes.
// They are left in the room.
func (l *library) eachWriting(function string, count int, pointers, size int32, args ...series) {
	room := l.reserve(count * int(pointers*size))
	for i := range pointers {
		args = append(args, series{First: room + i*size, Step: pointers * size})
	}
	l.results = slices.Grow(l.results[:0], count)[:count]
	l.repeat(function, args, l.results)
}

// A record is floats that functions have written.
type record []float32

func (r record) float(i int) float64 { return float64(r[i]) }

func (r record) matrix(i int) matrix {
	return matrix{r.float(6 * i), r.float(6*i + 1), r.float(6*i + 2), r.float(6*i + 3), r.float(6*i + 4), r.float(6*i + 5)}
}

// eachRecord is eachWriting with so many floats at each pointer. They last until the next eachRecord.
func (l *library) eachRecord(function string, count int, pointers, floats int32, args ...series) record {
	l.eachWriting(function, count, pointers, 4*floats, args...)
	l.floats = readRoom(l, l.floats, count*int(pointers*floats))
	return l.floats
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
	units := readRoom[uint16](l, nil, int(size/2))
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
