package detect

import (
	"cmp"
	"path"
	"sort"
	"strconv"
	"strings"
)

var (
	inlineTags = setOf("a abbr b big cite code del em font i ins kbd label mark nobr o:p q s samp small span strong sub sup tt u var wbr")
	blockTags  = setOf("blockquote br caption dd div dl dt h1 h2 h3 h4 h5 h6 li ol p pre section table tbody tfoot thead tr ul")
	entities   = map[string]rune{"nbsp": ' ', "ensp": ' ', "emsp": ' ', "thinsp": ' ', "amp": '&', "lt": '<', "gt": '>', "quot": '"', "apos": '\'', "colon": ':'}
)

// page is the words of HTML as they are shown, with the way back to its source.
type page struct {
	source string
	words  []byte
	pieces []piece
	// gap is the space or line feed that goes before the next word.
	gap byte
	// keepsLines is false where a line's end in the source is only a space.
	keepsLines bool
	tables     []pageTable
	found      []Span // in words
}

// piece is a run of the words that the source has letter for letter, or one character that it spells as an entity.
type piece struct{ shown, source Span }

type pageTable struct {
	Table
	cells []Span
	// spanned has, by column, for how many more rows a cell from above fills it.
	spanned map[int]int
	open    bool
	// across and down are the open cell's colspan and rowspan.
	across, down int
	// isForm marks a row with a field, whose label is no heading.
	isForm bool
}

// html applies the rules to what HTML shows, since its tags and entities part a label from its value and draw its tables.
func (s *scanner) html(name string) {
	if s.syntax != unknown || !strings.Contains(s.text, "</") && !strings.Contains(s.text, "&nbsp;") && !isWebPage(name) {
		return
	}
	p := page{source: s.text, keepsLines: !isWebPage(name)}
	p.read()
	shown := scanner{text: string(p.words), found: p.found}
	shown.words()
	for _, span := range shown.found {
		var run Span
		first := sort.Search(len(p.pieces), func(i int) bool { return p.pieces[i].shown.End > span.Start })
		for _, one := range p.pieces[first:] {
			if one.shown.Start >= span.End {
				break
			}
			part := Span{one.source.Start + max(span.Start-one.shown.Start, 0), one.source.End - max(one.shown.End-span.End, 0)}
			if strings.Trim(s.text[run.End:max(part.Start, run.End)], " ") != "" || run.End == 0 { // a tag stays as it is
				s.add(run.Start, run.End)
				run.Start = part.Start
			}
			run.End = part.End
		}
		s.add(run.Start, run.End)
	}
}

func isWebPage(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension == ".html" || extension == ".htm" || extension == ".xhtml"
}

func (p *page) read() {
	for at := 0; at < len(p.source); {
		rest := p.source[at:]
		size, shown := 1, ""
		switch b := rest[0]; {
		case b == '<' && len(rest) > 1 && (isLower(rest[1]|' ') || rest[1] == '/' || rest[1] == '!'):
			size = p.tag(rest)
		case b == '\n' && p.keepsLines:
			p.gap = '\n'
		case b <= ' ':
			shown = " "
		default:
			size, shown = readWord(rest)
		}
		if shown == " " {
			p.gap = cmp.Or(p.gap, ' ')
		} else if shown != "" {
			p.write(shown, Span{at, at + size})
		}
		at += size
	}
	for len(p.tables) > 0 {
		p.endRow()
		p.tables = p.tables[:len(p.tables)-1]
	}
}

// readWord gives the size of the entity or the plain run that starts a text, and what it shows.
func readWord(text string) (size int, shown string) {
	const noBreakSpace = "\u00A0"
	if strings.HasPrefix(text, noBreakSpace) {
		return len(noBreakSpace), " "
	}
	if text[0] == '&' {
		name, _, closed := strings.Cut(text[1:min(len(text), 10)], ";")
		r := entities[name]
		if digits, numbered := strings.CutPrefix(strings.ToLower(name), "#"); numbered {
			base := 10
			if hex, isHex := strings.CutPrefix(digits, "x"); isHex {
				digits, base = hex, 16
			}
			code, _ := strconv.ParseUint(digits, base, 21) // a bad number stays as it is written
			r = rune(code)
		}
		if closed && r >= ' ' {
			return len(name) + 2, strings.Replace(string(r), noBreakSpace, " ", 1)
		}
	}
	for size = 1; size < len(text) && text[size] > ' ' && text[size] != '<' && text[size] != '&' && text[size] != noBreakSpace[0]; {
		size++
	}
	return size, text[:size]
}

