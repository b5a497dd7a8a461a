package webpage

import (
	"golang.org/x/net/html"

	"alcove/internal/document/prose"
)

// maxSpan is the widest that a browser lets a cell be.
const maxSpan = 1000

// tableHolders finds the elements that have a table somewhere inside them.
func tableHolders(root *html.Node) map[*html.Node]bool {
	holders := map[*html.Node]bool{}
	for n := range root.Descendants() {
		for above := n.Parent; n.Type == html.ElementNode && n.Data == "table" && above != nil && !holders[above]; above = above.Parent {
			holders[above] = true
		}
	}
	return holders
}

// grid is a table that is being written.
type grid struct {
	out *prose.Table
	// headed is set once a row has had heading cells.
	headed bool
	// covered counts, by column, the rows that a cell from above still reaches into.
	covered []int
	column  int
}

func (w *walker) table(n *html.Node, within inherited) {
	w.endLine()
	g := &grid{}
	// Whatever their order in the file, the head is shown first and the foot last.
	for _, name := range []string{"caption", "thead", "tbody", "tfoot"} {
		for section := range n.ChildNodes() {
			if section.Data != name {
				continue
			}
			w.enter(section, within, func(own style, inSection inherited) {
				if g.covered = nil; name == "caption" {
					w.box(section, own, inSection, false)
					return
				}
				for row := range section.ChildNodes() {
					w.enter(row, inSection, func(_ style, inRow inherited) { w.row(g, row, inRow) })
				}
			})
		}
	}
	g.end()
}

func (g *grid) end() {
	if g.out != nil {
		g.out.End()
	}
	g.out = nil
}

// isLayout reports whether a row only arranges a page: it has one cell, or tables in it, and no headings are above it.
func (w *walker) isLayout(g *grid, row *html.Node) bool {
	cells := 0
	for cell := range row.ChildNodes() {
		if cell.Type == html.ElementNode {
			cells++
		}
		g.headed = g.headed || cell.Data == "th" && cells > 1 && !w.holdsTable[row]
	}
	return !g.headed && (w.holdsTable[row] || cells == 1 && g.out == nil)
}

func (w *walker) row(g *grid, row *html.Node, within inherited) {
	if w.isLayout(g, row) {
		g.end()
		g.covered = nil
		w.children(row, within)
		return
	}
	if g.out == nil {
		g.out = w.story.Table()
	}
	shown := false
	for cell := range row.ChildNodes() {
		w.enter(cell, within, func(_ style, inCell inherited) {
			story := g.out.NewCell()
			w.aside(story, func() { w.children(cell, inCell) })
			content := story.Cell()
			shown = shown || content != ""
			g.add(content, min(max(number(cell, "colspan", 1), 1), maxSpan), number(cell, "rowspan", 1))
		})
	}
	w.work += len(g.covered)
	g.endRow(shown)
}

// add puts a cell in the next column that no cell from above reaches into. No rows stands for all that follow.
func (g *grid) add(content string, columns, rows int) {
	for ; g.column < len(g.covered) && g.covered[g.column] > 0; g.column++ {
		g.out.Add(prose.MergedAbove, 1)
	}
	g.out.Add(content, 1)
	g.out.Add("", columns-1)
	if rows == 0 {
		rows = maxElements
	}
	for end := g.column + columns; g.column < end; g.column++ {
		if rows > 1 && g.column < maxSpan {
			g.covered = append(g.covered, make([]int, max(g.column+1-len(g.covered), 0))...)
			g.covered[g.column] = rows
		}
	}
}

// endRow drops a row that is only a gap between others.
func (g *grid) endRow(shown bool) {
	for ; g.column < len(g.covered); g.column++ {
		if g.covered[g.column] > 0 {
			g.out.Add("", g.column-g.out.Columns())
			g.out.Add(prose.MergedAbove, 1)
		}
	}
	for i := range g.covered {
		g.covered[i] = max(g.covered[i]-1, 0)
	}
	times := 0
	if shown {
		times = 1
	}
	g.out.EndRow(times)
	g.column = 0
}
