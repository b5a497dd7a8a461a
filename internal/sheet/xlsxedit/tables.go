package xlsxedit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/formula"
	"alcove/internal/sheet/recalc"
	"alcove/internal/sheet/splice"
	"alcove/internal/sheet/xlsx"
)

// A table's part repeats its headings and the labels of its totals, and Excel calls a file damaged where they differ from the cells.
type table struct {
	recalc.Table
	part *document
}

func (s *worksheet) readTables() error {
	parts, err := s.linked(s.part, "table")
	for _, part := range parts {
		cells, ok := rangeIn(part.root, "ref")
		t := &table{part: part, Table: recalc.Table{
			Name: cmp.Or(part.root.Attr("displayName"), part.root.Attr("name")), Area: recalc.Area{Sheet: s.index, Range: cells},
			Headers: min(max(part.root.Int("headerRowCount", 1), 0), 1), Totals: min(max(part.root.Int("totalsRowCount", 0), 0), 1),
		}}
		for _, column := range t.columns() {
			t.Columns = append(t.Columns, xlsx.Unescape(column.Attr("name")))
		}
		if _, width := t.Size(); !ok || width != len(t.Columns) {
			return damaged("the table %.40q does not match its cells", t.Name)
		}
		s.tables = append(s.tables, t)
	}
	return err
}

func (t *table) columns() []splice.Element {
	return t.part.root.Child("tableColumns").All("tableColumn")
}

func (t *table) columnNamed(name string) int {
	return slices.IndexFunc(t.Columns, func(column string) bool { return strings.EqualFold(column, name) })
}

func (w *workbook) tableNamed(name string) *table {
	for _, s := range w.sheets {
		if at := slices.IndexFunc(s.tables, func(t *table) bool { return strings.EqualFold(t.Name, name) }); at >= 0 {
			return s.tables[at]
		}
	}
	return nil
}

func (t *table) changeColumn(index int, change func(splice.Element) splice.Element) {
	t.part.root = t.part.root.With(t.part.root.Child("tableColumns").Map(func(column splice.Element) splice.Element {
		if index--; index == -1 {
			return change(column)
		}
		return column
	}))
}

func (t *table) resize(cells cell.Range) {
	t.Range, t.part.root = cells, t.part.root.Set("ref", spell(cells)).Set("insertRow", "")
	if filter := t.part.root.Child("autoFilter"); filter != nil {
		cells.LastRow -= t.Totals
		t.part.root = t.part.root.With(filter.Set("ref", spell(cells)))
	}
}

// labelledBy gives the table whose heading or total a cell is.
func (s *worksheet) labelledBy(row, column int) (t *table, isHeading bool) {
	for _, t := range s.tables {
		if isHeading = t.Headers > 0 && row == t.FirstRow; overlap(t.Range, oneCell(row, column)) && (isHeading || t.Totals > 0 && row == t.LastRow) {
			return t, isHeading
		}
	}
	return nil, false
}

var attributeBreaks = strings.NewReplacer("_x", "_x005f_x", "\n", "_x000a_", "\r", "_x000d_", "\t", "_x0009_")

// followLabels brings a table's part in line with its cells, and has formulas follow a column that is renamed.
func (j *job) followLabels(t *table) error {
	renamed, names := map[string]string{}, slices.Clone(t.Columns)
	for _, at := range j.edit.Set {
		found, isHeading := j.target.labelledBy(at.Row, at.Column)
		if found != t {
			continue
		}
		c, index := j.target.cell(at.Row, at.Column), at.Column-t.FirstColumn
		text := j.textOf(c)
		if !isHeading {
			t.changeColumn(index, func(column splice.Element) splice.Element { return withTotal(column, text, c.Child("f")) })
			continue
		}
		if text == "" || len(text) > 255 || c.Child("f") != nil || strings.ContainsFunc(text, func(r rune) bool { return r < ' ' && r != '\n' }) {
			return fmt.Errorf("%s is a heading of the table %s, and must be a short text", j.target.place(at.Area().Range), t.Name)
		}
		renamed[strings.ToLower(names[index])], names[index] = text, text
		t.changeColumn(index, func(column splice.Element) splice.Element { return column.Set("name", attributeBreaks.Replace(text)) })
	}
	if len(renamed) == 0 {
		return nil
	}
	t.Columns = names
	for i, name := range names {
		if t.columnNamed(name) != i {
			return fmt.Errorf("the table %s would have two columns named %.40q", t.Name, name)
		}
	}
	return j.rewriteFormulas(move{}, func(token *formula.Token, _ origin) error {
		if token.Kind != formula.Table || token.IsExternal() {
			return nil
		}
		ref, ok := formula.ParseTableRef(token.Text)
		for i, name := range ref.Columns {
			if name, found := renamed[strings.ToLower(name)]; ok && found && strings.EqualFold(ref.Table, t.Name) {
				ref.Columns[i] = name
				token.Text = ref.String()
			}
		}
		return nil
	})
}

