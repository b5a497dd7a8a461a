package docxedit

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/docx"
	"alcove/internal/document/officepatch"
	"alcove/internal/document/officexml"
	"alcove/internal/platform/pace"
)

// author is the name on tracked changes and comments.
const author = "Alcove"

// An editor makes one set of changes to a document. It keeps the first failure to open a part, and goes on with an empty one.
type editor struct {
	ctx    context.Context
	pacer  pace.Pacer
	file   *officepatch.Package
	layout *docx.Layout
	parts  []*part
	err    error

	// lines are those of the text, repeats the headers and footers that it leaves out, and shapes those of its markers.
	lines, repeats []line
	shapes         map[string]bool

	tracked, everywhere, filling, takesBold bool
	date                                    string
	// places has the first and the last byte of each commented replacement.
	places   [][2]int32
	comments *part

	pictures    []documentapi.File
	lastDrawing int

	usedIDs map[int]bool
	lastID  int
	// made has the tracked changes and the tables that are new, and fixedEnds the paragraphs that come or go with their row.
	made, fixedEnds map[*node]bool
	doomed          []doomed
	joins           []func()

	// shown has the characters of the elements in fields.
	shown map[*node][]docx.Char

	expected expectation
	// unchecked has the stories of which the change cannot be foretold.
	unchecked []story
	keptMarks bool
}

func newEditor(ctx context.Context, raw []byte, layout *docx.Layout) (*editor, error) {
	file, err := officepatch.Open(raw)
	return &editor{
		ctx: ctx, file: file, layout: layout, made: map[*node]bool{}, fixedEnds: map[*node]bool{},
		expected: expectation{map[int32]bool{}, map[int32][]addition{}},
	}, err
}

func sameName(a, b string) bool { return a == b || officexml.PartKey(a) == officexml.PartKey(b) }

// open gives a part that may be changed.
func (e *editor) open(name string) *part {
	for _, p := range e.parts {
		if p.name == name {
			return p
		}
	}
	if at := slices.IndexFunc(e.parts, func(p *part) bool { return sameName(p.name, name) }); at >= 0 {
		return e.parts[at]
	}
	raw, err := e.file.Read(name, maxMarkup)
	var p *part
	if err == nil {
		p, err = parse(e.ctx, name, raw)
	}
	if err != nil {
		e.err, p = cmp.Or(e.err, err), &part{name: name, top: &node{}, root: &node{}}
	}
	e.parts = append(e.parts, p)
	return p
}

// related names the main part's first one of a kind, or gives "".
func (e *editor) related(kind string) string {
	links, err := e.file.Relationships(e.layout.Main)
	e.err = cmp.Or(e.err, err)
	for _, link := range links {
		if link.Kind == kind && !link.External && e.file.Has(link.Target) {
			return link.Target
		}
	}
	return ""
}

func (e *editor) partOf(c docx.Char) *part { return e.open(e.storyOf(c).part) }

// leafOf gives the element that held a character in the file, or nil.
func (e *editor) leafOf(c docx.Char) *node {
	if c.Leaf == 0 {
		return nil
	}
	leaf := e.layout.Leaves[c.Leaf]
	return e.open(leaf.Part).elements[leaf.Offset]
}

// nodeOf gives the node of a character that can be deleted, or nil.
func (e *editor) nodeOf(c docx.Char) *node {
	if c.Kind != docx.Letter && c.Kind != docx.Symbol && c.Kind != docx.Break {
		return nil
	}
	n := e.leafOf(c)
	if n != nil && c.Kind == docx.Letter {
		n = e.partOf(c).letter(n, int(c.Index))
	}
	if run := n.within("r", "p"); !run.is("r") || run.within("p") == nil {
		// The edit will fail. Until it has, it works on a paragraph that is in no document.
		e.err, n = cmp.Or(e.err, errMisread), &node{}
		(&node{name: "body"}).add((&node{name: "p"}).add((&node{name: "r"}).add(n)))
	}
	return n
}

