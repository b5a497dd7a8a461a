package prose

import (
	"bytes"
	"fmt"
	"strings"
)

// paragraph is the line that is being written. Its spans are in the order of the document's runs, one for each,
// and get their marks only when the line ends.
type paragraph struct {
	spans []span
	// hidden, readings and boxes follow the line, so that its own words stay together.
	hidden, readings []byte
	boxes            []*Story
	// resumed is the number of spans when hidden text was last written.
	resumed int
	size    int
	// ended counts the lines before, so that a link cannot reach into another.
	ended int
}

// A span is text of one look. A mark is ours, and not in the document.
type span struct {
	text string
	Look
	mark   bool
	origin int32
}

// A paragraph pays for the memory of its spans past the first few.
const freeSpans, spanCost = 64, 128

func (s *Story) push(next span) {
	if len(s.spans) >= freeSpans && len(s.spans) == cap(s.spans) && !s.afford(0, len(s.spans)*spanCost/4) {
		return
	}
	if next.origin = s.origin; s.afford(s.size, len(next.text)) {
		s.spans, s.size = append(s.spans, next), s.size+len(next.text)
	}
}

// Write adds a run's text to the line.
func (s *Story) Write(text string, look Look) {
	text = look.Spell(text)
	s.hasWords = s.hasWords || strings.TrimSpace(text) != ""
	switch {
	case text == "":
	case look.Hidden:
		s.hide(text)
	default:
		s.push(span{text: text, Look: look})
	}
}

// WriteLines is Write for text whose line feeds are breaks.
func (s *Story) WriteLines(text string, look Look) {
	for line := range strings.Lines(text) {
		line, broken := strings.CutSuffix(line, "\n")
		if s.Write(line, look); broken {
			s.Mark("\n", look)
		}
	}
}

// Mark adds what stands for something other than text, such as a tab, a line break or a picture.
func (s *Story) Mark(mark string, look Look) {
	switch {
	case mark == "":
	case look.Hidden:
		s.hide(Plain(mark))
	default:
		s.push(span{text: mark, mark: true})
	}
}

// Spaces adds a number of spaces.
func (s *Story) Spaces(count int, look Look) {
	switch {
	case look.Hidden:
		s.hide(" ")
	// Spaces cost nothing in a file, and those that end a line never reach the text, so they count in full here.
	case s.afford(count, 3*count):
		s.push(span{text: strings.Repeat(" ", count), Look: look})
	}
}

func (s *Story) hide(text string) {
	if !s.afford(s.size, len(text)) {
		return
	}
	if len(s.hidden) > 0 && text != "" && s.resumed != len(s.spans) {
		s.hidden = append(bytes.TrimRight(s.hidden, " "), " … "...)
	}
	s.hidden, s.resumed, s.size = append(s.hidden, text...), len(s.spans), s.size+len(text)
}

// HideLine makes hidden text of what the line holds so far.
func (s *Story) HideLine() {
	line := render(s.spans)
	s.spans, s.ended = s.spans[:0], s.ended+1
	s.hide(Plain(line))
}

// Ruby notes the small reading that is printed above some words of the line.
func (s *Story) Ruby(base, reading string) {
	if reading == "" || !s.afford(s.size, len(base)+len(reading)) {
		return
	}
	if len(s.readings) > 0 {
		s.readings = append(s.readings, "; "...)
	}
	s.readings, s.size = fmt.Appendf(s.readings, "%s %s", base, reading), s.size+len(base)+len(reading)
}

// Box has a story follow the line, as a text box does.
func (s *Story) Box(box *Story) {
	if box.EndLine(""); box.count > 0 && s.afford(s.size, len(box.lines)+4*spanCost) {
		s.boxes, s.size = append(s.boxes, box), s.size+len(box.lines)
	}
}

// An Anchor is a point in a line.
type Anchor struct{ line, span int }

// Anchor gives the point that the line has reached.
func (s *Story) Anchor() Anchor {
	s.push(span{mark: true})
	return Anchor{s.ended, len(s.spans) - 1}
}

// Since gives the line's text from an anchor on, without marks for its look.
func (s *Story) Since(start Anchor) string {
	if start.line != s.ended || start.span < 0 {
		return ""
	}
	var text strings.Builder
	for _, one := range s.spans[start.span:] {
		text.WriteString(one.text)
	}
	s.afford(0, text.Len()+len(s.spans)-start.span)
	return text.String()
}

// Link turns the line from start on into a link, unless it already spells the target.
func (s *Story) Link(start Anchor, target string) {
	if target == "" {
		return
	}
	if label := s.Since(start); label != "" && label != strings.TrimPrefix(target, "mailto:") {
		s.spans[start.span].text = "["
		s.Mark("]("+Plain(target)+")", Look{})
	}
}

// IsBlank reports whether the line shows nothing so far.
func (s *Story) IsBlank() bool {
	for _, one := range s.spans {
		if strings.Trim(one.text, " \t\n") != "" {
			return false
		}
	}
	return true
}

// EndLine ends the paragraph. Unless it is empty, it is written after prefix.
func (s *Story) EndLine(prefix string) {
	if line := strings.TrimRight(render(s.spans), " \t\n"); line != "" {
		s.Add(prefix + s.traced(line))
	}
	if hidden := strings.TrimSpace(string(s.hidden)); strings.Trim(hidden, " …") != "" {
		s.Add("[Hidden text: " + hidden + "]")
	}
	if len(s.readings) > 0 {
		s.Add("[Readings: " + string(s.readings) + "]")
	}
	for _, box := range s.boxes {
		s.Append(box)
	}
	s.paragraph = paragraph{spans: s.spans[:0], ended: s.ended + 1}
}

// EndHeading ends a heading of a level from 1, whose number is marker, and begins the place under it.
func (s *Story) EndHeading(level int, marker string) {
	const maxLabel = 60
	var words []rune
	for _, one := range s.spans {
		switch {
		case len(words) > 2*maxLabel || one.Struck:
		case !one.mark:
			words = append(words, []rune(fmt.Sprintf("%.*s", 2*maxLabel, one.text))...)
		case one.text == "\t" || one.text == "\n":
			words = append(words, ' ')
		}
	}
	if title := strings.Fields(string(words)); len(title) > 0 {
		label := []rune(marker + strings.Join(title, " "))
		if len(label) > maxLabel {
			label = append(label[:maxLabel-1], '…')
		}
		s.Begin(`under "`+string(label)+`"`, 0)
	}
	s.EndLine(strings.Repeat("#", min(max(level, 1), 6)) + " " + marker)
}
