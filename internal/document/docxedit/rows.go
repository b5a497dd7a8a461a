package docxedit

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"alcove/internal/document/docx"
	"alcove/internal/document/prose"
)

var (
	errMerged = errors.New("the change is in a cell that is merged with another. Keep that column as read shows it, and change the first of the merged cells")
	errRow    = errors.New("the row holds a picture, a note, a comment or the start of merged cells, which would be lost with it. " +
		"Empty its cells, or delete the row in Word")
)

func errColumns(have, given int) error {
	return fmt.Errorf("the table has %d columns, and the new row has %d. Columns cannot be added or removed. Write a bar in a cell as \\|", have, given)
}

// cellsOf cuts a wanted row at its bars.
func cellsOf(row string) (cells []string) {
	row = strings.TrimSpace(row)
	for cell := range strings.SplitSeq(strings.ReplaceAll(row[1:len(row)-1], `\|`, "\x00"), "|") {
		cells = append(cells, strings.NewReplacer("\x00", "|", docx.CellBreak, "\n").Replace(strings.Trim(cell, " ")))
	}
	return cells
}

// columnsOf gives the characters of each column of a row, and where each starts in the text.
func (e *editor) columnsOf(row line) (columns [][]docx.Char, starts []int32) {
	chars, start := row.chars(), len("| ")
	for i := start; i < len(chars); i++ {
		if chars[i].Kind == docx.Frame && e.layout.Source[chars[i].At] == '|' && e.layout.Source[chars[i].At-1] == ' ' {
			columns, starts, start = append(columns, chars[min(start, i-1):i-1]), append(starts, chars[i-1].At), i+len("| ")
		}
	}
	return columns, starts
}

