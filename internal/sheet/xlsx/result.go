package xlsx

import (
	"context"

	"alcove/internal/sheet/cell"
)

// compute gives a formula's value: the computed one, else a stored one that can be believed, else cell.Uncalculated.
func (r *rowReader) compute(c *stored) (cell.Cell, error) {
	if r.calculator == nil {
		r.calculator = newCalculator(r.ctx, r.Workbook)
	}
	own, name := address{r.sheet, c.row, c.column}, cell.Name(c.row, c.column)
	value, computed := r.calculator.value(r.ctx, own)
	if err := r.pacer.Breathe(r.ctx); err != nil {
		r.calculator = nil // it may be half made
		return cell.Cell{}, err
	}
	if value.Kind == cell.Number {
		value, _ = r.format(c).NumberText(value.Text, r.date1904)
	}
	believed, err := r.believes(r.ctx, r.sheet, c)
	var kept cell.Cell
	if err == nil && believed && len(c.value) > 0 {
		kept, err = r.value(c, r.format(c), &r.kept)
	}
	switch {
	case err != nil:
		return cell.Cell{}, err
	case !believed && !computed, r.calculator.disputes(own):
		r.formulas.unknown.Add(name)
		return cell.Uncalculated, nil
	case believed && !computed:
		r.formulas.kept.Add(name)
		return kept, nil
	case believed && agree(kept.Text, value.Text):
		return kept, nil
	}
	r.formulas.computed.Add(name)
	return value, nil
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
			if other.formula != nil && !other.isFiller() {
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
