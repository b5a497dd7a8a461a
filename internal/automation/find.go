package automation

import (
	"slices"
	"strings"
)

const (
	maxPhraseWords   = 12
	maxSentenceWords = 200
)

// FindWhen takes the words that say when out of a sentence, such as "tomorrow at 5" out of "remind me
// tomorrow to call Ann at 5". when is empty if there are none; otherwise it is for ParseWhen.
func FindWhen(sentence string) (when, rest string) {
	words := strings.Fields(sentence)
	when, words = cutPhrase(words, "")
	if when == "" {
		return "", sentence
	}
	if more, fewer := cutPhrase(words, when+" "); more != "" {
		when, words = when+" "+more, fewer
	}
	return when, strings.Join(words, " ")
}

// cutPhrase removes the longest run of words that names a time, alone and after the words already found.
func cutPhrase(words []string, found string) (when string, rest []string) {
	searched := min(len(words), maxSentenceWords)
	for length := min(searched, maxPhraseWords); length > 0; length-- {
		for start := 0; start+length <= searched; start++ {
			run := words[start : start+length]
			when = strings.TrimRight(strings.Join(run, " "), ".,!?:;")
			if standsAlone(run, when, found != "") {
				if _, err := readPhrase(found + when); err == nil {
					return when, slices.Delete(slices.Clone(words), start, start+length)
				}
			}
		}
	}
	return "", words
}

// standsAlone tells "on Monday" and "in 2 days" from "the Monday report" and "2 days of leave".
func standsAlone(run []string, when string, further bool) bool {
	first, last := strings.ToLower(run[0]), strings.ToLower(strings.TrimRight(run[len(run)-1], ".,!?:;"))
	if among(first, "and of about time") || among(last, "and of about the this at on in after next every each a an") ||
		first == "the" && !strings.Contains(when, "after") {
		return false
	}
	said, err := readPhrase(when)
	if err != nil || said.span() > 0 && !said.relative && !said.recurs && !said.named {
		return false
	}
	return !further || among(first, "at on today tomorrow tonight")
}
