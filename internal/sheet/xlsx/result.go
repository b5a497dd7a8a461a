package xlsx

import (
	"context"

	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/recalc"
)

// results are what is kept of a model once its formulas are computed.
type results struct {
	values map[recalc.Address]recalc.Value
	absent map[int][]recalc.Address // by sheet
}

// calculate computes nothing in a workbook that is too large, or damaged in another sheet than is being read.
func (w *Workbook) calculate(ctx context.Context) (*results, error) {
	found := &results{absent: map[int][]recalc.Address{}}
	if w.roundsAsShown {
		return found, nil
	}
	m, err := w.loadModel(ctx)
	if err != nil {
		return found, ctx.Err()
	}
	for sheet := range m.sheets {
		found.absent[sheet] = m.sheets[sheet].absent
	}
	found.values, err = recalc.Fill(ctx, &m.Book, w.recalculate)
	return found, err
}

// compute gives a formula's value: the computed one, else a stored one that can be believed, else cell.Uncalculated.
func (r *rowReader) compute(c *stored) (cell.Cell, error) {
	if r.results == nil {
		found, err := r.calculate(r.ctx)
		if err != nil {
			return cell.Cell{}, err
		}
		r.results = found
	}
	if !r.computing {
		r.computing, r.absent = true, r.results.absent[r.sheet]
	}
	name := cell.Name(c.row, c.column)
	value, computed := r.results.values[recalc.Address{Sheet: r.sheet, Row: c.row, Column: c.column}]
	believed, err := r.believes(r.ctx, r.sheet, c)
	switch {
	case err != nil:
		return cell.Cell{}, err
	case value == unknown, !computed && !believed:
		r.formulas.unknown.Add(name)
		return cell.Uncalculated, nil
	case !computed:
		r.formulas.kept.Add(name)
		return r.value(c, r.format(c), &r.kept)
	}
	if kept, err := r.operand(r.ctx, r.sheet, c, &r.kept); err == nil && kept == value {
		return r.value(c, r.format(c), &r.kept)
	}
	r.formulas.computed.Add(name)
	switch value.Kind {
	case recalc.Number:
		return r.format(c).Number(value.Number, r.date1904), nil
	case recalc.Bool:
		return cell.Boolean(value.Number != 0), nil
	case recalc.Error:
		return cell.Cell{Kind: cell.Error, Text: value.Text}, nil
	}
	return cell.Cell{Kind: cell.Text, Text: value.Text}, nil
}

// addAbsent adds, as far as a row, the cells of array formulas that the file lacks. openpyxl writes only the first.
func (r *rowReader) addAbsent(row int) (err error) {
	rest := r.absent
	r.absent = nil // or add would come back here
	for ; err == nil && len(rest) > 0 && rest[0].Row <= row; rest = rest[1:] {
		err = r.add(&stored{row: rest[0].Row, column: rest[0].Column, unsure: true})
	}
	r.absent = rest
	return err
}

// isFiller reports whether a formula stores what writers put there when they do not calculate: nothing, or 0.
func (c *stored) isFiller() bool {
	return len(c.value) == 0 || c.kind == numeric && (string(c.value) == "0" || string(c.value) == "0.0")
}

// believes tells a stored result from a filler. A 0 or an empty text is a result only in a column where some other
// formula shows that it was calculated.
func (w *Workbook) believes(ctx context.Context, sheet int, c *stored) (bool, error) {
	if !c.isFiller() || len(c.value) == 0 && c.kind != inline {
		return !c.isFiller(), nil
	}
	if w.calculated[sheet] == nil {
		columns := map[int]bool{}
		if _, err := w.walk(ctx, sheet, func(other *stored) error {
			if other.unsure && !other.isFiller() {
				columns[other.column] = true
			}
			return nil
		}); err != nil {
			return false, err
		}
		w.calculated[sheet] = columns
	}
	return w.calculated[sheet][c.column], nil
}

// A tally words the notes on a sheet's formulas.
type tally struct{ computed, kept, unknown cell.List }

func (t *tally) notes() (notes []string) {
	if t.unknown.Total > 0 {
		notes = append(notes, cell.UncalculatedNote(t.unknown))
	}
	if t.computed.Total > 0 {
		notes = append(notes, "Formulas with no up-to-date stored value were computed here: "+t.computed.String()+".")
	}
	if t.kept.Total > 0 {
		notes = append(notes, "The workbook asks to be recalculated. These formulas could not be, and keep their stored values: "+t.kept.String()+".")
	}
	return notes
}
