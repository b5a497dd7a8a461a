package tool

import (
	"fmt"

	"alcove/internal/workspace/filetype"
)

// A mail, a web page or Rich Text can be read as its words, or as its source, which is what edit and write work on.
const asText, asSource = "text", "source"

var asParam = Param{Name: "as", Enum: []string{asText, asSource}, EnumAliases: map[string][]string{asSource: {"raw"}}, Advanced: true}

// wordsOf goes before the hash of a version whose words were shown, so that they do not count as its source being seen.
const wordsOf = "words:"

// usualForm is the source for a web page, which people write by hand, and the words for what programs write.
func usualForm(format filetype.Document) string {
	if format == filetype.WebPage {
		return asSource
	}
	return asText
}

// formatToRead is empty for a file that is read as it is written. Only a source has an encoding to name.
func formatToRead(path string, raw []byte, as, encoding string) filetype.Document {
	format := filetype.Markup(path, raw)
	switch {
	case format == "":
		return filetype.Of(path, raw)
	case as == asText, as == "" && encoding == "" && usualForm(format) == asText:
		return format
	}
	return ""
}

// readCall spells a call that reads the file in the form that it has here, with more arguments.
func (f textFile) readCall(more ...any) string {
	pairs, form := []any{"path", f.path}, asSource
	if f.extractedFrom != "" {
		form = asText
	}
	if format := filetype.Markup(f.path, f.raw); format != "" && form != usualForm(format) {
		pairs = append(pairs, asParam.Name, form)
	}
	return suggest("read", append(pairs, more...)...)
}

// wordsNote points from the source of a web page that does not fit in one result to its words.
func (f textFile) wordsNote(shown passage) string {
	if f.extractedFrom != "" || !shown.clipped && shown.last == f.LineCount() || filetype.Markup(f.path, f.raw) != filetype.WebPage {
		return ""
	}
	return "This is the page's source. Only its words: " + suggest("read", "path", f.path, asParam.Name, asText) + "\n"
}

// orSource adds the way to the source of a file whose words could not be had.
func (f textFile) orSource(err error) error {
	if filetype.Markup(f.path, f.raw) == "" {
		return err
	}
	return fmt.Errorf("%w. Its source: %s", err, suggest("read", "path", f.path, asParam.Name, asSource))
}
