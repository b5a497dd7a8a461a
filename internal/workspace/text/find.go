package text

import (
	"iter"
	"strings"
)

// maxListed caps the spans of an edit and the lines of an ambiguity.
const maxListed = 20

// extent is a range of bytes in a document's text.
type extent struct{ start, end int }

// indexes yields every offset of pattern in s, overlapping ones too. It is Knuth-Morris-Pratt,
// because restarting strings.Index after each match is quadratic on repetitive text.
func indexes(s, pattern string) iter.Seq[int] {
	border := make([]int32, len(pattern)+1)
	extend := func(matched int32, next byte) int32 {
		for matched > 0 && (int(matched) == len(pattern) || pattern[matched] != next) {
			matched = border[matched]
		}
		if pattern[matched] == next {
			matched++
		}
		return matched
	}
	for i := 1; i < len(pattern); i++ {
		border[i+1] = extend(border[i], pattern[i])
	}
	return func(yield func(int) bool) {
		var matched int32
		for i := 0; i < len(s); i++ {
			if matched == 0 && s[i] != pattern[0] {
				skip := strings.IndexByte(s[i:], pattern[0])
				if skip < 0 {
					return
				}
				i += skip
			}
			if matched = extend(matched, s[i]); int(matched) == len(pattern) && !yield(i+1-len(pattern)) {
				return
			}
		}
	}
}

// walker turns rising offsets in a view of the text into offsets in the text, without a table.
// A view has LF for each line ending and one character for each character.
type walker struct {
	*Document
	view    string
	trimmed bool // the view leaves out the blanks at both ends of each line
	// overMarks is set if it leaves out the marks of notes.
	overMarks bool
	at, seen  int
}

func (w *walker) to(offset int) int {
	for w.seen < offset {
		if w.view[w.seen] == '\n' {
			w.at += strings.IndexByte(w.text[w.at:], w.eol) + 1
			w.seen++
			continue
		}
		if w.trimmed && (w.seen == 0 || w.view[w.seen-1] == '\n') {
			w.at += len(leadingBlanks(w.text[w.at:]))
		}
		w.passMarks()
		w.at += runeSize(w.text[w.at:])
		w.seen += runeSize(w.view[w.seen:])
	}
	return w.at
}

func (w *walker) passMarks() {
	if w.overMarks {
		w.at += noteMarksAt(w.text[w.at:])
	}
}

// inView yields the places of the text at which its view reads as pattern.
func (d *Document) inView(view, pattern string, trimmed bool) iter.Seq[extent] {
	return (&walker{Document: d, view: view, trimmed: trimmed}).find(pattern)
}

func (w *walker) find(pattern string) iter.Seq[extent] {
	found := indexes(w.view, pattern)
	return func(yield func(extent) bool) {
		starts, ends := *w, *w
		for start := range found {
			end := start + len(pattern)
			if runeStart(w.view, start) != start || runeStart(w.view, end) != end {
				continue
			}
			starts.to(start)
			if starts.passMarks(); !yield(extent{starts.at, ends.to(end)}) {
				return
			}
		}
	}
}

// exactly yields the places that hold the very bytes of pattern and split no character or CRLF.
func (d *Document) exactly(pattern string) iter.Seq[extent] {
	found := indexes(d.text, pattern)
	whole := func(at int) bool {
		return at == 0 || at == len(d.text) || runeStart(d.text, at) == at && d.text[at-1:at+1] != "\r\n"
	}
	return func(yield func(extent) bool) {
		for start := range found {
			if end := start + len(pattern); whole(start) && whole(end) && !yield(extent{start, end}) {
				return
			}
		}
	}
}

// anyEndings yields the places that differ from pattern, which has LF endings, in line endings at most.
func (d *Document) anyEndings(pattern string) iter.Seq[extent] {
	if !strings.Contains(pattern, "\n") || !strings.Contains(d.text, "\r") {
		return d.exactly(pattern)
	}
	return d.inView(d.toLF(d.text), pattern, false)
}

// tally counts places and keeps the first few.
type tally struct {
	count int
	first []extent
}

func (t *tally) add(place extent) {
	if t.count++; t.count <= maxListed {
		t.first = append(t.first, place)
	}
}

func tallyOf(places iter.Seq[extent]) (t tally) {
	for place := range places {
		t.add(place)
	}
	return t
}

// startLines gives the line on which each kept place starts.
func (d *Document) startLines(t tally) []int {
	lines := make([]int, len(t.first))
	line, at := 1, 0
	for i, place := range t.first {
		line += strings.Count(d.text[at:place.start], string(d.eol))
		lines[i], at = line, place.start
	}
	return lines
}

// margin gives the blanks before an offset, and whether they reach back to the start of the line.
func (d *Document) margin(offset int) (string, bool) {
	margin := trailingBlanks(d.text[:offset])
	start := offset - len(margin)
	return margin, start == 0 || d.text[start-1] == d.eol
}

// endsLine reports whether only blanks follow an offset on its line.
func (d *Document) endsLine(offset int) bool {
	rest := d.text[offset+len(leadingBlanks(d.text[offset:])):]
	return rest == "" || rest[0] == d.eol || strings.HasPrefix(strings.TrimLeft(rest, "\r"), "\n")
}
