package officezip

import (
	"bytes"
	"iter"
)

// Node is an element in memory, for markup that cannot be read in the order in which it is written.
// A nil Node is one that is absent, and has no children, attributes or text.
type Node struct {
	Element
	attributes []attribute
	children   []*Node
	text       string
}

type attribute struct{ name, value string }

const nodeCost, attributeCost, maxAttributes = 128, 48, 100

// Tree reads the element that has just started.
func (r *Reader) Tree(e Element) *Node { return r.node(e, new(int)) }

// Keep is Tree for an element that stays in memory until the document is read.
func (r *Reader) Keep(e Element) *Node {
	size := 0
	node := r.node(e, &size)
	r.Hold(size)
	return node
}

func (r *Reader) node(e Element, size *int) *Node {
	spend := func(more int) {
		if *size += more; *size > maxTree {
			r.Fail(ErrTooLarge)
		}
	}
	spend(nodeCost + len(e.Name))
	r.elements += 2
	n := &Node{Element: e, attributes: make([]attribute, 0, len(r.scanner.Attributes))}
	for _, written := range r.scanner.Attributes {
		spend(attributeCost + len(written.Name) + len(written.Value))
		prefix, name, prefixed := bytes.Cut(written.Name, []byte(":"))
		switch {
		case !prefixed:
			n.attributes = append(n.attributes, attribute{r.intern(prefix), string(written.Value)})
		case r.space(prefix) == "r":
			n.attributes = append(n.attributes, attribute{"r:" + string(name), string(written.Value)})
		case string(prefix) != "xmlns":
			n.attributes = append(n.attributes, attribute{r.intern(name), string(written.Value)})
		}
	}
	if len(n.attributes) > maxAttributes {
		r.Fail(ErrTooLarge)
	}
	var text []byte
	for child := range r.Content {
		switch child.Name {
		case "":
			if len(n.children) == 0 {
				spend(len(r.scanner.Text))
				text = append(text, r.scanner.Text...)
			}
		case "custGeom", "timing", "extLst": // bulky, and without words
		default:
			n.children = append(n.children, r.node(child, size))
		}
	}
	if len(n.children) == 0 {
		n.text = string(text)
	}
	return n
}

// Children gives the elements in this one.
func (n *Node) Children() []*Node {
	if n == nil {
		return nil
	}
	return n.children
}

// Text gives the text of an element that holds nothing else.
func (n *Node) Text() string {
	if n == nil {
		return ""
	}
	return n.text
}

// Lookup gives an attribute by its name without prefix, except that those of relationships begin "r:".
func (n *Node) Lookup(name string) (value string, present bool) {
	if n != nil {
		for _, one := range n.attributes {
			if one.name == name {
				return one.value, true
			}
		}
	}
	return "", false
}

// Attr is Lookup where absent and empty are the same.
func (n *Node) Attr(name string) string {
	value, _ := n.Lookup(name)
	return value
}

// Child follows a path of names, taking the first child of each. The formats put such a child before or after any long
// list of others, so that is where it looks, and asking again and again stays quick.
func (n *Node) Child(path ...string) *Node {
	if len(path) == 0 {
		return n
	}
	const near = 50
	children := n.Children()
	for i := 0; i < len(children); i++ {
		if i == near {
			i = max(i, len(children)-near)
		}
		if children[i].Name == path[0] {
			return children[i].Child(path[1:]...)
		}
	}
	return nil
}

// Val gives the val attribute at a path, where most of Office's settings are.
func (n *Node) Val(path ...string) string { return n.Child(path...).Attr("val") }

// All yields the children of one name.
func (n *Node) All(name string) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for _, child := range n.Children() {
			if child.Name == name && !yield(child) {
				return
			}
		}
	}
}

// Find gives the first element of a name at any depth.
func (n *Node) Find(name string) *Node {
	for _, child := range n.Children() {
		if child.Name == name {
			return child
		}
		if found := child.Find(name); found != nil {
			return found
		}
	}
	return nil
}
