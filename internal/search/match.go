package search

import (
	"bytes"
	"context"
	"io"
	"regexp"
	"unicode"
	"unicode/utf8"
)

// stride is how much text is scanned between two chances to stop.
const stride = 32 << 10

var newline = []byte("\n")

// matcher finds the lines that fit a query. A regexp is slow on wasm, so it sees only the lines that
// hold the query's literal. A matcher serves one goroutine.
type matcher struct {
	pattern *regexp.Regexp
	literal []byte // every match holds it; folded if folds is set
	folds   bool
	plain   bool // holding the literal is all that the query asks
	folded  []byte
	pace    *pacer
}

// scan reports each matching line without its ending. It stops early when ctx is done.
func (m *matcher) scan(ctx context.Context, data []byte, report func(number int, line []byte)) {
	for number := 1; len(data) > 0 && m.pace.breathe(ctx) == nil; {
		block := data
		if len(data) > stride {
			if rest := bytes.IndexByte(data[stride:], '\n'); rest >= 0 {
				block = data[:stride+rest+1]
			}
		}
		m.scanBlock(ctx, block, number, report)
		number += bytes.Count(block, newline)
		data = data[len(block):]
	}
}

func (m *matcher) scanBlock(ctx context.Context, block []byte, number int, report func(int, []byte)) {
	sieve := block
	if m.folds {
		m.folded = appendFolded(m.folded[:0], block)
		sieve = m.folded
	}
	if !bytes.Contains(sieve, m.literal) {
		return
	}
	// Folding may change the length of a line, so the two texts are cut in step.
	for ; len(block) > 0; number++ {
		var line, sieved []byte
		line, block = cutLine(block)
		sieved, sieve = cutLine(sieve)
		if bytes.Contains(sieved, m.literal) && (m.plain || m.index(ctx, line) != nil) {
			report(number, line)
		}
	}
}

func cutLine(data []byte) (line, rest []byte) {
	line, rest, _ = bytes.Cut(data, newline)
	return bytes.TrimSuffix(line, []byte("\r")), rest
}

// index gives the start and the end of the first match in a line, or nil.
func (m *matcher) index(ctx context.Context, line []byte) []int {
	if len(line) > stride {
		return m.pattern.FindReaderIndex(&pacedLine{line: line, breathe: func() error { return m.pace.breathe(ctx) }})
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

// appendFolded writes each letter as the least of its cases, by the same equivalence as a regexp's (?i).
func appendFolded(out, data []byte) []byte {
	for i := 0; i < len(data); {
		if b := data[i]; b < utf8.RuneSelf {
			if 'a' <= b && b <= 'z' {
				b -= 'a' - 'A'
			}
			out = append(out, b)
			i++
			continue
		}
		r, size := utf8.DecodeRune(data[i:])
		least := r
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			least = min(least, other)
		}
		out = utf8.AppendRune(out, least)
		i += size
	}
	return out
}
