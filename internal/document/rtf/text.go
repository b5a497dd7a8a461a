package rtf

import (
	"bytes"
	"cmp"
	"fmt"
	"unicode/utf16"

	"alcove/internal/document/prose"
	"alcove/internal/workspace/text/charset/codepage"
)

type font struct {
	name     []byte
	codePage int
	symbols  prose.Font
}

const maxFonts, maxFontName = 10_000, 100

// charsetPages gives the code page for a font's character set.
var charsetPages = map[int]int{
	77: 10000, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258, 177: 1255, 178: 1256, 186: 1257,
	204: 1251, 222: 874, 238: 1250, 254: 437, 255: 850,
}

func (r *reader) currentFont() *font {
	if r.fonts[r.font] == nil {
		if r.kind != fontTable || len(r.fonts) == maxFonts {
			return &font{}
		}
		r.fonts[r.font] = &font{}
	}
	return r.fonts[r.font]
}

// bytes takes text in the code page of the current font.
func (r *reader) bytes(text []byte) {
	skipped := min(r.skip, len(text))
	if text, r.skip = text[skipped:], r.skip-skipped; len(text) == 0 || r.kind == ignored {
		return
	}
	if r.kind == fontTable {
		if current := r.currentFont(); len(current.name) < maxFontName && !bytes.Contains(current.name, []byte(";")) {
			current.name = append(current.name, text[:min(len(text), maxFontName)]...)
			current.symbols = prose.FontNamed(string(current.name))
		}
		return
	}
	if len(r.units) > 0 {
		r.flush()
	}
	if len(r.pending)+len(text) > prose.MaxText || len(r.page) > 4*prose.MaxText {
		r.fail(errTooLarge)
		return
	}
	r.pending = append(r.pending, text...)
}

func (r *reader) unicode(value int) {
	if len(r.pending) > 0 {
		r.flush()
	}
	r.units, r.skip = append(r.units, uint16(value)), r.fallback //nolint:gosec // A negative value stands for one above 32767.
}

// flush writes the text that has been gathered, before anything changes how it looks.
func (r *reader) flush() {
	if len(r.pending)+len(r.units) == 0 {
		return
	}
	current, look := r.currentFont(), r.look
	look.Private = current.symbols
	text := string(utf16.Decode(r.units))
	switch {
	case len(r.pending) == 0:
	case current.symbols != 0 && !r.wrapsPage:
		look.ASCII, look.Latin = current.symbols, current.symbols
		for _, b := range r.pending {
			r.units = append(r.units, uint16(b))
		}
		text = string(utf16.Decode(r.units))
	default:
		text = r.decode(r.pending, cmp.Or(current.codePage, r.codePage))
	}
	r.pending, r.units = r.pending[:0], r.units[:0]
	r.write(text, look)
}

func (r *reader) decode(raw []byte, page int) string {
	if !bytes.ContainsFunc(raw, func(c rune) bool { return c >= 0x80 }) {
		return string(raw)
	}
	found, err := codepage.Find(page)
	if err != nil {
		r.fail(fmt.Errorf("%w. Open it in Word or LibreOffice and save it as .docx", err))
		return ""
	}
	decoded, _ := found.NewDecoder().Bytes(raw) // Bad bytes become U+FFFD, not errors.
	return string(decoded)
}

func (r *reader) isShown() bool { return r.kind == shown && !r.deleted && !r.wrapsPage }

func (r *reader) write(text string, look prose.Look) {
	switch {
	case r.kind == pageTag, r.wrapsPage && r.kind == shown && !r.notPage:
		r.page = append(r.page, text...)
	case r.isShown():
		r.out.story(r.inTable).Write(text, look)
	}
}

// mark writes what is no text of the document's. A wrapped page has its own markup for those.
func (r *reader) mark(mark string) {
	if r.isShown() {
		r.out.story(r.inTable).Mark(mark, r.look)
	} else if mark == "\t" || mark == "\n" {
		r.write(mark, r.look)
	}
}
