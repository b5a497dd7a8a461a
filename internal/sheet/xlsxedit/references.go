package xlsxedit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/formula"
	"alcove/internal/sheet/splice"
	"alcove/internal/sheet/xlsx"
)

// An origin is where a formula stands. Its row is -1 unless that is a cell.
type origin struct {
	sheet  *worksheet
	row    int
	isName bool
}

// A rewriter changes the references of every formula in a workbook, before the rows of a move change places. It keeps its first error.
type rewriter struct {
	move
	change func(*formula.Token, origin) error
	err    error
}

func (j *job) rewriteFormulas(m move, change func(*formula.Token, origin) error) error {
	r := &rewriter{move: m, change: change}
	for _, s := range j.sheets {
		r.rewriteCells(s)
		r.rewriteFrame(s)
		for _, t := range s.tables {
			t.part.root = t.part.root.MapAll(func(e splice.Element) splice.Element {
				if e.Is("calculatedColumnFormula") || e.Is("totalsRowFormula") {
					data := t.Range
					data.FirstRow += t.Headers
					return r.element(e, s, r.anchored(s, data, e.Is("calculatedColumnFormula")), "the table "+t.Name)
				}
				return e
			})
		}
		r.err = cmp.Or(r.err, r.rewriteCharts(s), j.pacer.Breathe(j.ctx))
	}
	j.main.root = j.main.root.MapAll(func(e splice.Element) splice.Element {
		if !e.Is("definedName") {
			return e
		}
		old := xlsx.Unescape(e.Text())
		if text := r.text(old, origin{row: -1, isName: true}, func() string { return "the name " + e.Attr("name") }); text != old {
			return withFormulaText(e, text)
		}
		return e
	})
	return r.err
}

func (r *rewriter) text(text string, from origin, subject func() string) string {
	if r.err != nil {
		return text
	}
	tokens, err := formula.Tokens(text)
	if err != nil {
		if r.sheet != nil && (from.sheet == r.sheet || strings.Contains(text, r.sheet.name)) {
			r.err = fmt.Errorf("%s cannot be read, so its references could not follow", subject())
		}
		return text
	}
	for i := range tokens {
		if err := r.change(&tokens[i], from); err != nil {
			r.err = fmt.Errorf("%s %w", subject(), err)
			return text
		}
	}
	return formula.Join(tokens)
}

// in gives the move as a sheet sees it.
func (r *rewriter) in(s *worksheet) move {
	if s == r.sheet {
		return r.move
	}
	return move{}
}

// rewriteCells keeps a formula shared among the cells in which it still is the same.
func (r *rewriter) rewriteCells(s *worksheet) {
	m, masters := r.in(s), map[string]formulaCell{}
	for _, f := range slices.Clone(s.formulas()) {
		row, stays := m.row(f.At.Row)
		if !stays || s.pacer.Step(s.ctx) != nil {
			continue
		}
		own := f.own()
		text := r.text(own, origin{sheet: s, row: f.At.Row}, func() string { return "the formula in " + s.place(f.At.Area().Range) })
		xml := f.xml
		for _, name := range []string{"ref", "r1", "r2"} {
			if cells, ok := rangeIn(xml, name); ok {
				moved, stays := m.cells(cells)
				if xml = xml.Set(name, spell(moved)); !stays {
					r.err = cmp.Or(r.err, fmt.Errorf("the formula in %s rests on %s, which would be gone", s.place(f.At.Area().Range), spell(cells)))
				}
			}
		}
		master, isShared := masters[f.group]
		switch {
		case f.group != "" && !f.isMaster:
			if copied, _ := formula.Copy(master.Text, row-master.At.Row, f.At.Column-master.At.Column); !isShared || copied != text {
				xml = unshared(xml, text)
			}
		case text != own:
			xml = withFormulaText(xml, text)
		}
		if string(xml) != string(f.xml) {
			s.putFormula(f.At, xml)
		}
		if f.isMaster {
			f.Text, f.At.Row = text, row
			masters[f.group] = f
		}
	}
}

// An anchor respells a formula that holds for many cells and is written for the first. That cell may be deleted, or stay behind.
type anchor struct{ down, back int }

func (r *rewriter) anchored(s *worksheet, cells cell.Range, isRelative bool) anchor {
	m := r.in(s)
	moved, stays := m.grown(cells)
	if !stays || !isRelative {
		return anchor{}
	}
	survivor := cells.FirstRow
	if _, stays := m.row(survivor); !stays {
		survivor = m.at - m.count
	}
	row, _ := m.row(survivor)
	return anchor{survivor - cells.FirstRow, moved.FirstRow - row}
}

