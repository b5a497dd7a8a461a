package look

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"alcove/internal/index/search"
	"alcove/internal/platform/xslices"
)

const (
	// shortestStart is the fewest letters that count as the start of a longer word.
	shortestStart = 4
	// A word that the model is sure of has sureShare, and each tenth of that chance takes shareStep off.
	sureShare, shareStep = 0.7, 0.15
	// firmShare goes with a chance of 2%.
	firmShare = 0.445
	// nearFactor is how much a changed number mostly differs from the old one at most.
	nearFactor = 1.6
)

// Weighed is a word, or the start of one, with the chance that a model would have proposed it.
type Weighed struct {
	Start  string
	Chance float64
}

func (w Weighed) fits(word string) bool {
	return alike(w.Start, word) || len(w.Start) >= shortestStart && strings.HasPrefix(word, w.Start)
}

// Knowing gives those of some starts that a word of the files has, the likeliest first.
func (r Ranking) Knowing(chances map[string]float64) (known []Weighed) {
	words := xslices.Map(slices.Collect(maps.Keys(r.vocabulary)), folded)
	for start, chance := range chances {
		if terms := (Terms{}).with(start, true); len(terms) == 1 && len(start) > 2 && !isNumber(start) {
			if one := (Weighed{terms[0].key, chance}); slices.ContainsFunc(words, one.fits) {
				known = append(known, one)
			}
		}
	}
	slices.SortFunc(known, func(a, b Weighed) int {
		return cmp.Or(cmp.Compare(b.Chance, a.Chance), strings.Compare(a.Start, b.Start))
	})
	return known
}

// Weighing adds such words, as far as there is room.
func (t Terms) Weighing(words []Weighed) Terms {
	for _, one := range words {
		if t.Held(one.Start) == 0 {
			t = t.standingFor(one.Start, max(sureShare+shareStep*math.Log10(min(one.Chance, 1)), 0.05), one.fits)
		}
	}
	return t
}

// Firm leaves out the near numbers and the words that the model has hardly weighed. They help to rank, but prove nothing.
func (t Terms) Firm() Terms {
	return xslices.Filter(t, func(one Term) bool { return one.fits == nil || !isNumber(one.key) && one.share >= firmShare })
}

// Written leaves out all that the model has only weighed.
func (t Terms) Written() Terms {
	return xslices.Filter(t, func(one Term) bool { return one.fits == nil })
}

// standingFor adds a term for all the words that fit. The index knows only the likeliest of them.
func (t Terms) standingFor(likeliest string, share float64, fits func(string) bool) Terms {
	if len(t) == search.MaxWords {
		return t
	}
	return append(slices.Clip(t), Term{Text: stem(likeliest), key: likeliest, share: share, weight: share, proposed: true, fits: fits})
}

func near(number string) func(string) bool {
	value, _ := strconv.ParseFloat(number, 64) // it is only digits
	return func(word string) bool {
		other, err := strconv.ParseFloat(word, 64)
		return err == nil && value >= 10 && other < value*nearFactor && value < other*nearFactor
	}
}
