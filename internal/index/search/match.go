package search

import (
	"bytes"
	"context"
	"io"
	"regexp"
	"slices"
	"unicode/utf8"

	"alcove/internal/index/search/trigram"
	"alcove/internal/platform/pace"
)

// stride is how much of a long line is scanned between two chances to stop.
const stride = 32 << 10

var newline = []byte("\n")

// matcher finds the lines that fit a query. A regexp is slow on wasm, so it sees only the lines that
// hold the query's literals. A matcher serves one goroutine.
type matcher struct {
	pattern   *regexp.Regexp
	plan      *trigram.Plan
	needles   [][][]byte // a match holds a member of each set; folded if blind
	blind     bool
	foldsWide bool // a blind needle is not ASCII
	plain     bool // holding the one needle is all that the query asks
	folded    []byte
	next      []int
	pacer     *pace.Pacer
	// loose finds the query in other forms, and is nil for a regexp or a piece of code.
	loose *loose
	// marked is this matcher for documents and Markdown, and tagged for web pages.
	marked, tagged *matcher
}

// hit is a matching line without its ending, and the place of the first match in it. If that match wraps, the lines are joined.
type hit struct {
	number     int
	line       []byte
	start, end int
}

// scan reports each matching line. It stops early when ctx is done.
func (m *matcher) scan(ctx context.Context, data []byte, signature trigram.Signature, report func(hit)) {
	among(m.loose.hits(ctx, data, signature, m.pacer), report, func(report func(hit)) { m.scanExact(ctx, data, signature, report) })
}

// among reports the hits of a scan, and in their order those of others that are on further lines.
func among(others []hit, report func(hit), scan func(report func(hit))) {
	if len(others) == 0 {
		scan(report)
		return
	}
	scan(func(found hit) {
		for ; len(others) > 0 && others[0].number <= found.number; others = others[1:] {
			if others[0].number < found.number {
				report(others[0])
			}
		}
		report(found)
	})
	for _, other := range others {
		report(other)
	}
}

func (m *matcher) scanExact(ctx context.Context, data []byte, signature trigram.Signature, report func(hit)) {
	signature.Blocks(data, m.plan, func(block trigram.Block) bool {
		if folds := m.blind && !block.ASCII && (m.foldsWide || trigram.HidesASCII(block.Text)); folds || m.needles == nil {
			m.scanLines(ctx, block, report)
		} else {
			m.scanNeedles(ctx, block, report)
		}
		return m.pacer.Breathe(ctx) == nil
	})
}

// scanNeedles goes from one place of a needle to the next, and never looks at the lines between.
func (m *matcher) scanNeedles(ctx context.Context, block trigram.Block, report func(hit)) {
	data, number, counted := block.Text, block.Line, 0
	m.next = m.next[:0]
	for range m.needles[0] {
		m.next = append(m.next, -1)
	}
	for from := 0; from < len(data); {
		at := m.nextNeedle(ctx, data, from)
		if at == len(data) {
			return
		}
		start := from + bytes.LastIndexByte(data[from:at], '\n') + 1
		line, rest := cutLine(data[start:])
		from = len(data) - len(rest)
		found := hit{line: line, start: at - start, end: at - start + len(m.needles[0][0])}
		if m.plain || m.holds(line, m.needles[1:]) && m.place(ctx, &found) {
			newlines, _ := trigram.Measure(data[counted:start])
			number, counted = number+newlines, start
			found.number = number
			report(found)
		}
	}
}

// nextNeedle gives the first place from here on of a needle of the first set, or len(data).
func (m *matcher) nextNeedle(ctx context.Context, data []byte, from int) int {
	for i, needle := range m.needles[0] {
		if m.next[i] >= from {
			continue
		}
		m.next[i] = len(data)
		if len(data) > stride && m.pacer.Breathe(ctx) != nil {
			return len(data)
		}
		if at := trigram.Index(data[from:], needle, m.blind); at >= 0 {
			m.next[i] = from + at
		}
	}
	return slices.Min(m.next)
}

// scanLines serves a query without literals, and text that must be folded, which moves its bytes.
func (m *matcher) scanLines(ctx context.Context, block trigram.Block, report func(hit)) {
	for data, number := block.Text, block.Line; len(data) > 0; number++ {
		found := hit{number: number}
		found.line, data = cutLine(data)
		if (m.needles == nil || m.holds(m.fold(ctx, found.line), m.needles)) && m.place(ctx, &found) {
			report(found)
		}
	}
}

func (m *matcher) fold(ctx context.Context, line []byte) []byte {
	m.folded = m.folded[:0]
	for len(line) > stride && m.pacer.Breathe(ctx) == nil {
		end := stride
		for end > stride-utf8.UTFMax && !utf8.RuneStart(line[end]) {
			end--
		}
		if !utf8.RuneStart(line[end]) {
			end = stride // bad bytes, so no letter is cut
		}
		m.folded, line = trigram.Fold(m.folded, line[:end]), line[end:]
	}
	m.folded = trigram.Fold(m.folded, line[:min(len(line), stride)])
	return m.folded
}

func (m *matcher) holds(line []byte, sets [][][]byte) bool {
	for _, set := range sets {
		if !slices.ContainsFunc(set, func(needle []byte) bool { return trigram.Index(line, needle, m.blind) >= 0 }) {
			return false
		}
	}
	return true
}

func (m *matcher) place(ctx context.Context, found *hit) bool {
	span := m.index(ctx, found.line)
	if span != nil {
		found.start, found.end = span[0], span[1]
	}
	return span != nil
}

func cutLine(data []byte) (line, rest []byte) {
	line, rest, _ = bytes.Cut(data, newline)
	return bytes.TrimSuffix(line, []byte("\r")), rest
}

// index gives the start and the end of the first match in a line, or nil.
func (m *matcher) index(ctx context.Context, line []byte) []int {
	if len(line) > stride {
		return m.pattern.FindReaderIndex(&pacedLine{line: line, breathe: func() error { return m.pacer.Breathe(ctx) }})
	}
	return m.pattern.FindIndex(line)
}

// pacedLine feeds a very long line to a regexp, which could not be stopped otherwise.
type pacedLine struct {
	line    []byte
	runes   int
	breathe func() error
}

func (p *pacedLine) ReadRune() (rune, int, error) {
	if p.runes++; len(p.line) == 0 || p.runes%stride == 0 && p.breathe() != nil {
		return 0, 0, io.EOF
	}
	r, size := utf8.DecodeRune(p.line)
	p.line = p.line[size:]
	return r, size, nil
}
