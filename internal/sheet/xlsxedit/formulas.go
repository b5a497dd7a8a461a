package xlsxedit

import (
	"fmt"
	"slices"
	"strings"

	"alcove/internal/sheet"
	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/formula"
	"alcove/internal/sheet/recalc"
	"alcove/internal/sheet/splice"
	"alcove/internal/sheet/xlsx"
)

// A formulaCell is a formula and its element. Those that share one have the same group, and its master holds the text.
type formulaCell struct {
	recalc.Formula
	xml      splice.Element
	group    string
	isMaster bool
}

func (s *worksheet) formulas() []formulaCell {
	if s.listed != nil {
		return s.listed
	}
	count := 0
	for _, r := range s.rows {
		if r.hasFormula {
			count++
		}
	}
	s.listed = make([]formulaCell, 0, count)
	masters := map[string]recalc.Formula{}
	for _, r := range s.rows {
		if !r.hasFormula {
			continue
		}
		for _, c := range r.all() {
			if xml := c.xml.Child("f"); xml != nil {
				f := s.formulaIn(xml, recalc.Address{Sheet: s.index, Row: r.number, Column: c.column})
				f.IsFixed = f.IsArray && c.xml.Attr("cm") == ""
				if s.listed = append(s.listed, f); f.isMaster {
					masters[f.group] = f.Formula
				}
			}
		}
	}
	for i := range s.listed {
		if f := &s.listed[i]; f.group != "" && !f.isMaster {
			master := masters[f.group]
			f.Text, f.Down, f.Right = master.Text, f.At.Row-master.At.Row, f.At.Column-master.At.Column
		}
	}
	// The other cells of an array may have an empty element.
	s.listed = slices.DeleteFunc(s.listed, func(f formulaCell) bool { return f.Text == "" && f.Inputs == nil })
	return s.listed
}

func (s *worksheet) formulaIn(xml splice.Element, at recalc.Address) formulaCell {
	f := formulaCell{Formula: recalc.Formula{At: at, Text: xlsx.Unescape(xml.Text()), Fills: at.Area()}, xml: xml}
	kind := string(xml.Raw("t"))
	if kind == "shared" {
		f.group, f.isMaster = "#"+xml.Attr("si"), f.Text != ""
	}
	if f.IsArray = kind == "array" || kind == "dataTable"; f.IsArray {
		fills, _ := rangeIn(xml, "ref")
		f.Fills.LastRow, f.Fills.LastColumn = max(fills.LastRow, at.Row), max(fills.LastColumn, at.Column)
	}
	if kind == "dataTable" { // its formulas and trial values stand above it and to its left
		above, left := f.Fills, f.Fills
		above.FirstRow, above.LastRow, above.FirstColumn = max(at.Row-1, 0), max(at.Row-1, 0), max(at.Column-1, 0)
		left.FirstColumn, left.LastColumn = max(at.Column-1, 0), max(at.Column-1, 0)
		f.Inputs = []recalc.Area{above, left}
	}
	return f
}

func rangeIn(e splice.Element, attribute string) (cell.Range, bool) {
	ref, ok := formula.ParseRef(e.Attr(attribute))
	return ref.Range(), ok
}

// own is the formula as it is spelled in its own cell.
func (f *formulaCell) own() string {
	if f.Down == 0 && f.Right == 0 {
		return f.Text
	}
	if text, err := formula.Copy(f.Text, f.Down, f.Right); err == nil {
		return text
	}
	return cell.ShiftFormula(f.Text, f.Down, f.Right)
}

func (s *worksheet) formulaAt(row, column int) *formulaCell {
	all := s.formulas()
	at, found := slices.BinarySearchFunc(all, row*cell.MaxColumns+column, func(f formulaCell, place int) int {
		return f.At.Row*cell.MaxColumns + f.At.Column - place
	})
	if !found {
		return nil
	}
	return &all[at]
}

func withFormulaText(f splice.Element, text string) splice.Element {
	return f.WithInner([]byte(sheet.Escape(text)))
}

func (s *worksheet) putFormula(at recalc.Address, f splice.Element) {
	s.put(at.Row, at.Column, s.cell(at.Row, at.Column).With(f, "v", "is", "extLst"))
}

func unshared(f splice.Element, text string) splice.Element {
	return withFormulaText(f.Set("t", "").Set("si", "").Set("ref", ""), text)
}

