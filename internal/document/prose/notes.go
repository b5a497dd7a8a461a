package prose

import (
	"fmt"
	"strings"
)

// NoteKinds are the kinds of note, in the order in which they follow a document.
var NoteKinds = []string{"footnote", "endnote", "comment"}

var noteLetters = map[string]string{"endnote": "e", "comment": "c"}

// NoteMark gives the mark by which the text refers to a note.
func NoteMark(kind string, number int) string {
	return fmt.Sprintf("[^%s%d]", noteLetters[kind], number)
}

// Comment gives a comment with its author.
func Comment(author, text string) string {
	return strings.TrimSpace("Comment by "+Plain(author)) + ": " + text
}

// AddNotes writes the notes of a kind, each in a place of its own.
func (s *Story) AddNotes(kind string, notes []string) {
	for i, note := range notes {
		s.Begin(fmt.Sprint(kind, " ", i+1), 0)
		s.Add(NoteMark(kind, i+1) + ": " + note)
	}
}

// Margins writes each different header and footer of a document once.
type Margins struct{ written map[string]bool }

// Add writes one of the kind "Header" or "Footer". Files keep some that no page has, which are not shown.
func (m *Margins) Add(to *Story, kind, content string, shown bool) {
	if content == "" || m.written[kind+content] {
		return
	}
	if m.written == nil {
		m.written = map[string]bool{}
	}
	m.written[kind+content] = true
	if to.Begin(strings.ToLower(kind), 0); !shown {
		kind += ", not shown"
	}
	to.Add("[" + kind + "] " + content)
}

// Picture gives the mark for a picture, with its description if it has one.
func Picture(description string) string {
	if description = strings.TrimSpace(Plain(description)); description == "" {
		return "[picture]"
	}
	return "[picture: " + description + "]"
}
