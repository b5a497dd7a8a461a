package docxedit

import (
	"encoding/xml"
	"errors"
	"path"
	"sort"
	"strconv"
	"strings"

	"alcove/internal/document/documentapi"
)

var errCommentPlace = errors.New("a comment can only go on words of the body, a table or a note. Word has none in headers, footers, " +
	"text boxes and other comments, or on a row that is gone")

// markPlaces numbers the nodes of each replacement, so that they are found again when the changes are made.
func (e *editor) markPlaces(replacements []documentapi.Replacement, appends bool) {
	for i, one := range replacements {
		start, end := int32(one.At), int32(one.At+len(one.Old))
		e.places = append(e.places, [2]int32{start, end})
		for _, c := range e.layout.Chars[e.indexOf(start):e.indexOf(end)] {
			if n := e.nodeOf(c); n != nil {
				n.place = int32(i + 1)
			}
		}
	}
	if appends {
		e.places = append(e.places, [2]int32{int32(len(e.layout.Source)), int32(len(e.layout.Source))})
	}
}

// placeNear gives the number of the commented replacement that is nearest to a byte of the text, or 0.
func (e *editor) placeNear(at int32) int32 {
	i := sort.Search(len(e.places), func(i int) bool { return e.places[i][1] >= at })
	if i == len(e.places) || i > 0 && at-e.places[i-1][1] < e.places[i][0]-at {
		return int32(i)
	}
	return int32(i + 1)
}

// attach puts a comment on each place, from its first node to its last, be they kept, deleted or new.
func (e *editor) attach(comment string) error {
	type extent struct {
		part        *part
		first, last *node
	}
	extents := make([]extent, len(e.places))
	for _, p := range e.parts {
		for n := range p.root.all() {
			if n.place == 0 {
				continue
			}
			if found := &extents[n.place-1]; found.first == nil {
				*found = extent{p, n, n}
			} else if found.part == p {
				found.last = n
			}
		}
	}
	for _, one := range extents {
		// LibreOffice 7.4 cannot open a file that has a comment inside a note.
		if note := one.first.within("footnote", "endnote"); note != nil {
			mark := e.markOf(note)
			one = extent{e.open(e.layout.Main), mark, mark}
		}
		if one.first == nil || !one.part.root.is("document") || one.first.within("txbxContent") != nil || one.last.within("txbxContent") != nil {
			return errCommentPlace
		}
		p, id := one.part, e.newID()
		end := p.element("commentRangeEnd", "id", id)
		e.putAnchor(p, point{one.last, true}, end)
		end.putAfter(p.element("r").add(p.element("commentReference", "id", id)))
		e.putAnchor(p, point{one.first, false}, p.element("commentRangeStart", "id", id))
		e.addComment(id, comment)
	}
	return e.err
}

// markOf gives the place in the body that refers to a note, or nil.
func (e *editor) markOf(note *node) *node {
	for n := range e.open(e.layout.Main).root.all() {
		if n.is(note.name+"Reference") && n.attr("id") == note.attr("id") {
			return n
		}
	}
	return nil
}

// putAnchor keeps an anchor out of fields, links and tracked changes, with which it could vanish.
func (e *editor) putAnchor(p *part, at point, anchor *node) {
	at = outside(at.node, at.after)
	if control := at.within("sdt", "p"); control.is("sdt") {
		at.node = control
	}
	e.put(p, at, runOrInsertion(at.node), anchor)
	p.changed = append(p.changed, anchor)
}

func (e *editor) addComment(id, text string) {
	if e.comments == nil {
		e.comments = e.open(e.commentsPart())
	}
	p := e.comments
	comment := p.element("comment", "id", id, "author", author, "date", e.date, "initials", author[:1])
	for line := range strings.SplitSeq(text, "\n") {
		paragraph := p.element("p")
		if comment.first == nil {
			paragraph.add(p.element("r").add(p.element("annotationRef")))
		}
		comment.add(paragraph.add(p.element("r").add(p.textElement("t", line))))
	}
	p.root.add(comment)
	p.changed = append(p.changed, comment)
}

// commentsPart names the part with the comments, which it adds if there is none.
func (e *editor) commentsPart() string {
	name := e.related("comments")
	if name != "" {
		return name
	}
	directory := path.Dir(e.layout.Main)
	name = path.Join(directory, "comments.xml")
	for n := 2; e.file.Has(name); n++ {
		name = path.Join(directory, "comments"+strconv.Itoa(n)+".xml")
	}
	e.file.Add(name, "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml",
		[]byte(xml.Header+`<w:comments xmlns:w="`+e.open(e.layout.Main).space+`"/>`))
	e.file.Relate(e.layout.Main, "comments", name)
	return name
}
