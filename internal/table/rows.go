package table

import (
	"context"
	"encoding/binary"
	"strings"
	"unicode"

	"alcove/internal/sheet/cell"
)

// row is a row with values, packed into one string so that a million of them take little more than their text:
// for each cell a kind, a length and the text.
type row struct {
	line   int // from 1, as a spreadsheet shows it
	packed string
}

func readRows(ctx context.Context, source cell.Source, sheet int) (rows []row, width int, notes []string, err error) {
	var buffer []byte
	notes, err = source.Rows(ctx, sheet, func(index int, cells []cell.Cell) error {
		buffer = buffer[:0]
		end := 0
		for i, c := range cells {
			text := tidy(c.Text)
			buffer = binary.AppendUvarint(append(buffer, byte(c.Kind)), uint64(len(text)))
			buffer = append(buffer, text...)
			if text != "" {
				end, width = len(buffer), max(width, i+1)
			}
		}
		if end > 0 {
			rows = append(rows, row{index + 1, string(buffer[:end])})
		}
		return nil
	})
	return rows, width, notes, err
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
		size, at := 0, 1
		for shift := 0; ; shift += 7 {
			size |= int(rest[at]&0x7f) << shift
			if at++; rest[at-1] < 0x80 {
				break
			}
		}
		cells = append(cells, cell.Cell{Kind: cell.Kind(rest[0]), Text: rest[at : at+size]})
		rest = rest[at+size:]
	}
	return cells
}

func (r row) first() string {
	_, first := filled(r.unpack(nil))
	return first.Text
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
