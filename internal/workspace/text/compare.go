package text

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"
)

const (
	contextLines = 3
	maxDiffBytes = 200 << 10
	maxDiffLine  = 1000 // bytes shown of one line
	leadIn       = 100  // bytes shown before the change in a clipped line
)

// Diff describes how a file changed. Added and Removed count all lines, also when Unified is cut.
type Diff struct {
	Unified string `json:"unified,omitempty"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	Note    string `json:"note,omitempty"`
}

// Compare gives the hunks between two versions of a file. Note names whatever they do not show.
func Compare(before, after []byte) Diff {
	if bytes.Equal(before, after) {
		return Diff{}
	}
	from, errFrom := Decode(before)
	to, errTo := Decode(after)
	if err := cmp.Or(errFrom, errTo); err != nil {
		kind := "Binary file"
		if errors.Is(err, ErrTooLarge) {
			kind = "Too large to compare"
		}
		return Diff{Note: fmt.Sprintf("%s: %d bytes before, %d after.", kind, len(before), len(after))}
	}
	var diff Diff
	var notes []string
	if from.name != to.name && len(before) > 0 && len(after) > 0 {
		notes = append(notes, fmt.Sprintf("The encoding changed from %s to %s.", from.name, to.name))
	}
	switch was, is := from.endings(), to.endings(); {
	case from.text == to.text:
		if notes == nil {
			notes = append(notes, "Only the encoding changed.")
		}
	case sameWithoutEndings(from.text, to.text) && from.toLF(from.text) == to.toLF(to.text):
		notes = append(notes, fmt.Sprintf("Only line endings changed (%s before, %s after).", was, is))
	default:
		if was != is && was != "" && is != "" {
			notes = append(notes, fmt.Sprintf("Line endings changed too (%s before, %s after).", was, is))
		}
		u := unified{differ: differ{a: from.diffText(), b: to.diffText()}}
		diff = u.diff()
		notes = append(notes, u.notes()...)
	}
	diff.Note = strings.Join(notes, " ")
	return diff
}

// sameWithoutEndings spares most comparisons a copy of both files with other endings.
func sameWithoutEndings(a, b string) bool {
	for {
		same := commonHead(a, b)
		restA, restB := strings.TrimLeft(a[same:], "\r\n"), strings.TrimLeft(b[same:], "\r\n")
		if len(restA) == len(a) && len(restB) == len(b) {
			return a == b
		}
		a, b = restA, restB
	}
}

// endings names the file's line endings, or is "" if it has none.
func (d *Document) endings() string {
	switch lf, crlf := strings.Count(d.text, "\n"), strings.Count(d.text, "\r\n"); {
	case d.eol == '\r':
		return "CR"
	case lf == 0:
		return ""
	case crlf == 0:
		return "LF"
	case crlf == lf:
		return "CRLF"
	}
	return "mixed"
}

// diffText keeps the real bytes, so that a line counts as changed even if only its ending did.
func (d *Document) diffText() string {
	if d.eol == '\r' {
		return d.toLF(d.text)
	}
	return d.text
}

// unified prints changes as hunks.
type unified struct {
	differ
	out, hunk    []byte
	inA, inB     int // lines in the hunk
	clipped, cut bool
}

func (u *unified) diff() Diff {
	var diff Diff
	var changes []change
	diffLines(u.a, u.b, func(c change) {
		removed, added := u.sides(c)
		diff.Removed += countLines(removed, '\n')
		diff.Added += countLines(added, '\n')
		// Each change prints two bytes or more, so the cut comes before any that are dropped here.
		if len(changes) <= maxDiffBytes/2 {
			changes = append(changes, c)
		}
	})
	line, at, growth := 0, 0, 0
	for len(changes) > 0 && !u.cut {
		start := changes[0].Start
		for i := 0; i < contextLines && start > 0; i++ {
			start = strings.LastIndexByte(u.a[:start-1], '\n') + 1
		}
		line, at = line+strings.Count(u.a[at:start], "\n"), start
		if changes = u.fillHunk(start, changes); len(u.hunk) > 0 {
			u.out = fmt.Appendf(u.out, "@@ -%s +%s @@\n%s", hunkRange(line, u.inA), hunkRange(line+growth, u.inB), u.hunk)
		}
		growth += u.inB - u.inA
	}
	diff.Unified = string(u.out)
	return diff
}

// fillHunk prints the changes whose context touches, and returns the others.
func (u *unified) fillHunk(at int, changes []change) []change {
	u.hunk, u.inA, u.inB = u.hunk[:0], 0, 0
	for len(changes) > 0 && changes[0].Start <= skipLines(u.a, at, 2*contextLines) {
		c := changes[0]
		removed, added := u.sides(c)
		u.print(' ', u.a[at:c.Start], "")
		u.print('-', removed, added)
		u.print('+', added, removed)
		at, changes = c.End, changes[1:]
	}
	u.print(' ', u.a[at:skipLines(u.a, at, contextLines)], "")
	return changes
}

// print adds lines to the hunk. A long one is clipped around its first difference from its counterpart.
func (u *unified) print(sign byte, lines, counterparts string) {
	for line := range strings.Lines(lines) {
		if u.cut = u.cut || len(u.out)+len(u.hunk) >= maxDiffBytes; u.cut {
			return
		}
		next := skipLines(counterparts, 0, 1)
		line, ended := strings.CutSuffix(line, "\n")
		if ended {
			line = strings.TrimSuffix(line, "\r")
		}
		u.hunk = fmt.Appendf(u.hunk, "%c%s\n", sign, shown(u.clip(line, counterparts[:next])))
		if !ended {
			u.hunk = append(u.hunk, "\\ No newline at end of file\n"...)
		}
		counterparts = counterparts[next:]
		if sign != '+' {
			u.inA++
		}
		if sign != '-' {
			u.inB++
		}
	}
}

func (u *unified) clip(line, counterpart string) string {
	if len(line) <= maxDiffLine {
		return line
	}
	u.clipped = true
	start := runeStart(line, max(0, commonHead(line, counterpart)-leadIn))
	line, _ = Clip(line[start:], maxDiffLine)
	if start > 0 {
		return fmt.Sprintf("[%d bytes] …%s", start, line)
	}
	return line
}

func (u *unified) notes() (notes []string) {
	if u.clipped {
		notes = append(notes, "Long lines are clipped.")
	}
	if u.cut {
		notes = append(notes, fmt.Sprintf("The diff is cut at %d KB.", maxDiffBytes>>10))
	}
	return notes
}

func hunkRange(linesBefore, count int) string {
	switch count {
	case 0:
		return fmt.Sprintf("%d,0", linesBefore)
	case 1:
		return fmt.Sprint(linesBefore + 1)
	}
	return fmt.Sprintf("%d,%d", linesBefore+1, count)
}
