package guide

import (
	"cmp"
	"context"
	"errors"
	"math"
	"strings"

	"alcove/internal/llm"
	"alcove/internal/platform/xslices"
)

// likeliest is how many tokens are taken at each place of a reply.
const likeliest = 40

// propose has the model name what a step is about, and give other words for that.
func (j *job) propose(ctx context.Context, s *step, o overview) error {
	task := s.task // in English, or the model would answer in the request's language
	if j.words(*s) == j.text {
		task = brief(j.text, planBytes)
	}
	var tokens []llm.Token
	languages := o.Languages(cmp.Or(j.language, "English"))
	answers, err := j.answersTo(ctx, question{
		lesson: "words", label: "Finding the place", message: task + "\nWords in: " + strings.Join(languages, ", "), tokens: usualTokens / 3, mayCut: true,
		form: oneOf(append(shape{field("Things")}, xslices.Map(languages, func(language string) llm.Field { return field(language) })...)), weighed: &tokens,
	})
	if _, failed := errors.AsType[fault](err); failed {
		return nil
	}
	s.thing, s.synonyms = answers.Get("Things"), strings.Join(xslices.Map(answers, func(one llm.Answer) string { return one.Value }), ", ")
	s.weighed = o.Knowing(nearlyWritten(tokens))
	return err
}

// nearlyWritten sums up the chances of the tokens that could have started an item of a list. They cost no time, and
// the files' word is often among them where it is not the one that the model writes.
func nearlyWritten(tokens []llm.Token) map[string]float64 {
	chances := map[string]float64{}
	for i := 1; i < len(tokens); i++ {
		if !strings.HasSuffix(tokens[i-1].Text, ":") && !strings.HasSuffix(tokens[i-1].Text, ",") {
			continue
		}
		for _, rival := range tokens[i].Likeliest {
			chances[strings.TrimSpace(rival.Text)] += math.Exp(rival.LogChance)
		}
	}
	return chances
}
