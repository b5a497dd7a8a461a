package docxedit

// revisions are the elements that record a tracked change. Each has an id of its own.
var revisions = []string{
	"ins", "del", "moveFrom", "moveTo", "rPrChange", "pPrChange", "trPrChange", "tcPrChange", "tblPrExChange", "numberingChange",
	"cellIns", "cellDel", "cellMerge",
}

// copyOf copies a node with all that it holds. It accepts nil.
func (e *editor) copyOf(n *node) *node {
	if n == nil {
		return nil
	}
	copied := e.emptyCopy(n)
	copied.text = n.text
	for child := range n.children {
		copied.add(e.copyOf(child))
	}
	return copied
}

func (e *editor) emptyCopy(n *node) *node {
	copied := &node{name: n.name, open: n.tag(), close: n.close, field: n.field}
	if n.is(revisions...) {
		copied.setAttr("id", e.newID())
	}
	return copied
}

// formatOf copies the properties of a run, a paragraph, a row or a cell for a new one, without their tracked changes.
func (e *editor) formatOf(format *node) *node {
	if format == nil {
		return nil
	}
	copied := e.copyOf(format).without("sectPr")
	for n := range copied.all(revisions...) {
		if n.is(revisions...) {
			n.remove()
		}
	}
	return copied
}

// splitBefore divides top and all that lies between it and n, unless n comes first in it. It gives the half with n.
func (e *editor) splitBefore(p *part, top, n *node) *node {
	for done := n == top; !done; {
		parent := n.parent
		if done = parent == top; parent.content() != n {
			half := e.emptyCopy(parent).add(e.copyOf(parent.format()))
			parent.putAfter(half)
			for n != nil {
				next := n.next
				half.add(n)
				n = next
			}
			p.changed, parent = append(p.changed, parent, half), half
		}
		n = parent
	}
	return n
}

// splitAfter is splitBefore for what follows n. It gives the half with n.
func (e *editor) splitAfter(p *part, top, n *node) *node {
	for ; n != top; n = n.parent {
		if n.next != nil {
			e.splitBefore(p, top, n.next)
			break
		}
	}
	return top
}

// A point lies before or after a node in a paragraph.
type point struct {
	*node
	after bool
}

// put places a run, or what holds runs, at a point. What is around the point is divided up to top, which may be its node.
func (e *editor) put(p *part, at point, top, added *node) {
	if at.after {
		e.splitAfter(p, top, at.node).putAfter(added)
	} else {
		e.splitBefore(p, top, at.node).putBefore(added)
	}
}

// runOrInsertion gives the run that holds n, or the tracked insertions around that. Outside a run it gives n.
func runOrInsertion(n *node) *node {
	if run := n.within("r", "p"); run.is("r") {
		n = run
	}
	for n.parent.is("ins", "moveTo", "del") {
		n = n.parent
	}
	return n
}
