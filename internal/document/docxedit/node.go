package docxedit

import (
	"iter"
	"strings"
)

// A node is an element, or a piece of a text element, as the bytes that the file has for it. Writing a tree joins those
// bytes again, so whatever no change has touched comes out as it was. The methods that look for a node accept nil.
type node struct {
	// name has no prefix for Word's own elements, starts with "x:" for others, and is "" for text.
	name string
	// open is the start tag with any space or comment before it, and close the end tag. An empty tag has no close.
	open, text, close string

	parent, first, last, prev, next *node
	// field is the innermost one that a run's child is in.
	field *field
	// place is the number, from 1, of the commented replacement that it belongs to.
	place int32
}

func (n *node) write(out *strings.Builder) {
	out.WriteString(n.open)
	for child := n.first; child != nil; child = child.next {
		child.write(out)
	}
	out.WriteString(n.text)
	out.WriteString(n.close)
}

func (n *node) String() string {
	var out strings.Builder
	if n != nil {
		n.write(&out)
	}
	return out.String()
}

// children allows the one in hand to be moved or removed.
func (n *node) children(yield func(*node) bool) {
	if n == nil {
		return
	}
	for child := n.first; child != nil; {
		next := child.next
		if !yield(child) {
			return
		}
		child = next
	}
}

// all yields the nodes below n in order. It does not look into elements that have one of the closed names.
func (n *node) all(closed ...string) iter.Seq[*node] {
	return func(yield func(*node) bool) { n.walk(closed, yield) }
}

func (n *node) walk(closed []string, yield func(*node) bool) bool {
	for child := range n.children {
		if !yield(child) || !child.is(closed...) && !child.walk(closed, yield) {
			return false
		}
	}
	return true
}

func (n *node) is(names ...string) bool {
	for _, name := range names {
		if n != nil && n.name == name {
			return true
		}
	}
	return false
}

// child gives the first that has one of the names.
func (n *node) child(names ...string) *node {
	for child := range n.children {
		if child.is(names...) {
			return child
		}
	}
	return nil
}

// find gives the first at any depth that has one of the names.
func (n *node) find(names ...string) *node {
	for below := range n.all() {
		if below.is(names...) {
			return below
		}
	}
	return nil
}

// within gives the nearest of n and its ancestors that has one of the names.
func (n *node) within(names ...string) *node {
	for n != nil && !n.is(names...) {
		n = n.parent
	}
	return n
}

// under gives the child of top that is n or holds it, or nil.
func (n *node) under(top *node) *node {
	for n != nil && n.parent != top {
		n = n.parent
	}
	return n
}

// isFormat reports whether it holds its parent's properties, as rPr does.
func (n *node) isFormat() bool { return strings.HasSuffix(n.name, "Pr") || n.name == "tblPrEx" }

// format gives the properties of a run or a paragraph, which come first.
func (n *node) format() *node {
	if n != nil && n.first != nil && n.first.isFormat() {
		return n.first
	}
	return nil
}

// content gives the first child that is not a property.
func (n *node) content() *node {
	child := n.first
	for child != nil && child.isFormat() {
		child = child.next
	}
	return child
}

func (n *node) remove() {
	if n == nil || n.parent == nil {
		return
	}
	if n.prev != nil {
		n.prev.next = n.next
	} else {
		n.parent.first = n.next
	}
	if n.next != nil {
		n.next.prev = n.prev
	} else {
		n.parent.last = n.prev
	}
	n.parent, n.prev, n.next = nil, nil, nil
}

// insert puts child before next, or last if that is nil.
func (n *node) insert(child, next *node) {
	if child == nil || child == next {
		return
	}
	if child.remove(); n.close == "" && strings.HasSuffix(n.open, "/>") {
		n.open, n.close = strings.TrimSuffix(n.open, "/>")+">", "</"+n.qualified()+">"
	}
	child.parent, child.prev, child.next = n, n.last, next
	if next != nil {
		child.prev, next.prev = next.prev, child
	} else {
		n.last = child
	}
	if child.prev != nil {
		child.prev.next = child
	} else {
		n.first = child
	}
}

func (n *node) add(children ...*node) *node {
	for _, child := range children {
		n.insert(child, nil)
	}
	return n
}

func (n *node) putBefore(other *node) { n.parent.insert(other, n) }
func (n *node) putAfter(other *node)  { n.parent.insert(other, n.next) }

// without removes the children that have one of the names.
func (n *node) without(names ...string) *node {
	for child := range n.children {
		if child.is(names...) {
			child.remove()
		}
	}
	return n
}

// blank leaves a node in its place with nothing to write.
func (n *node) blank() { n.name, n.open, n.text, n.close, n.first, n.last = "", "", "", "", nil, nil }

func (n *node) isBlank() bool { return n.name == "" && n.text == "" }
