package layout

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"
)

// tabGap is the least gap that is written as a tab.
const tabGap = 2

type writer struct {
	text    []byte
	tracing bool
	sources []Source
	// rules are those of the direction that is being written.
	rules rules
	// carried are the columns of the last table on the page before, and columns those of the last on this one.
	carried, columns []span
	// effort is what has been spent of maxEffort.
	effort int
	// gap asks for an empty line before the next.
	gap bool
	// signs is room that each line uses again.
	signs []sign
}

// A sign is a character of a line. glyph is its order, or -1 for a space.
type sign struct {
	letter rune
	glyph  int32
	script byte
	struck bool
}

func (w *writer) leaveLine() { w.gap = len(w.text) > 0 }

func (w *writer) startLine() {
	if w.gap {
		w.text, w.gap = append(w.text, '\n'), false
	}
}

func (w *writer) writeLine(line row) {
	w.startLine()
	w.writeCells(line.cells, false)
	w.text = append(w.text, '\n')
}

// writeTable writes rows as Markdown does.
func (w *writer) writeTable(t table) {
	w.leaveLine()
	w.startLine()
	w.columns = t.columns
	for i, cells := range t.rows {
		if t.rightToLeft {
			slices.Reverse(cells)
		}
		for _, lines := range cells {
			w.text = append(w.text, "| "...)
			for j := range lines {
				// A hyphen at the end of a line may or may not belong to the word, so the line's end is kept too.
				if j > 0 && lines[j-1].last() == '-' {
					w.text = append(w.text, "<br>"...)
				} else if j > 0 {
					w.text = append(w.text, ' ')
				}
				w.writeCells(lines[j:j+1], true)
			}
			w.text = append(w.text, ' ')
		}
		if w.text = append(w.text, "|\n"...); i == 0 && !t.goesOn {
			w.text = append(append(w.text, bytes.Repeat([]byte("| --- "), len(cells))...), "|\n"...)
		}
	}
	w.leaveLine()
}

func (w *writer) writeCells(cells []cell, inTable bool) {
	signs, rightToLeft := w.signs[:0], false
	var before *run
	for at, c := range cells {
		for _, r := range c.runs {
			if space := spaceBetween(before, r); space != 0 {
				if inTable || at == 1 && cells[0].isListMark() {
					space = ' '
				}
				signs = append(signs, sign{letter: space, glyph: -1})
			}
			for i := range r.glyphs {
				g := &r.glyphs[i]
				if i > 0 && g.Spaced {
					signs = append(signs, sign{' ', -1, r.script, g.Struck && r.glyphs[i-1].Struck})
				}
				signs = append(signs, sign{g.Rune, int32(g.order), r.script, g.Struck})
				rightToLeft = rightToLeft || isRightToLeft(g.Rune)
			}
			before = r
		}
	}
	if w.signs = signs; rightToLeft {
		signs = reorder(signs)
	}
	w.writeSigns(signs, inTable)
}

func spaceBetween(before, next *run) rune {
	if before == nil {
		return 0
	}
	gap, last, first := (next.left-before.right)/max(next.size, before.size), before.glyphs[len(before.glyphs)-1], next.glyphs[0]
	switch {
	case gap > tabGap:
		return '\t'
	case gap > wordGap, first.Spaced && first.order == last.order+1 && before.script == 0 && next.script == 0:
		return ' '
	case gap < -0.4 && before.script == 0 && next.script == 0:
		return ' ' // one is printed over the other
	}
	return 0
}

// writeSigns marks what would otherwise run into its neighbours: 10^2, 1011₂, ~~500~~300.
func (w *writer) writeSigns(signs []sign, inTable bool) {
	for len(signs) > 0 {
		first, count := signs[0], 1
		for count < len(signs) && signs[count].script == first.script && signs[count].struck == first.struck {
			count++
		}
		same, rest := signs[:count], signs[count:]
		opening, closing := "", ""
		if first.script != 0 {
			opening, closing = markScript(w.text, same, rest)
		}
		if first.struck {
			opening, closing = "~~"+opening, closing+"~~"
		}
		w.text = append(w.text, opening...)
		for _, s := range same {
			if w.tracing && s.glyph >= 0 {
				w.sources = append(w.sources, Source{len(w.text), int(s.glyph)})
			}
			switch {
			case s.letter == '|' && inTable:
				w.text = append(w.text, `\|`...)
			case s.letter < utf8.RuneSelf:
				w.text = append(w.text, byte(s.letter))
			default:
				w.text = appendPlain(w.text, s.letter)
			}
		}
		w.text, signs = append(w.text, closing...), rest
	}
}

// markScript gives what goes around a script. It rewrites lowered digits, which have characters of their own.
func markScript(before []byte, script, rest []sign) (opening, closing string) {
	is := func(kind func(rune) bool) bool {
		return !slices.ContainsFunc(script, func(s sign) bool { return !kind(s.letter) })
	}
	isWord := func(letter rune) bool { return unicode.IsLetter(letter) || unicode.IsNumber(letter) }
	switch mark := string(script[0].script); {
	case mark == "_" && is(func(letter rune) bool { return '0' <= letter && letter <= '9' }):
		for i := range script {
			script[i].letter += '₀' - '0'
		}
		return "", ""
	case is(func(letter rune) bool { return !isWord(letter) && letter != '-' && letter != '+' }):
		return "", "" // such as * and ®
	case mark == "^" && len(script) > 1 && is(unicode.IsLower) && len(before) > 0 && unicode.IsDigit(rune(before[len(before)-1])):
		return "", "" // an ordinal, such as 1st
	case len(before) > 0 && before[len(before)-1] != '\n' && len(rest) > 0 && isWord(rest[0].letter) || !is(func(letter rune) bool { return letter != ' ' }):
		return mark + "(", ")"
	case len(rest) > 0 && isWord(rest[0].letter):
		return mark, " " // it starts a footnote
	default:
		return mark, ""
	}
}
