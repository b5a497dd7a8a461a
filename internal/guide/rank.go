package guide

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"math/bits"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"alcove/internal/search"
	"alcove/internal/text"
)

const (
	maxTerms = 32
	// pathWeight makes a word in a file's name count for more than one in its content.
	pathWeight = 1.5
	// settingsWeight prefers the file that holds a value to the code that uses it.
	settingsWeight = 1.4
	typicalSize    = 1000
	// maxRankedSize leaves data dumps to be ranked by their names alone.
	maxRankedSize = 2 << 20
)

var (
	tokenPattern = regexp.MustCompile(`[\pL\pN_]+(?:[./@-][\pL\pN_]+)*`)
	partPattern  = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\pL+|\pN+`)
	settingsFile = regexp.MustCompile(`(?i)\.(?:json|ya?ml|toml|ini|cfg|conf|properties)$|(?:config|settings|const\w*|defaults)\.\w+$`)
	dataFile     = regexp.MustCompile(`(?i)\.(?:json|ya?ml|toml|ini|cfg|conf|properties|[ct]sv|md|txt)$`)
	commonWords  = strings.Fields(`a about add all also an and any are as at be but by called can change could create did do does
		each every everywhere file files fix for from has have how i if in instead into is it its just make many me much my
		named need new no not now of on one only or our please put remove rename replace say says set should so tell than that the
		their them then there these they this to too up update us use used want was we were what when where which who why will
		with would you your ok okay pls kindly been being get got give gives him her his she he here out over really still very way well went some something thing things want wants actually again let like thanks hey hi ll re ve don`)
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
	lower := bytes.ToLower(content)
	if len(lower) != len(content) {
		content = lower
	}
	for i, one := range terms {
		for from := 0; found&(1<<i) == 0; from++ {
			at := bytes.Index(lower[from:], []byte(one.text))
			if at < 0 {
				break
			}
			if from += at; startsWord(content, from) {
				found |= 1 << i
			}
		}
	}
	return found
}

// startsWord finds "port" in "listenPort" and "HTTP_PORT", but not in "import".
func startsWord(content []byte, at int) bool {
	before, _ := utf8.DecodeLastRune(content[:at])
	first, _ := utf8.DecodeRune(content[at:])
	if unicode.IsDigit(first) {
		return !unicode.IsDigit(before)
	}
	return !unicode.IsLower(before) && !unicode.IsUpper(before) || unicode.IsUpper(first) && unicode.IsLower(before)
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
	path              string
	score             float64
	naming            int
	share             float64 // of the request's words
	inContent, inPath termSet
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

// rank orders files by the rare words that their paths and contents share with a request, best first.
// Those that it names, and the favoured ones, come before all others.
func (g *Guide) rank(ctx context.Context, request string, favoured []string) ([]candidate, error) {
	terms := termsOf(request)
	files := slices.DeleteFunc(g.paths(nil), g.env.Withheld)
	inContent, sizes := map[string]termSet{}, map[string]int{}
	skipped, err := g.env.Search.Each(ctx, files, maxRankedSize, func(name string, doc *text.Document) {
		if inContent[name] = termsIn(terms, doc.Bytes()); inContent[name] != 0 {
			sizes[name] = len(doc.Bytes())
		}
	})
	ranked, holdings := make([]candidate, len(files)), make([]termSet, len(files))
	var anywhere termSet
	for i, name := range files {
		ranked[i] = candidate{path: name, inContent: inContent[name], inPath: termsIn(terms, []byte(name))}
		holdings[i] = ranked[i].inContent | ranked[i].inPath
		anywhere |= holdings[i]
	}
	g.terms, g.absent = weigh(terms, holdings), nil
	for i, one := range terms {
		if anywhere&(1<<i) == 0 && len(skipped[search.TooLarge]) == 0 {
			g.absent = append(g.absent, one.text)
		}
	}
	wantsValue := !fixCue.MatchString(request) && !readsAsQuestion(g.request)
	for i := range ranked {
		one := &ranked[i]
		// A long file holds more words by chance.
		chance := 1 + math.Log1p(float64(sizes[one.path])/typicalSize)/8
		if one.score = one.inContent.weight(g.terms)/chance + pathWeight*one.inPath.weight(g.terms); wantsValue && settingsFile.MatchString(one.path) {
			one.score *= settingsWeight
		}
		one.share = float64(bits.OnesCount32(uint32(holdings[i]))) / float64(max(len(terms), 1))
		if slices.Contains(g.named, one.path) || len(g.named) == 0 && slices.Contains(favoured, one.path) {
			one.naming = 1
		}
	}
	ranked = slices.DeleteFunc(ranked, func(one candidate) bool { return one.score == 0 && one.naming == 0 })
	slices.SortStableFunc(ranked, func(a, b candidate) int { return cmp.Or(b.naming-a.naming, cmp.Compare(b.score, a.score)) })
	return ranked, err
}

// mentioned gives the paths that some sentence spells out. A name alone means the file at the root,
// or else all that have it.
func mentioned(sentences, paths []string) (named []string) {
	tokens := tokenPattern.FindAllString(strings.Join(sentences, "\n"), -1)
	spelled := func(name string) bool {
		name = strings.ToLower(name)
		// A bare word is as likely to be prose.
		return strings.ContainsAny(name, "./") && slices.Contains(tokens, strings.TrimPrefix(name, "."))
	}
	for _, name := range paths {
		if spelled(name) || spelled(path.Base(name)) && !slices.Contains(paths, path.Base(name)) {
			named = append(named, name)
		}
	}
	return named
}
