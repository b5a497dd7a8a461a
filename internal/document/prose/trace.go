package prose

import (
	"strings"
	"unicode/utf8"
)

// Traced is a character of a paragraph's line, with where it came from.
type Traced struct {
	Rune rune
	Role Role
	// Marked is set for a character that is shown as struck, raised, lowered, a prompt or a link's label.
	Marked bool
	// Origin is what Story.From was given when it was written, and Index counts the characters written before it since then.
	Origin, Index int32
}

// Role says what a character of a line stands for.
type Role uint8

// The roles of characters.
const (
	// Written is what the story was given.
	Written Role = iota
	// Decoration shows the look of the words beside it, or their link.
	Decoration
)

// PromptStart goes before the prompt of a field that nobody has filled in.
const PromptStart = "[not filled in: "

type tracing struct {
	origin int32
	tag    func(line []Traced, inCell bool) string
}

// Trace has tag write the line of each paragraph, in this story and all that share its document.
func (s *Story) Trace(tag func(line []Traced, inCell bool) string) { s.tag = tag }

// From gives an origin to what is written next.
func (s *Story) From(origin int32) { s.origin = origin }

// traced gives a rendered line without the breaks at its start.
func (s *Story) traced(line string) string {
	trimmed := strings.TrimLeft(line, "\n")
	if s.tag == nil {
		return trimmed
	}
	return s.tag(align(line, s.spans)[len(line)-len(trimmed):], s.inCell)
}

// align finds the spans' characters in the line that render has made of them.
func align(line string, spans []span) []Traced {
	traced := make([]Traced, 0, len(line))
	take := func(next Traced) {
		r, size := utf8.DecodeRuneInString(line)
		next.Rune, line = r, line[size:]
		traced = append(traced, next)
	}
	level, links := isLevel(spans), 0
	for _, one := range spans {
		next := Traced{Origin: one.origin, Marked: links > 0 || one.Struck || one.Placeholder || one.Shift != 0 && !level}
		if one.mark && one.origin == 0 && one.text == "[" {
			next.Role, links = Decoration, links+1
		} else if one.mark && one.origin == 0 && strings.HasPrefix(one.text, "](") {
			next.Role, links = Decoration, links-1
		}
		for _, r := range one.text {
			for line != "" {
				if one.Placeholder && strings.HasPrefix(line, PromptStart) {
					for range len(PromptStart) {
						take(Traced{Role: Decoration})
					}
				}
				if shown, _ := utf8.DecodeRuneInString(line); one.shows(r, shown) {
					take(next)
					break
				}
				take(Traced{Role: Decoration})
			}
			next.Index++
		}
	}
	for line != "" {
		take(Traced{Role: Decoration})
	}
	return traced
}

// shows reports whether a character of the span is rendered as another.
func (s span) shows(r, shown rune) bool {
	return shown == r || s.Shift == Lowered && Unlowered(shown) == Unlowered(r) || r == '−' && shown == '₋'
}

// Unlowered gives the character on the line for one such as ₂, and any other as it is.
func Unlowered(r rune) rune {
	if at := strings.IndexRune(belowTheLine, r); at >= 0 {
		return []rune(onTheLine)[utf8.RuneCountInString(belowTheLine[:at])]
	}
	return r
}