// element rewrites one that holds a formula.
func (r *rewriter) element(e splice.Element, s *worksheet, a anchor, subject string) splice.Element {
	old := xlsx.Unescape(e.Text())
	text := cell.ShiftFormula(old, a.down, 0)
	if text = cell.ShiftFormula(r.text(text, origin{sheet: s, row: -1}, func() string { return subject }), a.back, 0); text != old {
		return withFormulaText(e, text)
	}
	return e
}

// rewriteFrame sees to conditional formats, checks of input and sparklines, and moves the cells that they hold for.
func (r *rewriter) rewriteFrame(s *worksheet) {
	m, subject := r.in(s), fmt.Sprintf("a conditional format, a check or a sparkline of the sheet %q", s.name)
	s.setFrame(s.frame.MapAll(func(rule splice.Element) splice.Element {
		if !slices.Contains([]string{"conditionalFormatting", "dataValidation", "sparkline"}, rule.Name()) {
			return rule
		}
		listed := cmp.Or(rule.Attr("sqref"), rule.Child("sqref").Text())
		moved, a := m.ranges(listed), anchor{}
		if listed != "" && moved == "" {
			return nil
		}
		// The formula is written for the top row of all the ranges.
		if top, ok := topOf(listed); ok && !rule.Is("sparkline") {
			a = r.anchored(s, top, true)
			newTop, _ := topOf(moved)
			oldTop, _ := m.grown(top)
			a.back += newTop.FirstRow - oldTop.FirstRow
		}
		if rule.Attr("sqref") != "" {
			rule = rule.Set("sqref", moved)
		}
		return rule.MapAll(func(e splice.Element) splice.Element {
			switch name := e.Name(); {
			case name == "sqref":
				return e.WithText(moved)
			case name == "cfvo":
				return e.Set("val", r.text(e.Attr("val"), origin{sheet: s, row: -1}, func() string { return subject }))
			case name == "f" || strings.HasPrefix(name, "formula") && e.Child("f") == nil:
				return r.element(e, s, a, subject)
			}
			return e
		})
	}))
}

// topOf gives the smallest range that holds all of a list.
func topOf(listed string) (all cell.Range, found bool) {
	for text := range strings.FieldsSeq(listed) {
		if ref, ok := formula.ParseRef(text); ok && found {
			all = hull(all, ref.Range())
		} else if ok {
			all, found = ref.Range(), true
		}
	}
	return all, found
}

// ranges moves those of a list, and leaves out the ones that are gone.
func (m move) ranges(listed string) string {
	if m.count == 0 {
		return listed
	}
	var kept []string
	for text := range strings.FieldsSeq(listed) {
		ref, ok := formula.ParseRef(text)
		if cells, stays := m.grown(ref.Range()); !ok || cells == ref.Range() {
			kept = append(kept, text)
		} else if stays {
			kept = append(kept, spell(cells))
		}
	}
	return strings.Join(kept, " ")
}

func (r *rewriter) rewriteCharts(s *worksheet) error {
	if s.part == "" {
		return nil
	}
	drawings, err := s.linked(s.part, "drawing")
	subject := fmt.Sprintf("a chart or a shape of the sheet %q", s.name)
	for _, drawing := range drawings {
		drawing.root = drawing.root.MapAll(func(e splice.Element) splice.Element {
			return e.Set("textlink", r.text(e.Attr("textlink"), origin{sheet: s, row: -1}, func() string { return subject }))
		})
		charts, err := s.linked(drawing.name, "chart", "chartEx")
		if err != nil {
			return err
		}
		for _, chart := range charts {
			chart.root = chart.root.MapAll(func(e splice.Element) splice.Element {
				if e.Is("f") || e.Is("sqref") {
					return r.element(e, nil, anchor{}, subject)
				}
				return e
			})
		}
	}
	controls, controlErr := s.linked(s.part, "ctrlProp")
	for _, control := range controls {
		for _, name := range []string{"fmlaLink", "fmlaRange", "fmlaGroup", "fmlaTxbx"} {
			if r.text(control.root.Attr(name), origin{sheet: s, row: -1}, func() string { return "a form control" }) != control.root.Attr(name) {
				controlErr = fmt.Errorf("a form control of the sheet %q is tied to cells that would move, and could not follow", s.name)
			}
		}
	}
	return cmp.Or(err, controlErr)
}
