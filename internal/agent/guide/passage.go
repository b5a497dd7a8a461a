package guide

import (
	"strings"

	"alcove/internal/workspace/text"
)

const (
	// maxPassage is the size of the largest file that the model is made to write out whole.
	maxPassage = 500
	// maxFixPassage is the same for a fix, whose words say less about which function is at fault.
	maxFixPassage = 1200
	// A fix may need a whole function, and a value only its neighbours.
	fixReach   = 16
	valueReach = 4
)

// passage picks the lines to write out: a short file whole, or else the paragraph of its best line.
// What is added goes at the end of a table, or of a file in which no line matches.
func (g *Guide) passage(target excerpt) (span text.Span, fits bool) {
	lines := target.Lines(1, target.LineCount())
	span = text.Span{First: 1, Last: len(lines)}
	best, allowed := bestLines(target.Path, lines, g.terms), g.allowedEdits()
	adds := addOrder.MatchString(g.request)
	switch {
	case len(target.Bytes()) <= maxPassage, rewriteCue.MatchString(g.request):
	case allowed.free && len(target.Bytes()) <= maxFixPassage:
	case allowed.insert && isTable(target.Path) && (adds || len(best) == 0 || best[0] == 1), adds && len(best) == 0:
		span.First = max(len(lines)-edgeLines, 1)
	case len(best) == 0:
	case isTable(target.Path):
		span = text.Span{First: max(best[0]-1, 1), Last: min(best[0]+1, len(lines))}
	case allowed.free || adds:
		span = paragraph(lines, best[0], fixReach)
	default:
		span = paragraph(lines, best[0], valueReach)
	}
	content := strings.Join(lines[span.First-1:span.Last], "\n")
	return span, !target.Extracted && len(content) <= 3*maxPassage && strings.TrimSpace(content) != "" && !strings.Contains(content, "```")
}

// paragraph grows from a line to the blank lines around it, by at most reach lines up and twice that down.
// It goes on past the blank lines inside an indented body, and past the one below a heading.
func paragraph(lines []string, line, reach int) text.Span {
	indented := func(n int) bool { return n <= len(lines) && lines[n-1] != strings.TrimLeft(lines[n-1], " \t") }
	span := text.Span{First: line, Last: line}
	for span.First > max(line-reach, 1) && (lines[span.First-2] != "" || indented(span.First)) {
		span.First--
	}
	for span.Last < min(line+2*reach, len(lines)) &&
		(lines[span.Last] != "" || indented(span.Last+2) || span.Last == line && strings.HasPrefix(lines[line-1], "#")) {
		span.Last++
	}
	return span
}
