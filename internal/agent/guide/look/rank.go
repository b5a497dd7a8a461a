package look

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"alcove/internal/index/search"
	"alcove/internal/platform/xslices"
	"alcove/internal/tool"
	"alcove/internal/workspace/filetype"
)

const (
	// pathWeight makes a word in a file's name count for more than one in its content.
	pathWeight = 1.5
	// typicalSize is the size above which a file is taken to hold some of the words by chance.
	typicalSize = 2000
	// maxRankedSize leaves data dumps to be ranked by their names alone.
	maxRankedSize = 2 << 20
	// finalists is how many of the best files are looked at line by line.
	finalists = 12
	// documentsWait is how long documents may take to be read, since the answer may be in any of them.
	documentsWait = time.Minute
)

// Ranking is the files that fit some words, best first.
type Ranking struct {
	Terms   Terms
	Matches []Match
	// Unread names the documents that could not be searched.
	Unread string
}

// Match is a file with the line that fits best, which is empty if only its name does.
type Match struct {
	Path, Line string
	Score      float64

	size              int
	inContent, inPath uint32
	inLine            float64
}

// Paths gives those of the matches.
func (r Ranking) Paths() []string {
	return xslices.Map(r.Matches, func(one Match) string { return one.Path })
}

// Rank orders some sorted files by the rare words that their paths and contents share with a text.
func Rank(ctx context.Context, env *tool.Env, files []string, text string) (ranking Ranking, err error) {
	files = xslices.Filter(files, func(name string) bool { return !env.Withheld(name) })
	if ranking.Terms = TermsOf(text); len(ranking.Terms) == 0 {
		return ranking, nil
	}
	if err = ranking.scan(ctx, env, files, text); err != nil {
		return ranking, err
	}
	ranking.order()
	ranking.Matches = ranking.Matches[:min(len(ranking.Matches), finalists)]
	for i := range ranking.Matches {
		if one := &ranking.Matches[i]; one.inContent != 0 && one.Line == "" {
			if view, err := env.View(ctx, one.Path); err == nil {
				one.takeBestLine(ranking.Terms, string(view.Bytes()))
			}
		}
	}
	ranking.order()
	return ranking, ctx.Err()
}

// scan finds which of the terms each file holds, and from that their weights.
func (r *Ranking) scan(ctx context.Context, env *tool.Env, files []string, text string) error {
	words := r.Terms.Words()
	matches := xslices.Map(files, func(name string) Match { return Match{Path: name, inPath: search.WordsIn(words, []byte(name))} })
	held, err := env.Search.Holding(ctx, search.Probe{Paths: files, Words: words, MaxSize: maxRankedSize})
	for _, one := range held.Files {
		at, _ := slices.BinarySearch(files, one.Path)
		matches[at].inContent, matches[at].size = one.Words, one.Size
	}
	passages := map[int]string{}
	if err == nil && slices.ContainsFunc(files, filetype.MayBeReadable) {
		var found search.Found
		found, err = env.RankDocuments(ctx, text, documentsWait)
		r.Unread = env.DocumentGaps(found, env.Budget/10)
		for _, one := range found.Passages {
			if at, listed := slices.BinarySearch(files, one.Path); listed {
				passages[at] += one.Text + "\n"
			}
		}
	}
	for at, passage := range passages {
		matches[at].inContent, matches[at].size = search.WordsIn(words, []byte(passage)), 0
	}
	r.Terms = r.Terms.weighed(xslices.Map(matches, func(one Match) uint32 { return one.inContent | one.inPath }))
	for at, passage := range passages {
		matches[at].takeBestLine(r.Terms, passage)
	}
	r.Matches = xslices.Filter(matches, func(one Match) bool { return one.inContent|one.inPath != 0 })
	return err
}

func (m *Match) takeBestLine(terms Terms, content string) {
	words := terms.Words()
	for _, piece := range piecesOf(Lines(content)) {
		if fit := terms.weightOf(search.WordsIn(words, []byte(piece.Text))); fit > m.inLine {
			m.inLine, m.Line = fit, piece.Text
		}
	}
}

func (r *Ranking) order() {
	for i, one := range r.Matches {
		chance := 1 + math.Log(max(float64(one.size)/typicalSize, 1))/6
		r.Matches[i].Score = r.Terms.weightOf(one.inContent)/chance + one.inLine/2 + pathWeight*r.Terms.weightOf(one.inPath)
	}
	slices.SortStableFunc(r.Matches, func(a, b Match) int { return cmp.Compare(b.Score, a.Score) })
}