func (e *editor) changeRow(row line, wanted string) error {
	if !isRow(wanted) {
		return errGenerated
	}
	columns, ends := e.columnsOf(row)
	cells := cellsOf(wanted)
	if len(cells) != len(columns) {
		return errColumns(len(columns), len(cells))
	}
	p := e.open(row.row.Part)
	for i, chars := range columns {
		old := docx.Spell(chars)
		if old == cells[i] {
			continue
		}
		at := slices.IndexFunc(row.row.Cells, func(cell docx.Cell) bool { return cell.Column == i })
		if at < 0 || old == prose.MergedAbove {
			return errMerged
		}
		var err error
		if lines := e.linesOf(chars); len(lines) > 0 {
			err = e.changeLines(stretch{lines, 0, len(lines), e.wantedLines(cells[i], lines)})
		} else {
			err = e.fillCell(p, p.elements[row.row.Cells[at].Offset], ends[i], e.gapBeside(row, true).like, cells[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// fillCell writes in an empty cell, with the look that Word keeps at the end of its paragraph.
func (e *editor) fillCell(p *part, cell *node, at int32, like docx.Char, text string) error {
	paragraph := cell.find("p")
	if paragraph == nil {
		return errGenerated
	}
	if noteMarkPattern.MatchString(text) {
		return errNewMark
	}
	e.expect(at, inLine, like, "\n"+text+"\n")
	e.putLines(p, point{paragraph, true}, strings.Split(text, "\n"), e.formatOf(paragraph.format().child("rPr")), e.placeNear(at))
	return e.checkControls(paragraph)
}

// rowFormat gives a row's properties, which it adds if there are none.
func (p *part) rowFormat(row *node) *node { return p.ensure(row, "trPr", row.content()) }

func (e *editor) deleteRow(l line) error {
	p := e.open(l.row.Part)
	row := p.elements[l.row.Offset]
	for n := range row.all() {
		if n.is("drawing", "pict", "object", "footnoteReference", "endnoteReference", "commentReference") || n.is("vMerge") && n.attr("val") == "restart" {
			return errRow
		}
	}
	if err := e.checkControls(row); err != nil {
		return err
	}
	e.expectGone(l.chars())
	table := row.within("tbl")
	if p.changed = append(p.changed, table.parent); e.tracked {
		e.trackRowDeletion(p, row)
		return nil
	}
	block := row.under(table)
	if row.remove(); block.find("tr") == nil {
		for n := range row.all() {
			if n.is("bookmarkStart", "bookmarkEnd", "commentRangeStart", "commentRangeEnd", "permStart", "permEnd") {
				table.putBefore(n)
			}
		}
		block.remove()
	}
	if table.find("tr") == nil {
		for n := range table.children {
			if n.is(anchors...) {
				table.putBefore(n)
			}
		}
		table.remove()
	}
	return nil
}

func (e *editor) trackRowDeletion(p *part, row *node) {
	var contents, paragraphs []*node
	rows := []*node{row}
	for n := range row.all("del", "moveFrom") {
		switch {
		case n.is("tr"):
			rows = append(rows, n)
		case n.is("p"):
			paragraphs = append(paragraphs, n)
		case n.parent.is("r") && !n.isFormat():
			contents = append(contents, n)
		}
	}
	e.erase(p, contents)
	for _, paragraph := range paragraphs {
		e.trackEnd(p, paragraph, "del")
		e.fixedEnds[paragraph] = true
	}
	for _, one := range rows {
		if format := p.rowFormat(one); format.child("del") == nil {
			format.insert(e.revision(p, "del"), format.child("trPrChange"))
		}
	}
}

// addRow adds a row like its neighbour, or starts a table.
func (e *editor) addRow(g *gap, all []line, near int, text string) error {
	cells := cellsOf(text)
	if !g.is("tr") {
		// The line on the gap's other side may be a row.
		if other := beside(g.node, g.after); other.is("tbl") && !g.is("body") {
			near += map[bool]int{true: 1, false: -1}[g.after]
			if near >= 0 && near < len(all) && all[near].row != nil {
				g.point = e.gapBeside(all[near], !g.after).point
			}
		}
	}
	var row *node
	var err error
	if !g.is("tr") || e.made[g.within("tbl")] {
		row, err = e.plainRow(g, len(cells))
	} else {
		row, cells, err = e.rowLike(g.part, e.modelRow(all, near, g.after, g.within("tbl")), cells)
	}
	if err != nil {
		return err
	}
	if e.tracked {
		g.part.rowFormat(row).add(e.revision(g.part, "ins"))
	}
	order := map[bool]int32{true: afterLine, false: beforeLine}[g.after || e.expected.has(g.at, afterLine)]
	for cell := range row.children {
		if !cell.is("tc") {
			continue
		}
		paragraph := cell.child("p")
		e.fixedEnds[paragraph] = true
		e.expect(g.at, order, g.like, "\n"+cells[0]+"\n")
		run := paragraph.child("r")
		run.remove()
		e.putLines(g.part, point{paragraph, true}, strings.Split(cells[0], "\n"), run.format(), e.placeNear(g.at))
		cells = cells[1:]
	}
	if !g.is("tr") {
		table := e.newTable(g.part, row)
		g.put(table)
		g.node = row
		return nil
	}
	g.put(row)
	return nil
}

// modelRow is the neighbour, unless that is the table's first row and another follows it.
func (e *editor) modelRow(all []line, near int, after bool, table *node) line {
	tableOf := func(i int) *node {
		if i < 0 || i >= len(all) || all[i].row == nil {
			return nil
		}
		return e.open(all[i].row.Part).elements[all[i].row.Offset].within("tbl")
	}
	for _, i := range []int{near, near + 1, near - 1} {
		// A row that is added before the last, which may hold the totals, is more like the one above.
		if !after && i == near && tableOf(near-1) == table && tableOf(near-2) == table {
			return all[near-1]
		}
		if tableOf(i) == table && tableOf(i-1) == table {
			return all[i]
		}
	}
	for near = max(near-1, 0); near < len(all)-1 && tableOf(near) != table; {
		near++
	}
	return all[near]
}

// rowLike makes a row with the formats of another. Each cell has a paragraph with an empty run, and gets one of the texts.
func (e *editor) rowLike(p *part, model line, cells []string) (row *node, texts []string, err error) {
	columns, _ := e.columnsOf(model)
	if len(cells) != len(columns) {
		return nil, nil, errColumns(len(columns), len(cells))
	}
	like := p.elements[model.row.Offset]
	row = p.element("tr").add(e.formatOf(like.child("tblPrEx")), e.formatOf(like.child("trPr")).without("tblHeader", "cnfStyle"))
	for _, cell := range model.row.Cells {
		like := p.elements[cell.Offset]
		format, paragraph := e.formatOf(like.child("tcPr")).without("cnfStyle"), like.find("p")
		if cells[cell.Column] == prose.MergedAbove && format.child("vMerge") != nil {
			format.child("vMerge").setAttr("val", "continue")
			cells[cell.Column] = ""
		} else {
			format.without("vMerge")
		}
		look := e.usualFormat(columns[cell.Column])
		if len(columns[cell.Column]) == 0 {
			look = e.formatOf(paragraph.format().child("rPr"))
		}
		row.add(p.element("tc").add(format, e.newParagraph(p, paragraph).add(p.element("r").add(look))))
		texts, cells[cell.Column] = append(texts, cells[cell.Column]), ""
	}
	if strings.Join(cells, "") != "" {
		return nil, nil, errMerged
	}
	return row, texts, nil
}

// plainRow is rowLike for a new table, whose first row is bold.
func (e *editor) plainRow(g *gap, columns int) (*node, error) {
	const maxColumns = 63
	p, have := g.part, min(columns, maxColumns)
	if g.is("tr") {
		have = 0
		for range g.within("tbl").child("tblGrid").children {
			have++
		}
	}
	if have != columns {
		return nil, errColumns(have, columns)
	}
	row := p.element("tr")
	for range columns {
		run := p.element("r")
		if !g.is("tr") {
			run.add(p.element("rPr").add(p.element("b")))
		}
		row.add(p.element("tc").add(e.newParagraph(p, nil).add(run)))
	}
	return row, nil
}

// newTable makes one with thin lines, as wide as the page.
func (e *editor) newTable(p *part, first *node) *node {
	const usualWidth = 9000 // in twentieths of a point
	borders, grid := p.element("tblBorders"), p.element("tblGrid")
	sides, width := []string{"top", "left", "bottom", "right", "insideH", "insideV"}, "5000"
	if p.space == strictSpace {
		sides[1], sides[3], width = "start", "end", "100%"
	}
	for _, side := range sides {
		borders.add(p.element(side, "val", "single", "sz", "4", "space", "0", "color", "auto"))
	}
	cells := slices.DeleteFunc(slices.Collect(first.children), (*node).isFormat)
	for range cells {
		grid.add(p.element("gridCol", "w", strconv.Itoa(usualWidth/len(cells))))
	}
	table := p.element("tbl").add(p.element("tblPr").add(p.element("tblW", "w", width, "type", "pct"), borders), grid, first)
	e.made[table] = true
	return table
}
