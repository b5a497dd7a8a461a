package text

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// patch turns one text into another. Both are valid UTF-8 with LF endings.
type patch struct {
	from, to string
	changes  []change
	// overMarks is set if the places may hold the marks of notes, which from lacks.
	overMarks bool
}

func newPatch(from, to string) patch {
	from, to = shown(from), shown(to)
	return patch{from: from, to: to, changes: fineChanges(from, to)}
}

// writer builds a file's new bytes from runs of its old bytes and inserted text. It only moves forward.
type writer struct {
	*Document
	out       []byte
	err       error
	asciiOnly bool
	suspected []string // the encodings whose characters must stay whole
	scratch   []byte
	at, rawAt int    // how much of text and of body is used up
	ending    string // the ending of the line last asked about
	endingAt  int    // and where that line ends
}

func (d *Document) newWriter() *writer {
	out := append(make([]byte, 0, len(d.body)+1024), d.bom...)
	w := &writer{Document: d, out: out, asciiOnly: !utf8.ValidString(d.text), endingAt: -1}
	if w.asciiOnly {
		w.suspected = d.suspects()
	}
	if d.label == "iso-2022-jp" {
		w.err = errShifting
	}
	return w
}

// apply patches the place where the text reads as p.from, character for character.
func (w *writer) apply(place extent, p patch) {
	walk := walker{Document: w.Document, view: p.from, overMarks: p.overMarks, at: place.start}
	for _, c := range p.changes {
		if walk.to(c.Start); c.End > c.Start {
			walk.passMarks()
		}
		start := walk.at
		w.out = append(w.out, w.take(start)...)
		w.take(walk.to(c.End))
		w.insert(p.to[c.ReplStart:c.ReplEnd], max(0, min(start, place.end-1)))
	}
}

// take uses up the text as far as offset and returns its raw bytes.
func (w *writer) take(offset int) []byte {
	start := w.rawAt
	if w.codec == nil {
		w.rawAt = offset
		w.checkSplit(offset)
	} else {
		// Given room for just this much text, the decoder reads just the bytes that stand for it.
		size := offset - w.at
		w.scratch = slices.Grow(w.scratch[:0], size)
		written, read, _ := w.codec.NewDecoder().Transform(w.scratch[:size], w.body[start:], true)
		if w.rawAt += read; written != size {
			w.err = errShifting
		}
	}
	w.at = offset
	return w.body[start:w.rawAt]
}

// insert adds s with the ending of the line that holds the offset near.
func (w *writer) insert(s string, near int) {
	if strings.Contains(s, "\n") {
		s = strings.ReplaceAll(s, "\n", w.endingNear(near))
	}
	switch {
	case w.asciiOnly && utf8.RuneCountInString(s) != len(s):
		w.err = ErrNotASCII
	case len(w.out)+len(s) > MaxSize:
		w.err = ErrTooLarge
	case w.codec == nil:
		w.out = append(w.out, s...)
	default:
		encoded, err := w.codec.NewEncoder().String(s)
		if w.out = append(w.out, encoded...); err != nil {
			w.err = fmt.Errorf("%w: %s lacks one of its characters", ErrUnencodable, w.name)
		}
	}
}

func (w *writer) endingNear(offset int) string {
	if offset <= w.endingAt {
		return w.ending
	}
	end := offset + strings.IndexByte(w.text[offset:], w.eol)
	w.endingAt = end
	if end < offset {
		end, w.endingAt = strings.LastIndexByte(w.text, w.eol), len(w.text)
	}
	w.ending = string(w.eol)
	if w.eol == '\n' && end > 0 && w.text[end-1] == '\r' {
		w.ending = "\r\n"
	}
	return w.ending
}

func (w *writer) finish() ([]byte, error) {
	if w.err != nil {
		return nil, w.err
	}
	w.out = append(append(w.out, w.body[w.rawAt:]...), w.stray...)
	if len(w.out) > MaxSize {
		return nil, ErrTooLarge
	}
	return w.out, nil
}

// checkText refuses what no text file can hold. Undecodable bytes pass if the file has some, since they may be its own.
func (d *Document) checkText(s string) error {
	if strings.Contains(s, "\x00") || !utf8.ValidString(s) && utf8.ValidString(d.text) {
		return errNotText
	}
	return nil
}

// Rewrite returns content in the file's encoding, BOM and line endings.
// Whatever content has in common with the file keeps its bytes.
func (d *Document) Rewrite(content string) ([]byte, error) {
	if err := d.checkText(content); err != nil {
		return nil, err
	}
	if d.bom != "" && !strings.HasPrefix(d.text, byteOrderMark) {
		content = strings.TrimPrefix(content, byteOrderMark)
	}
	w := d.newWriter()
	w.apply(extent{0, len(d.text)}, newPatch(d.toLF(d.text), d.toLF(content)))
	return w.finish()
}

// Append adds lines at the end. The file ends in a newline afterwards if it did before.
func (d *Document) Append(addition string) (Edited, error) {
	if addition == "" {
		return Edited{}, ErrNoChange
	}
	if err := d.checkText(addition); err != nil {
		return Edited{}, err
	}
	addition = shown(d.toLF(addition))
	lines, ended := strings.CutSuffix(addition, "\n")
	switch {
	case d.text == "":
	case d.text[len(d.text)-1] == d.eol:
		addition = lines + "\n"
	case ended:
		addition = "\n" + strings.TrimSuffix(lines, "\r")
	default:
		addition = "\n" + lines
	}
	w := d.newWriter()
	w.out = append(w.out, w.take(len(d.text))...)
	w.insert(addition, len(d.text))
	first := d.LineCount() + 1
	return w.edited(Edited{Count: 1, Spans: []Span{{first, first + strings.Count(lines, "\n")}}})
}

// edited completes result with the new bytes, and keeps its spans inside the new text.
func (w *writer) edited(result Edited) (Edited, error) {
	raw, err := w.finish()
	if err != nil {
		return Edited{}, err
	}
	after, err := DecodeAs(raw, w.label)
	if err != nil {
		return Edited{}, err
	}
	last := max(1, after.LineCount())
	for i, span := range result.Spans {
		result.Spans[i] = Span{min(span.First, last), min(span.Last, last)}
	}
	result.Raw = raw
	return result, nil
}
