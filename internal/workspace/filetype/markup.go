package filetype

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
)

// The formats that are text, and so may be written and edited, but whose words are apart from their source.
const (
	Mail     Document = "e-mail"
	WebPage  Document = "web page"
	RichText Document = "Rich Text document"
)

// Markup gives the format of a text file that has a readable text apart from its source.
func Markup(name string, raw []byte) Document {
	switch ending := extension(name); {
	case Of(name, raw) != "":
		return ""
	case slices.Contains(mailEndings, ending) && beginsAsMail(raw), ending == ".msg" && hasMailHeader(raw):
		return Mail
	case ending == ".html", ending == ".htm", ending == ".xhtml", ending == ".doc" && beginsAsHTML(raw):
		return WebPage
	case (ending == ".rtf" || ending == ".doc") && holds(raw, 0, `{\rtf`):
		return RichText
	}
	return ""
}

// Readable gives the format of any file whose text can be extracted.
func Readable(name string, raw []byte) Document { return cmp.Or(Of(name, raw), Markup(name, raw)) }

// MayBeReadable reports whether a file's name gives reason to fetch its bytes and ask Readable.
func MayBeReadable(name string) bool {
	ending := extension(name)
	return ending == ".msg" || ending == ".rtf" || ending == ".doc" || Readable(name, nil) != ""
}

var mailEndings = []string{".eml", ".mbox", ".mht", ".mhtml"}

// beginsAsMail leaves out a file that only has the name, which is then plain text. Without bytes, the name counts.
func beginsAsMail(raw []byte) bool {
	start := bytes.TrimLeft(raw[:min(len(raw), 256)], "\uFEFF\r\n")
	name, _, isField := bytes.Cut(start, []byte(":"))
	return raw == nil || holds(start, 0, "From ") || isField && !bytes.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' })
}

func beginsAsHTML(raw []byte) bool {
	start := strings.ToLower(strings.TrimLeft(string(raw[:min(len(raw), 256)]), "\uFEFF \t\r\n"))
	return strings.HasPrefix(start, "<html") || strings.HasPrefix(start, "<!doctype html")
}

// hasMailHeader reports whether a text begins with header fields, among which are a sender and a subject or date.
func hasMailHeader(raw []byte) bool {
	fields := map[string]bool{}
	for line := range bytes.Lines(raw) {
		if line[0] == ' ' || line[0] == '\t' {
			continue
		}
		name, _, isField := bytes.Cut(line, []byte(":"))
		if !isField {
			break
		}
		fields[strings.ToLower(string(name))] = true
	}
	return fields["from"] && (fields["subject"] || fields["date"])
}