// paragraphOf gives the paragraph that ends a character's line, or nil.
func (e *editor) paragraphOf(c docx.Char) *node {
	if paragraph := e.layout.Paragraphs[c.Paragraph]; paragraph.Offset > 0 {
		return e.open(paragraph.Part).elements[paragraph.Offset]
	}
	return e.leafOf(c).within("p")
}

// indexOf gives the place among all characters of the first that starts at a byte of the text or later.
func (e *editor) indexOf(at int32) int {
	return sort.Search(len(e.layout.Chars), func(i int) bool { return e.layout.Chars[i].At >= at })
}

// endOf gives the byte after a character.
func (e *editor) endOf(c docx.Char) int32 {
	if next := e.indexOf(c.At + 1); next < len(e.layout.Chars) {
		return e.layout.Chars[next].At
	}
	return int32(len(e.layout.Source))
}

var idPattern = regexp.MustCompile(`:id\s*=\s*["'](\d{1,9})["']`)

// newID gives a number that no bookmark, comment or tracked change has.
func (e *editor) newID() string {
	if e.usedIDs == nil {
		e.usedIDs = map[int]bool{}
		names := []string{e.layout.Main, e.related("comments")}
		for _, paragraph := range e.layout.Paragraphs {
			names = append(names, paragraph.Part)
		}
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			raw, _ := e.file.Read(name, maxMarkup) // one that cannot be read has no ids
			for _, found := range idPattern.FindAllSubmatch(raw, -1) {
				id, _ := strconv.Atoi(string(found[1]))
				e.usedIDs[id] = true
			}
		}
	}
	for e.lastID++; e.usedIDs[e.lastID]; {
		e.lastID++
	}
	return strconv.Itoa(e.lastID)
}

func (e *editor) revision(p *part, kind string) *node {
	n := p.element(kind, "id", e.newID(), "author", author, "date", e.date)
	e.made[n] = true
	return n
}

// save packs the document, and reads it again to see that it says what was asked for.
func (e *editor) save() ([]byte, *docx.Layout, error) {
	if e.err != nil {
		return nil, nil, e.err
	}
	for _, p := range e.parts {
		if len(p.changed) == 0 {
			continue
		}
		boxes := changedBoxes(p)
		p.tidy()
		for _, box := range boxes {
			e.mirror(box)
		}
		e.file.Set(p.name, []byte(p.top.String()))
	}
	raw, err := e.file.Bytes()
	if err != nil {
		return nil, nil, err
	}
	changed, err := docx.Trace(e.ctx, raw)
	if err != nil {
		return nil, nil, fmt.Errorf("the changed document could not be read: %w", err)
	}
	return raw, changed, e.check(changed)
}

// changedBoxes lists the text boxes in which something has changed, the inner ones first.
func changedBoxes(p *part) (boxes []*node) {
	for _, n := range p.changed {
		for box := n.within("txbxContent"); box != nil; box = box.parent.within("txbxContent") {
			boxes = append(slices.DeleteFunc(boxes, func(known *node) bool { return known == box }), box)
		}
	}
	return boxes
}

// mirror gives a text box's content to its other renderings, which older programs show.
func (e *editor) mirror(box *node) {
	branch := box.parent.within("x:Choice", "x:Fallback", "txbxContent")
	if branch == nil || branch.is("txbxContent") {
		return
	}
	boxesOf := func(branch *node) []*node {
		return slices.DeleteFunc(slices.Collect(branch.all("txbxContent")), func(n *node) bool { return !n.is("txbxContent") })
	}
	own := boxesOf(branch)
	for other := range branch.parent.children {
		if twins := boxesOf(other); other != branch && len(twins) == len(own) {
			twin := twins[slices.Index(own, box)]
			twin.first, twin.last = nil, nil
			for child := range box.children {
				twin.add(e.copyOf(child))
			}
			if declared := box.declarations() + branch.declarations(); twin.declarations() == "" && strings.Contains(declared, "xmlns") {
				twin.open = strings.TrimSuffix(twin.open, ">") + declared + ">"
			}
		}
	}
}
