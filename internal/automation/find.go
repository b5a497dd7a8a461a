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
	start, end := findPhrase(words, true)
	if start == end {
		start, end = findPhrase(words, false)
	}
	if start == end {
		return "", sentence
	}
	when, words = spellRun(words[start:end]), slices.Delete(words, start, end)
	start, end = findPhrase(words, false)
	if start > 0 && !among(words[start-1], "for about by from of until") && completes(when, spellRun(words[start:end])) {
		when, words = when+" "+spellRun(words[start:end]), slices.Delete(words, start, end)
	}
	return when, strings.Join(words, " ")
}

func spellRun(run []string) string { return strings.TrimRight(strings.Join(run, " "), ".,!?:;") }

// findPhrase gives the longest run of words that names a time. A leading one opens the sentence or follows "remind me",
// and so is not the time of what the reminder is about.
func findPhrase(words []string, leading bool) (start, end int) {
	searched := min(len(words), maxSentenceWords)
	for length := min(searched, maxPhraseWords); length > 0; length-- {
		for start := 0; start+length <= searched; start++ {
			before := "me"
			if start > 0 {
				before = strings.ToLower(words[start-1])
			}
			if (!leading || among(before, "me us reminder")) && !among(before, "the my our last") && standsAlone(words[start:start+length]) {
				return start, start + length
			}
		}
	}
	return 0, 0
}

// standsAlone tells "on Monday" and "in 2 days" from "the Monday report" and "2 days of leave".
func standsAlone(run []string) bool {
	when, first, last := spellRun(run), strings.ToLower(run[0]), strings.ToLower(spellRun(run[len(run)-1:]))
	if among(first, "and of about time") || among(last, "and of about the this at on in after next every each a an") ||
		first == "the" && !strings.Contains(when, "after") {
		return false
	}
	said, err := readPhrase(when)
	return err == nil && (said.span() == 0 || said.relative || said.recurs || said.named)
}

// completes reports whether more gives the hour or the days that when lacks.
func completes(when, more string) bool {
	lead, _, _ := strings.Cut(strings.ToLower(more), " ")
	first, _ := readPhrase(when)
	second, _ := readPhrase(more)
	_, err := readPhrase(when + " " + more)
	return err == nil && among(lead, "at on in every each today tomorrow tonight") && (first.recurs || !first.namesDay() || !second.namesDay())
}

func (p phrase) namesDay() bool { return p.named || p.weekdays != 0 || p.monthDay != 0 }
