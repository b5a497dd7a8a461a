package xlsxedit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/formula"
	"alcove/internal/sheet/recalc"
)

// A move is count rows inserted into a sheet at a row, or deleted from there on if count is negative. The zero value moves nothing.
type move struct {
	sheet     *worksheet
	at, count int
	// list is the rows that a total adds up, if the new ones join them at an end. Ranges over those rows take the new ones in.
	list *cell.Range
}

func (m move) row(number int) (_ int, stays bool) {
	if number < m.at {
		return number, true
	}
	return number + m.count, number+m.count >= m.at && number+m.count < cell.MaxRows
}

func (m move) was(at recalc.Address) recalc.Address {
	if at.Sheet == m.sheet.index && at.Row >= m.at {
		at.Row -= m.count
	}
	return at
}

// cells gives where a range lies after the move, unless all of it is gone.
func (m move) cells(r cell.Range) (_ cell.Range, stays bool) {
	const last = cell.MaxRows - 1
	if r.FirstRow == 0 && r.LastRow == last {
		return r, true
	}
	if r.FirstRow >= m.at {
		r.FirstRow = max(r.FirstRow+m.count, m.at)
	}
	if r.LastRow >= m.at && r.LastRow < last {
		r.LastRow = min(max(r.LastRow+m.count, m.at-1), last)
	}
	return r, r.FirstRow <= r.LastRow
}

// grown is cells for a range that should take in the rows which join its list.
func (m move) grown(r cell.Range) (_ cell.Range, stays bool) {
	if m.list == nil || r.LastRow != m.list.LastRow || r.FirstRow > m.list.FirstRow {
		return m.cells(r)
	}
	r.LastRow = min(r.LastRow+m.count, cell.MaxRows-1)
	return r, true
}

func (j *job) moveRows(m move, b block) error {
	s := j.target
	gone := wholeRows(m.at, -m.count)
	if err := j.checkMove(m, gone); err != nil {
		return err
	}
	if m.count < 0 {
		j.edit.Removed = []recalc.Area{{Sheet: s.index, Range: gone}}
		if err := s.release(func(row, _ int) bool { return overlap(gone, wholeRows(row, 1)) }); err != nil {
			return err
		}
	} else {
		j.edit.Added = []recalc.Area{{Sheet: s.index, Range: wholeRows(m.at, m.count)}}
		j.joinList(&m, b)
	}
	if err := j.rewriteFormulas(m, m.follow); err != nil {
		return err
	}
	if err := j.moveAttached(m); err != nil {
		return err
	}
	model := s.modelFor(m.at - 1)
	if m.at > 0 && !s.row(m.at-1).isBlank() && (model == nil || m.list != nil && m.list.FirstRow == m.at) {
		model = s.modelFor(m.at) // below headings
	}
	var rows []*row
	for _, r := range s.rows {
		number, stays := m.row(r.number)
		if number != r.number {
			moved := *r
			moved.number, moved.moved, r = number, true, &moved
		}
		if stays {
			rows = append(rows, r)
		}
	}
	s.rows, s.listed, s.changed, j.move, j.edit.Was = rows, nil, true, m, m.was
	if err := s.addRows(m, model); err != nil {
		return err
	}
	if j.hasMacros() {
		j.note("The workbook has macros. As in Excel, addresses in their code do not follow the rows.")
	}
	return nil
}

// addRows fills the gap that a move has left, all at once since the rows below have to make way.
func (s *worksheet) addRows(m move, model *row) error {
	if m.count*len(model.all()) > maxCells {
		return errManyCells
	}
	added := make([]*row, max(m.count, 0))
	for i := range added {
		added[i] = s.newRow(m.at + i)
	}
	at, _ := s.findRow(m.at)
	s.rows = slices.Insert(s.rows, at, added...)
	for i := 0; model != nil && i < m.count; i++ {
		s.copyLook(m.at+i, model)
	}
	return nil
}

func (j *job) checkMove(m move, gone cell.Range) error {
	s := j.target
	cuts := func(cells cell.Range) bool {
		return m.count < 0 && overlap(cells, gone) || cells.FirstRow < m.at && m.at <= cells.LastRow
	}
	switch height := j.before.Height(s.index); {
	case s.isProtected():
		return fmt.Errorf("the sheet %q is protected. Ask the user to lift the protection", s.name)
	case m.count < 0 && m.at >= height:
		return fmt.Errorf("the sheet %q has only %d rows", s.name, height)
	case max(height, m.at)+m.count > cell.MaxRows:
		return fmt.Errorf("a sheet holds at most %d rows", cell.MaxRows)
	}
	for _, t := range s.tables {
		if err := t.checkDeletion(gone); m.count < 0 && err != nil {
			return err
		}
	}
	tracer := recalc.NewTracer(j.ctx, &j.before.Book)
	for i := range j.before.Formulas {
		f := &j.before.Formulas[i]
		place := j.sheets[f.At.Sheet].place
		if f.At.Sheet == s.index && f.IsArray && m.count > 0 && cuts(f.Fills.Range) {
			return fmt.Errorf("%s is filled by one array formula, which new rows would split", place(f.Fills.Range))
		}
		if !j.mayNameByText(f.Text) || f.At.Sheet == s.index && covers(gone, f.Fills.Range) {
			continue
		}
		_, reach, sure := tracer.Reads(f)
		if !sure || slices.ContainsFunc(reach.ByText, func(area recalc.Area) bool {
			moved, _ := m.cells(area.Range)
			return area.Sheet == s.index && moved != area.Range
		}) {
			return fmt.Errorf("the formula in %s names its cells in a text, with INDIRECT, which could not follow the rows", place(f.Fills.Range))
		}
	}
	return s.refusePivots(cuts)
}