// release readies cells for being replaced or deleted: a shared formula that starts there is handed on, and an array must go whole.
func (s *worksheet) release(goes func(row, column int) bool) error {
	orphans, heirs := map[string]bool{}, map[string]*formulaCell{}
	for _, f := range s.formulas() {
		if f.IsArray && isCut(f.Fills, goes) {
			return fmt.Errorf("%s is filled by one array formula, and a part of it cannot be changed. Change the cells that it reads, or all of it",
				s.place(f.Fills.Range))
		}
		if f.isMaster && goes(f.At.Row, f.At.Column) {
			orphans[f.group] = true
		}
	}
	if len(orphans) == 0 {
		return nil
	}
	all := slices.Clone(s.formulas())
	for i := range all {
		switch f, heir := &all[i], heirs[all[i].group]; {
		case !orphans[f.group] || goes(f.At.Row, f.At.Column):
		case heir == nil:
			heirs[f.group] = f
		case f.At.Column < heir.At.Column: // a master is the top left corner of its cells
			s.putFormula(f.At, unshared(f.xml, f.own()))
		default:
			heir.Fills.Range = hull(heir.Fills.Range, f.Fills.Range)
		}
	}
	for _, heir := range heirs {
		s.putFormula(heir.At, withFormulaText(heir.xml.Set("ref", spell(heir.Fills.Range)), heir.own()))
	}
	return nil
}

func isCut(array recalc.Area, goes func(row, column int) bool) bool {
	first := goes(array.FirstRow, array.FirstColumn)
	for at := range array.Each {
		if goes(at.Row, at.Column) != first {
			return true
		}
	}
	return false
}

func (s *worksheet) place(cells cell.Range) string { return formula.SheetPrefix(s.name) + spell(cells) }

// totalledBy gives the range above a cell, in its own column, that a formula there adds up or otherwise reads whole.
func totalledBy(text string, row, column int) (cells cell.Range, found bool) {
	if !strings.Contains(text, ":") {
		return cells, false
	}
	tokens, _ := formula.Tokens(text)
	for _, token := range tokens {
		if cells = token.Ref.Range(); token.Kind == formula.Reference && token.Prefix == "" && token.Ref.Shape == formula.Block &&
			cells.LastRow < row && cells.FirstColumn <= column && column <= cells.LastColumn {
			return cells, true
		}
	}
	return cells, false
}

// scope tells a typed formula what it may name.
type scope struct {
	*worksheet
	at cell.Range
}

func (s scope) Sheet(name string) (string, error) {
	if found := s.sheetNamed(name); found != nil {
		return found.name, nil
	}
	return "", fmt.Errorf("there is no sheet %.40q. The sheets are %s", name, s.sheetList())
}

func (s scope) HasName(name string) bool {
	return s.tableNamed(name) != nil || slices.ContainsFunc(s.names(), func(defined recalc.Name) bool { return strings.EqualFold(defined.Name, name) })
}

func (s scope) HasMacros() bool { return s.hasMacros() }

func (s scope) Table(ref formula.TableRef) (formula.TableRef, error) {
	t := s.tableNamed(ref.Table)
	if at := slices.IndexFunc(s.tables, func(t *table) bool { return overlap(t.Range, s.at) }); ref.Table == "" && at >= 0 {
		t = s.tables[at]
	}
	if t == nil {
		return ref, fmt.Errorf("there is no table %.40q. Name cells by their addresses, such as B2:B9", ref.Table)
	}
	ref.Table = t.Name
	for i, name := range ref.Columns {
		at := t.columnNamed(name)
		if at < 0 {
			return ref, fmt.Errorf("the table %s has no column %.40q. Its columns are %.300s", t.Name, name, strings.Join(t.Columns, ", "))
		}
		ref.Columns[i] = t.Columns[at]
	}
	return ref, nil
}

func (w *workbook) names() (names []recalc.Name) {
	for _, name := range w.main.root.Child("definedNames").All("definedName") {
		names = append(names, recalc.Name{Name: name.Attr("name"), Text: xlsx.Unescape(name.Text()), Sheet: name.Int("localSheetId", -1)})
	}
	return names
}

// followChain keeps calcChain.xml from naming a cell that has no formula, for which Excel would offer to repair the file.
// Excel adds the formulas that the chain lacks.
func (s *worksheet) followChain(m move) error {
	name := s.partOf("calcChain")
	if name == "" {
		return nil
	}
	chain, err := s.document(name)
	if err != nil {
		return err
	}
	sheetID, writtenID := 0, 0 // an entry without one has that of the entry before it
	chain.root = chain.root.Map(func(entry splice.Element) splice.Element {
		sheetID = entry.Int("i", sheetID)
		if at, ok := rangeIn(entry, "r"); ok && sheetID == s.id {
			row, stays := m.row(at.FirstRow)
			if !stays || s.cell(row, at.FirstColumn).Child("f") == nil {
				return nil
			}
			entry = entry.Set("r", cell.Name(row, at.FirstColumn))
		}
		if sheetID != writtenID && entry.Is("c") {
			entry, writtenID = entry.SetInt("i", sheetID), sheetID
		}
		return entry
	})
	if chain.root.Child("c") == nil {
		s.parts.Remove(name)
	}
	return nil
}
