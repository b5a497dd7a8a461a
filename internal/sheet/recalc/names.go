package recalc

import (
	"slices"
	"strings"

	"alcove/internal/sheet/formula"
)

// names finds sheets, defined names and tables, whatever their letter case.
type names struct {
	sheetNamed map[string]int
	defined    map[Name]string // by the name in capitals, and its sheet
	tableNamed map[string]*Table
}

func indexNames(book *Book) names {
	index := names{map[string]int{}, map[Name]string{}, map[string]*Table{}}
	for i, name := range book.Sheets {
		index.sheetNamed[strings.ToUpper(name)] = i
	}
	for _, name := range book.Names {
		index.defined[Name{Name: strings.ToUpper(name.Name), Sheet: name.Sheet}] = name.Text
	}
	for i, table := range book.Tables {
		index.tableNamed[strings.ToUpper(table.Name)] = &book.Tables[i]
	}
	return index
}

// sheetsOf gives the sheets that a token leads to, which are none if they are not in this workbook.
func (s site) sheetsOf(t *formula.Token) (first, last int) {
	if t.Prefix == "" {
		return s.At.Sheet, s.At.Sheet
	}
	from, to := t.Sheets()
	first, knowsFirst := s.sheetNamed[strings.ToUpper(from)]
	last, knowsLast := s.sheetNamed[strings.ToUpper(to)]
	switch {
	case from == "":
		return s.At.Sheet, s.At.Sheet
	case !knowsFirst || !knowsLast:
		return 0, -1
	}
	return min(first, last), max(first, last)
}

// areasOf resolves a reference, a part of a table or a table's name.
func (s site) areasOf(t *formula.Token) (areas []Area) {
	if t.IsExternal() {
		return nil
	}
	if t.Kind != formula.Reference {
		if ref, ok := formula.ParseTableRef(t.Text); ok {
			return s.tableArea(ref)
		}
		return nil
	}
	for sheet, last := s.sheetsOf(t); sheet <= last; sheet++ {
		areas = append(areas, Area{sheet, t.Ref.Copied(s.down, s.right).Range()})
	}
	return areas
}

func (s site) tableArea(ref formula.TableRef) []Area {
	table := s.tableNamed[strings.ToUpper(ref.Table)]
	if at := slices.IndexFunc(s.Tables, func(t Table) bool { return t.Overlaps(s.At.Area()) }); ref.Table == "" && at >= 0 {
		table = &s.Tables[at]
	}
	if table == nil {
		return nil
	}
	area := table.Area
	for i, name := range ref.Columns {
		column := slices.IndexFunc(table.Columns, func(column string) bool { return strings.EqualFold(column, name) })
		if column < 0 || table.FirstColumn+column > table.LastColumn {
			return nil
		}
		if column += table.FirstColumn; i == 0 {
			area.FirstColumn, area.LastColumn = column, column
		}
		area.FirstColumn, area.LastColumn = min(area.FirstColumn, column), max(area.LastColumn, column)
	}
	has := func(part string) bool {
		return slices.Contains(ref.Parts, part) || slices.Contains(ref.Parts, formula.All)
	}
	firstData, lastData := table.FirstRow+table.Headers, table.LastRow-table.Totals
	if !has(formula.Headers) {
		area.FirstRow = firstData
	}
	if !has(formula.Totals) {
		area.LastRow = lastData
	}
	switch {
	case len(ref.Parts) == 0 || has(formula.Data):
	case has(formula.ThisRow):
		area.FirstRow, area.LastRow = max(firstData, s.At.Row), min(lastData, s.At.Row)
	case has(formula.Headers):
		area.LastRow = firstData - 1
	default:
		area.FirstRow = lastData + 1
	}
	if area.FirstRow > area.LastRow {
		return nil
	}
	return []Area{area}
}

// maxNames bounds names that are defined by other names, which may go round in a circle.
const maxNames = 16

// definition gives a defined name's formula, and the site from which to read it: its relative references count from A1.
// The tree is nil if it cannot be read.
func (s site) definition(t *formula.Token) (root *formula.Node, inner site, defined bool) {
	sheet, last := s.sheetsOf(t)
	text, defined := s.defined[Name{Name: strings.ToUpper(t.Text), Sheet: sheet}]
	if !defined || last < 0 {
		text, defined = s.defined[Name{Name: strings.ToUpper(t.Text), Sheet: -1}]
	}
	if !defined || t.IsExternal() {
		return nil, s, false
	}
	s.down, s.right, s.depth = s.At.Row, s.At.Column, s.depth+1
	if s.spend(len(text)); s.depth > maxNames || s.spent() {
		return nil, s, true
	}
	return s.tree(text), s, true
}
