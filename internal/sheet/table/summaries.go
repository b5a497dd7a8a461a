package table

import (
	"context"
	"fmt"
	"slices"

	"alcove/internal/sheet/cell"
)

// A suspect is a row that its label, or its lack of one, makes a possible summary. Its position, its shape and its
// numbers decide.
type suspect struct {
	label
	at      int  // among the rows
	column  int  // of its label
	thin    bool // it leaves empty what the other rows fill, or its label stands among numbers or dates
	closing bool // no ordinary row follows it
	apart   bool // a blank row or another suspect is next to it, in a table that has few
	data    bool // it has proved to be an ordinary row
}

// suspects finds the rows with a summary's label, and a last row of nothing but numbers.
func (t *Table) suspects(ctx context.Context) (found []suspect, err error) {
	at, gaps := -1, 0
	err = eachRow(ctx, t.rows, func(r row, cells []cell.Cell) error {
		if at++; at > 0 && r.line > t.rows[at-1].line+1 {
			gaps++
		}
		l, column := findLabel(cells)
		if l.says == noSummary && at > 1 && at == len(t.rows)-1 && firstFilled(cells) > firstFilled(t.rows[0].unpack(nil)) &&
			!slices.ContainsFunc(cells, func(c cell.Cell) bool { return c.Text != "" && classOf(c) != numeric && classOf(c) != timed }) {
			l, column = label{says: sum, partial: true}, -1
		}
		if l.says != noSummary {
			found = append(found, suspect{label: l, at: at, column: column})
		}
		return nil
	})
	if len(found) == len(t.rows) {
		found = slices.DeleteFunc(found, func(s suspect) bool { return !s.certain })
	}
	if len(found) == len(t.rows) { // there is nothing for them to sum up
		return nil, err
	}
	for i := range found {
		s := &found[i]
		s.closing = len(t.rows)-s.at == len(found)-i
		beforeGap := s.at+1 < len(t.rows) && t.rows[s.at+1].line > t.rows[s.at].line+1 && gaps <= 2*len(found) && 2*gaps < len(t.rows)
		differs := func(other suspect, at int) bool { return other.at == at && t.labelText(other) != t.labelText(*s) }
		s.apart = beforeGap || i > 0 && differs(found[i-1], s.at-1) || i+1 < len(found) && differs(found[i+1], s.at+1)
	}
	return found, err
}

func (t *Table) labelText(s suspect) string {
	if s.column < 0 {
		return ""
	}
	return t.rows[s.at].unpack(nil)[s.column].Text
}

func (t *Table) isThin(s suspect) bool {
	cells := t.rows[s.at].unpack(nil)
	return slices.ContainsFunc(t.Columns, func(c Column) bool {
		if c.index == s.column {
			return c.Type != Text
		}
		return c.full && cellAt(cells, c.index).Text == ""
	})
}

// verdict is what one pass over the rows makes of a suspect.
type verdict uint8

const (
	ordinary verdict = iota
	proved           // its numbers are those of the rows that it sums up
	stale            // it is a summary by its label and shape, though its numbers are not
	likely           // only its numbers speak for it, which may be chance
	unclear
)

func (s suspect) judge(values []Value, all, section *figures) verdict {
	standsOut := s.thin || s.apart || s.certain
	matches := all.explain(values, s.label) || section.explain(values, s.label)
	switch {
	case s.data:
		return ordinary
	case s.says == balance && (s.certain || s.thin && (s.closing || s.at == 0 || s.apart)):
		return proved
	case s.says == balance && matches && s.closing, s.says == statistic && matches && standsOut:
		return proved
	case s.says == balance, s.says == statistic && (!s.thin || !s.closing):
		return ordinary
	case matches && (standsOut || s.closing):
		return proved
	case matches:
		return likely
	case s.partial && (!s.thin || !s.closing || s.column < 0):
		return ordinary
	case s.thin && (s.closing || s.apart), s.certain && (s.closing || s.thin):
		return stale
	case s.closing && s.says == sum && all.isOutgrownBy(values):
		return unclear
	}
	return ordinary
}

