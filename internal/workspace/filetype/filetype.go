// Package filetype tells documents and pictures from other files, without opening them up.
package filetype

import (
	"bytes"
	"encoding/binary"
	"path"
	"strings"
)

// Document is a format whose text is extracted. It is empty for any other file.
type Document string

// The formats, as messages name them.
const (
	PDF        Document = "PDF"
	Word       Document = "Word document"
	Slides     Document = "PowerPoint presentation"
	OpenText   Document = "OpenDocument text"
	OpenSlides Document = "OpenDocument presentation"
	Outlook    Document = "Outlook message"
	// Workbook is read as rows, by the sheet module.
	Workbook Document = "workbook"
)

// WithArticle gives "a PDF" or "an Outlook message".
func (d Document) WithArticle() string {
	if strings.IndexAny(string(d), "AEIOUaeiou") == 0 {
		return "an " + string(d)
	}
	return "a " + string(d)
}

// Compound begins the container of old Office files, and of new ones that have a password.
const Compound = "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"

const zipMark = "PK\x03\x04"

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

// Named gives the format that a file's extension promises. Many text files end in .msg, so that promises nothing.
func Named(name string) Document {
	switch extension(name) {
	case ".pdf":
		return PDF
	case ".docx", ".docm", ".dotx", ".dotm":
		return Word
	case ".pptx", ".pptm", ".ppsx", ".ppsm", ".potx", ".potm":
		return Slides
	case ".odt", ".ott":
		return OpenText
	case ".odp", ".otp":
		return OpenSlides
	case ".xlsx", ".xlsm", ".xltx", ".xltm", ".xls", ".ods", ".ots":
		return Workbook
	}
	return ""
}

// IsWorkbook reports whether a file's extension promises a workbook.
func IsWorkbook(name string) bool { return Named(name) == Workbook }

// IsTable reports whether a file's extension promises a workbook, CSV or TSV.
func IsTable(name string) bool {
	return extension(name) == ".csv" || extension(name) == ".tsv" || IsWorkbook(name)
}

// Of gives the format of a file that cannot be changed as text, by its content, or else by its name.
func Of(name string, raw []byte) Document {
	switch zipped := holds(raw, 0, zipMark); {
	case holds(raw, 0, "%PDF-1.") || holds(raw, 0, "%PDF-2."):
		return PDF
	case zipped && listsPart(raw, "word/document"):
		return Word
	case zipped && listsPart(raw, "ppt/presentation.xml"):
		return Slides
	case declares(raw, openDocument+"text"):
		return OpenText
	case declares(raw, openDocument+"presentation"):
		return OpenSlides
	case zipped && listsPart(raw, "xl/workbook.xml"), declares(raw, openDocument+"spreadsheet"):
		return Workbook
	case isOutlook(name, raw):
		return Outlook
	}
	return Named(name)
}

const openDocument = "application/vnd.oasis.opendocument."

// declares looks at the entry with which an OpenDocument or EPUB file must begin.
func declares(raw []byte, mediaType string) bool {
	const firstName = 30
	return holds(raw, 0, zipMark) && holds(raw, firstName, "mimetype"+mediaType)
}

// isOutlook leaves out the old Office files, which can have a message inside them.
func isOutlook(name string, raw []byte) bool {
	if !holds(raw, 0, Compound) {
		return false
	}
	return extension(name) == ".msg" || hasStream(raw, "__properties_version1.0") &&
		!hasStream(raw, "WordDocument") && !hasStream(raw, "Workbook") && !hasStream(raw, "PowerPoint Document")
}

// hasStream looks for a name where the entries of a compound file's directory can begin.
func hasStream(raw []byte, name string) bool {
	const headerSize, entrySize = 512, 128
	wide := strings.Join(strings.Split(name, ""), "\x00") + "\x00\x00\x00"
	for at := headerSize; at < len(raw); at += entrySize {
		if holds(raw, at, wide) {
			return true
		}
	}
	return false
}

// listsPart looks through a zip's own directory, so that a document packed inside it does not count.
func listsPart(raw []byte, part string) bool {
	const startField, entrySize = 16, 46
	end := bytes.LastIndex(raw, []byte("PK\x05\x06"))
	if end < 0 || end+startField+4 > len(raw) {
		return false
	}
	start := min(int(binary.LittleEndian.Uint32(raw[end+startField:])), end)
	for entry := range bytes.SplitSeq(raw[start:end], []byte("PK\x01\x02")) {
		if holds(entry, entrySize-4, part) {
			return true
		}
	}
	return false
}

// Image gives the media type of a PNG, JPEG, GIF or WebP picture, or "".
func Image(raw []byte) string {
	switch {
	case holds(raw, 0, "\x89PNG\r\n\x1a\n"):
		return "image/png"
	case holds(raw, 0, "\xFF\xD8\xFF"):
		return "image/jpeg"
	case holds(raw, 0, "GIF87a") || holds(raw, 0, "GIF89a"):
		return "image/gif"
	case holds(raw, 0, "RIFF") && holds(raw, 8, "WEBP"):
		return "image/webp"
	}
	return ""
}

func holds(raw []byte, at int, mark string) bool {
	return len(raw) >= at+len(mark) && string(raw[at:at+len(mark)]) == mark
}
