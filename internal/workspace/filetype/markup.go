package filetype

import (
	"bytes"
	"cmp"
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
	case ending == ".eml", ending == ".mbox", ending == ".mht", ending == ".mhtml", ending == ".msg" && hasMailHeader(raw):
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
