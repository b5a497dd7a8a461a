package docx

import (
	"cmp"
	"strconv"

	"alcove/internal/document/officezip"
	"alcove/internal/document/prose"
)

// maxSpan is above the 63 columns that Word allows.
const maxSpan = 256

// regions are the parts of a table that its style may format, each taking precedence over those before it.
var regions = [...]string{
	"wholeTable", "band1Vert", "band2Vert", "band1Horz", "band2Horz", "firstCol", "lastCol", "firstRow", "lastRow",
	"nwCell", "neCell", "swCell", "seCell",
}

// The bits of a table's tblLook, which switch its regions on or off.
const firstRowOn, lastRowOn, firstColumnOn, lastColumnOn, rowBandsOff, columnBandsOff = 0x20, 0x40, 0x80, 0x100, 0x200, 0x400

var switchNames = map[string]uint64{
	"firstRow": firstRowOn, "lastRow": lastRowOn, "firstColumn": firstColumnOn, "lastColumn": lastColumnOn, "noHBand": rowBandsOff, "noVBand": columnBandsOff,
}

type table struct {
	*prose.Table
	style         style
	switches      uint64
	rows, columns int
	// inLastRow goes by the note that Word leaves on that row, since a stream does not know what is to come.
	inLastRow bool
}

// within visits the children of a table or a row, also where content controls and the like wrap them.
func (r *reader) within(visit func(officezip.Element)) {
	for child := range r.Children {
		switch child.Name {
		case "sdt":
			r.control(func() { r.within(visit) })
		case "customXml", "ins", "moveTo":
			r.within(visit)
		default:
			visit(child)
		}
	}
}

func (r *reader) table() {
	t := table{Table: r.out.Table(), style: r.doc.styles.byID[r.doc.styles.table], switches: firstRowOn | firstColumnOn | columnBandsOff}
	r.within(func(child officezip.Element) {
		switch child.Name {
		case "tblPr":
			r.tableFormat(&t)
		case "tblGrid":
			for column := range r.Children {
				if column.Name == "gridCol" {
					t.columns++
				}
			}
		case "tr":
			r.row(&t)
		}
	})
	t.End()
}

func (r *reader) tableFormat(t *table) {
	for property := range r.Children {
		switch property.Name {
		case "tblStyle":
			t.style = r.doc.styles.byID[r.Setting("val")]
		case "tblLook":
			t.switches, _ = strconv.ParseUint(r.Setting("val"), 16, 16)
			for name, bit := range switchNames {
				if value := r.Setting(name); value != "" && officezip.IsOn(value) {
					t.switches |= bit
				} else if value != "" {
					t.switches &^= bit
				}
			}
		}
	}
}

func (r *reader) row(t *table) {
	times, after := 1, 0
	t.inLastRow = false
	traced := Row{Spot: r.spot()}
	r.within(func(child officezip.Element) {
		if child.Name == "tc" {
			if r.doc.trace != nil {
				traced.Cells = append(traced.Cells, Cell{r.spot(), t.Columns()})
			}
			r.tableCell(t)
		}
		if child.Name != "trPr" {
			return
		}
		for property := range r.Children {
			switch value := r.Setting("val"); property.Name {
			case "del":
				times = 0
			case "gridBefore":
				t.Add("", officezip.Number(value, 0, maxSpan))
			case "gridAfter":
				after = officezip.Number(value, 0, maxSpan)
			case "cnfStyle":
				t.inLastRow = officezip.IsTrue(r.Setting("lastRow")) || len(value) > 1 && value[1] == '1'
			}
		}
	})
	t.Add("", after)
	t.Tag = r.doc.trace.tagRow(traced)
	t.EndRow(times)
	t.rows += times
}

func (r *reader) tableCell(t *table) {
	outer, span, continues := r.story, 1, false
	r.story = story{out: t.NewCell(), cell: t.cellFormat(span), concealed: outer.concealed, unfilled: outer.unfilled, checkBox: outer.checkBox}
	for child := range r.Children {
		if child.Name != "tcPr" {
			r.visit(child)
			continue
		}
		for property := range r.Children {
			if continues = continues || property.Name == "vMerge" && r.Setting("val") != "restart"; property.Name == "gridSpan" {
				span = max(officezip.Number(r.Setting("val"), 1, maxSpan), 1)
				r.cell = t.cellFormat(span)
			}
		}
	}
	content := r.out.Cell()
	if continues {
		content = cmp.Or(content, prose.MergedAbove)
	}
	if outer.checkBox != "" {
		content, outer.checkBox = cmp.Or(content, outer.checkBox), ""
	}
	r.story = outer
	t.Add(content, 1)
	t.Add("", span-1)
}

// cellFormat gives what the table's style says of the text in the next cell.
func (t *table) cellFormat(span int) runFormat {
	format := t.style.run
	if t.style.regions == nil {
		return format
	}
	on := func(bit uint64) bool { return t.switches&bit != 0 }
	row, column := t.rows, t.Columns()
	top, bottom := on(firstRowOn) && row == 0, on(lastRowOn) && t.inLastRow
	left, right := on(firstColumnOn) && column == 0, on(lastColumnOn) && column+span == t.columns
	// Bands are counted from the first row or column that is not a heading.
	oddRow, oddColumn := (row%2 == 0) != on(firstRowOn), (column%2 == 0) != on(firstColumnOn)
	bandedRow, bandedColumn := !on(rowBandsOff) && !top && !bottom, !on(columnBandsOff) && !left && !right
	for i, applies := range [len(regions)]bool{
		true, bandedColumn && oddColumn, bandedColumn && !oddColumn, bandedRow && oddRow, bandedRow && !oddRow, left, right, top, bottom,
		top && left, top && right, bottom && left, bottom && right,
	} {
		if applies {
			format = t.style.regions[i].over(format)
		}
	}
	return format
}
