package guide

import (
	"cmp"
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/llm"
	"alcove/internal/platform/xslices"
)

// namedBy gives the entries that a model's answers stand for. It names one by its words or its heading, and may give
// the new value for the present one.
func namedBy(answers llm.Answers, entries []entry, terms look.Terms) (picked []entry) {
	const enough, longValue = 0.5, 3
	for i, name := range answers {
		if name.Name != theEntry || name.Value == none {
			continue
		}
		value := answers[i:min(i+2, len(answers))].Get(itsValue)
		firstCell, _, _ := strings.Cut(name.Value, " | ") // the names of columns may follow
		byName := func(e entry) float64 {
			likeness := max(look.Likeness(name.Value, e.Text), 0.9*look.Likeness(name.Value, e.Text+" "+e.Heading), 0.7*min(look.Likeness(firstCell, e.Text), 1))
			if len(name.Value) > longValue && strings.Contains(e.Text, name.Value) {
				likeness += 0.2
			}
			if len(strings.Fields(value)) >= longValue {
				likeness = max(likeness, look.Likeness(value, e.Text)/2)
			}
			return min(likeness, 1.1)
		}
		fit := func(e entry) float64 {
			return 2*byName(e) + min(look.Likeness(value, e.Text), 1)/2 + min(terms.Fit(e.Text), 1)/2
		}
		// A heading that is named with a value stands for the line that has it.
		among := entries
		if below := xslices.Filter(entries, func(e entry) bool {
			return !e.IsHeading() && look.Likeness(name.Value, e.Heading) >= enough && look.Likeness(value, e.Text) >= enough
		}); len(below) > 0 {
			among = below
		}
		best := slices.MaxFunc(among, func(a, b entry) int {
			return cmp.Or(cmp.Compare(fit(a), fit(b)), cmp.Compare(terms.Fit(a.said()), terms.Fit(b.said())))
		})
		if byName(best)+min(terms.Firm().Fit(best.Text), 1)/10 >= enough && (!best.IsHeading() || byName(best) >= 1) {
			picked = append(picked, best)
		}
	}
	return picked
}

// withWordsOf goes by the words of a step where the model has named no entry, or one with none of them. That is a guess.
// Of a list with boxes it also takes the items for the step's other things.
func (j *job) withWordsOf(s step, picked, all []entry, terms look.Terms) []entry {
	own := terms.Own()
	all = xslices.Filter(all, func(e entry) bool {
		return !e.IsHeading() && own.Held(e.Text) > 0 && (terms.Firm().Held(e.said()) > 1 || len(s.thingsIn(e)) > 0)
	})
	if len(all) == 0 {
		return picked
	}
	all = xslices.Filter(all, func(e entry) bool { return e.path == all[0].path })
	best := slices.MaxFunc(all, func(a, b entry) int {
		return cmp.Compare(own.Fit(a.Text)+own.Fit(a.said()), own.Fit(b.Text)+own.Fit(b.said()))
	})
	if len(picked) == 0 || terms.Firm().Fit(picked[0].Heading+"\n"+picked[0].Text) == 0 && len(s.thingsIn(best)) > 0 {
		picked, j.guessed = []entry{best}, true
	}
	return append(picked, xslices.Filter(all, func(e entry) bool {
		return e.path == picked[0].path && strings.Contains(picked[0].Text, "[ ]") && strings.Contains(e.Text, "[ ]") && s.standApart(e, picked[0])
	})...)
}

// thingsIn gives the things of a step whose every word an entry has.
func (s step) thingsIn(e entry) []string {
	return xslices.Filter(strings.Split(s.thing, ","), func(thing string) bool {
		words := look.TermsOf(thing)
		return len(words) > 0 && words.Held(e.Text) == len(words)
	})
}

// standApart reports whether each of two entries stands for a thing of its own.
func (s step) standApart(a, b entry) bool {
	own, others := s.thingsIn(a), s.thingsIn(b)
	return len(own) > 0 && len(others) > 0 && !slices.ContainsFunc(own, func(thing string) bool { return slices.Contains(others, thing) })
}
