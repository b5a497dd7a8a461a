package filetype

import (
	"strings"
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
		{"old.DOC", []byte(Compound), ""},
		{"talk", documenttest.Zip(map[string]string{"ppt/presentation.xml": ""}), Slides},
		{"letter", declaring(openDocument + "text"), OpenText},
		{"sums.odt", declaring(openDocument + "spreadsheet"), Workbook},
		{"cut.ods", nil, Workbook},
		{"mail.MSG", []byte(Compound), Outlook},
		{"download", compound("__properties_version1.0"), Outlook},
		{"with-mail.doc", compound("WordDocument", "__properties_version1.0"), ""},
		{"Point.msg", []byte("float64 x"), ""},
		{"mail.eml", []byte("From: a@example.org"), ""},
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

func declaring(mediaType string) []byte {
	return []byte(zipMark + strings.Repeat("\x00", 26) + "mimetype" + mediaType)
}

func compound(streams ...string) []byte {
	raw := make([]byte, 512+128*len(streams))
	copy(raw, Compound)
	for i, name := range streams {
		for j := range len(name) {
			raw[512+128*i+2*j] = name[j]
		}
	}
	return raw
}

func TestMarkup(t *testing.T) {
	for _, one := range []struct {
		name, raw string
		want      Document
	}{
		{"a.EML", "Subject: a", Mail},
		{"draft.eml", "Dear all: hello", ""},
		{"saved.msg", "Received: by example.org\r\n\ttoday\r\nFrom: a@example.org\r\nSubject: b\r\n\r\nc", Mail},
		{"Point.msg", "float64 x\n\nFrom: a\nSubject: b", ""},
		{"mail.msg", Compound, ""},
		{"all.mbox", "From a", Mail},
		{"page.htm", "<p>a", WebPage},
		{"export.doc", "\uFEFF <HTML>", WebPage},
		{"page.php", "<html>", ""},
		{"letter.doc", `{\rtf1 a}`, RichText},
		{"wrong.html", "%PDF-1.4", ""},
	} {
		if got := Markup(one.name, []byte(one.raw)); got != one.want {
			t.Errorf("%s is %q, want %q", one.name, got, one.want)
		}
		if one.want != "" && (!MayBeReadable(one.name) || Readable(one.name, []byte(one.raw)) != one.want) {
			t.Errorf("%s is not taken to be readable", one.name)
		}
	}
}

func TestForeignFormatsAreNamed(t *testing.T) {
	for _, one := range []struct {
		name string
		raw  []byte
		want string
	}{
		{"old.DOC", []byte(Compound), "save it as .docx"},
		{"download", compound("WordDocument"), "save it as .docx"},
		{"download", compound("PowerPoint Document"), "save it as .pptx"},
		{"download", declaring("application/epub+zip"), "EPUB"},
		{"download", documenttest.Zip(map[string]string{"xl/workbook.bin": ""}), "save it as .xlsx"},
		{"download", documenttest.Zip(map[string]string{"a.txt": ""}), "Unpack it"},
		{"report.pages", documenttest.Zip(map[string]string{"Index/Document.iwa": ""}), "Pages"},
		{"photo.jpg", []byte("\x00\x00\x00\x18ftypheic"), "JPEG"},
		{"scan", []byte("II*\x00"), "TIFF"},
		{"too-large.pst", nil, "Outlook"},
		{"talk.mp3", nil, "transcript"},
	} {
		if got, ok := ForeignOf(one.name, one.raw); !ok || !strings.Contains(got.Error(), one.want) {
			t.Errorf("%s is %q, want %q", one.name, got, one.want)
		}
	}
	if got, ok := ForeignOf("a.out", []byte("\x7FELF")); ok {
		t.Errorf("a program is %q", got)
	}
}
