package documentapi

import (
	"strings"

	"alcove/internal/module"
	"alcove/internal/platform/lazyregexp"
)

var (
	// EditWord changes a Word file in place.
	EditWord = module.Func[WordEdit, EditedWord]{Module: "document", Name: "editWord"}
	// Placeholders lists the names that a Word template asks for, each once, in the order of the text. It ignores Rows.
	Placeholders = module.Func[Merge, []string]{Module: "document", Name: "placeholders"}
	// FillTemplate gives a Word file for each row.
	FillTemplate = module.Func[Merge, [][]byte]{Module: "document", Name: "fillTemplate"}
)

// WordEdit is a change to the text of a Word file.
type WordEdit struct {
	File []byte
	// Replacements are in order, and do not overlap.
	Replacements []Replacement
	// Append has lines for the end of the body, which comes before the headers and notes.
	Append string
	// Pictures are those that new lines name, by their addresses.
	Pictures []File
	// Tracked is nil to do as the document's own setting says.
	Tracked *bool
	// Comment is attached to each replacement.
	Comment string
	// Everywhere says that every place of a phrase changes, so that cross-references to it may follow.
	Everywhere bool
	// Time is in seconds since 1970.
	Time int64
}

// Replacement puts New in the place of Old, which starts at a byte of the text that Read gives.
type Replacement struct {
	At       int
	Old, New string
}

var pictureLine = lazyregexp.New(`^!\[([^\]]*)\]\(<?(.+?)>?(?: "[^"]*")?\)$`)

// PictureLine reads a line that is one of Markdown's pictures and nothing else. Any other has no address.
func PictureLine(line string) (description, address string) {
	if line = strings.TrimSpace(line); strings.HasPrefix(line, "![") {
		if parts := pictureLine.FindStringSubmatch(line); parts != nil {
			return parts[1], parts[2]
		}
	}
	return "", ""
}

// EditedWord is the outcome of a WordEdit.
type EditedWord struct {
	File []byte
	// Text is what Read gives for it.
	Text    Text
	Tracked bool
	// KeptMarks says that the new text left out the mark of a note or a comment, which has stayed.
	KeptMarks bool
}

// Merge is a Word template, and a table to fill it from.
type Merge struct {
	Template []byte
	Columns  []string
	// Rows have a value for each column.
	Rows [][]string
}
