package docx

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"alcove/internal/document/officezip"
	"alcove/internal/document/prose"
)

// tracer follows the text from the file to its lines. A tag goes before each piece of a paragraph, and travels with it
// through cells, rows and notes. A nil tracer does nothing.
type tracer struct {
	*Layout
	pieces []piece
	size   int
	// ending is the paragraph whose line is being written.
	ending Spot
	boxes  int
	// margins has the headers and footers that were shown, and repeated the lines of those that read the same.
	margins  map[string]bool
	repeated string
}

// piece is a row, or characters that stay together.
type piece struct {
	row    *Row
	chars  []Char
	inCell bool
	// after is the break between it and the piece before, if they are of one paragraph.
	after Char
}

// A tag is a piece's number in octal digits, and an end. They are control characters, which no document's text has.
const tagZero, tagEnd = '\x10', '\x18'

func isTag(r rune) bool { return r >= tagZero && r <= tagEnd }

func untagged(text string) string {
	return strings.Map(func(r rune) rune {
		if isTag(r) {
			return -1
		}
		return r
	}, text)
}

func (t *tracer) tag(next piece) string {
	var tag []byte
	for number := len(t.pieces); number > 0; number /= 8 {
		tag = append(tag, byte(tagZero+number%8))
	}
	slices.Reverse(tag)
	t.pieces = append(t.pieces, next)
	return string(append(tag, tagEnd))
}

func (t *tracer) cutTag(tagged string) (_ piece, rest string) {
	digits, rest, _ := strings.Cut(tagged, string(tagEnd))
	number := 0
	for _, digit := range digits {
		number = 8*number + int(digit-tagZero)
	}
	if number < 0 || number >= len(t.pieces) {
		return piece{}, rest
	}
	return t.pieces[number], rest
}

func (r *reader) spot() Spot { return Spot{r.part.Name, r.Offset()} }

func (t *tracer) begin(d *docx, out *prose.Story) {
	if t == nil {
		return
	}
	t.Main = d.main.Name
	out.Trace(func(line []prose.Traced, inCell bool) string {
		if t.size += len(line); t.size > maxTraced {
			d.Fail(officezip.ErrTooLarge)
		}
		return t.tagLine(line, inCell)
	})
}

// end picks the styles of headings. Word's own have ids that end in their level, in any language.
func (t *tracer) end(d *docx) {
	if t == nil {
		return
	}
	for _, id := range slices.Sorted(maps.Keys(d.styles.byID)) {
		if level := officezip.Number(d.styles.byID[id].outline, levels, levels); level < levels && strings.HasSuffix(id, string(rune('1'+level))) {
			t.Headings[level] = cmp.Or(t.Headings[level], id)
		}
	}
}

func (t *tracer) enterBox(step int) {
	if t != nil {
		t.boxes += step
	}
}

func (t *tracer) endParagraph(spot Spot) {
	if t != nil {
		t.ending = spot
	}
}

var leafKinds = map[string]Kind{
	"t": Letter, "noBreakHyphen": Symbol, "sym": Symbol, "tab": Symbol, "ptab": Symbol, "br": Break, "cr": Break,
	"footnoteReference": NoteMark, "endnoteReference": NoteMark, "commentReference": CommentMark,
}

// enterLeaf makes an element the origin of what is written next, if it is one that holds text.
func (t *tracer) enterLeaf(r *reader, name string) bool {
	kind, isLeaf := leafKinds[name]
	if isLeaf {
		r.out.From(int32(len(t.Leaves)))
		t.Leaves = append(t.Leaves, Leaf{r.spot(), kind, r.look.Placeholder, r.look.Shift == prose.Lowered})
	}
	return isLeaf
}

func (t *tracer) tagRow(row Row) string {
	if t == nil || row.Part != t.Main {
		return ""
	}
	return t.tag(piece{row: &row})
}

// repeats keeps a header or a footer that reads as an earlier one, and so is not shown.
func (t *tracer) repeats(kind, content string) bool {
	if t == nil || content == "" {
		return false
	}
	key := kind + untagged(content)
	if !t.margins[key] {
		t.margins[key] = true
		return false
	}
	t.repeated += "[" + kind + "] " + content + "\n"
	return true
}

func (t *tracer) tagLine(line []prose.Traced, inCell bool) string {
	paragraph, chars := Paragraph{t.ending, t.boxes > 0}, make([]Char, len(line))
	for i, one := range line {
		leaf := t.Leaves[one.Origin]
		chars[i] = Char{Rune: one.Rune, Kind: cmp.Or(leaf.Kind, Object), Marked: one.Marked, Paragraph: int32(len(t.Paragraphs)), Leaf: one.Origin, Index: one.Index}
		if paragraph.Part = cmp.Or(paragraph.Part, leaf.Part); one.Role == prose.Decoration {
			chars[i].Kind = Decoration
		}
	}
	if paragraph.Part == "" { // the text of a chart or a diagram
		return Spell(chars)
	}
	if t.Paragraphs = append(t.Paragraphs, paragraph); !inCell && paragraph.Part == t.Main {
		return t.tag(piece{chars: chars}) + Spell(chars)
	}
	return t.tagJoined(chars, inCell)
}

// tagJoined tags each line of a paragraph within the spaces around it, which are trimmed when the lines are joined.
func (t *tracer) tagJoined(chars []Char, inCell bool) string {
	var tagged strings.Builder
	var after Char
	for started := false; len(chars) > 0; {
		if unicode.IsSpace(chars[0].Rune) {
			if tagged.WriteRune(chars[0].Rune); started && chars[0].Kind == Break {
				after = chars[0]
			}
			chars = chars[1:]
			continue
		}
		end := 0
		for i := 0; i < len(chars) && chars[i].Rune != '\n'; i++ {
			if !unicode.IsSpace(chars[i].Rune) {
				end = i + 1
			}
		}
		tagged.WriteString(t.tag(piece{chars: chars[:end], inCell: inCell, after: after}) + Spell(chars[:end]))
		chars, after, started = chars[end:], Char{}, true
	}
	return tagged.String()
}

// Spell gives characters as text.
func Spell(chars []Char) string {
	var text strings.Builder
	for _, one := range chars {
		text.WriteRune(one.Rune)
	}
	return text.String()
}
