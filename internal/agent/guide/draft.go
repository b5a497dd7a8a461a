package guide

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"alcove/internal/platform/lazyregexp"
	"alcove/internal/platform/xslices"
)

var (
	commentCue = words(`comment|document|heading|title|section`)
	allCue     = words(`(?:all(?: of)? (?:the|my|our)|every\w*|each|both|throughout|column)\b`)
	syntaxCue  = words(`bracket|brace|paren|syntax|pars`)
	spacingCue = words(`indent|spac(?:e|ing)|blank|reformat|tabs?\b`)
	// unitCue allows a number in the request to reach the file as another.
	unitCue = words(`(?:seconds?|secs?|minutes?|mins?|hours?|days?|weeks?|months?|years?|[kmg]b|percent|by|[ap]m)\b|\d(?:%|k\b|[ap]m\b|st\b|nd\b|rd\b|th\b|[kmg]b\b)`)

	// remark is a comment at the end of a line, or alone on one.
	remark        = lazyregexp.New(`(?:^\s*|\s+)(?://|#) .*$`)
	presentValue  = lazyregexp.New(`(?i)\b(?:from|instead of|currently|is set to|says) (\d+)\b`)
	numberPattern = lazyregexp.New(`\d+`)
	wordPattern   = lazyregexp.New(`[\pL\pN_]+`)
)

// allowedEdits is the kinds of change that a request's words account for.
type allowedEdits struct {
	insert, alter, remove bool
	// free lifts the checks that tie each change to the request's words.
	free bool
}

func (g *Guide) allowedEdits() allowedEdits {
	adds, removes := addOrder.MatchString(g.request), removeCue.MatchString(g.request)
	alters := alterOrder.MatchString(g.request)
	switch {
	case rewriteCue.MatchString(g.request), spacingCue.MatchString(g.request), isForeign(g.request):
		return allowedEdits{true, true, true, true}
	case fixCue.MatchString(g.request) && (!adds || alters) && !g.inData():
		return allowedEdits{true, true, removes, true}
	}
	// News may be a new row or item. A setting, though, is new only when the user says so.
	isNews := !alters && !removes && g.inData() && !settingsFile.MatchString(g.shown[0].Path)
	return allowedEdits{insert: adds || isNews || suggestionCue.MatchString(g.request), alter: alters || !adds, remove: removes}
}

// inData reports whether the request is about a table or a note, where a fix is a change of value like any other.
func (g *Guide) inData() bool { return len(g.shown) > 0 && dataFile.MatchString(g.shown[0].Path) }

// filterDraft keeps of a rewritten passage only what the request can account for. Small models also drop lines,
// respace them, add remarks and invent. It gives nil if nothing is left, or if what is left cannot be right.
func (g *Guide) filterDraft(old, drafted []string) []string {
	allowed := g.allowedEdits()
	key := strings.TrimSpace
	if spacingCue.MatchString(g.request) {
		key = strings.Clone
	}
	drafted = xslices.Map(drafted, func(line string) string { return g.withoutRemark(old, line) })
	at, end := 0, len(old)
	if !allowed.remove {
		at, end = covered(old, drafted)
	}
	kept, first, altered := slices.Clone(old[:at]), at, 0
	for _, hunk := range lcs.DiffLines(xslices.Map(old[first:end], key), xslices.Map(drafted, key)) {
		kept = append(kept, old[at:first+hunk.Start]...)
		at = first + hunk.End
		lines, count := g.filterHunk(allowed, old[first+hunk.Start:at], drafted[hunk.ReplStart:hunk.ReplEnd])
		kept, altered = append(kept, lines...), altered+count
	}
	kept = append(kept, old[at:]...)
	unbalanced := depth(kept) != depth(old) && !syntaxCue.MatchString(g.request)
	if slices.Equal(kept, old) || blank(kept) || unbalanced || !allowed.free && (altered > g.mostAltered() || !g.usesNumbers(old, kept)) {
		return nil
	}
	return kept
}

// mostAltered is how many lines a request can mean: one for each thing that it lists, unless it says all.
func (g *Guide) mostAltered() int {
	if allCue.MatchString(g.request) {
		return maxPassage
	}
	return 1 + strings.Count(g.request, " and ") + strings.Count(g.request, ", ")
}

func (g *Guide) withoutRemark(old []string, line string) string {
	comment := strings.TrimSpace(remark.FindString(line))
	isHeading := comment == line && slices.ContainsFunc(old, func(earlier string) bool { return strings.HasPrefix(earlier, "# ") })
	if isHeading || commentCue.MatchString(g.request) || slices.ContainsFunc(old, func(earlier string) bool {
		// A line that had a comment may have another now.
		return strings.HasSuffix(earlier, comment) || remark.MatchString(earlier) && wordPattern.FindString(earlier) == wordPattern.FindString(line)
	}) {
		return line
	}
	return remark.ReplaceAllString(line, "")
}

// covered finds the paragraphs of old that a draft stands for. Asked for a whole file, a model often gives
// only the function that it changed.
func covered(old, drafted []string) (first, end int) {
	starts := paragraphStarts(old)
	if own := paragraphStarts(drafted); len(own) > 0 {
		skipped := max(slices.IndexFunc(starts, func(start int) bool { return old[start] == drafted[own[0]] }), 0)
		if skipped > 0 {
			first = starts[skipped]
		}
		if next := skipped + len(own); next < len(starts) && !slices.ContainsFunc(old[starts[next]:], func(line string) bool {
			return wordPattern.MatchString(line) && slices.Contains(drafted, line) && !slices.Contains(old[:starts[next]], line)
		}) {
			return first, starts[next] - 1
		}
	}
	return first, len(old)
}

func paragraphStarts(lines []string) (starts []int) {
	for i, line := range lines {
		if line != "" && line == strings.TrimLeft(line, " \t") && (i == 0 || lines[i-1] == "") {
			starts = append(starts, i)
		}
	}
	return starts
}

// usesNumbers reports whether a change brings in a new number from the request, if that has any, and
// starts from the number that the request says is there now.
func (g *Guide) usesNumbers(old, kept []string) bool {
	numbers := func(lines ...string) []string {
		return xslices.Map(numberPattern.FindAllString(strings.Join(lines, "\n"), -1), func(number string) string { return strings.TrimLeft(number, "0") })
	}
	before, after := numbers(slices.Concat(old, g.named)...), numbers(kept...)
	if stated := presentValue.FindStringSubmatch(g.request); stated != nil && len(numbers(g.request)) > 1 &&
		!slices.Contains(before, numbers(stated[1])[0]) && slices.ContainsFunc(numbers(g.request), func(number string) bool { return slices.Contains(after, number) }) {
		return false
	}
	fresh := slices.DeleteFunc(numbers(g.request), func(number string) bool { return slices.Contains(before, number) })
	return len(fresh) == 0 || unitCue.MatchString(g.request) || removeCue.MatchString(g.request) ||
		slices.ContainsFunc(fresh, func(number string) bool { return slices.Contains(after, number) })
}

func blank(lines []string) bool { return strings.TrimSpace(strings.Join(lines, "")) == "" }

func trimBlank(lines []string) []string {
	return strings.Split(strings.Trim(strings.Join(lines, "\n"), "\n"), "\n")
}

// depth is how many more brackets some lines open than they close.
func depth(lines []string) (open int) {
	for _, r := range strings.Join(lines, "") {
		if strings.ContainsRune("([{", r) {
			open++
		} else if strings.ContainsRune(")]}", r) {
			open--
		}
	}
	return open
}
