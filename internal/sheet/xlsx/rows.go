package xlsx

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/recalc"
)

// Rows streams a sheet. It may fail after visiting rows, as late as the checksum at the end.
func (w *Workbook) Rows(ctx context.Context, sheet int, visit func(row int, cells []cell.Cell) error) ([]string, error) {
	return w.rows(ctx, sheet, visit, nil)
}

// RowsAndFormulas makes it a cell.FormulaSource.
func (w *Workbook) RowsAndFormulas(ctx context.Context, sheet int, visit func(int, []cell.Cell) error) ([]cell.Formula, []string, error) {
	var found formulaList
	notes, err := w.rows(ctx, sheet, visit, &found)
	return found.formulas, notes, err
}

func (w *Workbook) rows(ctx context.Context, sheet int, visit func(int, []cell.Cell) error, formulas *formulaList) ([]string, error) {
	if sheet < 0 || sheet >= len(w.sheets) {
		return nil, fmt.Errorf("there is no sheet number %d", sheet+1)
	}
	r := &rowReader{Workbook: w, ctx: ctx, sheet: sheet, visit: visit, row: -1}
	layout, err := w.walkWith(ctx, sheet, walker{visit: r.add, listed: formulas})
	if err == nil {
		err = r.addAbsent(cell.MaxRows)
	}
	switch {
	case r.stopped != nil:
		return nil, r.stopped
	case err != nil:
		return nil, explain(err)
	}
	if err := r.flush(); err != nil {
		return nil, err
	}
	w.layouts[sheet] = layout
	return r.formulas.notes(), nil
}

func (w *Workbook) walk(ctx context.Context, sheet int, visit func(*stored) error) (cell.Layout, error) {
	return w.walkWith(ctx, sheet, walker{visit: visit})
}

func (w *Workbook) walkWith(ctx context.Context, sheet int, cells walker) (cell.Layout, error) {
	if w.sheetParts[sheet] == "" {
		return cell.Layout{}, nil
	}
	cells.cell.row, cells.recalculate = -1, w.recalculate
	err := w.scan(ctx, w.sheetParts[sheet], cell.MaxUnpacked, func(s *scanner) error {
		cells.scanner = s
		return cells.sheet()
	})
	if cells.scanner == nil {
		return cell.Layout{}, err
	}
	return cells.layout, within(cells.place(), err)
}

// A rowReader gathers stored cells into rows of values.
type rowReader struct {
	*Workbook
	ctx     context.Context
	sheet   int
	visit   func(row int, cells []cell.Cell) error
	stopped error // from visit or a limit, so not damage

	row, width, size int
	cells            []cell.Cell
	kept             arena
	formulas         tally
	computing        bool             // it has met a formula to compute
	absent           []recalc.Address // the cells of arrays that are still to be added
}

func (r *rowReader) add(c *stored) (err error) {
	if c.row != r.row && len(r.absent) > 0 {
		if err := r.addAbsent(c.row); err != nil {
			return err
		}
	}
	if c.row != r.row {
		if c.row < r.row {
			return fmt.Errorf("the row comes after row %d", r.row+1)
		}
		if r.stopped = r.flush(); r.stopped != nil {
			return r.stopped
		}
		r.row = c.row
	}
	var value cell.Cell
	if c.unsure {
		value, err = r.compute(c)
	} else {
		value, err = r.value(c, r.format(c), &r.kept)
	}
	if err != nil || value.Text == "" {
		return err
	}
	for len(r.cells) < c.column {
		r.cells = append(r.cells, cell.Cell{})
	}
	switch {
	case len(r.cells) == c.column:
		r.cells = append(r.cells, value)
	case r.cells[c.column].Kind != cell.Empty:
		return errors.New("the cell has two values")
	default:
		r.cells[c.column] = value
	}
	if r.size += len(value.Text); r.size > cell.MaxText {
		return errMuchText
	}
	return nil
}

func (r *rowReader) flush() error {
	cells := r.cells
	if len(cells) == 0 {
		return nil
	}
	r.cells, r.width = cells[:0], max(r.width, len(cells))
	if err := cell.CheckSize(r.row+1, r.width); err != nil {
		return err
	}
	return r.visit(r.row, cells)
}

func (w *Workbook) format(c *stored) cell.Format {
	if c.style < len(w.formats) {
		return w.formats[c.style]
	}
	return cell.Format{}
}

func (w *Workbook) value(c *stored, format cell.Format, kept *arena) (cell.Cell, error) {
	switch c.kind {
	case numeric:
		if value, ok := format.NumberText(kept.keep(c.value), w.date1904); ok {
			return value, nil
		}
		return cell.Cell{}, fmt.Errorf("%.30q is not a number", c.value)
	case shared:
		if index, ok := whole(c.value); ok && index < len(w.strings) {
			return cell.Cell{Kind: cell.Text, Text: w.strings[index]}, nil
		}
		return cell.Cell{}, fmt.Errorf("there is no shared string %.30q", c.value)
	case inline:
		return cell.Cell{Kind: cell.Text, Text: kept.keep(unescape(c.value))}, nil
	case boolean:
		truth, err := strconv.ParseBool(string(c.value))
		if err != nil {
			return cell.Cell{}, fmt.Errorf("%.30q is not true or false", c.value)
		}
		return cell.Boolean(truth), nil
	case failure:
		return cell.Cell{Kind: cell.Error, Text: kept.keep(c.value)}, nil
	}
	return isoValue(string(c.value), format), nil
}

var isoLayouts = []string{time.DateOnly, "2006-01-02T15:04:05", time.RFC3339, "2006-01-02T15:04", time.TimeOnly, "15:04:05Z07:00"}

// isoValue spells a t="d" cell like any other date, and leaves what it cannot read as text.
func isoValue(text string, format cell.Format) cell.Cell {
	for _, layout := range isoLayouts {
		moment, err := time.Parse(layout, strings.TrimPrefix(text, "T"))
		if err != nil {
			continue
		}
		const dateID, clockID = 14, 21
		fallback := dateID
		if moment.Year() == 0 {
			moment = moment.AddDate(1899, 11, 29)
		}
		serial := cell.Serial(moment)
		// Writers put a bare time on either of the two days before 1900.
		if serial >= 0 && moment.Year() < 1900 {
			if layout == time.DateOnly {
				return cell.Cell{Kind: cell.Date, Text: text}
			}
			serial, fallback = math.Mod(serial, 1), clockID
		}
		for _, f := range []cell.Format{format, cell.ParseFormat(fallback, "")} {
			if value := f.Number(serial, false); value.Kind == cell.Date {
				return value
			}
		}
	}
	return cell.Cell{Kind: cell.Text, Text: text}
}
