// Package look finds, without a model, the files and lines that fit some words, and puts them briefly.
package look

import (
	"math"
	"math/bits"
	"slices"
	"strings"

	"alcove/internal/index/search"
	"alcove/internal/platform/lazyregexp"
	"alcove/internal/platform/xslices"
)

var (
	tokenPattern = lazyregexp.New(`[\pL\pN_]+(?:[./@-][\pL\pN_]+)*`)
	partPattern  = lazyregexp.New(`\p{Lu}?\p{Ll}+|\pL+|\pN+`)
	// stopWords would look rare in a folder of code or of another language, and so outweigh the words that matter.
	stopWords = strings.Fields(`a about actually again all also an and any are as at be been being but by can could did do does don each
		every for from get got has have he her here hey hi him his how i if in instead into is it its just let like ll many me much my
		need no not now of ok okay on only or our out over please pls re really she should so some still than thanks that the their them
		then there these they this to too up us ve very want was we well were what when where which who why will with would you your`)
)

// Term is a word to look for, in lower case. The rarer it is in the project, the more it weighs.
type Term struct {
	Text   string
	weight float64
}

// Terms are at most search.MaxWords.
type Terms []Term

// TermsOf gives a text's words, and the parts of its identifiers, without their endings.
func TermsOf(text string) (terms Terms) {
	add := func(word string) {
		word = strings.ToLower(word)
		if len(word) < 2 || slices.Contains(stopWords, word) {
			return
		}
		if term := (Term{stem(word), 1}); len(terms) < search.MaxWords && !slices.Contains(terms, term) {
			terms = append(terms, term)
		}
	}
	for _, token := range tokenPattern.FindAllString(text, -1) {
		add(token)
		for _, part := range partPattern.FindAllString(token, -1) {
			add(part)
		}
	}
	return terms
}

func stem(word string) string {
	for _, ending := range []string{"ing", "ies", "ed", "es", "s", "e", "y"} {
		if root, found := strings.CutSuffix(word, ending); found && len(root) >= 4 {
			return root
		}
	}
	return word
}

// Words gives the terms' texts.
func (t Terms) Words() []string { return xslices.Map(t, func(one Term) string { return one.Text }) }

// Fit is the weight of the terms that a text holds.
func (t Terms) Fit(text string) float64 { return t.weightOf(search.WordsIn(t.Words(), []byte(text))) }

// Held is the number of terms that a text holds.
func (t Terms) Held(text string) int {
	return bits.OnesCount32(search.WordsIn(t.Words(), []byte(text)))
}

// weightOf takes a set with a bit for each term.
func (t Terms) weightOf(set uint32) (sum float64) {
	for i, one := range t {
		if set&(1<<i) != 0 {
			sum += one.weight
		}
	}
	return sum
}

// weighed gives each term its weight among some texts: the fewer that hold it, the more.
func (t Terms) weighed(sets []uint32) Terms {
	weighed := slices.Clone(t)
	for i := range weighed {
		holders := 0.0
		for _, set := range sets {
			holders += float64(set >> i & 1)
		}
		weighed[i].weight = math.Log(1 + (float64(len(sets))-holders+0.5)/(holders+0.5))
	}
	return weighed
}

// Named gives the paths that a text spells out. A name alone means the file at the top, or else all that have it.
func Named(text string, paths []string) []string {
	text = strings.ToLower(text)
	spelled := func(name string) bool {
		name = strings.ToLower(name)
		at := strings.Index(text, name)
		// A bare word is as likely to be prose.
		for ; at >= 0 && strings.ContainsAny(name, "./"); at = indexFrom(text, name, at+1) {
			if !nameGoesBack.MatchString(text[:at]) && !nameGoesOn.MatchString(text[at+len(name):]) {
				return true
			}
		}
		return false
	}
	atTop := map[string]bool{}
	for _, name := range paths {
		if !strings.Contains(name, "/") {
			atTop[name] = true
		}
	}
	return xslices.Filter(paths, func(name string) bool {
		base := name[strings.LastIndex(name, "/")+1:]
		return spelled(name) || spelled(base) && !atTop[base]
	})
}

var (
	nameGoesBack = lazyregexp.New(`(?:[\pL\pN_-]|[\pL\pN_][./])$`)
	nameGoesOn   = lazyregexp.New(`^[./-]?[\pL\pN_]`)
)

func indexFrom(text, part string, from int) int {
	if at := strings.Index(text[from:], part); at >= 0 {
		return from + at
	}
	return -1
}