func (j *job) mayNameByText(text string) bool {
	const call = "INDIRECT("
	text = strings.ToUpper(text)
	return strings.Contains(text, call) || slices.ContainsFunc(j.before.Names, func(name recalc.Name) bool {
		return strings.Contains(name.Text, call) && strings.Contains(text, strings.ToUpper(name.Name))
	})
}

func (t *table) checkDeletion(gone cell.Range) error {
	data := t.Range
	data.FirstRow, data.LastRow = t.FirstRow+t.Headers, t.LastRow-t.Totals
	switch {
	case !overlap(gone, t.Range):
	case gone.FirstRow <= t.FirstRow && t.Headers > 0 || gone.LastRow >= t.LastRow && t.Totals > 0:
		return fmt.Errorf("the rows hold the headings or the totals of the table %s. Delete only rows %d to %d", t.Name, data.FirstRow+1, data.LastRow+1)
	case covers(gone, data):
		return fmt.Errorf("the table %s must keep one row. Clear its cells instead", t.Name)
	}
	return nil
}

// joinList finds the list that new rows begin or end. Without this, a row inserted right above a total would be left out of it.
func (j *job) joinList(m *move, b block) {
	for number := b.FirstRow; number <= b.LastRow; number++ {
		if b.hasTotal(number) {
			return
		}
	}
	for _, f := range slices.Backward(j.target.formulas()) {
		if f.At.Row < m.at || !strings.Contains(f.Text, ":") {
			continue
		}
		// A formula like the one above it is a row's own, as a running total is.
		if above := j.target.formulaAt(f.At.Row-1, f.At.Column); above != nil {
			if copied, _ := formula.Copy(above.own(), 1, 0); copied == f.own() {
				continue
			}
		}
		if cells, found := totalledBy(f.own(), f.At.Row, f.At.Column); found && (cells.LastRow == m.at-1 || cells.FirstRow == m.at && m.at > 0 && m.list == nil) {
			m.list = &cells
		}
	}
	if m.list != nil {
		j.note("The formulas over rows %d to %d take in the new ones.", m.list.FirstRow+1, m.list.LastRow+1)
	}
}

// isNamedBy reports whether a reference in a formula of the sheet home leads to this sheet alone.
func (s *worksheet) isNamedBy(token *formula.Token, home *worksheet) bool {
	first, last := token.Sheets()
	return !token.IsExternal() && (first == "" && home == s || first == last && strings.EqualFold(first, s.name))
}

// follow points a reference to where its cells go.
func (m move) follow(token *formula.Token, from origin) error {
	if token.Kind != formula.Reference || token.IsExternal() {
		return nil
	}
	ref, old := token.Ref, token.Ref.Range()
	if from.isName && (!ref.First.FixedRow || !ref.Last.FixedRow) { // it counts from the cell that uses it
		return nil
	}
	cells, stays := m.grown(old)
	if endsInOwnRow := from.sheet == m.sheet && from.row == old.LastRow && !ref.Last.FixedRow; ref.Shape == formula.OneCell || endsInOwnRow {
		cells, stays = m.cells(old)
	}
	if !m.sheet.isNamedBy(token, from.sheet) {
		first, last := token.Sheets()
		a, b := m.sheet.sheetNamed(first), m.sheet.sheetNamed(last)
		if plain, _ := m.cells(old); a != nil && b != nil && min(a.index, b.index) <= m.sheet.index && m.sheet.index <= max(a.index, b.index) && plain != old {
			return errors.New("reads the same cells of several sheets, and so could not follow the rows of one")
		}
		return nil
	}
	switch {
	case !stays && m.count < 0:
		return fmt.Errorf("refers to %s, which would be gone. Change that first, or clear the cells instead", m.sheet.place(old))
	case !stays:
		return errors.New("refers to rows that would be pushed off the sheet")
	case ref.Last.Row < ref.First.Row:
		ref.Last.Row, ref.First.Row = cells.FirstRow, cells.LastRow
	default:
		ref.First.Row, ref.Last.Row = cells.FirstRow, cells.LastRow
	}
	token.Point(ref)
	return nil
}
