package table

import (
	"context"
	"encoding/binary"
	"slices"
	"strings"
	"unicode"

	"alcove/internal/sheet/cell"
)

// row is a row with values, packed into one string so that a million of them take little more than their text:
// for each cell a kind, a number format if it has one, a length and the text.
type row struct {
	packed string
	line   int    // from 1, as a spreadsheet shows it
	fields uint16 // how many it has in the file, with the empty ones at its end
	spaced uint16 // see onlySpaced
	kind   rowKind
	hidden bool
}

// rowKind is a row's part in a table.
type rowKind uint8

const (
	dataRow rowKind = iota
	summaryRow
	noteRow
	shiftedRow
	unclearRow
)

var rowKinds = [...]string{dataRow: "data", summaryRow: "summary", noteRow: "note", shiftedRow: "shifted", unclearRow: "unclear"}

func readRows(ctx context.Context, source cell.Source, sheet int) (rows []row, width int, notes []string, err error) {
	var buffer []byte
	var tidied []cell.Cell
	records := cell.LayoutOf(source, sheet).Records
	notes, err = source.Rows(ctx, sheet, func(index int, cells []cell.Cell) error {
		tidied = tidied[:0]
		for _, c := range cells {
			c.Text = tidy(c.Text)
			tidied = append(tidied, c)
		}
		if tidied = cell.Trim(tidied); len(tidied) > 0 || records { // a record without values still counts
			buffer, width = pack(buffer[:0], tidied), max(width, len(tidied))
			rows = append(rows, row{packed: string(buffer), line: index + 1, fields: uint16(min(len(cells), cell.MaxColumns)), spaced: uint16(onlySpaced(cells))})
		}
		return nil
	})
	layout := cell.LayoutOf(source, sheet)
	for i := range rows {
		_, rows[i].hidden = slices.BinarySearch(layout.HiddenRows, rows[i].line-1)
	}
	return rows, width, append(notes, spreadMerged(rows, layout.Merged)...), err
}

// formatted marks a packed kind that a number format follows.
const formatted = 0x80

func pack(buffer []byte, cells []cell.Cell) []byte {
	for _, c := range cells {
		if buffer = append(buffer, byte(c.Kind)); c.Code != 0 {
			buffer[len(buffer)-1] |= formatted
			buffer = binary.AppendUvarint(buffer, uint64(c.Code))
		}
		buffer = append(binary.AppendUvarint(buffer, uint64(len(c.Text))), c.Text...)
	}
	return buffer
}

// tidy removes padding, and the ="007" wrapping with which exports protect codes.
func tidy(text string) string {
	text = strings.TrimFunc(text, isPadding)
	if len(text) > 2 && strings.HasPrefix(text, `="`) && strings.IndexByte(text[2:], '"') == len(text)-3 {
		return text[2 : len(text)-1]
	}
	return text
}

func isPadding(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' }

// unpack gives the cells up to the last one with a value, reusing the slice.
func (r row) unpack(cells []cell.Cell) []cell.Cell {
	cells = cells[:0]
	for rest := r.packed; rest != ""; {
		code, at := uint32(0), uint32(1)
		if rest[0] >= formatted {
			code, at = packedNumber(rest, at)
		}
		size, at := packedNumber(rest, at)
		cells = append(cells, cell.Cell{Kind: cell.Kind(rest[0] &^ formatted), Code: cell.Code(code), Text: rest[at : at+size]})
		rest = rest[at+size:]
	}
	return cells
}

// packedNumber is binary.Uvarint for a string.
func packedNumber(packed string, at uint32) (number, next uint32) {
	for shift := 0; ; shift += 7 {
		number |= uint32(packed[at]&0x7f) << shift
		if at++; packed[at-1] < 0x80 {
			return number, at
		}
	}
}

func (r row) first() string {
	_, first := filled(r.unpack(nil))
	return first.Text
}

// shown gives a row's first values, for a note.
func (r row) shown() string {
	var texts []string
	for _, c := range r.unpack(nil) {
		if c.Text != "" && len(texts) < 5 {
			texts = append(texts, shown(c.Text))
		}
	}
	return strings.Join(texts, ", ")
}

func firstFilled(cells []cell.Cell) int {
	return slices.IndexFunc(cells, func(c cell.Cell) bool { return c.Text != "" })
}

// filled counts the cells with a value and gives the first.
func filled(cells []cell.Cell) (count int, first cell.Cell) {
	for _, c := range cells {
		if c.Text != "" {
			if count++; count == 1 {
				first = c
			}
		}
	}
	return count, first
}

func cellAt(cells []cell.Cell, index int) cell.Cell {
	if index < len(cells) {
		return cells[index]
	}
	return cell.Cell{}
}
