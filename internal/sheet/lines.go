package sheet

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"alcove/internal/document/documentapi"
	"alcove/internal/privacy/mask/detect"
	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/shown"
	"alcove/internal/workspace/text"
)

const maxLines = text.MaxSize - 1<<20

var (
	errManyLines = fmt.Errorf("%w: its cells make more than %d MB of text. Use query on it", cell.ErrTooLarge, maxLines>>20)
	oneLine      = strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ", "\t", " ", "\x00", " ")
)

// Lines gives a workbook as text to search: each sheet's name, and a line for each row that has a value.
// Cells under or beside a label such as Password are withheld, since a lone line no longer shows what they are.
func Lines(ctx context.Context, file documentapi.File) (out documentapi.Text, err error) {
	source, err := Open(ctx, file.Path, file.Data, Options{})
	if err != nil {
		return out, withoutName(err, file.Path)
	}
	w := lineWriter{}
	for i, one := range source.Sheets() {
		w.startSheet(one)
		if _, err := source.Rows(ctx, i, w.row); err != nil {
			return out, withoutName(err, file.Path)
		}
	}
	return w.Text, nil
}

func withoutName(err error, name string) error {
	if rest, named := strings.CutPrefix(err.Error(), name); named {
		return errors.New(strings.TrimLeft(rest, ":, "))
	}
	return err
}

type lineWriter struct {
	documentapi.Text
	count   int
	sheet   string
	nextRow int // the row that the latest place would give to the next line
	secrets detect.Table
	texts   []string
}

func (w *lineWriter) startSheet(one cell.Sheet) {
	w.sheet, w.nextRow, w.secrets = one.Name, -1, detect.Table{}
	w.place(0, 0)
	w.Lines = append(w.Lines, "[Sheet "+oneLine.Replace(one.Name)...)
	if one.Hidden {
		w.Lines = append(w.Lines, ", hidden"...)
	}
	w.Lines = append(w.Lines, "]\n"...)
	w.count++
}

func (w *lineWriter) place(row, column int) {
	w.Places = append(w.Places, documentapi.Place{Line: w.count + 1, Label: documentapi.SheetLabel(w.sheet), Sheet: w.sheet, Row: row, Column: column})
}

func (w *lineWriter) row(row int, cells []cell.Cell) error {
	w.texts = w.texts[:0]
	for _, one := range cell.Trim(cells) {
		w.texts = append(w.texts, strings.TrimSpace(one.Text))
	}
	if len(w.texts) == 0 {
		return nil
	}
	if row != w.nextRow {
		w.place(row+1, 1)
	}
	for _, i := range w.secrets.Row(w.texts) {
		w.texts[i] = documentapi.Withheld
	}
	for i, value := range w.texts {
		// Nobody looks for 15% as 0.15. Other formats keep the digits, and would double a sheet's text.
		if cells[i].Code != 0 && value != documentapi.Withheld && strings.Contains(cells[i].Code.String(), "%") {
			value += " [shown as " + oneLine.Replace(shown.Text(cells[i])) + "]"
		}
		if w.Lines = append(append(w.Lines, oneLine.Replace(value)...), '\t'); len(w.Lines) > maxLines {
			return errManyLines
		}
	}
	w.Lines[len(w.Lines)-1] = '\n'
	w.count, w.nextRow = w.count+1, row+1
	return nil
}
