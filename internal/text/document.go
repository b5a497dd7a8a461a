// Package text reads, edits and compares text files without disturbing the bytes that an edit does not name.
// It does no I/O.
package text

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"
)

// MaxSize is the size in bytes of the largest text file.
const MaxSize = 64 << 20

const byteOrderMark = "\uFEFF"

type byteOrder interface {
	binary.ByteOrder
	binary.AppendByteOrder
}

type encoding struct {
	name  string
	bom   string
	order byteOrder // nil unless UTF-16
}

var markedEncodings = []encoding{
	{"UTF-8 with BOM", byteOrderMark, nil},
	{"UTF-16LE", "\xFF\xFE", binary.LittleEndian},
	{"UTF-16BE", "\xFE\xFF", binary.BigEndian},
}

// Document is a text file's bytes and the text they stand for. Its methods never change it.
type Document struct {
	encoding
	body  []byte // the file between bom and stray
	stray []byte // an odd last byte of UTF-16: no part of the text, and kept last by every edit
	data  []byte
	text  string // shares data's memory
	eol   byte   // the byte that ends a line
}

// Decode reads raw by its byte order mark, or as UTF-8 if it has none.
// The document shares raw's memory, so the caller must not change raw while using it.
func Decode(raw []byte) (*Document, error) {
	if len(raw) > MaxSize {
		return nil, ErrTooLarge
	}
	d := &Document{encoding: encoding{name: "UTF-8"}, eol: '\n'}
	for _, marked := range markedEncodings {
		if bytes.HasPrefix(raw, []byte(marked.bom)) {
			d.encoding = marked
		}
	}
	d.body = raw[len(d.bom):]
	d.data = d.body
	if d.order != nil {
		even := len(d.body) &^ 1
		d.body, d.stray = d.body[:even], d.body[even:]
		d.data = fromUTF16(d.body, d.order)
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

// fromUTF16 gives one rune for each unit or surrogate pair, which lets a writer find its way back to the raw bytes.
func fromUTF16(body []byte, order byteOrder) []byte {
	out := make([]byte, 0, len(body)/2)
	for i := 0; i < len(body); i += 2 {
		r := rune(order.Uint16(body[i:]))
		if utf16.IsSurrogate(r) && i+2 < len(body) {
			if r = utf16.DecodeRune(r, rune(order.Uint16(body[i+2:]))); r != utf8.RuneError {
				i += 2
			}
		}
		out = utf8.AppendRune(out, r)
	}
	return out
}

// Bytes returns the text without its BOM, for reading only. UTF-16 is turned into UTF-8;
// other bytes are as on disk and may not be valid UTF-8.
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
