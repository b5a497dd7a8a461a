package text

import (
	"regexp"
	"strings"
	"sync"
)

const (
	maxPlaceholder = 160 // bytes; a longer comment is prose
	minDropped     = 2   // lines that a placeholder must stand for
)

type placeholderRules struct{ comment, plain, dotted *regexp.Regexp }

var rules = sync.OnceValue(func() placeholderRules {
	const (
		which = `(rest|remainder|remaining|existing|previous|original|others?|unchanged|everything|same)\b`
		what  = `(code|file|content|implementation|logic|line|function|method|class|component|module|script|import|test|case|field|propert(y|ie)|` +
			`style|rule|route|handler|config|configuration|setting|section|document|text|body|markup|html|css|item|entr(y|ie)|row|data)(s|es)?`
		kept = `(unchanged|unmodified|untouched|omitted|elided|truncated|as (before|above|is|it was)|(remains?|stays?|is|are) the same|same as before|` + what + ` (go(es)? )?here|for brevity)`
		lead = `^(keep |all |and |the )*`
	)
	return placeholderRules{
		comment: regexp.MustCompile(`^(//+|#+|\{?/\*+|\{#|<!--|<#|--+|;+|%+|\(\*|\*+|"""|'''|' |rem |\[|\(|<)`),
		plain: regexp.MustCompile(lead + `(` + which + `.{0,60}\b` + kept + `|(rest|remainder) of (the |your )?(\w+ )?` + what +
			`|(existing|previous|original|unchanged) code|(\w+ )?` + what + ` (remains? |stays? )?(unchanged|omitted|as before)|.*\bfor brevity|unchanged|same as before)$`),
		dotted: regexp.MustCompile(lead + `(` + which + `|(\d+ )?more\b|snip$|etc$|no changes?\b)|\b` + kept + `$`),
	}
})

// Elision finds a placeholder such as "// rest unchanged" that after has in the place of lines of before.
func Elision(before, after []byte) (line string, found bool) {
	from, errFrom := Decode(before)
	to, errTo := Decode(after)
	if errFrom != nil || errTo != nil {
		return "", false
	}
	a, b := from.toLF(from.text), to.toLF(to.text)
	shrank := from.LineCount()-to.LineCount() >= minDropped
	surplus := map[string]int{} // a placeholder that only moved has none
	var suspects []string
	diffLines(a, b, func(c change) {
		dropped := 0
		for line := range strings.Lines(a[c.Start:c.End]) {
			if line = strings.TrimSpace(line); isPlaceholder(line) {
				surplus[line]--
			} else if line != "" {
				dropped++
			}
		}
		for line := range strings.Lines(b[c.ReplStart:c.ReplEnd]) {
			if line = strings.TrimSpace(line); isPlaceholder(line) {
				if surplus[line]++; shrank || dropped >= minDropped {
					suspects = append(suspects, line)
				}
			}
		}
	})
	for _, suspect := range suspects {
		if surplus[suspect] > 0 {
			return strings.Clone(shown(suspect)), true
		}
	}
	return "", false
}

func isPlaceholder(line string) bool {
	if line == "" || len(line) > maxPlaceholder || !strings.ContainsAny(line[:1], "/#{<-;%(*\"'[.rR") && !strings.HasPrefix(line, "…") {
		return false
	}
	line = strings.ReplaceAll(strings.ToLower(line), "…", "...")
	marker := rules().comment.FindString(line)
	inner := strings.Trim(line[len(marker):], " \t*/-<>#{}[]()\"'")
	words := strings.Trim(inner, ". \t[]()")
	dotted := strings.HasPrefix(inner, "...") || strings.HasSuffix(inner, "...")
	spaced := strings.Contains(words, " ") || strings.HasPrefix(inner, "... (")
	if words == "" {
		return dotted
	}
	// Outside a real comment, "...rest" and "[...others, x]" are spread syntax.
	if marker == "" || marker == "[" || marker == "(" || marker == "<" {
		if marker == "" && !dotted || !spaced || strings.ContainsAny(words, ",;=()[]{}.?") {
			return false
		}
	}
	return rules().plain.MatchString(words) || dotted && rules().dotted.MatchString(words)
}
