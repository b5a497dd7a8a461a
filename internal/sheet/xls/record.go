package xls

import (
	"encoding/binary"
	"fmt"
	"unicode/utf16"

	"golang.org/x/text/encoding"
)

// Record types, under their names in the specification [MS-XLS].
const (
	idFormula    = 0x0006
	idEOF        = 0x000A
	idDate1904   = 0x0022
	idFilePass   = 0x002F
	idContinue   = 0x003C
	idCodePage   = 0x0042
	idUncalced   = 0x005E
	idBoundSheet = 0x0085
	idMulRK      = 0x00BD
	idRString    = 0x00D6
	idXF         = 0x00E0
	idMergeCells = 0x00E5
	idSST        = 0x00FC
	idLabelSST   = 0x00FD
	idNumber     = 0x0203
	idLabel      = 0x0204
	idBoolErr    = 0x0205
	idString     = 0x0207
	idRow        = 0x0208
	idRK         = 0x027E
	idFormat     = 0x041E
	idBOF        = 0x0809
)

const headerSize = 4

var little = binary.LittleEndian

func damaged(format string, args ...any) error {
	return fmt.Errorf("the workbook is damaged: %s; open it in a spreadsheet program and save it again", fmt.Sprintf(format, args...))
}

// record reads the fields of one record and of the CONTINUE records after it. Reading past the
// end gives zeros and sets short, so that a caller checks once.
type record struct {
	id        uint16
	data      []byte // what is left of the current part
	continued []byte // the parts after it, with their headers
	short     bool
}

// cutRecord splits the first record off a stream.
func cutRecord(stream []byte) (r record, rest []byte, err error) {
	for rest = stream; len(rest) == len(stream) || len(rest) >= 2 && little.Uint16(rest) == idContinue; {
		if len(rest) < headerSize || len(rest) < headerSize+int(little.Uint16(rest[2:])) {
			return r, nil, damaged("it is cut short")
		}
		rest = rest[headerSize+int(little.Uint16(rest[2:])):]
	}
	r = record{id: little.Uint16(stream), continued: stream[:len(stream)-len(rest)]}
	if r.id == 0 {
		return r, nil, damaged("part of it is blank")
	}
	r.nextPart()
	return r, rest, nil
}

func (r *record) nextPart() {
	if len(r.continued) == 0 {
		r.short = true
		return
	}
	end := headerSize + int(little.Uint16(r.continued[2:]))
	r.data, r.continued = r.continued[headerSize:end], r.continued[end:]
}

func (r *record) exhausted() bool { return len(r.data) == 0 && len(r.continued) == 0 }

// take returns up to n bytes, stopping at the end of a part.
func (r *record) take(n int) []byte {
	for len(r.data) == 0 && !r.short {
		r.nextPart()
	}
	n = min(n, len(r.data))
	taken := r.data[:n]
	r.data = r.data[n:]
	return taken
}

func (r *record) bytes(n int) []byte {
	if n <= len(r.data) {
		taken := r.data[:n:n]
		r.data = r.data[n:]
		return taken
	}
	joined := make([]byte, n)
	for filled := 0; filled < n && !r.short; {
		filled += copy(joined[filled:], r.take(n-filled))
	}
	return joined
}

func (r *record) skip(n int) {
	for n > 0 && !r.short {
		n -= len(r.take(n))
	}
}

func (r *record) u8() int     { return int(r.bytes(1)[0]) }
func (r *record) u16() int    { return int(little.Uint16(r.bytes(2))) }
func (r *record) u32() uint32 { return little.Uint32(r.bytes(4)) }
func (r *record) u64() uint64 { return little.Uint64(r.bytes(8)) }

// Flags of a BIFF8 string.
const (
	wideText     = 0x01
	phoneticText = 0x04
	richText     = 0x08
)

// unicodeText reads a BIFF8 string of so many UTF-16 units. Each part that the characters run
// into says anew whether they take one byte or two.
func (r *record) unicodeText(length int) string {
	if length == 0 && r.exhausted() {
		return ""
	}
	flags, trailer := r.u8(), 0
	if flags&richText != 0 {
		trailer += 4 * r.u16()
	}
	if flags&phoneticText != 0 {
		trailer += int(r.u32())
	}
	units := make([]uint16, 0, min(length, 256))
	for len(units) < length && !r.short {
		switch {
		case len(r.data) == 0:
			flags = r.u8()
		case flags&wideText != 0:
			units = append(units, uint16(r.u16()))
		default:
			for _, c := range r.take(length - len(units)) {
				units = append(units, uint16(c))
			}
		}
	}
	r.skip(trailer)
	return string(utf16.Decode(units))
}

// legacyText reads a BIFF5 string of so many bytes.
func (r *record) legacyText(length int, codePage encoding.Encoding) string {
	// These decoders put U+FFFD for what they do not know, and never fail.
	text, _ := codePage.NewDecoder().Bytes(r.bytes(length))
	return string(text)
}
