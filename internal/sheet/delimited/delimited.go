// Package delimited reads CSV, TSV and similar text as people and spreadsheets save it.
package delimited

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"alcove/internal/sheet/cell"
)

// Source is a text file seen as a workbook of one sheet, named after the file.
type Source struct {
	name      string
	text      string
	start     int // where the rows begin, after any "sep=" line
	separator byte
	declared  bool // by a "sep=" line
	namedCSV  bool
	width     int // of most rows
	notes     []string
}

// Open finds the separator of a decoded file. Faults in the rows are reported by Rows.
func Open(name, text string) (*Source, error) {
	// DOS programs end a file with Ctrl-Z.
	text = strings.TrimSuffix(text, "\x1a")
	if err := checkText(text); err != nil {
		return nil, err
	}
	base := path.Base(strings.ReplaceAll(name, `\`, "/"))
	extension := path.Ext(base)
	source := &Source{name: strings.TrimSuffix(base, extension), text: text}
	if separator, start, found := declaredSeparator(text); found {
		source.separator, source.start, source.declared = separator, start, true
	} else {
		var err error
		if source.separator, source.notes, err = findSeparator(text, strings.EqualFold(extension, ".tsv")); err != nil {
			return nil, err
		}
	}
	source.namedCSV, source.width = strings.EqualFold(extension, ".csv"), try(text[source.start:], source.separator).width()
	return source, nil
}

func checkText(text string) error {
	switch at := strings.IndexByte(text, 0); {
	case isBinary(text):
		return errors.New("it is neither a workbook nor text; save it again as .xlsx or as CSV in UTF-8")
	case at >= 0:
		return fmt.Errorf("line %d holds a NUL byte, so the file is damaged or not text; remove the byte or export it again", lineAt(text, at))
	}
	return nil
}

// isBinary lets the odd control character pass, since pasted text brings some along.
func isBinary(text string) bool {
	head, controls := text[:min(len(text), 8192)], 0
	for i := range len(head) {
		if c := head[i]; c < '\t' || c > '\r' && c < ' ' {
			controls++
		}
	}
	return controls > 2+len(head)/32 || strings.HasPrefix(text, "%PDF-")
}

// Sheets lists the only sheet.
func (s *Source) Sheets() []cell.Sheet { return []cell.Sheet{{Name: s.name}} }

// Untyped is true: cells are text as it was written, whatever it spells.
func (*Source) Untyped() bool { return true }

// Separator is the character between fields, or 0 in a file of one column.
func (s *Source) Separator() rune { return rune(s.separator) }

// Rows visits the rows that hold anything, with every field, so that a caller can see a row that has too many.
func (s *Source) Rows(ctx context.Context, sheet int, visit func(row int, cells []cell.Cell) error) ([]string, error) {
	if sheet != 0 {
		return nil, fmt.Errorf("there is no sheet %d: a text file has one", sheet+1)
	}
	rows := scanner{text: s.text, at: s.start, separator: s.separator}
	var cells []cell.Cell
	width := 0
	for row := 0; !rows.done(); row++ {
		var err error
		if cells, err = s.nextRow(&rows, cells[:0]); err != nil {
			return nil, err
		}
		filled := len(cell.Trim(cells))
		if filled == 0 {
			continue
		}
		width = max(width, filled)
		if err := cmp.Or(ctx.Err(), cell.CheckSize(row+1, width)); err != nil {
			return nil, err
		}
		if err := visit(row, cells); err != nil {
			return nil, err
		}
	}
	return slices.Clone(s.notes), nil
}
