package text

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// patch turns one text into another. Both are valid UTF-8 with LF endings.
type patch struct {
	from, to string
	changes  []change
}

func newPatch(from, to string) patch {
	from, to = shown(from), shown(to)
	return patch{from, to, fineChanges(from, to)}
}

// writer builds a file's new bytes from runs of its old bytes and inserted text. It only moves forward.
type writer struct {
	*Document
	out       []byte
	err       error
	asciiOnly bool
	at, rawAt int    // how much of text and of body is used up
	ending    string // the ending of the line last asked about
	endingAt  int    // and where that line ends
}

func (d *Document) newWriter() *writer {
	out := append(make([]byte, 0, len(d.body)+1024), d.bom...)
	return &writer{Document: d, out: out, asciiOnly: !utf8.ValidString(d.text), endingAt: -1}
}

// apply patches the place where the text reads as p.from, character for character.
func (w *writer) apply(place extent, p patch) {
	walk := walker{Document: w.Document, view: p.from, at: place.start}
	for _, c := range p.changes {
		start := walk.to(c.Start)
		w.out = append(w.out, w.take(start)...)
		w.take(walk.to(c.End))
		w.insert(p.to[c.ReplStart:c.ReplEnd], max(0, min(start, place.end-1)))
	}
}

// take uses up the text as far as offset and returns its raw bytes.
func (w *writer) take(offset int) []byte {
	start := w.rawAt
	if w.order == nil {
		w.rawAt = offset
	} else {
		for _, r := range w.text[w.at:offset] {
			w.rawAt += 2 * utf16.RuneLen(r)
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
		w.err = errNotASCII
	case len(w.out)+len(s) > MaxSize:
		w.err = ErrTooLarge
	case w.order == nil:
		w.out = append(w.out, s...)
	default:
		var units [2]uint16
		for _, r := range s {
			for _, unit := range utf16.AppendRune(units[:0], r) {
				w.out = w.order.AppendUint16(w.out, unit)
			}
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
	after, err := Decode(raw)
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
