package cite

import (
	"strings"

	"alcove/internal/platform/lazyregexp"
)

type blockKind int

const (
	paragraph blockKind = iota
	quotation
	tableRow
)

// block is a paragraph, a heading, a list's item, a paragraph of a block quote or a table's row, without the marks that begin it.
type block struct {
	Span
	kind blockKind
	// headings are those of a row's columns.
	headings []string
}

var (
	lineLead  = lazyregexp.New(`^((?:[ \t]*>)*)[ \t]*((?:[-*+•]|\d{1,9}[.)]|#{1,6}|[—–―]|--)[ \t]+)?`)
	fence     = lazyregexp.New("^(?:```+[^`]*$|~~~+)")
	tableRule = lazyregexp.New(`^\|?(?: *:?-+:? *\|)+(?: *:?-+:? *)?$`)
	codeSpan  = lazyregexp.New("``[^\n]+?``|`[^`]+`")
	link      = lazyregexp.New(`\[([^\[\]\n]+)\]\((<[^>\n]+>|(?:[^\s()]|\([^\s()]*\))+)(?: +"[^"\n]*")?\)`)
	address   = lazyregexp.New(`\w+://\S+`)
)

// blocksOf reads as much of Markdown as decides what stands beside what. Blocks of code are left out.
func blocksOf(reply string) (blocks []block) {
	var fenced string
	var headings []string
	at, open := 0, false
	for line := range strings.Lines(reply) {
		lead := lineLead.FindStringSubmatch(line)
		words := strings.TrimRight(line[len(lead[0]):], " \t\r\n")
		one := block{Span: Span{at + len(lead[0]), at + len(lead[0]) + len(words)}}
		at += len(line)
		// A line that starts with a dash gives the source of a quotation.
		if lead[1] != "" && !strings.ContainsAny(lead[2], "—–―") && !strings.HasPrefix(lead[2], "--") {
			one.kind = quotation
		}
		continues := open && lead[2] == "" && blocks[len(blocks)-1].kind == one.kind
		wasOpen := open
		open = false
		switch {
		case fenced != "":
			if strings.HasPrefix(words, fenced) {
				fenced = ""
			}
		case fence.MatchString(words):
			fenced = words[:len(words)-len(strings.TrimLeft(words, words[:1]))]
		case words == "":
			headings = nil
		case wasOpen && tableRule.MatchString(words):
			above := reply[blocks[len(blocks)-1].Start:blocks[len(blocks)-1].End]
			headings = strings.Split(above[strings.LastIndexByte(above, '\n')+1:], "|")
		case headings != nil:
			blocks = append(blocks, block{one.Span, tableRow, headings})
		case continues:
			blocks[len(blocks)-1].End, open = one.End, true
		default:
			blocks, open = append(blocks, one), !strings.HasPrefix(lead[2], "#")
		}
	}
	return blocks
}

// spansOf gives the matches of a pattern within part of a text.
func spansOf(pattern *lazyregexp.Regexp, text string, within Span) (spans []Span) {
	for _, found := range pattern.FindAllStringIndex(text[within.Start:within.End], -1) {
		spans = append(spans, Span{within.Start + found[0], within.Start + found[1]})
	}
	return spans
}
