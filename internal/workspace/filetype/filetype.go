// Package filetype tells documents and pictures from other files, without opening them up.
package filetype

import (
	"bytes"
	"encoding/binary"
	"path"
	"strings"
)

// Document is a format that is read as extracted text. It is empty for any other file.
type Document string

// The formats, as messages name them.
const (
	PDF  Document = "PDF"
	Word Document = "Word document"
	// Workbook is read as rows, by the sheet module.
	Workbook Document = "workbook"
)

// Compound begins the container of old Office files, and of new ones that have a password.
const Compound = "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"

// Named gives the format that a file's extension promises.
func Named(name string) Document {
	switch strings.ToLower(path.Ext(name)) {
	case ".pdf":
		return PDF
	case ".docx", ".docm", ".dotx", ".dotm":
		return Word
	case ".xlsx", ".xlsm", ".xltx", ".xltm", ".xls":
		return Workbook
	}
	return ""
}

// IsWorkbook reports whether a file's extension promises a workbook.
func IsWorkbook(name string) bool { return Named(name) == Workbook }

// IsTable reports whether a file's extension promises a workbook, CSV or TSV.
func IsTable(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension == ".csv" || extension == ".tsv" || IsWorkbook(name)
}

// Of gives a file's format by its content, or else by its name.
func Of(name string, raw []byte) Document {
	switch {
	case holds(raw, 0, "%PDF-1.") || holds(raw, 0, "%PDF-2."):
		return PDF
	case holds(raw, 0, "PK\x03\x04") && listsPart(raw, "word/document"):
		return Word
	case holds(raw, 0, "PK\x03\x04") && listsPart(raw, "xl/workbook.xml"):
		return Workbook
	case holds(raw, 0, Compound) && strings.EqualFold(path.Ext(name), ".doc"):
		return Word
	}
	return Named(name)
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
