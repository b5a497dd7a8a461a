package webpage

import (
	"cmp"
	"strings"

	"alcove/internal/document/prose"
)

// flow is where words are going.
type flow struct {
	story *prose.Story
	// marker is that of a list's item whose first line has not ended, and indent goes before its other lines.
	marker, indent string
	// filled is set once the line shows something, and spaced while white space is owed before the next word.
	filled, spaced bool
	inHeading      bool
}

func isSpace(r rune) bool { return r == ' ' || r == '\n' || r == '\t' || r == '\r' || r == '\f' }

// unseen are the characters that mail is padded with, and the hyphen that shows only at the end of a line.
var unseen = strings.NewReplacer("\u00AD", "", "\u200B", "", "\uFEFF", "", "\u034F", "")

func (w *walker) text(data string, from inherited) {
	if from.invisible || from.tiny {
		w.spaced = w.spaced || from.invisible || strings.ContainsFunc(data, isSpace)
		return
	}
	data = unseen.Replace(data)
	if !from.keepsBreaks {
		w.collapsed(data, from)
		return
	}
	for line := range strings.Lines(data) {
		if content := strings.TrimSuffix(line, "\n"); !from.keepsSpaces {
			w.collapsed(content, from)
		} else if content != "" {
			w.write(content, from.Look)
		}
		if strings.HasSuffix(line, "\n") {
			w.endLine()
		}
	}
}

func (w *walker) collapsed(data string, from inherited) {
	data = strings.ReplaceAll(data, "\u00A0", " ")
	trimmed := strings.TrimLeftFunc(data, isSpace)
	if w.spaced = w.spaced || trimmed != data; trimmed == "" {
		return
	}
	var words strings.Builder
	for word := range strings.FieldsFuncSeq(trimmed, isSpace) {
		words.WriteString(word + " ")
	}
	w.write(strings.TrimSuffix(words.String(), " "), from.Look)
	w.spaced = isSpace(rune(data[len(data)-1]))
}

func (w *walker) write(text string, look prose.Look) {
	w.paySpace()
	w.story.Write(text, look)
	w.filled = true
}

func (w *walker) mark(mark string, from inherited) {
	if mark != "" && !from.invisible {
		w.paySpace()
		w.story.Mark(mark, prose.Look{})
		w.filled = true
	}
}

func (w *walker) paySpace() {
	if w.spaced && w.filled {
		w.story.Write(" ", prose.Look{})
	}
	w.spaced = false
}

func (w *walker) endLine() {
	if w.spaced = true; w.filled && !w.inHeading {
		w.story.EndLine(cmp.Or(w.marker, w.indent))
		w.marker, w.filled = "", false
	}
}

// aside has write fill another story.
func (w *walker) aside(story *prose.Story, write func()) {
	outer := w.flow
	w.flow = flow{story: story}
	write()
	w.endLine()
	w.flow = outer
}
