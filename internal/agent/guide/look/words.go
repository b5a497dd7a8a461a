package look

import (
	_ "embed"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// stopWords has a line for each language. Such words would look rare in a folder of code or of another language, and so
// outweigh those that matter.
//
//go:embed stopwords.txt
var stopWords string

// eachWord visits a text's words and numbers, and the parts of a name like fooBar or 8C as well as the whole.
func eachWord(text string, visit func(word string)) {
	for _, r := range text {
		if r == '%' || unicode.Is(unicode.Sc, r) && r != '$' { // which tells an amount from a count
			visit(string(r) + "_")
		}
	}
	for whole := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.Nd) }) {
		start, previous := 0, rune(0)
		for at, r := range whole {
			if at > 0 && (unicode.IsDigit(r) != unicode.IsDigit(previous) || unicode.IsUpper(r) && unicode.IsLower(previous)) {
				visit(whole[start:at])
				start = at
			}
			previous = r
		}
		if visit(whole[start:]); start > 0 && (!strings.ContainsFunc(whole, unicode.IsDigit) || len(whole) == len("8C")) {
			visit(whole)
		}
	}
}

// folded is a word without case or accents, or a number without leading zeros.
func folded(word string) string {
	if isNumber(word) {
		return strings.TrimLeft(word[:len(word)-1], "0") + strings.ToLower(word[len(word)-1:])
	}
	return strings.Map(func(r rune) rune {
		if 0x300 <= r && r <= 0x36F {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(word))
}

func isNumber(word string) bool { return word != "" && '0' <= word[0] && word[0] <= '9' }

// alike reports whether two folded words differ only by an ending, a typing slip or being part of a compound.
// That also joins many words across languages, such as "batteries" and "Batterie".
func alike(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	if len(a) < 3 || isNumber(a) || isNumber(b) {
		return a == b
	}
	head, tail := 0, 0
	for head < len(a) && a[head] == b[head] {
		head++
	}
	for tail < len(a)-head && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	swapped := len(a) == len(b) && len(a)-head-tail == 2 && a[head] == b[head+1] && a[head+1] == b[head]
	doubled := len(b) == len(a)+1 && head+tail == len(a) && head > 0 && b[head] == b[head-1]
	return head >= 3 && (stem(a) == stem(b) || b == a+"s") ||
		head == len(a) && head >= 4 && len(b) == head+1 ||
		head >= 5 && len(a)-head <= 1 || head >= 7 && len(a)-head <= 2 ||
		len(a) >= 5 && len(b) >= len(a)+4 && strings.HasSuffix(b, a) ||
		len(a) >= 6 && (strings.Contains(b, a) || swapped || doubled)
}

func stem(word string) string {
	for _, ending := range []string{"ping", "ing", "ies", "ed", "es", "s", "e", "y"} {
		if root, found := strings.CutSuffix(word, ending); found && len(root) >= 4 && (ending != "ping" || strings.HasSuffix(root, "p")) {
			return root
		}
	}
	return word
}

// stopWordsIn gives, for each language, those of its stop words that a text holds.
func stopWordsIn(text string) map[string][]string {
	found := map[string][]string{}
	eachWord(strings.ToLower(text), func(word string) {
		for line := range strings.Lines(stopWords) {
			language, words, _ := strings.Cut(strings.TrimSpace(line), ":")
			if strings.Contains(words+" ", " "+word+" ") && !slices.Contains(found[language], word) {
				found[language] = append(found[language], word)
			}
		}
	})
	return found
}

// Language corrects a guess at a text's language where its small words leave no doubt.
func Language(text, guess string) string {
	if !strings.Contains(stopWords, guess+":") {
		return guess // Dutch would pass for German
	}
	found, best := stopWordsIn(text), guess
	for _, language := range slices.Sorted(maps.Keys(found)) {
		if len(found[language]) >= max(len(found[guess])+2, len(found[best])+1) {
			best = language
		}
	}
	return best
}

// clearLanguage is "" for a text whose small words leave doubt, such as a table.
func clearLanguage(text string) (best string) {
	const enough = 5
	found := stopWordsIn(text)
	for _, language := range slices.Sorted(maps.Keys(found)) {
		if len(found[language]) >= max(enough, len(found[best])+1) {
			best = language
		}
	}
	return best
}
