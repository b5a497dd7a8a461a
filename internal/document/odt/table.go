package odt

import (
	"alcove/internal/document/officezip"
	"alcove/internal/document/prose"
)

type table struct {
	*prose.Table
	rows int
	// mergedTo has for some columns the last row that a cell above reaches.
	mergedTo map[int]int
}

func (r *reader) table() {
	if !r.nested {
		r.doc.styles.usePage(r.doc.styles.resolve("table", r.Attr("style-name")).page)
	}
	t := &table{Table: r.out.Table(), mergedTo: map[int]int{}}
	r.rows(t)
	t.End()
}

// times reads how often something is repeated. The story's limit ends one that is repeated beyond reason.
func (r *reader) times(attribute string) int {
	return max(officezip.Number(r.Attr(attribute), 1, prose.MaxText), 1)
}

// rows also reads those in groups, such as the header's.
func (r *reader) rows(t *table) {
	for child := range r.Children {
		if child.Name != "table-row" {
			r.rows(t)
			continue
		}
		times := r.times("number-rows-repeated")
		for cell := range r.Children {
			if cell.Name == "table-cell" || cell.Name == "covered-table-cell" {
				r.cell(t, cell.Name == "covered-table-cell")
			}
		}
		t.EndRow(times)
		t.rows += times
	}
}

func (r *reader) cell(t *table, covered bool) {
	const maxColumns = 1024
	times, down := r.times("number-columns-repeated"), r.times("number-rows-spanned")
	if column := t.Columns(); down > 1 && column < maxColumns {
		t.mergedTo[column] = t.rows + down - 1
	}
	missing := r.doc.embedded && r.Attr("value") == "NaN" // a gap in a chart's figures
	// What a covered cell held before it was merged is kept, but not shown.
	content := t.NewCell()
	r.within(story{out: content, concealed: covered}, r.blocks)
	text := content.Cell()
	if missing {
		text = ""
	}
	for ; covered && text == "" && times > 0 && t.Columns() < maxColumns && !r.Failed(); times-- {
		if last, ok := t.mergedTo[t.Columns()]; ok && t.rows <= last {
			t.Add(prose.MergedAbove, 1)
		} else {
			t.Add("", 1)
		}
	}
	t.Add(text, times)
}
