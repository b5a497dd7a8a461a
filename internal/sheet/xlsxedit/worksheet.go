package xlsxedit

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"

	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/formula"
	"alcove/internal/sheet/splice"
)

// A worksheet is cut into its rows and the frame around them. A sheet without cells, such as a chart, has no frame.
type worksheet struct {
	*workbook
	index, id  int
	name, part string
	hidden     bool

	prolog, epilog []byte
	frame          splice.Element
	rows           []*row
	afterRows      []byte
	tables         []*table
	changed        bool

	listed []formulaCell // nil until formulas has been called, and again when one changes
}

// A row is shared with the sheet's earlier version until it is edited. Rows and columns count from 0.
type row struct {
	number int
	// lead is the space or comment before it.
	lead       []byte
	xml        splice.Element
	hasFormula bool
	// cells and afterCells are parsed on demand, and outrank xml once the row is edited or moved.
	cells                 []rowCell
	afterCells            []byte
	parsed, edited, moved bool
}

type rowCell struct {
	column int
	lead   []byte
	xml    splice.Element
}

func (s *worksheet) parse(raw []byte) error {
	root, start := splice.Root(raw)
	at := splice.NextTag(root, 0)
	for at >= 0 && !root[at:].Is("sheetData") {
		at = splice.NextTag(root, at+1)
	}
	if at < 0 {
		return damaged("the sheet %.40q has no place for cells", s.name)
	}
	s.prolog, s.epilog = raw[:start], raw[start+len(root):]
	inside := splice.TagEnd(root, at)
	if tag := root[at:inside]; bytes.HasSuffix(tag, []byte("/>")) {
		s.frame = slices.Concat(root[:at], bytes.Replace(tag.WithInner([]byte{0}), []byte{0}, nil, 1), root[inside:])
	} else if end, err := s.parseRows(root, inside); err == nil {
		s.frame = slices.Concat(root[:inside], root[end:])
	} else {
		return err
	}
	if s.frame.Child("sheetData") == nil {
		return damaged("the sheet %.40q is not well-formed", s.name)
	}
	return nil
}

// parseRows finds the rows without looking at their cells, and gives the place of the tag that ends them.
func (s *worksheet) parseRows(xml splice.Element, from int) (int, error) {
	for number := -1; ; {
		at := splice.NextTag(xml, from)
		if at >= 0 && xml[at+1] == '/' {
			s.afterRows = xml[from:at]
			return at, nil
		}
		if at < 0 || !xml[at:].Is("row") {
			return 0, damaged("the sheet %.40q breaks off after row %d", s.name, number+1)
		}
		end, hasFormula := rowEnd(xml, at)
		r := &row{lead: xml[from:at], xml: xml[at:end:end], hasFormula: hasFormula}
		if r.number = r.xml.Int("r", number+2) - 1; r.number <= number || r.number >= cell.MaxRows {
			return 0, damaged("the rows of the sheet %.40q are out of order after row %d", s.name, number+1)
		}
		s.rows, number, from = append(s.rows, r), r.number, end
		if err := s.pacer.Step(s.ctx); err != nil {
			return 0, err
		}
	}
}

// rowEnd is most of the time that reading a sheet takes, so it looks only at the letters that can start a tag that matters.
func rowEnd(xml splice.Element, start int) (end int, hasFormula bool) {
	if end = splice.TagEnd(xml, start); xml[end-2] == '/' {
		return end, false
	}
	prefix := bytes.Index(xml[start:end], []byte("row")) - 1
	for at := splice.NextTag(xml, end); at >= 0 && at+prefix+2 < len(xml); at = splice.NextTag(xml, at+2) {
		switch {
		case xml[at+1] != '/':
			hasFormula = hasFormula || xml[at+1+prefix] == 'f' && xml[at:].Is("f")
		case xml[at+2+prefix] == 'r' && xml[at+1:].Is("row"):
			return splice.TagEnd(xml, at), hasFormula
		}
	}
	return len(xml), hasFormula
}

const usualCellSize = len(`<c r="A1000"><v>1000</v></c>`)

// all gives the cells in the order of their columns. A nil row has none.
func (r *row) all() []rowCell {
	if r == nil {
		return nil
	}
	if r.parsed {
		return r.cells
	}
	inner := splice.TagEnd(r.xml, 0)
	from, column := inner, -1
	r.cells = make([]rowCell, 0, min(len(r.xml)/usualCellSize+1, cell.MaxColumns))
	for at, child := range r.xml.Children() {
		if child.Is("c") {
			column = columnOf(child, column+1)
			r.cells, from = append(r.cells, rowCell{column, r.xml[from:at], child}), at+len(child)
		}
	}
	if end := inner + len(r.xml.Inner()); from < end {
		r.afterCells = r.xml[from:end]
	}
	slices.SortStableFunc(r.cells, func(a, b rowCell) int { return cmp.Compare(a.column, b.column) })
	r.parsed = true
	return r.cells
}

func columnOf(c splice.Element, fallback int) int {
	column := 0
	for _, letter := range c.Raw("r") {
		if letter = (letter | 0x20) - 'a'; letter < 26 && column <= cell.MaxColumns {
			column = column*26 + int(letter) + 1
		}
	}
	return min(cmp.Or(column, fallback+1), cell.MaxColumns) - 1
}

// find gives the last of the cells that claim a column, which is the one that readers show.
func (r *row) find(column int) (at int, found bool) {
	cells := r.all()
	at, _ = slices.BinarySearchFunc(cells, column+1, func(c rowCell, column int) int { return cmp.Compare(c.column, column) })
	if at > 0 && cells[at-1].column == column {
		return at - 1, true
	}
	return at, false
}

