package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"alcove/internal/agent/guide/guidetest"
)

var (
	// exampleLead introduces the user's words in an example that also shows files.
	exampleLead = regexp.MustCompile(`(?m)^(?:Task|Now|Earlier|Message): (.*)`)
	longWord    = regexp.MustCompile(`[\pL\pN]{3,}`)
)

func tellingWords(text string) []string {
	words := slices.Compact(slices.Sorted(slices.Values(longWord.FindAllString(strings.ToLower(text), -1))))
	return slices.DeleteFunc(words, func(word string) bool {
		for _, common := range commonWords {
			if slices.Contains(common, word) {
				return true
			}
		}
		return false
	})
}

// resembles reports whether a request has most of an example's words. Two shared words are chance.
func resembles(example, request []string) bool {
	shared := len(slices.DeleteFunc(slices.Clone(example), func(word string) bool { return !slices.Contains(request, word) }))
	return shared > 2 && 2*shared > len(example)
}

// A failure names only the example, so that nobody reads a held-out request.
func TestNoExampleResemblesATask(t *testing.T) {
	if !resembles(tellingWords("Change the ferry's departure to 7:40."), tellingWords("pls change our FERRY departure")) {
		t.Fatal("a close copy is not noticed")
	}
	var requests [][]string
	for _, one := range must(loadTasks()) {
		for _, step := range one.turns {
			requests = append(requests, tellingWords(step.ask))
		}
	}
	for name, text := range guidetest.Examples(t) {
		for _, example := range strings.Split(text, "\n--- user\n")[1:] {
			message, _, _ := strings.Cut(example, "\n--- reply\n")
			led := exampleLead.FindAllStringSubmatch(message, -1)
			if led == nil {
				led = [][]string{{"", message}}
			}
			for _, asked := range led {
				words := tellingWords(asked[1])
				if slices.ContainsFunc(requests, func(request []string) bool { return resembles(words, request) }) {
					t.Errorf("%s.txt: %q shares most of its words with a task", name, asked[1])
				}
			}
		}
	}
}
