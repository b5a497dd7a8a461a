package text

import (
	"fmt"
	"iter"
	"strings"
	"unicode/utf8"
)

const blanks = " \t"

// Span is a range of lines, 1-based and inclusive.
type Span struct{ First, Last int }

// LineCount counts lines. LF and CRLF end a line; a bare CR does only in a file without any LF.
func (d *Document) LineCount() int { return countLines(d.text, d.eol) }

func countLines(s string, eol byte) int {
	count := strings.Count(s, string(eol))
	if s != "" && s[len(s)-1] != eol {
		count++
	}
	return count
}

// Lines returns those of the count lines from first (1-based) that exist, without endings and as valid UTF-8.
func (d *Document) Lines(first, count int) []string {
	var lines []string
	for number, line := range d.eachLine() {
		if number < first {
			continue
		}
		if count <= 0 || number-count >= first {
			break
		}
		lines = append(lines, strings.Clone(shown(line)))
	}
	return lines
}

// eachLine yields each line's number and its bytes without the ending.
func (d *Document) eachLine() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for number, rest := 1, d.text; rest != ""; number++ {
			line := rest
			if end := strings.IndexByte(rest, d.eol); end >= 0 {
				line, rest = strings.TrimSuffix(rest[:end], "\r"), rest[end+1:]
			} else {
				rest = ""
			}
			if !yield(number, line) {
				return
			}
		}
	}
}

// lineAt gives the number of the line that holds an offset of the text.
func (d *Document) lineAt(offset int) int { return 1 + strings.Count(d.text[:offset], string(d.eol)) }

// Numbered puts its number and a tab before each line.
func Numbered(first int, lines []string) string {
	var out []byte
	for i, line := range lines {
		out = fmt.Appendf(out, "%d\t%s\n", first+i, line)
	}
	return string(out)
}

// Clip keeps at most maxBytes of line, and reports whether it cut any. A cut line ends in a marker.
func Clip(line string, maxBytes int) (string, bool) {
	maxBytes = max(maxBytes, 0)
	if len(line) <= maxBytes {
		return line, false
	}
	cut := runeStart(line, maxBytes)
	return fmt.Sprintf("%s… [%d more bytes]", line[:cut], len(line)-cut), true
}

// runeStart moves an offset that lies inside a character back to its start.
func runeStart(s string, offset int) int {
	if offset == len(s) || utf8.RuneStart(s[offset]) {
		return offset
	}
	for start := offset - 1; start >= max(0, offset-utf8.UTFMax+1); start-- {
		if start+runeSize(s[start:]) > offset {
			return start
		}
	}
	return offset
}

func runeSize(s string) int {
	_, size := utf8.DecodeRuneInString(s)
	return size
}

func isBlank(b byte) bool { return b == ' ' || b == '\t' }

func leadingBlanks(s string) string {
	end := 0
	for end < len(s) && isBlank(s[end]) {
		end++
	}
	return s[:end]
}

func trailingBlanks(s string) string {
	start := len(s)
	for start > 0 && isBlank(s[start-1]) {
		start--
	}
	return s[start:]
}

// skipLines gives the offset count lines after from, or the end of s.
func skipLines(s string, from, count int) int {
	for range count {
		end := strings.IndexByte(s[from:], '\n')
		if end < 0 {
			return len(s)
		}
		from += end + 1
	}
	return from
}
