package odt

import (
	"cmp"
	"strings"

	"alcove/internal/document/officezip"
	"alcove/internal/document/prose"
)

// content reads the text and the elements of a paragraph, or of a part of one.
func (r *reader) content() {
	for child := range r.Content {
		if child.Name == "" {
			r.characters(r.Characters())
		} else {
			r.inline(child)
		}
	}
}

// characters writes text in which, as in HTML, any run of white space is one space.
func (r *reader) characters(text string) {
	text = strings.Map(func(c rune) rune {
		wasSpace := r.afterSpace
		if r.afterSpace = c == ' ' || c == '\n' || c == '\t' || c == '\r'; !r.afterSpace {
			return c
		}
		if wasSpace {
			return -1
		}
		return ' '
	}, text)
	r.words(text, r.look)
}

func (r *reader) shown(look prose.Look) prose.Look {
	look.Hidden = look.Hidden || r.concealed
	return look
}

func (r *reader) words(text string, look prose.Look) {
	if r.deleting == "" {
		r.out.Write(text, r.shown(look))
	}
}

func (r *reader) mark(mark string) {
	if r.afterSpace = false; r.deleting == "" {
		r.out.Mark(mark, r.shown(r.look))
	}
}

func (r *reader) inline(e officezip.Element) {
	if e.Space == "draw" {
		r.drawing(e)
		return
	}
	outer := r.look
	switch e.Name {
	case "span":
		r.look = r.doc.styles.apply(r.doc.styles.resolve("text", r.Attr("style-name")), outer)
		r.content()
	case "s":
		if r.afterSpace = false; r.deleting == "" {
			r.out.Spaces(officezip.Number(r.Attr("c"), 1, prose.MaxText+1), r.shown(r.look))
		}
	case "tab":
		r.mark("\t")
	case "line-break":
		if r.prefix != "" {
			r.mark(" ")
		} else {
			r.mark("\n")
		}
	case "a":
		r.link()
	case "note":
		r.note()
	case "annotation":
		r.cite("comment", r.annotation())
	case "ruby":
		r.ruby()
	case "change-start":
		if id := r.Attr("change-id"); r.doc.deletions[id] {
			r.deleting = cmp.Or(r.deleting, id)
		}
	case "change-end":
		if r.Attr("change-id") == r.deleting {
			r.deleting = ""
		}
	case "number", "script", "event-listeners": // a stored list number, and macros
	default:
		r.field(e)
	}
	r.look = outer
}

// field reads any other element, which holds the text that it last showed.
func (r *reader) field(e officezip.Element) {
	switch e.Name {
	case "hidden-text":
		r.look.Hidden = r.look.Hidden || r.Attr("is-hidden") == "true"
		r.words(cmp.Or(r.Attr("string-value"), r.Text()), r.look)
		r.afterSpace = false
		return
	case "hidden-paragraph":
		if r.Attr("is-hidden") == "true" {
			r.concealed = true
			r.out.HideLine()
		}
	case "placeholder":
		r.look.Placeholder = true
	case "content-control":
		r.look.Placeholder = r.Attr("showing-place-holder") == "true" && r.Attr("checkbox") != "true"
	case "fieldmark":
		r.words(formState(r.Tree(e)), r.look.Spelled())
		r.afterSpace = false
		return
	}
	r.look.Hidden = r.look.Hidden || r.Attr("display") == "none"
	r.content()
}

func (r *reader) link() {
	target, start := r.Attr("href"), r.out.Anchor()
	if r.content(); !strings.HasPrefix(target, "#") {
		r.out.Link(start, target)
	}
}

func (r *reader) ruby() {
	start := r.out.Anchor()
	for child := range r.Children {
		if child.Name == "ruby-base" {
			r.content()
		} else {
			r.out.Ruby(r.out.Since(start), prose.Plain(r.Text()))
		}
	}
}

func (r *reader) note() {
	kind := "footnote"
	if r.Attr("note-class") == "endnote" {
		kind = "endnote"
	}
	for child := range r.Children {
		if child.Name == "note-body" {
			r.cite(kind, r.apart(r.out.Sub()).Join(" "))
		}
	}
}

func (r *reader) cite(kind, note string) {
	if r.deleting == "" {
		r.Hold(entryCost + len(note))
		r.doc.notes[kind] = append(r.doc.notes[kind], note)
		r.mark(prose.NoteMark(kind, len(r.doc.notes[kind])))
	}
}

func (r *reader) annotation() string {
	author, text := "", r.out.Sub()
	r.within(story{out: text}, func() {
		for child := range r.Children {
			if child.Name == "creator" {
				author = r.Text()
			} else {
				r.block(child)
			}
		}
	})
	return prose.Comment(author, text.Join(" "))
}