func withTotal(column splice.Element, label string, f splice.Element) splice.Element {
	column = column.Without("totalsRowFormula").Set("totalsRowFunction", "").Set("totalsRowLabel", "")
	if f == nil {
		return column.Set("totalsRowLabel", attributeBreaks.Replace(label))
	}
	return column.Set("totalsRowFunction", "custom").With(column.New("totalsRowFormula").WithInner(f.Inner()), "xmlColumnPr", "extLst")
}

// grownBy gives a list's range with the rows of values that are about to be typed right below it, where nothing stands yet.
func (j *job) grownBy(b block, list cell.Range) cell.Range {
	for {
		next := list
		next.FirstRow, next.LastRow = list.LastRow+1, list.LastRow+1
		if !overlap(next, b.Range) || slices.ContainsFunc(j.target.tables, func(t *table) bool { return overlap(t.Range, next) }) ||
			slices.ContainsFunc(j.merged, func(merged cell.Range) bool { return overlap(merged, next) }) || b.hasTotal(next.FirstRow) {
			return list
		}
		filled := false
		for column := list.FirstColumn; column <= list.LastColumn; column++ {
			if !isBlank(j.target.cell(next.FirstRow, column)) {
				return list
			}
			typed, _ := b.at(next.FirstRow, column)
			filled = filled || typed != ""
		}
		if !filled {
			return list
		}
		list.LastRow++
	}
}

// growLists extends the tables and the filter that a block is appended to.
func (j *job) growLists(b block) {
	s := j.target
	for _, t := range s.tables {
		if grown := j.grownBy(b, t.Range); t.Totals == 0 && grown != t.Range {
			added := recalc.Area{Sheet: s.index, Range: grown}
			added.FirstRow = t.LastRow + 1
			j.edit.Added = append(j.edit.Added, added)
			t.resize(grown)
			j.note("The table %s now reaches to row %d.", t.Name, grown.LastRow+1)
		}
	}
	filter := s.frame.Child("autoFilter")
	if cells, ok := rangeIn(filter, "ref"); ok && j.grownBy(b, cells) != cells {
		grown := formula.RefOf(j.grownBy(b, cells))
		s.setFrame(s.frame.With(filter.Set("ref", grown.String())))
		grown.First.FixedRow, grown.First.FixedColumn, grown.Last.FixedRow, grown.Last.FixedColumn = true, true, true, true
		j.main.root = j.main.root.MapAll(func(name splice.Element) splice.Element {
			if name.Attr("name") == "_xlnm._FilterDatabase" && name.Int("localSheetId", -1) == s.index {
				return name.WithText(formula.SheetPrefix(s.name) + grown.String())
			}
			return name
		})
	}
}

// fillColumns gives a table's new rows the formulas of its calculated columns, where nothing was typed.
func (j *job) fillColumns(t *table) {
	for i, column := range t.columns() {
		calculated := column.Child("calculatedColumnFormula")
		for _, added := range j.edit.Added {
			first, last := max(added.FirstRow, t.FirstRow+t.Headers), min(added.LastRow, t.LastRow-t.Totals)
			for row := first; calculated != nil && row <= last && overlap(added.Range, t.Range); row++ {
				c := j.target.cellOrNew(row, t.FirstColumn+i)
				text, err := formula.Copy(xlsx.Unescape(calculated.Text()), row-t.FirstRow-t.Headers, 0)
				if err == nil && text != "" && isBlank(c) {
					j.set(row, t.FirstColumn+i, withFormula(c, text, calculated.Flag("array", false), row, t.FirstColumn+i))
				}
			}
		}
	}
}
