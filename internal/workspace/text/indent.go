package text

import (
	"slices"
	"strings"

	"alcove/internal/platform/lazyregexp"
)

// tabWidths are the numbers of spaces that a tab may have been sent as, likeliest first.
var tabWidths = []int{4, 2, 8, 3}

func width(indent string, tab int) int { return len(indent) + (tab-1)*strings.Count(indent, "\t") }

// shift is a uniform difference between the indentation that was sent and the file's.
type shift struct{ tab, columns int }

// reindent moves the lines of to as the lines of from must move to become actual, if they all move alike.
func reindent(actual, from, to []lineParts) bool {
	s, ok := findShift(actual, from, to)
	if !ok {
		return false
	}
	known := map[string]string{}
	for i, line := range slices.Backward(from) {
		if line.body != "" {
			known[line.indent] = actual[i].indent
		}
	}
	model := actual
	if !slices.ContainsFunc(actual, func(line lineParts) bool { return line.indent != "" }) {
		model = to
	}
	tabs := slices.ContainsFunc(model, func(line lineParts) bool { return strings.Contains(line.indent, "\t") })
	for i, line := range to {
		columns := max(0, width(line.indent, s.tab)+s.columns)
		switch indent, ok := known[line.indent]; {
		case line.body == "":
		case ok:
			to[i].indent = indent
		case tabs:
			to[i].indent = strings.Repeat("\t", columns/s.tab) + strings.Repeat(" ", columns%s.tab)
		default:
			to[i].indent = strings.Repeat(" ", columns)
		}
	}
	return true
}

// findShift prefers a tab width that explains the whole difference, then one that leaves no odd spaces.
func findShift(actual, from, to []lineParts) (shift, bool) {
	var fitting []shift
	for _, tab := range tabWidths {
		var moves []int
		for i, line := range from {
			if line.body != "" {
				moves = append(moves, width(actual[i].indent, tab)-width(line.indent, tab))
			}
		}
		if moves = slices.Compact(moves); len(moves) == 1 {
			fitting = append(fitting, shift{tab, moves[0]})
		}
	}
	if len(fitting) == 0 {
		return shift{}, false
	}
	best := slices.IndexFunc(fitting, func(s shift) bool { return s.columns == 0 })
	if best < 0 {
		best = slices.IndexFunc(fitting, func(s shift) bool {
			return !slices.ContainsFunc(to, func(line lineParts) bool {
				return line.body != "" && (width(line.indent, s.tab)+s.columns)%s.tab != 0
			})
		})
	}
	return fitting[max(best, 0)], true
}

var leavesBlock = lazyregexp.New(`^(</|(else|elif|elsif|except|finally|catch|case|default|end|fi|done|esac|def|class|func)\b)`)

// lacksMargin reports whether one line of old text, found at start inside or after a line's indentation, is to
// become several lines that plainly leave out the same indentation. Lines that may mean to end a block are not plain.
func (d *Document) lacksMargin(start int, old, replacement string) bool {
	margin, startsLine := d.margin(start)
	firstLine, rest, _ := strings.Cut(old, "\n")
	sent := splitLine(firstLine)
	if !startsLine || margin == "" || sent.body == "" || rest != "" {
		return false
	}
	lines := splitLines(replacement)
	if len(lines) < 2 || lines[0].body == "" || lines[0].indent != sent.indent || lines[1].body == "" || closesMore(replacement) {
		return false
	}
	opens := strings.ContainsAny(lines[0].body[len(lines[0].body)-1:], "{[(:>")
	if !opens && (lines[1].indent != sent.indent || leavesBlock.MatchString(lines[1].body)) {
		return false
	}
	columns := width(margin+sent.indent, tabWidths[0])
	short := false
	for i, line := range lines[1:] {
		if line.body == "" {
			continue
		}
		if !strings.HasPrefix(line.indent, sent.indent) || !short && lines[i].body == "" {
			return false
		}
		short = short || width(line.indent, tabWidths[0]) < columns
	}
	return short
}

// closesMore reports whether s closes a bracket that it did not open.
func closesMore(s string) bool {
	depth := 0
	for _, r := range s {
		switch r {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			if depth--; depth < 0 {
				return true
			}
		}
	}
	return false
}