// judgeAll goes down the rows, with the figures of all ordinary rows so far and of those since the last summary.
func (t *Table) judgeAll(ctx context.Context, suspects []suspect) ([]verdict, error) {
	columns := slices.Clone(t.Columns)
	for i := range columns {
		columns[i].Doubt = "" // a sum shows in either reading
	}
	read := func(cells []cell.Cell, values []Value) []Value {
		for i := range columns {
			values[i] = columns[i].amount(cellAt(cells, columns[i].index))
		}
		return values
	}
	values, verdicts := make([]Value, len(columns)), make([]verdict, len(suspects))
	all, section, closed := newFigures(len(columns)), newFigures(len(columns)), false
	at, next := -1, 0
	err := eachRow(ctx, t.rows, func(_ row, cells []cell.Cell) error {
		read(cells, values)
		if at++; next < len(suspects) && suspects[next].at == at {
			v := suspects[next].judge(values, all, section)
			verdicts[next] = v
			if next++; v != ordinary && v != unclear {
				closed = true
				return nil
			}
		}
		if closed {
			section, closed = newFigures(len(columns)), false
		}
		all.add(values)
		section.add(values)
		return nil
	})
	if first := suspects[0]; first.at == 0 && first.says == sum && verdicts[0] == ordinary && all.rows > 2 {
		values = read(t.rows[0].unpack(nil), values)
		if all.without(values).explain(values, first.label) { // a total above its rows
			verdicts[0] = proved
		}
	}
	return verdicts, err
}

// setSummariesAside moves them out of the rows, and tells whether any suspect stays.
func (t *Table) setSummariesAside(ctx context.Context, suspects []suspect) (stayed bool, err error) {
	for i := range suspects {
		suspects[i].thin = t.isThin(suspects[i])
	}
	verdicts, err := t.judgeAll(ctx, suspects)
	// Subtotals that look like other rows are believed when they come as a series.
	matching := len(slices.DeleteFunc(slices.Clone(verdicts), func(v verdict) bool { return v != likely && v != proved }))
	if err == nil && slices.Contains(verdicts, likely) && (matching < 2 || 2*matching <= len(suspects)) {
		for i, s := range suspects {
			suspects[i].data = !s.thin && !s.apart && !s.certain && !s.closing && verdicts[i] != proved
		}
		verdicts, err = t.judgeAll(ctx, suspects)
	}
	if err != nil {
		return false, err
	}
	var left, wrong, kept tally
	for i, s := range suspects {
		r := &t.rows[s.at]
		switch verdicts[i] {
		case ordinary:
			if stayed = true; s.says == sum && !s.partial {
				kept.addWholeRow(*r)
			}
		case unclear:
			stayed, r.kind = true, unclearRow
			t.doubtTotal(*r, t.labelText(s))
		case stale:
			r.kind = summaryRow
			wrong.addWholeRow(*r)
		default:
			r.kind = summaryRow
			left.addWholeRow(*r)
		}
	}
	t.setAside(func(r row) bool { return r.kind == summaryRow })
	left.note(&t.Notes, "Left out as a total, an average or a balance")
	wrong.note(&t.Notes, "Left out as a summary, and its figures do not agree with the rows above")
	kept.note(&t.Notes, "Counted as an ordinary row, whatever its name")
	return stayed, nil
}

func (t *Table) doubtTotal(r row, label string) {
	if t.Doubt != "" {
		return
	}
	t.DoubtedLabel = label
	t.Doubt = fmt.Sprintf("Row %d (%s) is named like a total but is not the sum of the rows above, so it may be a wrong total or an ordinary row. "+
		"Ask the user, then query %s: with where row_kind = 'data' it is left out, and with where row_kind in ('data', 'unclear') it counts.",
		r.line, r.shown(), Quote(t.Table+AllSuffix))
}

// settle types the columns. Possible summaries have no say in that until they prove to be ordinary rows.
func (t *Table) settle(ctx context.Context, typing typing) error {
	suspects, err := t.suspects(ctx)
	if err != nil {
		return err
	}
	ordinary := t.rows
	if len(suspects) > 0 {
		ordinary = make([]row, 0, len(t.rows))
		from := 0
		for _, s := range suspects {
			ordinary, from = append(ordinary, t.rows[from:s.at]...), s.at+1
		}
		ordinary = append(ordinary, t.rows[from:]...)
	}
	if t.Columns, err = typing.columns(ctx, ordinary); err != nil || len(suspects) == 0 {
		return err
	}
	stayed, err := t.setSummariesAside(ctx, suspects)
	if err == nil && stayed {
		t.Columns, err = typing.columns(ctx, t.rows)
	}
	return err
}
