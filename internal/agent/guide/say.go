package guide

import (
	"context"
	_ "embed"
	"strings"
)

// phrases has a paragraph for each of Alcove's own sentences, with a line for each language. A small model that
// translates "I changed:" may write "I found:".
//
//go:embed phrases.txt
var phrases string

func (j *job) inEnglish() bool { return j.language == "" || strings.EqualFold(j.language, "English") }

// say gives a sentence in the user's language. The model translates what phrases lacks, so facts must stay out of it.
func (j *job) say(ctx context.Context, sentence string) string {
	if j.inEnglish() {
		return sentence
	}
	_, paragraph, _ := strings.Cut("\n\n"+phrases, "\n\n"+sentence+"\n")
	paragraph, _, _ = strings.Cut(paragraph, "\n\n")
	for line := range strings.Lines(paragraph) {
		if language, phrase, _ := strings.Cut(line, ": "); strings.EqualFold(language, j.language) {
			return strings.TrimSpace(phrase)
		}
	}
	q := question{lesson: "translate", label: "Writing", message: "Translate into " + j.language + ": " + sentence}
	_ = j.consult(ctx, q, func(reply string) error { // English is better than no reply
		if reply != "" {
			sentence = firstLine(reply)
		}
		return nil
	})
	return sentence
}
