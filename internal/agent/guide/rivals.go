package guide

import (
	"context"
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/platform/xslices"
)

const (
	// maxRivals is the most entries that the user is asked to choose among.
	maxRivals = 4
	// nearlyBest is the share of the best entry's fit that the model's pick must have. Against another file's it counts twice.
	nearlyBest = 0.66
)

// settleRivals holds the model's pick against the words of the request. It is a guess if it has none of them, or another
// entry has more. Where a few have just the same, they are all meant or the user is asked.
func (j *job) settleRivals(ctx context.Context, s step, picked, all []entry, terms look.Terms) ([]entry, error) {
	chosen, terms := picked[0], terms.Firm()
	if chosen.path == j.open.Path && !slices.ContainsFunc(picked, func(e entry) bool { return e.Line+1 < j.open.First || e.Line+1 > j.open.Last }) {
		return picked, nil
	}
	fit := func(e entry) float64 { return terms.Fit(e.Text) + terms.Fit(e.said()) }
	outdoes := func(e entry) bool {
		return fit(e)*nearlyBest > fit(chosen) && e.path == chosen.path || fit(e)*nearlyBest*nearlyBest > fit(chosen)
	}
	others := xslices.Filter(all, func(e entry) bool { return !slices.ContainsFunc(picked, e.is) && !e.IsHeading() })
	rivals := xslices.Filter(others, func(e entry) bool { return fit(e) == fit(chosen) && j.isRival(e, chosen, terms) })
	if !j.speaksOf(chosen, terms) || len(rivals)+len(picked) > maxRivals && len(rivals) > 0 || slices.ContainsFunc(others, outdoes) {
		j.guessed = true
		return picked, nil
	}
	if len(rivals) == 0 && !slices.ContainsFunc(picked[1:], func(e entry) bool { return !s.standApart(e, chosen) }) {
		return picked, nil
	}
	if len(rivals) == 0 && slices.ContainsFunc(picked, func(e entry) bool { return fit(e) != fit(chosen) }) {
		j.guessed = true
		return picked, nil
	}
	for _, one := range rivals {
		if !slices.ContainsFunc(picked, one.is) {
			picked = append(picked, one)
		}
	}
	if all, err := j.meansAll(ctx, s); err != nil || all {
		j.guessed = j.guessed || len(rivals) > 0
		return picked, err
	}
	return nil, askWhich(xslices.Map(picked, func(e entry) string {
		if slices.ContainsFunc(picked, func(other entry) bool { return other.path != e.path }) {
			return code(e.path)
		}
		return asText(listMark.ReplaceAllString(e.Text, ""))
	}))
}

// isRival is true of an entry with all the request's words that the chosen one has, in its file or as the same line in another.
func (j *job) isRival(e, chosen entry, terms look.Terms) bool {
	isTwin := e.Text == chosen.Text && e.share >= leading*chosen.share
	if !isTwin && (e.path != chosen.path || terms.Own().Held(e.Text) == 0) {
		return false
	}
	message := look.TermsOf(j.text) // another part of it may tell them apart
	return terms.Held(e.Text+"\n"+chosen.Text) == terms.Held(chosen.Text) && message.Held(e.Text) >= message.Held(chosen.Text)
}

// speaksOf reports whether the request, or the turn that it follows up, has words of an entry.
func (j *job) speaksOf(e entry, terms look.Terms) bool {
	return terms.Fit(e.Text) > 0 && (e.grid != nil || terms.Written().Fit(e.Text) > 0) ||
		slices.Contains(j.pastFiles, e.path) && look.TermsOf(j.earlier).Held(e.Text) > 1
}

func (j *job) meansAll(ctx context.Context, s step) (bool, error) {
	meant, err := j.answersTo(ctx, question{
		lesson: "number", label: "Checking the change", message: s.task, form: oneOf(shape{field("Entries", "one", "all")}),
	})
	return meant.Get("Entries") == "all", err
}

func askWhich(items []string) error {
	return &halt{"Which one do you mean?", strings.TrimSpace(list(items))}
}
