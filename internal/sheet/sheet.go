// Package sheet opens workbooks and delimited text, whatever their names say, and writes CSV and xlsx.
package sheet

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/delimited"
	"alcove/internal/sheet/ods"
	"alcove/internal/sheet/xls"
	"alcove/internal/sheet/xlsx"
	"alcove/internal/workspace/text/charset"
)

// Errors to test for with errors.Is.
var (
	ErrPassword = cell.ErrPassword
	ErrTooLarge = cell.ErrTooLarge
)

// Options change how a file is opened.
type Options struct {
	Password string
	// Encoding is the WHATWG label of a file that is text. A byte order mark outranks it.
	Encoding string
}

// Open tells a file's format by its content, and keeps raw. Its errors, and those of the source, name the file.
func Open(ctx context.Context, name string, raw []byte, options Options) (cell.Source, error) {
	var loss *charset.Loss
	source, err := openWorkbook(ctx, raw, options.Password)
	if errors.Is(err, errNoWorkbook) {
		source, loss, err = openText(ctx, name, raw, options.Encoding)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if text, ok := source.(*delimited.Source); ok {
		return namedText{named{text, name, loss}, text.Separator()}, nil
	}
	if book, ok := source.(cell.FormulaSource); ok {
		return namedBook{named{source, name, loss}, book}, nil
	}
	return named{source, name, loss}, nil
}

var errNoWorkbook = errors.New("not a binary workbook")

func openWorkbook(ctx context.Context, raw []byte, password string) (cell.Source, error) {
	switch {
	case bytes.HasPrefix(raw, []byte("PK\x03\x04")):
		if book, err := ods.Open(ctx, raw); !errors.Is(err, ods.ErrOther) {
			return book, err
		}
		return xlsx.Open(ctx, raw)
	case xls.Is(raw) && xlsx.IsEncrypted(raw):
		plain, err := xlsx.Decrypt(raw, password)
		if err != nil {
			return nil, err
		}
		return xlsx.Open(ctx, plain)
	case xls.Is(raw):
		return xls.Open(raw)
	}
	return nil, errNoWorkbook
}

type named struct {
	cell.Source
	file string
	loss *charset.Loss
}

// Loss tells of the bytes of a text file that did not decode, or is nil.
func (n named) Loss() *charset.Loss { return n.loss }

func (n named) Rows(ctx context.Context, sheet int, visit func(int, []cell.Cell) error) ([]string, error) {
	if sheet < 0 || sheet >= len(n.Sheets()) {
		return nil, fmt.Errorf("%s has no sheet number %d", n.file, sheet+1)
	}
	notes, err := n.Source.Rows(ctx, sheet, visit)
	return notes, n.placed(sheet, err)
}

func (n named) placed(sheet int, err error) error {
	if err == nil {
		return nil
	}
	if _, text := n.Source.(*delimited.Source); text {
		return fmt.Errorf("%s: %w", n.file, err)
	}
	return fmt.Errorf("%s, sheet %q: %w", n.file, n.Sheets()[sheet].Name, err)
}

// Layout gives what the latest call of Rows found.
func (n named) Layout(sheet int) cell.Layout { return cell.LayoutOf(n.Source, sheet) }

// Untyped tells whether every cell is text, whatever it spells.
func (n named) Untyped() bool {
	source, ok := n.Source.(interface{ Untyped() bool })
	return ok && source.Untyped()
}

type namedText struct {
	named
	separator rune
}

func (n namedText) Separator() rune { return n.separator }

type namedBook struct {
	named
	book cell.FormulaSource
}

func (n namedBook) RowsAndFormulas(ctx context.Context, sheet int, visit func(int, []cell.Cell) error) ([]cell.Formula, []string, error) {
	formulas, notes, err := n.book.RowsAndFormulas(ctx, sheet, visit)
	return formulas, notes, n.placed(sheet, err)
}
