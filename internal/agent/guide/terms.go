package guide

import (
	"math"
	"slices"
	"strings"

	"alcove/internal/index/search"
	"alcove/internal/platform/lazyregexp"
	"alcove/internal/platform/xslices"
)

const maxTerms = 32

var (
	tokenPattern = lazyregexp.New(`[\pL\pN_]+(?:[./@-][\pL\pN_]+)*`)
	partPattern  = lazyregexp.New(`\p{Lu}?\p{Ll}+|\pL+|\pN+`)
	commonWords  = strings.Fields(`a about actually add again all also an and any are as at be been being but by called can change
		could create did do does don each every everywhere file files fix for from get give gives got has have he her here hey hi
		him his how i if in instead into is it its just kindly let like ll make many me much my named need new no not now of ok
		okay on one only or our out over please pls put re really remove rename replace say says set she should so some something
		still tell than thanks that the their them then there these they thing things this to too up update us use used ve very
		want wanted wants was way we well went were what when where which who why will with would you your`)
)

// term is a word of the request, in lower case. The rarer it is in the project, the more it weighs.
type term struct {
	text   string
	weight float64
}

// termsOf gives a request's words, and the parts of its identifiers, without their endings.
func termsOf(request string) []term {
	var terms []term
	add := func(word string) {
		word = strings.ToLower(word)
		if len(word) < 2 || slices.Contains(commonWords, word) {
			return
		}
		if word = stem(word); len(terms) < maxTerms && !slices.Contains(terms, term{text: word}) {
			terms = append(terms, term{text: word})
		}
	}
	for _, token := range tokenPattern.FindAllString(request, -1) {
		add(token)
		add(strings.ReplaceAll(token, "-", ""))
		for _, part := range partPattern.FindAllString(token, -1) {
			add(part)
		}
	}
	return terms
}

func wordsOf(terms []term) []string {
	return xslices.Map(terms, func(one term) string { return one.text })
}

func stem(word string) string {
	for _, ending := range []string{"ing", "ies", "ed", "es", "s", "e", "y"} {
		if root, found := strings.CutSuffix(word, ending); found && len(root) >= 4 {
			return root
		}
	}
	return word
}

// termSet has a bit for each term that a text holds.
type termSet uint32

func termsIn(terms []term, content []byte) termSet {
	return termSet(search.WordsIn(wordsOf(terms), content))
}

func (s termSet) weight(terms []term) (sum float64) {
	for i, one := range terms {
		if s&(1<<i) != 0 {
			sum += one.weight
		}
	}
	return sum
}

// weigh gives each term its weight among some texts: the fewer that hold it, the more.
func weigh(terms []term, texts []termSet) []term {
	weighed := slices.Clone(terms)
	for i := range weighed {
		holders := 0.0
		for _, set := range texts {
			holders += float64(set >> i & 1)
		}
		weighed[i].weight = math.Log(1 + (float64(len(texts))-holders+0.5)/(holders+0.5))
	}
	return weighed
}
