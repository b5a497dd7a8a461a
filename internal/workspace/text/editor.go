package text

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"
)

// NotUTF8 is the Encoding of a file with bytes that cannot be decoded.
const NotUTF8 = "not UTF-8"

// Encoding names the file's encoding for people.
func (d *Document) Encoding() string {
	if !utf8.ValidString(d.text) {
		return NotUTF8
	}
	return d.name
}

// Endings names the line endings that an editor sees: LF, CRLF, CR or mixed, or "" if there are none.
func (d *Document) Endings() string {
	if d.eol == '\n' && strings.Count(d.text, "\r") > strings.Count(d.text, "\r\n") {
		return "mixed"
	}
	return d.endings()
}

// ForEditor gives the text as valid UTF-8 with LF endings. To an editor every bare CR ends a line,
// and a byte order mark at the start is no text, however many there are.
func (d *Document) ForEditor() string { return shown(everyEndingLF(d.unmarked())) }

func (d *Document) unmarked() string { return strings.TrimLeft(d.text, byteOrderMark) }

func everyEndingLF(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
}

// FromEditor returns the bytes of the file whose ForEditor is content. What content has in common with
// this file keeps its bytes, and a new line takes the ending of its neighbour.
func (d *Document) FromEditor(content string) ([]byte, error) {
	if err := d.checkText(content); err != nil {
		return nil, err
	}
	p := newPatch(d.ForEditor(), everyEndingLF(content))
	w := editorWriter{writer: d.newWriter(), view: p.from, reached: len(d.text) - len(d.unmarked())}
	w.suspected = slices.DeleteFunc(w.suspected, func(label string) bool { return label != d.likely })
	for _, c := range p.changes {
		start := w.reach(c.Start)
		w.keep(start)
		w.take(w.reach(c.End))
		w.add(p.to[c.ReplStart:c.ReplEnd], start)
	}
	w.keep(len(d.text))
	return w.finish()
}

// Recreate gives the bytes of a file that is gone, from its editor's content and the Encoding and Endings that it had.
func Recreate(content, encoding, endings string) ([]byte, error) {
	d := &Document{eol: '\n'}
	for _, marked := range markedForms {
		if marked.name == encoding {
			d.form = marked
		}
	}
	if encoding == NotUTF8 && strings.ContainsRune(content, utf8.RuneError) {
		return nil, errors.New("it was not UTF-8, and the bytes shown as \uFFFD went with it. Bring the file back, or retype those letters")
	}
	if err := d.checkText(content); err != nil {
		return nil, err
	}
	w := d.newWriter()
	w.ending, w.endingAt = cmp.Or(map[string]string{"CRLF": "\r\n", "CR": "\r"}[endings], "\n"), 0
	w.insert(everyEndingLF(content), 0)
	return w.finish()
}

// editorWriter is a writer that walks the editor's view of the file beside the file itself.
type editorWriter struct {
	*writer
	view          string
	seen, reached int // the same place in view and in text
	afterCR       bool
}

// reach gives the offset in the text of an offset in the view.
func (w *editorWriter) reach(offset int) int {
	for w.seen < offset {
		if strings.HasPrefix(w.text[w.reached:], "\r\n") {
			w.reached++
		}
		w.reached += runeSize(w.text[w.reached:])
		w.seen += runeSize(w.view[w.seen:])
	}
	return w.reached
}

func (w *editorWriter) keep(offset int) {
	w.part(w.text[w.at:offset])
	w.out = append(w.out, w.take(offset)...)
}

func (w *editorWriter) add(s string, near int) {
	if strings.Contains(s, "\n") {
		w.part(strings.ReplaceAll(s, "\n", w.endingNear(near)))
	} else {
		w.part(s)
	}
	w.insert(s, near)
}

// part keeps a bare CR and an LF that an edit brings together from reading as one ending.
func (w *editorWriter) part(next string) {
	if next == "" {
		return
	}
	if w.afterCR && next[0] == '\n' {
		w.insert("\r", 0)
	}
	w.afterCR = next[len(next)-1] == '\r'
}
