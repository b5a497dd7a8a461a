package filetype

import (
	"testing"

	"alcove/internal/document/documenttest"
)

func TestOf(t *testing.T) {
	docx := documenttest.Docx("a")
	for _, one := range []struct {
		name string
		raw  []byte
		want Document
	}{
		{"download", docx, Word},
		{"wrong.docx", documenttest.PDF("a"), PDF},
		{"CUT.DOCX", docx[:9], Word},
		{"empty.Pdf", nil, PDF},
		{"old.DOC", []byte(Compound), Word},
		{"readme.doc", []byte("plain text"), ""},
		{"old.xls", []byte(Compound), Workbook},
		{"old.ppt", []byte(Compound), ""},
		{"notes.md", []byte("A PDF begins %PDF-1.4"), ""},
		{"backup.zip", documenttest.Zip(map[string]string{"a.docx": string(docx), "password/document.txt": ""}), ""},
	} {
		if got := Of(one.name, one.raw); got != one.want {
			t.Errorf("%s is %q, want %q", one.name, got, one.want)
		}
	}
}

func TestImage(t *testing.T) {
	for raw, want := range map[string]string{
		"\x89PNG\r\n\x1a\n": "image/png", "\xFF\xD8\xFF\xE0": "image/jpeg", "GIF89a": "image/gif",
		"RIFF1234WEBP": "image/webp", "RIFF1234WAVE": "", "RIFF": "", "": "",
	} {
		if got := Image([]byte(raw)); got != want {
			t.Errorf("%q is %q, want %q", raw, got, want)
		}
	}
}
