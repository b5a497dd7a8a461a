package each

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// longestSentence keeps a quote quick to write, in a text that never ends a sentence.
	longestSentence = 400
	// shortParagraph is quoted whole. A small model answers from its quote alone, and one sentence often qualifies the one before.
	shortParagraph = 160
)

var pageLine = regexp.MustCompile(`^\[(Page|Slide) \d+ of \d+\]$`)

// sentences cuts a passage into the pieces that a small model may quote, each on one line.
func sentences(passage []byte) (all []string) {
	for _, paragraph := range paragraphs(passage) {
		words, start, size := strings.Fields(paragraph), 0, 0
		whole := len(paragraph) <= shortParagraph || strings.HasPrefix(paragraph, "|")
		for i, word := range words {
			size += len(word) + 1
			last := i+1 == len(words)
			if last || size > longestSentence || !whole && endsSentence(word, words[i+1], size) {
				all, start, size = append(all, splitUnspaced(strings.Join(words[start:i+1], " "))...), i+1, 0
			}
		}
	}
	return all
}

// paragraphs joins the lines that a page's width has wrapped: those that are nearly as long as any, and lead into another.
func paragraphs(passage []byte) (all []string) {
	const narrowestPage = 30
	lines := strings.Split(string(bytes.TrimSpace(passage)), "\n")
	widest := len(slices.MaxFunc(lines, func(a, b string) int { return len(a) - len(b) }))
	runsOn := false
	for _, line := range lines {
		line = strings.TrimSpace(line)
		apart := line == "" || pageLine.MatchString(line) || strings.ContainsAny(line[:1], "|#") || strings.Contains(line, "\t")
		first, _ := utf8.DecodeRuneInString(line)
		switch {
		case line == "" || pageLine.MatchString(line):
		case !apart && len(all) > 0 && (runsOn || unicode.IsLower(first) && !strings.HasPrefix(all[len(all)-1], "|")):
			all[len(all)-1] += " " + line
		default:
			all = append(all, line)
		}
		runsOn = !apart && widest >= narrowestPage && len(line) >= widest*3/4
	}
	return all
}

// endsSentence is false after a short start, such as a clause's number and title, and after what looks like an abbreviation.
func endsSentence(word, next string, size int) bool {
	const shortest, longestAbbreviation = 30, 4
	bare := strings.TrimRight(word, `"')”’»`)
	first, _ := utf8.DecodeRuneInString(bare)
	following, _ := utf8.DecodeRuneInString(next)
	abbreviated := unicode.IsUpper(first) && len(bare) <= longestAbbreviation && strings.HasSuffix(bare, ".")
	return size >= shortest && bare != "" && strings.ContainsAny(bare[len(bare)-1:], ".!?") && !unicode.IsLower(following) && !abbreviated
}

// splitUnspaced ends sentences in the scripts that put no space after a full stop.
func splitUnspaced(text string) []string {
	return slices.DeleteFunc(strings.SplitAfter(text, "。"), func(piece string) bool { return strings.TrimSpace(piece) == "" })
}