func (p *page) write(shown string, source Span) {
	if p.gap != 0 {
		p.words = append(p.words, p.gap)
	}
	next := piece{Span{len(p.words), len(p.words) + len(shown)}, source}
	p.words, p.gap = append(p.words, shown...), 0
	if last := len(p.pieces) - 1; last >= 0 && p.pieces[last].isVerbatim() && next.isVerbatim() {
		// Words that one space parts are one piece, which keeps the pieces few.
		if before := &p.pieces[last]; p.source[before.source.End:source.Start] == string(p.words[before.shown.End:next.shown.Start]) {
			before.shown.End, before.source.End = next.shown.End, source.End
			return
		}
	}
	p.pieces = append(p.pieces, next)
}

func (p piece) isVerbatim() bool { return p.shown.End-p.shown.Start == p.source.End-p.source.Start }

// tag takes in the tag that starts a text, and gives its size.
func (p *page) tag(text string) int {
	size := 1 + until(text[1:], "<>")
	if strings.HasPrefix(text[size:], ">") {
		size++
	}
	inside, closes := strings.CutPrefix(text[1:size], "/")
	name := strings.ToLower(inside[:until(inside, " \t\r\n/>")])
	switch {
	case inlineTags[name], strings.HasPrefix(name, "!"):
		return size
	case !closes && (name == "script" || name == "style"): // the rules have seen these as they are
		for size < len(text) && !hasPrefixFold(text[size:], "</"+name) {
			size += 1 + until(text[size+1:], "<")
		}
	case name == "dd" && !closes && len(p.words) > 0 && p.words[len(p.words)-1] != ':':
		p.words = append(p.words, ':')
	case name == "table" || name == "tr" || name == "td" || name == "th":
		p.tableTag(name, inside, closes)
	case !blockTags[name] && !closes && len(p.tables) == 0:
		p.words = append(p.words, "\n<>"...) // such as a field, which takes the label before it
	case len(p.tables) > 0 && (name == "input" || name == "select" || name == "textarea"):
		p.tables[len(p.tables)-1].isForm = true
	}
	p.gap = '\n'
	return size
}

func (p *page) tableTag(name, inside string, closes bool) {
	if !closes && (name == "table" || len(p.tables) == 0) {
		p.tables = append(p.tables, pageTable{})
	}
	if len(p.tables) == 0 {
		return
	}
	switch t := &p.tables[len(p.tables)-1]; {
	case name == "tr":
		p.endRow()
	case name == "table" && closes:
		p.endRow()
		p.tables = p.tables[:len(p.tables)-1]
	case name != "table":
		if t.endCell(len(p.words)); closes {
			return
		}
		for t.spanned[len(t.cells)] > 0 {
			t.cells = append(t.cells, Span{})
		}
		t.cells, t.open = append(t.cells, Span{Start: len(p.words)}), true
		t.across, t.down = spanOf(inside, "colspan"), spanOf(inside, "rowspan")
	}
}

// mostSpanned keeps the work on a table in step with its source.
const mostSpanned = 64

func spanOf(tag, attribute string) int {
	_, value, _ := strings.Cut(strings.ToLower(tag), attribute)
	value = strings.TrimLeft(value, `="' `)
	count, _ := strconv.Atoi(value[:until(value, `"' />`)]) // without a number it is 1
	return max(count, 1)
}

func (t *pageTable) endCell(end int) {
	if !t.open {
		return
	}
	column := len(t.cells) - 1
	t.cells[column].End, t.open = end, false
	t.cells = append(t.cells, make([]Span, min(t.across, mostSpanned)-1)...)
	for ; t.down > 1 && column < min(len(t.cells), mostSpanned); column++ {
		if t.spanned == nil {
			t.spanned = map[int]int{}
		}
		t.spanned[column] = t.down
	}
}

func (p *page) endRow() {
	t := &p.tables[len(p.tables)-1]
	if t.endCell(len(p.words)); len(t.cells) == 0 {
		return
	}
	texts := make([]string, len(t.cells))
	for i, cell := range t.cells {
		texts[i] = strings.TrimSpace(string(p.words[cell.Start:min(cell.End, cell.Start+longestCell)]))
	}
	if !t.isForm || t.Headings != nil {
		for _, i := range t.Row(texts) {
			p.found = append(p.found, Span{t.cells[i].Start, min(t.cells[i].End, t.cells[i].Start+longestCell)})
		}
	}
	for column := range t.spanned {
		t.spanned[column]--
	}
	t.cells, t.isForm = t.cells[:0], false
}

// longestCell bounds the work on a cell that holds further tables.
const longestCell = reach