func (r *row) cell(column int) splice.Element {
	if at, found := r.find(column); found {
		return r.cells[at].xml
	}
	return nil
}

func (r *row) isBlank() bool {
	return !slices.ContainsFunc(r.all(), func(c rowCell) bool { return !isBlank(c.xml) })
}

// width avoids parsing the row if its last cell says where it is.
func (r *row) width() int {
	if at := bytes.LastIndex(r.xml, []byte(`<c r="`)); !r.parsed && at >= 0 && bytes.HasPrefix(r.xml[splice.End(r.xml, at):], []byte("</row>")) {
		return columnOf(r.xml[at:], 0) + 1
	}
	if cells := r.all(); len(cells) > 0 {
		return cells[len(cells)-1].column + 1
	}
	return 0
}

func (s *worksheet) findRow(number int) (at int, found bool) {
	if number >= 0 && number < len(s.rows) && s.rows[number].number == number {
		return number, true
	}
	return slices.BinarySearchFunc(s.rows, number, func(r *row, number int) int { return cmp.Compare(r.number, number) })
}

func (s *worksheet) row(number int) *row {
	if at, found := s.findRow(number); found {
		return s.rows[at]
	}
	return nil
}

// rowsIn gives those that exist among the rows of a range.
func (s *worksheet) rowsIn(cells cell.Range) []*row {
	first, _ := s.findRow(cells.FirstRow)
	end, _ := s.findRow(cells.LastRow + 1)
	return s.rows[first:max(first, end)]
}

func (s *worksheet) cell(row, column int) splice.Element { return s.row(row).cell(column) }

func (s *worksheet) newRow(number int, cells ...[]byte) *row {
	return &row{number: number, xml: s.frame.New("row", "r", strconv.Itoa(number+1)).WithInner(cells...)}
}

// edit gives a row that may be changed, and makes it if there is none.
func (s *worksheet) edit(number int) *row {
	at, found := s.findRow(number)
	if s.changed = true; !found {
		s.rows = slices.Insert(s.rows, at, s.newRow(number))
	}
	if !s.rows[at].edited {
		cells := slices.Clone(s.rows[at].all())
		own := *s.rows[at]
		own.cells, own.edited, s.rows[at] = cells, true, &own
	}
	return s.rows[at]
}

func (s *worksheet) put(number, column int, xml splice.Element) {
	r := s.edit(number)
	at, found := r.find(column)
	if !found {
		r.cells = slices.Insert(r.cells, at, rowCell{column: column})
		r.xml = r.xml.Set("spans", "") // only a hint, which may now be wrong
	}
	if xml.Child("f") != nil || r.cells[at].xml.Child("f") != nil {
		r.hasFormula, s.listed = true, nil
	}
	r.cells[at].xml = xml
}

func (s *worksheet) setFrame(frame splice.Element) {
	s.frame, s.changed = frame, s.changed || !bytes.Equal(frame, s.frame)
}

func (s *worksheet) width() (width int) {
	for _, r := range s.rows {
		width = max(width, r.width())
	}
	return width
}

// fitDimension makes the sheet's declared range true, if it declares one.
func (s *worksheet) fitDimension() {
	dimension := s.frame.Child("dimension")
	if dimension == nil {
		return
	}
	old, _ := formula.ParseRef(dimension.Attr("ref"))
	used := cell.Range{FirstRow: -1, FirstColumn: old.Range().FirstColumn}
	for _, r := range s.rows {
		width := r.width()
		if width == 0 {
			continue
		}
		if used.FirstRow < 0 {
			used.FirstRow = r.number
		}
		if r.edited {
			used.FirstColumn = min(used.FirstColumn, r.cells[0].column)
		}
		used.LastRow, used.LastColumn = r.number, max(used.LastColumn, width-1)
	}
	used.FirstRow, used.FirstColumn = max(used.FirstRow, 0), min(used.FirstColumn, used.LastColumn)
	s.setFrame(s.frame.With(dimension.Set("ref", spell(used))))
}

func (s *worksheet) bytes() []byte {
	inside, size := 0, len(s.prolog)+len(s.frame)+len(s.afterRows)+len(s.epilog)
	for at, child := range s.frame.Children() {
		if inside == 0 && child.Is("sheetData") {
			inside = at + splice.TagEnd(child, 0)
		}
	}
	for _, r := range s.rows {
		size += len(r.lead) + len(r.xml)
	}
	out, previous := append(append(make([]byte, 0, size+size/32+4096), s.prolog...), s.frame[:inside]...), -1
	for _, r := range s.rows {
		out, previous = r.appendTo(append(out, r.lead...), previous), r.number
	}
	return append(append(append(out, s.afterRows...), s.frame[inside:]...), s.epilog...)
}

// appendTo gives an address to whatever had none and no longer follows the one before it.
func (r *row) appendTo(out []byte, previous int) []byte {
	if !r.edited && !r.moved && (r.number == previous+1 || len(r.xml.Raw("r")) > 0) {
		return append(out, r.xml...)
	}
	number, column := strconv.Itoa(r.number+1), -1
	var inner []byte
	for _, c := range r.all() {
		if inner = append(inner, c.lead...); r.moved || c.column != column+1 && len(c.xml.Raw("r")) == 0 {
			inner = c.xml.AppendSet(inner, "r", []byte(cell.ColumnName(c.column)+number))
		} else {
			inner = append(inner, c.xml...)
		}
		column = c.column
	}
	return r.xml.WithInner(inner, r.afterCells).AppendSet(out, "r", []byte(number))
}
