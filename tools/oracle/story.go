package main

import (
	"bytes"
	"encoding/xml"
	"strconv"
	"strings"

	"alcove/internal/document/officexml"
)

// A story is all the text that LibreOffice sees in a document, with headers and notes, and a line for each paragraph.
type story struct {
	// accepted and rejected are the text once that is done to every tracked change.
	accepted, rejected string
	comments           string
	// margins has the headers and footers, which can take no comment.
	margins string
}

type node struct {
	tag      xml.StartElement
	text     string
	children []*node
}

func (n *node) attr(name string) string { return officexml.Attr(n.tag, name) }

func (n *node) UnmarshalXML(decoder *xml.Decoder, start xml.StartElement) error {
	for n.tag = start; ; {
		token, err := decoder.Token()
		switch token := token.(type) {
		case xml.StartElement:
			n.children = append(n.children, &node{})
			err = decoder.DecodeElement(n.children[len(n.children)-1], &token)
		case xml.CharData:
			n.children = append(n.children, &node{text: string(token)})
		case xml.EndElement:
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// each visits the outermost elements of a name.
func (n *node) each(name string, visit func(*node)) {
	for _, child := range n.children {
		if child.tag.Name.Local == name {
			visit(child)
		} else {
			child.each(name, visit)
		}
	}
}

func readTree(file string) (*node, error) {
	content, err := readFlat(file)
	if err != nil {
		return nil, err
	}
	root := &node{}
	return root, xml.NewDecoder(bytes.NewReader(content)).Decode(root)
}

func readStory(file string) (story, error) {
	root, err := readTree(file)
	if err != nil {
		return story{}, err
	}
	t := teller{deleted: map[string]string{}, inserted: map[string]bool{}}
	root.each("changed-region", func(region *node) {
		region.each("insertion", func(*node) { t.inserted[region.attr("id")] = true })
		region.each("deletion", func(deletion *node) { t.deleted[region.attr("id")] = strings.TrimSuffix(textOf(deletion), "\n") })
	})
	t.tell(root, false)
	var comments, margins strings.Builder
	root.each("master-styles", func(pages *node) { margins.WriteString(textOf(pages)) })
	root.each("annotation", func(comment *node) { comments.WriteString(textOf(comment)) })
	return story{t.accepted.String(), t.rejected.String(), comments.String(), margins.String()}, nil
}

func textOf(n *node) string {
	var t teller
	t.tell(n, false)
	return t.accepted.String()
}

type teller struct {
	accepted, rejected strings.Builder
	deleted            map[string]string // by the id of the change
	inserted           map[string]bool
	// These have started and not ended. In a file with comments, LibreOffice leaves deleted text in its place.
	insertions, deletions int
}

func (t *teller) write(text string) {
	if t.deletions == 0 {
		t.accepted.WriteString(text)
	}
	if t.insertions == 0 {
		t.rejected.WriteString(text)
	}
}

func (t *teller) count(id string, step int) {
	if t.inserted[id] {
		t.insertions += step
	} else if _, deleted := t.deleted[id]; deleted {
		t.deletions += step
	}
}

func (t *teller) tell(parent *node, inParagraph bool) {
	for _, n := range parent.children {
		switch name, id := n.tag.Name.Local, n.attr("change-id"); name {
		case "":
			if inParagraph {
				t.write(n.text)
			}
		case "p", "h":
			t.tell(n, true)
			t.write("\n")
		case "s":
			count, _ := strconv.Atoi(n.attr("c"))
			t.write(strings.Repeat(" ", max(count, 1)))
		case "tab", "line-break":
			t.write("\t")
		case "change":
			t.rejected.WriteString(t.deleted[id])
		case "change-start", "change-end":
			t.count(id, map[string]int{"change-start": 1, "change-end": -1}[name])
		case "span", "a", "meta", "content-control":
			t.tell(n, inParagraph)
		case "tracked-changes", "annotation", "change-info":
		default: // a field's value, such as the page or the time, is left out with the white space between elements
			t.tell(n, false)
		}
	}
}
