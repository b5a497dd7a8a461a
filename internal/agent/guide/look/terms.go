// Package look finds, without a model, the files and lines that fit some words, and puts them briefly.
package look

import (
	"math"
	"math/bits"
	"slices"
	"strings"

	"alcove/internal/index/search"
	"alcove/internal/platform/xslices"
)

// A number tells less of the place than a word, a proposed word is only a guess, and one that the model passes over is mostly chat.
const numberShare, proposedShare, chatShare = 0.6, 0.65, 0.55

// proposedRoom is how many terms are kept free for proposed words.
const proposedRoom = 16

// Term is a word to look for. The rarer it is in the project, the more it weighs.
type Term struct {
	// Text is in lower case and without its ending.
	Text          string
	key           string
	share, weight float64
	proposed      bool
	// isName is set once the files have proved to write it only with a capital.
	isName bool
	// asName is its share if it proves to be a name.
	asName float64
	// fits takes the place of key in a term that stands for several words. It gets them folded.
	fits func(word string) bool
}

// Terms are at most search.MaxWords.
type Terms []Term

// TermsOf gives a text's words, and the parts of its identifiers.
func TermsOf(text string) Terms { return Terms{}.with(text, false) }

// Proposing adds words that may stand for those of the request.
func (t Terms) Proposing(words string) Terms {
	return slices.Clone(t[:min(len(t), search.MaxWords-proposedRoom)]).with(words, true)
}

func (t Terms) with(text string, proposed bool) Terms {
	var skipped []string
	for language, words := range stopWordsIn(text) {
		if language == "English" || len(words) > 1 || proposed {
			skipped = append(skipped, words...)
		}
	}
	eachWord(text, func(word string) {
		term := Term{Text: stem(strings.ToLower(word)), key: folded(word), share: 1, asName: nameShare, proposed: proposed}
		if proposed {
			term.share = proposedShare
		}
		if isNumber(word) {
			term.share *= numberShare
		}
		known := slices.ContainsFunc(t, func(one Term) bool { return one.key == term.key || one.Text == term.Text })
		if term.weight = term.share; len(word) > 1 && !known && len(t) < search.MaxWords && !slices.Contains(skipped, strings.ToLower(word)) {
			t = append(t, term)
		}
	})
	return t
}

// Stressing makes the words weigh less that a restatement has dropped, which are mostly chat.
func (t Terms) Stressing(restated string) Terms {
	kept, stressed := t.finder()(restated), slices.Clone(t)
	for i := range stressed {
		if kept&(1<<i) == 0 {
			stressed[i].share *= chatShare
			stressed[i].weight = stressed[i].share
		}
	}
	return stressed
}

// ForChange weighs terms for a change. Its names say whose entry it is, and its numbers are mostly new values near the old ones.
func (t Terms) ForChange() Terms {
	doubted := slices.Clone(t)
	for i, one := range doubted {
		if doubted[i].asName = 2 * nameShare; isNumber(one.key) {
			doubted[i].share, doubted[i].weight = one.share/3, one.weight/3
			doubted = doubted.standingFor(one.key, proposedShare, near(one.key))
		}
	}
	return doubted
}

// Own leaves out the proposed words.
func (t Terms) Own() Terms { return xslices.Filter(t, func(one Term) bool { return !one.proposed }) }

// Without leaves out the numbers, and the terms that a text holds.
func (t Terms) Without(text string) Terms {
	return xslices.Filter(t, func(one Term) bool { return !isNumber(one.key) && (Terms{one}).Held(text) == 0 })
}

// Names gives those that are names.
func (t Terms) Names() Terms { return xslices.Filter(t, func(one Term) bool { return one.isName }) }

// Words gives the terms' texts.
func (t Terms) Words() []string { return xslices.Map(t, func(one Term) string { return one.Text }) }

// Fit is the weight of the terms that a text holds.
func (t Terms) Fit(text string) float64 { return t.weightOf(t.finder()(text)) }

// Held is the number of terms that a text holds.
func (t Terms) Held(text string) int { return bits.OnesCount32(t.finder()(text)) }

// Missing gives the words, but not the numbers, that a text lacks.
func (t Terms) Missing(text string) (words []string) {
	held := t.finder()(text)
	for i, one := range t {
		if held&(1<<i) == 0 && !isNumber(one.key) && !strings.HasSuffix(one.key, "_") {
			words = append(words, one.key)
		}
	}
	return words
}

// finder gives a function that sets a bit for each term that a text holds. It remembers the words that it has met.
func (t Terms) finder() func(text string) uint32 {
	met := map[string]uint32{}
	return func(text string) (held uint32) {
		eachWord(text, func(word string) {
			set, known := met[word]
			if !known {
				key := folded(word)
				for i, one := range t {
					// Two terms that stand for one word would count it twice.
					if (set == 0 || !one.proposed) && (one.fits == nil && alike(one.key, key) || one.fits != nil && one.fits(key)) {
						set |= 1 << i
					}
				}
				met[word] = set
			}
			held |= set
		})
		return held
	}
}

// weightOf counts only the weightiest proposed word in full, since several mostly stand for one thing.
func (t Terms) weightOf(set uint32) float64 {
	var own, proposed, most float64
	for i, one := range t {
		switch {
		case set&(1<<i) == 0:
		case one.proposed:
			proposed, most = proposed+one.weight, max(most, one.weight)
		default:
			own += one.weight
		}
	}
	return own + (most+proposed)/2
}

// weighed gives each term its weight among some texts: the fewer that hold it, the more.
func (t Terms) weighed(sets []uint32) Terms {
	weighed := slices.Clone(t)
	for i := range weighed {
		holders := 0.0
		for _, set := range sets {
			holders += float64(set >> i & 1)
		}
		weighed[i].weight = t[i].share * math.Log(1+(float64(len(sets))-holders+0.5)/(holders+0.5))
	}
	return weighed
}
