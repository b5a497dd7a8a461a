package guide

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"math/bits"
	"path"
	"slices"
	"strings"

	"alcove/internal/index/search"
	"alcove/internal/platform/lazyregexp"
	"alcove/internal/platform/xslices"
)

const (
	// pathWeight makes a word in a file's name count for more than one in its content.
	pathWeight = 1.5
	// settingsWeight prefers the file that holds a value to the code that uses it.
	settingsWeight = 1.3
	// typicalSize is the size above which a file is taken to hold some of the words by chance.
	typicalSize = 2000
	// maxRankedSize leaves data dumps to be ranked by their names alone.
	maxRankedSize = 2 << 20
	// finalists is how many of the best files are looked at line by line.
	finalists = 12
)

var (
	settingsFile = lazyregexp.New(`(?i)\.(?:json|ya?ml|toml|ini|cfg|conf|properties)$|(?:config|settings|const\w*|defaults)\.\w+$`)
	dataFile     = lazyregexp.New(`(?i)\.(?:json|ya?ml|toml|ini|cfg|conf|properties|[ct]sv|md|txt)$`)
)

type candidate struct {
	path              string
	size              int
	inContent, inPath termSet
	inLine            float64 // the weight of the words that stand together on its best line
	named             bool
	passages          []search.Passage // of a document, best first
	score             float64
}

// share is how much of the request a file has words for.
func (c candidate) share(terms []term) float64 {
	return float64(bits.OnesCount32(uint32(c.inContent|c.inPath))) / float64(max(len(terms), 1))
}

// rank orders files by the rare words that their paths and contents share with a request, best first.
// Those that it names, or else the favoured ones, come before all others.
func (g *Guide) rank(ctx context.Context, request string, favoured []string) ([]candidate, error) {
	ranked, err := g.scan(ctx, request)
	if len(g.named) > 0 {
		favoured = g.named
	}
	for i := range ranked {
		ranked[i].named = slices.Contains(favoured, ranked[i].path)
	}
	ranked = slices.DeleteFunc(ranked, func(one candidate) bool { return one.inContent|one.inPath == 0 && !one.named && one.passages == nil })
	g.order(ranked)
	ranked = ranked[:min(len(ranked), finalists)]
	for i, one := range ranked {
		if one.passages != nil {
			for line := range strings.Lines(one.passages[0].Text) {
				ranked[i].inLine = max(ranked[i].inLine, termsIn(g.terms, []byte(line)).weight(g.terms))
			}
		} else if one.inContent == 0 {
			continue
		} else if view, err := g.env.View(ctx, one.path); err == nil {
			for line := range bytes.Lines(view.Bytes()) {
				ranked[i].inLine = max(ranked[i].inLine, termsIn(g.terms, line).weight(g.terms))
			}
		}
	}
	g.order(ranked)
	return ranked, err
}

// scan finds which of a request's terms each file holds, and from that their weights.
func (g *Guide) scan(ctx context.Context, request string) ([]candidate, error) {
	terms := termsOf(request)
	files := slices.DeleteFunc(g.paths(nil), g.env.Withheld)
	found := make([]candidate, len(files))
	words := wordsOf(terms)
	held, err := g.env.Search.Holding(ctx, search.Probe{Paths: files, Words: words, MaxSize: maxRankedSize})
	for _, one := range held.Files {
		at, _ := slices.BinarySearch(files, one.Path)
		found[at].inContent, found[at].size = termSet(one.Words), one.Size
	}
	if err == nil {
		err = g.findPassages(ctx, request, terms, files, found)
	}
	holdings := make([]termSet, len(files))
	var anywhere termSet
	for i, name := range files {
		found[i].path, found[i].inPath = name, termSet(search.WordsIn(words, []byte(name)))
		holdings[i] = found[i].inContent | found[i].inPath
		anywhere |= holdings[i]
	}
	g.terms, g.absent = weigh(terms, holdings), nil
	for i, one := range terms {
		if anywhere&(1<<i) == 0 && len(held.Skipped[search.TooLarge]) == 0 {
			g.absent = append(g.absent, one.text)
		}
	}
	return found, err
}

func (g *Guide) order(candidates []candidate) {
	wantsValue := !fixCue.MatchString(g.request) && !readsAsQuestion(g.request)
	for i, one := range candidates {
		chance := 1 + math.Log(max(float64(one.size)/typicalSize, 1))/6
		score := one.inContent.weight(g.terms)/chance + one.inLine/2 + pathWeight*one.inPath.weight(g.terms)
		if wantsValue && settingsFile.MatchString(one.path) {
			score *= settingsWeight
		}
		candidates[i].score = score
	}
	byPassages(candidates)
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		if a.named != b.named {
			return map[bool]int{true: -1, false: 1}[a.named]
		}
		return cmp.Compare(b.score, a.score)
	})
}

// mentioned gives the paths that some sentence spells out. A name alone means the file at the root,
// or else all that have it.
func mentioned(sentences, paths []string) []string {
	tokens := tokenPattern.FindAllString(strings.Join(sentences, "\n"), -1)
	spelled := func(name string) bool {
		name = strings.ToLower(name)
		// A bare word is as likely to be prose.
		return strings.ContainsAny(name, "./") && slices.Contains(tokens, strings.TrimPrefix(name, "."))
	}
	return xslices.Filter(paths, func(name string) bool {
		return spelled(name) || spelled(path.Base(name)) && !slices.Contains(paths, path.Base(name))
	})
}
