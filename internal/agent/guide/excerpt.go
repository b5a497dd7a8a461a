package guide

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"alcove/internal/platform/xslices"
	"alcove/internal/tool"
	"alcove/internal/workspace/filetype"
	"alcove/internal/workspace/text"
)

const (
	linesAround = 2
	maxExcerpts = 3
	// edgeLines of a long file show its header, and how its last entries look.
	edgeLines = 2
)

// excerpt is what the first look shows of one file: a short one whole, a long one as its best passages.
type excerpt struct {
	tool.View
	candidate
	spans []text.Span
}

func (g *Guide) excerptOf(view tool.View, ranked candidate, room int) excerpt {
	one := excerpt{View: view, candidate: ranked}
	one.spans = []text.Span{{First: 1, Last: view.LineCount()}}
	if len(view.Bytes()) <= room {
		return one
	}
	// A workbook is viewed as its first rows, and its passages are of other lines.
	if one.spans = passageSpans(ranked.passages, room); one.spans == nil || !view.Extracted || filetype.IsWorkbook(view.Path) {
		one.spans, one.passages = bestSpans(view, g.terms, room, addOrder.MatchString(g.request)), nil
	}
	return one
}

func (e excerpt) whole() bool { return e.spans[0] == text.Span{First: 1, Last: e.LineCount()} }

func blocks(excerpts []excerpt) string { return strings.Join(xslices.Map(excerpts, excerpt.block), "") }

func (e excerpt) block() string {
	var passages, ranges []string
	for _, span := range e.spans {
		passages = append(passages, strings.Join(e.Lines(span.First, span.Last-span.First+1), "\n"))
		ranges = append(ranges, strings.TrimSuffix(fmt.Sprint(span.First, "-", span.Last), fmt.Sprint("-", span.First)))
	}
	heading := e.Path
	if !e.whole() {
		heading += fmt.Sprintf(" (lines %s of %d%s)", strings.Join(ranges, ", "), e.LineCount(), e.pages())
	}
	return "File " + heading + ":\n" + text.Fenced(strings.Join(passages, "\n...\n"))
}

// bestSpans picks the lines that share most with the request, with their neighbours, in the file's order.
func bestSpans(view tool.View, terms []term, room int, edges bool) []text.Span {
	lines := view.Lines(1, view.LineCount())
	chosen := map[int]bool{}
	take := func(first, last int) {
		for n := max(first, 1); n <= min(last, len(lines)); n++ {
			if size := len(lines[n-1]) + 1; size < room && !chosen[n] {
				chosen[n], room = true, room-size
			}
		}
	}
	best := bestLines(view.Path, lines, terms)
	for _, n := range best {
		take(n, n)
	}
	if edges || len(best) == 0 {
		take(1, edgeLines)
		take(len(lines)-edgeLines, len(lines))
	}
	if isTable(view.Path) {
		take(1, 1)
		return runs(slices.Sorted(maps.Keys(chosen)))
	}
	for _, n := range best {
		around := paragraph(lines, n, valueReach)
		take(min(around.First, n-linesAround), max(around.Last, n+linesAround))
	}
	return runs(slices.Sorted(maps.Keys(chosen)))
}

func isTable(name string) bool {
	name = strings.ToLower(name)
	return strings.HasSuffix(name, ".csv") || strings.HasSuffix(name, ".tsv")
}

// bestLines weighs each word by how rare it is in this file as well as in the project. Outside
// tables, the words in the lines just above one count for half.
func bestLines(name string, lines []string, terms []term) []int {
	tabular := isTable(name)
	sets := xslices.Map(lines, func(line string) termSet { return termsIn(terms, []byte(line)) })
	local := weigh(terms, sets)
	for i := range local {
		local[i].weight *= 1 + terms[i].weight
	}
	weights := map[int]float64{}
	var above termSet // the words of the lines that this one stands under
	for i, set := range sets {
		if set != 0 {
			weights[i+1] = set.weight(local) + (above&^set).weight(local)/2
		}
		above = 0
		for n := i; n > i-valueReach && n >= 0 && lines[n] != "" && !tabular; n-- {
			above |= sets[n]
		}
	}
	order := slices.SortedFunc(maps.Keys(weights), func(a, b int) int { return cmp.Or(cmp.Compare(weights[b], weights[a]), a-b) })
	order = order[:min(len(order), maxExcerpts)]
	return slices.DeleteFunc(slices.Clone(order), func(n int) bool { return weights[n] < weights[order[0]]*closeSecond })
}

// runs joins sorted line numbers into spans.
func runs(numbers []int) (spans []text.Span) {
	for _, n := range numbers {
		if last := len(spans) - 1; last >= 0 && spans[last].Last == n-1 {
			spans[last].Last = n
		} else {
			spans = append(spans, text.Span{First: n, Last: n})
		}
	}
	return spans
}
