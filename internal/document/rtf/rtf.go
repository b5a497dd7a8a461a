// Package rtf reads Rich Text: files, and the bodies of Outlook messages, which may wrap a web page.
package rtf

import (
	"bytes"
	"cmp"
	"context"
	"strconv"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/officezip"
	"alcove/internal/document/prose"
	"alcove/internal/document/webpage"
	"alcove/internal/platform/pace"
	"alcove/internal/workspace/text/charset/codepage"
)

const (
	errDamaged  officezip.RefusalError = "this Rich Text is cut off or damaged. Open it in Word or LibreOffice and save it as .docx"
	errTooLarge officezip.RefusalError = "this Rich Text is too large: the limit is 16 MB of text. Split it"
)

// Text reads a document.
func Text(ctx context.Context, raw []byte) (documentapi.Text, error) {
	r := &reader{rest: raw, codePage: codepage.Western, fonts: map[int]*font{}, notes: map[string][]string{}}
	body := &flow{Story: prose.New(func() { r.fail(errTooLarge) })}
	r.group = group{out: body, fallback: 1}
	if r.read(ctx); r.err != nil {
		return documentapi.Text{}, r.err
	}
	if r.wrapsPage {
		words, err := webpage.Words(ctx, append([]byte("\uFEFF"), r.page...))
		return documentapi.Text{Lines: []byte(words + "\n")}, err
	}
	body.end()
	var margins prose.Margins
	for _, kind := range []string{"Header", "Footer"} {
		for _, content := range r.notes[kind] {
			margins.Add(body.Story, kind, content, true)
		}
	}
	for _, kind := range prose.NoteKinds {
		body.AddNotes(kind, r.notes[kind])
	}
	return body.Text(), r.err
}

type reader struct {
	rest []byte
	err  error
	group
	outer []group

	codePage, defaultFont int
	fonts                 map[int]*font
	notes                 map[string][]string
	checkBox              checkBox
	// pending are bytes of text that are decoded together, since a letter may take two. units are the same in UTF-16.
	pending []byte
	units   []uint16
	// skip counts the characters that still stand in for the last Unicode one.
	skip int
	// wrapsPage is set for Outlook's disguise of HTML, which is gathered in page.
	wrapsPage bool
	page      []byte
}

// group is the state that lasts until a closing brace.
type group struct {
	out  *flow
	kind destination
	// note is the kind of note that began with this group.
	note                      string
	look                      prose.Look
	font, fallback, outline   int
	deleted, inTable, notPage bool
	// optional is set after \*, which asks a reader to pass over the group unless it knows the next word.
	optional bool
}

func (r *reader) fail(err error) { r.err = cmp.Or(r.err, err) }

func (r *reader) read(ctx context.Context) {
	var pacer pace.Pacer
	if !bytes.HasPrefix(r.rest, []byte(`{\rtf`)) {
		r.fail(errDamaged)
	}
	for ; r.err == nil; r.fail(pacer.Step(ctx)) {
		if len(r.rest) == 0 {
			r.fail(errDamaged)
			return
		}
		switch r.rest[0] {
		case '{':
			r.open()
		case '}':
			if r.close(); len(r.outer) == 0 {
				return
			}
		case '\\':
			r.control()
		case '\r', '\n':
			r.rest = r.rest[1:]
		default:
			end := bytes.IndexAny(r.rest, "{}\\\r\n")
			if end < 0 {
				end = len(r.rest)
			}
			r.bytes(r.rest[:end])
			r.rest = r.rest[end:]
		}
	}
}

func (r *reader) open() {
	if r.flush(); len(r.outer) == officezip.MaxDepth {
		r.fail(officezip.ErrTooDeep)
	}
	r.outer, r.note, r.skip, r.rest = append(r.outer, r.group), "", 0, r.rest[1:]
}

func (r *reader) close() {
	r.flush()
	inner, last := r.group, len(r.outer)-1
	r.group, r.outer, r.skip, r.rest = r.outer[last], r.outer[:last], 0, r.rest[1:]
	if inner.note != "" {
		r.endNote(inner)
	}
}

func isLetter(b byte) bool { return (b|0x20)-'a' < 26 }

// control reads a word such as \fs24, or a symbol such as \'e9.
func (r *reader) control() {
	rest, end := r.rest[1:], 0
	for end < len(rest) && isLetter(rest[end]) {
		end++
	}
	if end == 0 {
		r.symbol(rest)
		return
	}
	word, start := string(rest[:end]), end
	for end < len(rest) && (rest[end]-'0' < 10 || end == start && rest[end] == '-') {
		end++
	}
	value := 1
	if end > start {
		value, _ = strconv.Atoi(string(rest[start:end]))
	}
	if r.rest = bytes.TrimPrefix(rest[end:], []byte(" ")); word == "bin" {
		r.rest = r.rest[min(max(value, 0), len(r.rest)):]
		return
	}
	r.word(word, value)
}

func (r *reader) symbol(rest []byte) {
	if r.rest = rest[min(1, len(rest)):]; len(rest) == 0 {
		return
	}
	switch rest[0] {
	case '\'':
		digits := r.rest[:min(2, len(r.rest))]
		if code, err := strconv.ParseUint(string(digits), 16, 8); err == nil {
			r.bytes([]byte{byte(code)})
			r.rest = r.rest[len(digits):]
		}
	case '\\', '{', '}':
		r.bytes(rest[:1])
	case '~':
		r.word("u", '\u00A0')
		r.skip = 0
	case '_':
		r.bytes([]byte("-"))
	case '\r', '\n':
		r.word("par", 1)
	case '*':
		r.optional = true
	}
}
