package rtf

import (
	"slices"

	"alcove/internal/document/prose"
)

const (
	maxCells = 1 << 20
	// Edges of cells that are this close, in twentieths of a point, are those of one column.
	sameEdge   = 40
	maxColumns = 256
)

// flow is a story with the table that it is in the middle of. RTF gives a merged cell only a greater width, so the
// columns are known when the table has ended.
type flow struct {
	*prose.Story
	table *prose.Table
	cell  *prose.Story
	cells []string
	rows  []row
	count int
	// shapes are those of the row's cells, and merged is set for the one that is being described.
	shapes []shape
	merged bool
}

type shape struct {
	right       int
	mergedAbove bool
}

type row struct {
	cells  []string
	shapes []shape
}

// story gives where text goes. Text outside a table ends the table, though not in the middle of a row.
func (f *flow) story(inTable bool) *prose.Story {
	if !inTable && f.cell == nil && len(f.cells) == 0 {
		f.endTable()
		return f.Story
	}
	if f.table == nil {
		f.table = f.Table()
	}
	if f.cell == nil {
		f.cell = f.table.NewCell()
	}
	return f.cell
}

// tableWord reports false for a table that is too large.
func (f *flow) tableWord(word string, value int) bool {
	switch word {
	case "trowd":
		f.shapes = nil
	case "clvmrg":
		f.merged = true
	case "cellx":
		f.shapes, f.merged, f.count = append(f.shapes, shape{value, f.merged}), false, f.count+1
	case "cell":
		f.endCell()
	case "row":
		f.endRow()
	}
	return f.count < maxCells
}

func (f *flow) endCell() {
	f.cells, f.count = append(f.cells, f.story(true).Cell()), f.count+1
	f.cell = nil
}

func (f *flow) endRow() {
	if f.cell != nil && f.cell.Size() > 0 {
		f.endCell()
	}
	if len(f.cells) > 0 {
		f.rows = append(f.rows, row{f.cells, f.shapes[:min(len(f.shapes), len(f.cells))]})
	}
	f.cell, f.cells = nil, nil
}

func (f *flow) end() {
	f.endRow()
	f.endTable()
	f.EndLine("")
}

func (f *flow) endTable() {
	if f.table == nil {
		return
	}
	edges := f.edges()
	for _, one := range f.rows {
		for i, content := range one.cells {
			if i >= len(one.shapes) {
				f.table.Add(content, 1)
				continue
			}
			if one.shapes[i].mergedAbove && content == "" {
				content = prose.MergedAbove
			}
			f.table.Add(content, 1)
			columns, _ := slices.BinarySearch(edges, one.shapes[i].right+1)
			f.table.Add("", columns-f.table.Columns())
		}
		f.table.EndRow(1)
	}
	f.table.End()
	f.table, f.rows, f.count = nil, nil, 0
}

// edges gives the right edges of the columns, in order. There are none if every row has as many cells as the first.
func (f *flow) edges() (edges []int) {
	if !slices.ContainsFunc(f.rows, func(one row) bool { return len(one.cells) != len(f.rows[0].cells) }) {
		return nil
	}
	var all []int
	for _, one := range f.rows {
		for _, shape := range one.shapes {
			all = append(all, shape.right)
		}
	}
	slices.Sort(all)
	for i, edge := range all {
		if (i == 0 || edge-all[i-1] > sameEdge) && len(edges) < maxColumns {
			edges = append(edges, edge)
		}
	}
	return edges
}
