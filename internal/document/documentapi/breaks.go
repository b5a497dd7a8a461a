package documentapi

import (
	"bytes"
	"iter"
	"slices"
)

// StruckMark stands on both sides of struck words.
const StruckMark = "~~"

// Break is the end of a line that the document does not have, in a paragraph or a row that is too long for one.
type Break struct {
	// Line is the one before it.
	Line int
	// Gap is the space or the tab that it replaces, if any.
	Gap string `json:",omitempty"`
	// Struck says that it falls among struck words, whose marks it closes and opens again.
	Struck bool `json:",omitempty"`
}

// Spelling is what the lines have at the break.
func (b Break) Spelling() string {
	if b.Struck {
		return StruckMark + "\n" + StruckMark
	}
	return "\n"
}

// Seam is a Break with the words of the lines on both sides of it.
type Seam struct {
	Break
	Before, After []byte
	// at is where its spelling starts in the text.
	at int
}

// Seams gives the text's Breaks in order.
func (t Text) Seams() iter.Seq[Seam] {
	return func(yield func(Seam) bool) {
		start, number := 0, 1
		for _, one := range t.Breaks {
			line, rest, _ := bytes.Cut(t.Lines[start:], feed)
			for ; number < one.Line && len(rest) > 0; number++ {
				start += len(line) + 1
				line, rest, _ = bytes.Cut(rest, feed)
			}
			spelling := []byte(one.Spelling())
			at := start + len(line) - len(spelling)/2
			if number != one.Line || at < start || !bytes.HasPrefix(t.Lines[at:], spelling) {
				continue
			}
			after, _, _ := bytes.Cut(t.Lines[at+len(spelling):], feed)
			if !yield(Seam{one, t.Lines[start:at], after, at}) {
				return
			}
			start, number = at+len(spelling), number+1
		}
	}
}

var feed = []byte("\n")

// Rejoined gives the lines without their Breaks.
func (t Text) Rejoined() []byte {
	whole, _ := t.rejoin()
	return whole
}

// joint is a Break, and where its Gap starts in the rejoined lines.
type joint struct {
	Break
	at int
}

func (t Text) rejoin() (whole []byte, joints []joint) {
	if len(t.Breaks) == 0 {
		return t.Lines, nil
	}
	whole, done := slices.Grow(whole, len(t.Lines)), 0
	for seam := range t.Seams() {
		whole = append(whole, t.Lines[done:seam.at]...)
		joints = append(joints, joint{seam.Break, len(whole)})
		whole, done = append(whole, seam.Gap...), seam.at+len(seam.Spelling())
	}
	return append(whole, t.Lines[done:]...), joints
}
