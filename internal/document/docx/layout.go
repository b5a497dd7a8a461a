package docx

import (
	"context"
	"errors"
	"strings"
	"unicode/utf8"

	"alcove/internal/document/documentapi"
)

// Layout is a document's text with the source of each character, for whoever changes the file.
type Layout struct {
	// Text is what Text gives.
	Text documentapi.Text
	// Source is Text's lines, and after them one for each header and footer that Text leaves out because it repeats another.
	Source string
	Chars  []Char
	// Leaves and Paragraphs are numbered from 1, so that 0 is none.
	Leaves     []Leaf
	Paragraphs []Paragraph
	// Rows has the rows that are lines of their own, by where those start in Source.
	Rows map[int32]Row
	// Main names the part with the body.
	Main string
	// Headings has the id of a style for each level of heading, or "".
	Headings [levels]string
}

// Char is a character of the text. In a row, `\|` is one, and <br> is a line feed.
type Char struct {
	Rune rune
	Kind Kind
	// Marked is set for one that is shown as struck, raised, lowered, a prompt or a link's label.
	Marked bool
	// At is where it starts in Source.
	At        int32
	Paragraph int32
	// Leaf is the element that holds it, and Index its place among that element's characters.
	Leaf, Index int32
}

// Kind says what a character stands for.
type Kind uint8

// The kinds of character.
const (
	// Frame lies between the texts of paragraphs: a line's end, a list's number, a table's bar.
	Frame Kind = iota
	// Letter is any character of a text element.
	Letter
	// Symbol has an element to itself, as a tab has.
	Symbol
	// Break is a line break within a paragraph.
	Break
	// Decoration shows the look of the words beside it, or their link.
	Decoration
	// NoteMark and CommentMark are a part of the mark that refers to one.
	NoteMark
	CommentMark
	// Object is a part of what stands for a picture, an equation or a form's state.
	Object
)

// Spot is an element of the file: its part, and where its start tag ends.
type Spot struct {
	Part   string
	Offset int
}

// Leaf is an element of a run.
type Leaf struct {
	Spot
	Kind            Kind
	Prompt, Lowered bool
}

// Paragraph is the one whose end finishes a line. Its Offset is 0 if that end is a tracked deletion.
type Paragraph struct {
	Spot
	InBox bool
}

// Row is a row of a table.
type Row struct {
	Spot
	Cells []Cell
}

// Cell is a cell of a row, with the first of the line's columns that it covers.
type Cell struct {
	Spot
	Column int
}

// maxTraced bounds the text that is traced, which takes about 60 times its size in memory.
const maxTraced = 4 << 20

var errTooLong = errors.New("it has more than 4 MB of text, the most that can be changed. Split it")

// Trace reads a document as Text does, and keeps where each character came from.
func Trace(ctx context.Context, raw []byte) (*Layout, error) {
	t := &tracer{Layout: &Layout{Leaves: []Leaf{{}}, Paragraphs: []Paragraph{{}}, Rows: map[int32]Row{}}, margins: map[string]bool{}}
	text, err := readTraced(ctx, raw, t)
	if t.size > maxTraced || len(text.Lines) > 2*maxTraced {
		return nil, errTooLong
	}
	if err != nil {
		return nil, err
	}
	shown := untagged(string(text.Lines))
	t.Source = shown + untagged(t.repeated)
	t.assemble(string(text.Lines) + t.repeated)
	text.Lines = []byte(shown)
	t.Text = text
	return t.Layout, nil
}

// assemble puts each piece's characters where its tag has ended up.
func (t *tracer) assemble(tagged string) {
	t.Chars = make([]Char, 0, len(t.Source))
	var at int32
	put := func(next Char, size int) {
		next.At, at, tagged = at, at+int32(size), tagged[size:]
		t.Chars = append(t.Chars, next)
	}
	inRow, lastEnd := false, 0
	for tagged != "" {
		r, size := utf8.DecodeRuneInString(tagged)
		switch {
		case inRow && strings.HasPrefix(tagged, CellBreak):
			put(Char{Rune: '\n'}, len(CellBreak))
			continue
		case !isTag(r):
			put(Char{Rune: r}, size)
			inRow = inRow && r != '\n'
			continue
		}
		var next piece
		if next, tagged = t.cutTag(tagged); next.row != nil {
			t.Rows[at], inRow = *next.row, true
			continue
		}
		for i := lastEnd; i < len(t.Chars) && next.after.Kind == Break; i++ {
			between := &t.Chars[i]
			between.Kind, between.Leaf, between.Paragraph = Break, next.after.Leaf, next.after.Paragraph
		}
		for _, one := range next.chars {
			if next.inCell && one.Rune == '|' && strings.HasPrefix(tagged, `\|`) {
				put(one, len(`\|`))
			} else if r, size := utf8.DecodeRuneInString(tagged); r == one.Rune && size > 0 {
				put(one, size)
			}
		}
		lastEnd = len(t.Chars)
	}
}

// CellBreak stands between the lines of a cell.
const CellBreak = "<br>"
