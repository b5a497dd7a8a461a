package guide

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"

	"alcove/internal/text"
)

const (
	maxTerms = 32
	// maxRankedSize leaves data dumps to be ranked by their names alone.
	maxRankedSize = 2 << 20
	// namedScore puts a file that the request names above any that only shares words with it.
	namedScore = 1000
)

var (
	tokenPattern = regexp.MustCompile(`[\pL\pN_]+(?:[./@-][\pL\pN_]+)*`)
	partPattern  = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\pL+|\pN+`)
	commonWords  = strings.Fields(`a about add all also an and any are as at be but by called can change could create did do does
		each every everywhere file files fix for from has have how i if in instead into is it its just make many me much my
		named need new no not now of on one only or our please put remove rename replace say says set should so tell than that the
		their them then there these they this to too up update us use used want was we were what when where which who why will
		with would you your`)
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

// termSet has a bit for each term that a text holds.
type termSet uint32

func termsIn(terms []term, content []byte) (found termSet) {
	content = bytes.ToLower(content)
	for i, one := range terms {
		if bytes.Contains(content, []byte(one.text)) {
			found |= 1 << i
		}
	}
	return found
}

func (s termSet) weight(terms []term) (sum float64) {
	for i, one := range terms {
		if s&(1<<i) != 0 {
			sum += one.weight
		}
	}
	return sum
}

type candidate struct {
	path  string
	score float64
}

// rank orders files by the rare words that their paths and contents share with the request, best first.
// It fills in the weights of the terms.
func (g *Guide) rank(ctx context.Context, request string, terms []term, files []string) ([]candidate, error) {
	files = slices.DeleteFunc(slices.Clone(files), g.env.Withheld)
	inContent, inPath := map[string]termSet{}, map[string]termSet{}
	_, err := g.env.Search.Each(ctx, files, maxRankedSize, func(name string, doc *text.Document) {
		inContent[name] = termsIn(terms, doc.Bytes())
	})
	for _, name := range files {
		inPath[name] = termsIn(terms, []byte(name))
	}
	for i := range terms {
		holders := 0.0
		for _, name := range files {
			holders += float64((inContent[name] | inPath[name]) >> i & 1)
		}
		terms[i].weight = math.Log(1 + (float64(len(files))-holders+0.5)/(holders+0.5))
	}
	tokens := tokenPattern.FindAllString(strings.ToLower(request), -1)
	var ranked []candidate
	for _, name := range files {
		score := inContent[name].weight(terms) + inPath[name].weight(terms) + namedScore*naming(tokens, name)
		if score > 0 {
			ranked = append(ranked, candidate{name, score})
		}
	}
	slices.SortStableFunc(ranked, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	return ranked, err
}

// naming is 1 when the request spells out a file's name, and 3 when it gives a directory as well.
func naming(tokens []string, name string) float64 {
	name = strings.TrimPrefix(strings.ToLower(name), ".")
	switch {
	case !strings.ContainsAny(name, "./"):
		return 0 // a bare word is as likely to be prose
	case slices.Contains(tokens, name):
		return 3
	case strings.Contains(path.Base(name), ".") && slices.Contains(tokens, strings.TrimPrefix(path.Base(name), ".")):
		return 1
	}
	return 0
}
