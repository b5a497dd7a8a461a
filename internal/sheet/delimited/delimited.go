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
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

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

// Open decodes the file and finds its separator. Faults in the rows are reported by Rows.
func Open(name string, raw []byte) (*Source, error) {
	if len(raw) > cell.MaxText {
		return nil, fmt.Errorf("%w: the limit for text is %d MB; split the file", cell.ErrTooLarge, cell.MaxText>>20)
	}
	text, notes, err := decode(raw)
	if err != nil {
		return nil, err
	}
	base := path.Base(strings.ReplaceAll(name, `\`, "/"))
	extension := path.Ext(base)
	source := &Source{name: strings.TrimSuffix(base, extension), text: text, notes: notes}
	if separator, start, found := declaredSeparator(text); found {
		source.separator, source.start, source.declared = separator, start, true
	} else {
		source.separator, source.notes = findSeparator(text, strings.EqualFold(extension, ".tsv"))
		source.notes = append(notes, source.notes...)
	}
	source.namedCSV, source.width = strings.EqualFold(extension, ".csv"), try(text[source.start:], source.separator).width()
	return source, nil
}

func decode(raw []byte) (text string, notes []string, err error) {
	unmarked := encoding.Nop
	if !utf8.Valid(raw) {
		unmarked = charmap.Windows1252
	}
	fallback := &watched{Transformer: unmarked.NewDecoder()}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(fallback), raw)
	if err != nil {
		return "", nil, err
	}
	// DOS programs end a file with Ctrl-Z.
	text = strings.TrimSuffix(string(decoded), "\x1a")
	if isBinary(text) {
		return "", nil, errors.New("it is neither a workbook nor text; save it again as .xlsx or as CSV in UTF-8")
	}
	if at := strings.IndexByte(text, 0); at >= 0 {
		return "", nil, fmt.Errorf("line %d holds a NUL byte, so the file is damaged or not text; remove the byte or export it again", lineAt(text, at))
	}
	if fallback.used && unmarked != encoding.Nop {
		notes = []string{"The file is not UTF-8 and was read as Windows-1252. If letters look wrong, save it as CSV in UTF-8."}
	}
	return text, notes, nil
}

// watched tells whether a decoder ran, which it does not after a byte order mark.
type watched struct {
	transform.Transformer
	used bool
}

func (w *watched) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	w.used = true
	return w.Transformer.Transform(dst, src, atEOF)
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
