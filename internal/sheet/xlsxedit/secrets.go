package xlsxedit

import (
	"strings"

	"alcove/internal/privacy/mask"
	"alcove/internal/privacy/mask/detect"
	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/recalc"
)

// secrets are the values that reading the workbook would mask. Without masks there are none.
type secrets struct {
	masks    *mask.Set
	revealed bool
	// labelled stand under or beside a word such as Password.
	labelled      map[string]bool
	dropped, read bool
}

func (s *secrets) labelledIn(sheets []*worksheet) map[string]bool {
	found := map[string]bool{}
	if s.masks == nil || s.revealed {
		return found
	}
	for _, sheet := range sheets {
		var table detect.Table
		var texts []string
		for _, r := range sheet.rows {
			texts = append(texts[:0], make([]string, r.width())...)
			for _, c := range r.all() {
				if c.column < len(texts) {
					texts[c.column] = strings.TrimSpace(sheet.textOf(c.xml))
				}
			}
			for _, i := range table.Row(texts) {
				found[texts[i]] = true
			}
			if r.number > detect.LabelRows && table.Headings == nil && !r.isBlank() || sheet.pacer.Step(sheet.ctx) != nil {
				break
			}
		}
	}
	return found
}

func (s *secrets) find(before *version) {
	s.labelled = s.labelledIn(before.sheets)
	for value := range s.labelled {
		if detect.Distinctive(value) {
			s.masks.Remember(value)
		}
	}
}

// findAfter adds the secrets that the change brings, and notices one that is no longer masked since its label is gone.
func (s *secrets) findAfter(j *job) {
	if len(s.labelled) == 0 && !j.isNew {
		return // whatever is a secret now was typed, or could be read before
	}
	after := s.labelledIn(j.sheets)
	for value := range s.labelled {
		s.dropped, after[value] = s.dropped || !after[value], true
	}
	s.labelled = after
}

func (s *secrets) hide(text string) string {
	switch bare := strings.TrimSpace(text); {
	case s.masks == nil:
		return text
	case s.revealed:
		return s.masks.Text(text)
	case s.labelled[bare]:
		return s.masks.MarkerOf(bare)
	case len(text) < mask.Shortest:
		return text
	}
	return s.masks.Screen("", text)
}

func (s *secrets) isSecret(text string) bool { return s.hide(text) != text }

// check notices secrets in deleted rows, and those that a new formula reads and so could spell out letter by letter.
func (s *secrets) check(j *job, after *version) {
	if s.masks == nil {
		return
	}
	for _, gone := range j.edit.Removed {
		s.dropped = s.dropped || s.anyIn(j.before.sheets[gone.Sheet], []cell.Range{gone.Range})
	}
	var tracer *recalc.Tracer
	// The ranges over the same columns are merged, so that a column of running totals is searched once.
	reads, anything := map[[3]int]cell.Range{}, false
	for _, at := range j.edit.Set {
		f := j.target.formulaAt(at.Row, at.Column)
		if f == nil {
			continue
		}
		if tracer == nil {
			tracer = new(recalc.NewTracer(j.ctx, &after.Book))
		}
		areas, reach, sure := tracer.Reads(&f.Formula)
		anything = anything || !sure || reach.Computed
		for _, area := range areas {
			key := [3]int{area.Sheet, area.FirstColumn, area.LastColumn}
			if known, found := reads[key]; found {
				area.Range = hull(area.Range, known)
			}
			reads[key] = area.Range
		}
	}
	for _, sheet := range j.sheets {
		var ranges []cell.Range
		for key, cells := range reads {
			if key[0] == sheet.index {
				ranges = append(ranges, cells)
			}
		}
		if anything {
			ranges = []cell.Range{wholeRows(0, cell.MaxRows)}
		}
		s.read = s.read || s.anyIn(sheet, ranges)
	}
}

func (s *secrets) anyIn(sheet *worksheet, ranges []cell.Range) bool {
	var all strings.Builder
	for _, cells := range ranges {
		for _, r := range sheet.rowsIn(cells) {
			for _, c := range r.all() {
				if c.column < cells.FirstColumn || c.column > cells.LastColumn {
					continue
				}
				text := sheet.textOf(c.xml)
				if s.labelled[strings.TrimSpace(text)] {
					return true
				}
				all.WriteString(text + "\n" + c.xml.Child("f").Text() + "\n")
			}
		}
	}
	return s.isSecret(all.String())
}
