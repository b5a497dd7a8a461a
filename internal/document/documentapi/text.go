package documentapi

import (
	"bytes"
	"sort"
)

// Text is what a person sees in a document. Every tool and view gets the same lines, so a line's number means one thing.
type Text struct {
	// Lines is UTF-8, and each line ends in a line feed.
	Lines []byte
	// Places are in the order of their lines. Each holds until the next.
	Places []Place `json:",omitempty"`
	// Breaks are in the order of their lines.
	Breaks []Break `json:",omitempty"`
	// Scans are the pages with pictures whose words have not been recognised. A picture file is page 1,
	// and page 0 stands for all such pages in a mail's attachments.
	Scans []int `json:",omitempty"`
	// Unread has an entry for each attachment of a mail whose text is missing: its name, a colon, and why.
	Unread []string `json:",omitempty"`
	// Languages identifies the languages of OCR, if any of the text was recognised.
	Languages string `json:",omitempty"`
	// Attachments are the files inside a mail. Package extract reads them, and leaves none here.
	Attachments []File `json:",omitempty"`
}

// Place says where in a document a run of lines is.
type Place struct {
	// Line is the first of them, from 1.
	Line int `json:"line"`
	// Page is the page or slide of the file itself, from 1, or 0.
	Page int `json:"page,omitempty"`
	// Label is how people name the place: "page 3", "slide 2", "attachment terms.pdf, page 1".
	Label string `json:"label,omitempty"`
	// Recognised marks words that OCR made out from a picture.
	Recognised bool `json:"recognised,omitempty"`
	// Attachment names the file in a mail that the lines come from.
	Attachment string `json:"attachment,omitempty"`
	// Sheet is set in a workbook, where each line is the next row and tabs divide its cells. Row and Column, from 1,
	// are those of the first line's first cell. The line that names a sheet has neither.
	Sheet  string `json:"sheet,omitempty"`
	Row    int    `json:"row,omitempty"`
	Column int    `json:"column,omitempty"`
}

// PlaceOf gives the place of a line, which is the zero Place in a document that has none.
func (t Text) PlaceOf(line int) Place {
	after := sort.Search(len(t.Places), func(i int) bool { return t.Places[i].Line > line })
	if after == 0 {
		return Place{}
	}
	return t.Places[after-1]
}

// LineCount is the number of lines.
func (t Text) LineCount() int { return bytes.Count(t.Lines, []byte("\n")) }
