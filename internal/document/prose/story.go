// Package prose writes formatted documents as plain lines, so that the same thing reads the same in every format.
package prose

import (
	"bytes"
	"fmt"
	"strings"

	"alcove/internal/document/documentapi"
)

const (
	// MaxText is the most text that a document may have, in bytes.
	MaxText = 16 << 20
	// maxWritten allows for the copies of text on its way from a run through a cell and a row to the document.
	maxWritten = 4 * MaxText
	placeCost  = 512
)

// budget is what the stories of one document share.
type budget struct {
	written  int
	exceeded func()
	hasWords bool
	tracing
}

// Story is a run of paragraphs: a document's body, a cell, a note or a text box.
type Story struct {
	*budget
	inCell bool
	lines  []byte
	count  int
	places []documentapi.Place
	// place begins with the next line.
	place documentapi.Place
	// needsGap keeps what follows a table from passing for a part of it.
	needsGap bool
	paragraph
}

// New starts a document. Past MaxText it calls exceeded and takes nothing more.
func New(exceeded func()) *Story { return &Story{budget: &budget{exceeded: exceeded}} }

// Sub starts a story that will become a part of this one.
func (s *Story) Sub() *Story { return &Story{budget: s.budget, inCell: s.inCell} }

// afford reports whether there is room for size more bytes in a buffer that holds some already.
func (b *budget) afford(held, size int) bool {
	if b.written += size; held+size > MaxText {
		b.written = maxWritten + 1
	}
	if b.written > maxWritten {
		b.exceeded()
		return false
	}
	return true
}

// IsFull reports whether the document has passed its limit.
func (s *Story) IsFull() bool { return s.written > maxWritten }

// HasWords reports whether any story of the document has been given more than marks and spaces.
func (s *Story) HasWords() bool { return s.hasWords }

// Size grows whenever the story is given anything to show.
func (s *Story) Size() int { return len(s.lines) + s.size }

// Begin starts a place at the next line. Page is a slide's number, or 0.
func (s *Story) Begin(label string, page int) { s.place = documentapi.Place{Label: label, Page: page} }

// BeginSlide starts a slide's place, with the line that names it.
func (s *Story) BeginSlide(number, of int, hidden bool) {
	s.Begin(fmt.Sprint("slide ", number), number)
	s.needsGap = false
	if s.Add(fmt.Sprintf("[Slide %d of %d]", number, of)); hidden {
		s.Add("[This slide is hidden]")
	}
}

// Add writes a finished line, or several.
func (s *Story) Add(line string) {
	if line == "" || !s.afford(len(s.lines), len(line)+2) {
		return
	}
	if s.needsGap {
		s.lines, s.count, s.needsGap = append(s.lines, '\n'), s.count+1, false
	}
	if s.place.Label != "" && s.afford(0, placeCost) {
		s.place.Line = s.count + 1
		s.places, s.place = append(s.places, s.place), documentapi.Place{}
	}
	s.lines, s.count = append(append(s.lines, line...), '\n'), s.count+1+strings.Count(line, "\n")
}

// Append writes another story's lines.
func (s *Story) Append(other *Story) {
	if lines := other.String(); lines != "" {
		s.Add(lines)
		s.needsGap = other.needsGap
	}
}

// String ends the story and gives its lines, without the last line feed.
func (s *Story) String() string {
	s.EndLine("")
	return string(bytes.TrimSuffix(s.lines, []byte("\n")))
}

// Join ends the story and gives it as one line.
func (s *Story) Join(separator string) string {
	s.EndLine("")
	var joined strings.Builder
	for line := range bytes.Lines(s.lines) {
		if len(line) == 1 {
			continue
		}
		if joined.Len() > 0 {
			joined.WriteString(separator)
		}
		joined.Write(bytes.TrimSpace(line))
	}
	return joined.String()
}

// Text gives the finished lines with their places.
func (s *Story) Text() documentapi.Text { return documentapi.Text{Lines: s.lines, Places: s.places} }
