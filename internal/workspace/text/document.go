// Package text reads, edits and compares text files without disturbing the bytes that an edit does not name.
// It does no I/O.
package text

import (
	"bytes"
	"strings"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"alcove/internal/workspace/text/charset"
)

// MaxSize is the size in bytes of the largest text file.
const MaxSize = 64 << 20

const byteOrderMark = "\uFEFF"

// form is how a file stores its text.
type form struct {
	name  string
	bom   string
	codec encoding.Encoding // nil for UTF-8
	label string            // set if the caller named the encoding
}

var markedForms = []form{
	{name: "UTF-8 with BOM", bom: byteOrderMark},
	{name: "UTF-16LE", bom: "\xFF\xFE", codec: unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
	{name: "UTF-16BE", bom: "\xFE\xFF", codec: unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
}

// Document is a text file's bytes and the text they stand for. Its methods never change it.
type Document struct {
	form
	likely string // see Suspect
	body   []byte // the file between bom and stray
	stray  []byte // an odd last byte of UTF-16: no part of the text, and kept last by every edit
	data   []byte
	text   string // shares data's memory
	eol    byte   // the byte that ends a line
	// isProse is set by AsProse.
	isProse bool
}

// Decode reads raw by its byte order mark, or as UTF-8 if it has none.
// The document shares raw's memory, so the caller must not change raw while using it.
func Decode(raw []byte) (*Document, error) { return DecodeAs(raw, "") }

// DecodeAs is Decode for a file that, unless it has a byte order mark, is in the encoding with this WHATWG label.
func DecodeAs(raw []byte, label string) (*Document, error) {
	if len(raw) > MaxSize {
		return nil, ErrTooLarge
	}
	codec, name, err := charset.Lookup(label)
	if err != nil {
		return nil, err
	}
	d := &Document{form: form{name: "UTF-8"}, eol: '\n'}
	if name != charset.UTF8 {
		d.name, d.codec = name, codec
	}
	if label != "" {
		d.label = name
	}
	for _, marked := range markedForms {
		if bytes.HasPrefix(raw, []byte(marked.bom)) {
			d.form = marked
		}
	}
	d.body = raw[len(d.bom):]
	// UTF-8 is shared as it is, bad bytes and all, so that an edit can keep them.
	if d.data = d.body; d.codec != nil {
		if strings.HasPrefix(strings.ToLower(d.name), "utf-16") {
			even := len(d.body) &^ 1
			d.body, d.stray = d.body[:even], d.body[even:]
		}
		if d.data, _, err = charset.Decode(raw[:len(raw)-len(d.stray)], label); err != nil {
			return nil, err
		}
	}
	if bytes.IndexByte(d.data, 0) >= 0 {
		return nil, ErrBinary
	}
	d.text = unsafe.String(unsafe.SliceData(d.data), len(d.data)) //nolint:gosec // Spares a copy of the file; data is only read.
	if !strings.Contains(d.text, "\n") && strings.Contains(d.text, "\r") {
		d.eol = '\r'
	}
	return d, nil
}

// Label gives the encoding that the file was read in because the caller named it, or "", as for no file at all.
func (d *Document) Label() string {
	if d == nil {
		return ""
	}
	return d.label
}

// Bytes returns the text without its BOM, for reading only. Other encodings are turned into UTF-8;
// a file that was read as UTF-8 is as on disk, and may not be valid.
func (d *Document) Bytes() []byte { return d.data }

// toLF turns what counts as a line ending in this file into LF.
// A file without any ending has no habit to follow, so text for it is taken as it comes.
func (d *Document) toLF(s string) string {
	if strings.IndexByte(d.text, d.eol) < 0 {
		return s
	}
	s = strings.ReplaceAll(s, "\r\n", "\n")
	if strings.Contains(s, "\r\n") {
		s = dropSpareCRs(s)
	}
	if d.eol == '\r' {
		s = strings.ReplaceAll(s, "\r", "\n")
	}
	return s
}

// dropSpareCRs makes one ending of CR CR LF, which is left by converting a file twice.
func dropSpareCRs(s string) string {
	var out strings.Builder
	for line := range strings.Lines(s) {
		if body, ended := strings.CutSuffix(line, "\n"); ended {
			line = strings.TrimRight(body, "\r") + "\n"
		}
		out.WriteString(line)
	}
	return out.String()
}

// shown is s as a reader sees it: each undecodable byte is one U+FFFD.
func shown(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	return strings.Map(func(r rune) rune { return r }, s)
}
