package look

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"alcove/internal/index/search"
	"alcove/internal/platform/xslices"
	"alcove/internal/tool"
	"alcove/internal/workspace/filetype"
)

const (
	// A file's best line counts fully. These are the weights of a word in its path, near that line, and anywhere in it.
	pathWeight, nearWeight, contentWeight = 1.2, 0.5, 0.5
	// nameShare is the weight of a name among the other words.
	nameShare = 1.3
	// headerLines is how far down a table's header may be.
	headerLines = 4
	// typicalSize is the size above which a file is taken to hold some of the words by chance.
	typicalSize = 500
	// supersededShare is what is left of the score of last year's file, or of a copy.
	supersededShare = 0.6
	// maxRankedSize leaves data dumps to be ranked by their names alone.
	maxRankedSize = 2 << 20
	// maxRead is how many files are read line by line. The index, which forgives no typing slip, picks them.
	maxRead = 48
	// finalists is how many of the best files a ranking keeps.
	finalists = 12
	// documentsWait is how long documents may take to be read, since the answer may be in any of them.
	documentsWait = time.Minute
)

// Ranking is the files that fit some words, best first.
type Ranking struct {
	Terms   Terms
	Matches []Match
	// Unread are the documents that could not be searched. Photos are left out, since hardly any has words.
	Unread []string
	// written counts the files of each language.
	written map[string]int
	// vocabulary has the words of the files that were read.
	vocabulary map[string]bool
}

// Match is a file with the line that fits best, which is empty if only its name does.
type Match struct {
	Path, Line string
	Score      float64

	pieces            []Piece
	size              int
	inContent, inPath uint32
	supersededBy      string
	inPieces          []uint32
}

// Paths gives those of the matches.
func (r Ranking) Paths() []string {
	return xslices.Map(r.Matches, func(one Match) string { return one.Path })
}

// Near gives the files that have at least a share of the best score.
func (r Ranking) Near(share float64) []string {
	return Ranking{Matches: xslices.Filter(r.Matches, func(one Match) bool { return one.Score >= share*r.Matches[0].Score })}.Paths()
}

// Share is a file's score beside the best one.
func (r Ranking) Share(name string) float64 {
	if at := slices.Index(r.Paths(), name); at >= 0 {
		return r.Matches[at].Score / r.Matches[0].Score
	}
	return 0
}

// IsSuperseded reports whether a file has a current version among the matches.
func (r Ranking) IsSuperseded(name string) bool {
	return slices.ContainsFunc(r.Matches, func(one Match) bool { return one.Path == name && one.supersededBy != "" })
}

// Twins gives the best file and the others that fit by the very same line, if nothing in the request tells them apart.
func (r Ranking) Twins() []string {
	return Ranking{Matches: xslices.Filter(r.Matches, func(one Match) bool {
		best := r.Matches[0]
		return one.Line != "" && one.Line == best.Line && one.inPath == best.inPath && one.inContent == best.inContent && one.supersededBy == ""
	})}.Paths()
}

// Favour adds a share of the best score to some files, which need not have matched, or to their newer versions.
func (r *Ranking) Favour(paths []string, share float64) {
	bonus := share
	if len(r.Matches) > 0 {
		bonus *= r.Matches[0].Score
	}
	places := map[string]int{}
	for at, one := range r.Matches {
		places[one.Path] = at
	}
	for _, name := range paths[:min(len(paths), maxRead)] {
		at, known := places[name]
		if known && r.Matches[at].supersededBy != "" {
			name = r.Matches[at].supersededBy
			at, known = places[name]
		}
		if !known {
			at, r.Matches = len(r.Matches), append(r.Matches, Match{Path: name})
		}
		r.Matches[at].Score += bonus
	}
	r.sort()
}

// Keep is Favour for files that are meant even if there is a newer version.
func (r *Ranking) Keep(paths []string, share float64) {
	for i, one := range r.Matches {
		if slices.Contains(paths, one.Path) {
			r.Matches[i].supersededBy = ""
		}
	}
	r.Favour(paths, share)
}

func (r *Ranking) sort() {
	slices.SortStableFunc(r.Matches, func(a, b Match) int { return cmp.Compare(b.Score, a.Score) })
}

// Rank orders some sorted files by the rare words that their paths and contents share with the terms.
func Rank(ctx context.Context, env *tool.Env, files []string, terms Terms) (r Ranking, err error) {
	if r.Terms = terms; len(terms) == 0 {
		return r, nil
	}
	files, find := xslices.Filter(files, func(name string) bool { return !env.Withheld(name) }), terms.finder()
	r.Matches = xslices.Map(files, func(name string) Match { return Match{Path: name, inPath: find(name)} })
	passages, err := r.consultIndex(ctx, env, files)
	if err != nil {
		return r, err
	}
	r.score()
	read := 0
	r.written, r.vocabulary = map[string]int{}, map[string]bool{}
	for i := 0; i < len(r.Matches) && read < maxRead; i++ {
		one := &r.Matches[i]
		if !HasText(one.Path) {
			continue
		}
		read++
		content := contentOf(ctx, env, one.Path)
		if language := clearLanguage(content[:min(len(content), typicalSize)]); language != "" {
			r.written[language]++
		}
		one.size, content = len(content), content+"\n"+passages[one.Path] // which may lie past the first rows of a sheet
		eachWord(one.Path+" "+content, func(word string) { r.vocabulary[word] = true })
		one.pieces, one.inContent = piecesOf(Unwrapped(one.Path, Lines(content))), find(content)
		one.inPieces = xslices.Map(one.pieces, func(piece Piece) uint32 { return find(piece.Text) })
	}
	r.stressNames()
	r.score()
	r.demoteSuperseded()
	r.Matches = xslices.Filter(r.Matches[:min(len(r.Matches), finalists)], func(one Match) bool { return one.Score > 0 })
	return r, ctx.Err()
}

// consultIndex finds which of the terms each file holds, and gives the best passages of documents.
func (r *Ranking) consultIndex(ctx context.Context, env *tool.Env, files []string) (passages map[string]string, err error) {
	held, err := env.Search.Holding(ctx, search.Probe{Paths: files, Words: r.Terms.Words(), MaxSize: maxRankedSize})
	for _, one := range held.Files {
		at, _ := slices.BinarySearch(files, one.Path)
		r.Matches[at].inContent, r.Matches[at].size = one.Words, one.Size
	}
	if err != nil || !slices.ContainsFunc(files, filetype.MayBeReadable) {
		return nil, err
	}
	found, err := env.RankDocuments(ctx, strings.Join(xslices.Map(r.Terms, func(one Term) string { return one.key }), " "), documentsWait)
	r.Unread, passages = xslices.Filter(slices.Concat(found.Skipped[search.Pending], found.Scanned), HasText), map[string]string{}
	for _, one := range slices.Concat(found.Failed, found.Partial) {
		r.Unread = append(r.Unread, one.Path)
	}
	for _, one := range found.Passages {
		if at, listed := slices.BinarySearch(files, one.Path); listed {
			passages[one.Path] += one.Text + "\n"
			r.Matches[at].inContent |= r.Terms.finder()(one.Text)
		}
	}
	return passages, err
}

func (r *Ranking) score() {
	r.Terms = r.Terms.weighed(xslices.Map(r.Matches, func(one Match) uint32 { return one.inContent | one.inPath }))
	for i := range r.Matches {
		one := &r.Matches[i]
		passage, above, isTable := 0.0, one.inPath, filetype.IsTable(one.Path)
		for n, set := range one.inPieces {
			// The first line and a table's header speak for all below them, and a line of text for its neighbours.
			if n == 0 || n < headerLines && isTable {
				above |= set
			}
			near := one.inPieces[max(n-1, 0)] | one.inPieces[min(n+1, len(one.inPieces)-1)]
			if isTable {
				near = 0
			}
			if fit := r.Terms.weightOf(set&^one.inPath) + nearWeight*r.Terms.weightOf((near|above|set)&^(set&^one.inPath)); set != 0 && fit > passage {
				passage, one.Line = fit, one.pieces[n].Text
			}
		}
		chance := 1 + math.Log(max(float64(one.size)/typicalSize, 1))/3
		one.Score = contentWeight*r.Terms.weightOf(one.inContent)/chance + passage + pathWeight*r.Terms.weightOf(one.inPath)
	}
	r.sort()
}

// stressNames adds weight to the words that the files only ever write with a capital, since a name says most of where to look.
func (r *Ranking) stressNames() {
	var capital, small uint32
	find := r.Terms.finder()
	for _, one := range r.Matches {
		for n, piece := range one.pieces {
			if one.inPieces[n] == 0 {
				continue
			}
			eachWord(piece.Text, func(word string) {
				if first, _ := utf8.DecodeRuneInString(word); !unicode.IsUpper(first) {
					small |= find(word)
				} else if filetype.IsTable(one.Path) || !strings.HasPrefix(strings.TrimLeft(piece.Text, "#-*|0123456789. "), word) {
					capital |= find(word)
				}
			})
		}
	}
	r.Terms = slices.Clone(r.Terms)
	for i := range r.Terms {
		if capital&^small&(1<<i) != 0 && !r.Terms[i].proposed {
			r.Terms[i].share, r.Terms[i].isName = r.Terms[i].asName, true
		}
	}
}

// Languages gives the one or two that the files are written in, as far as their small words tell, or else the fallback.
func (r Ranking) Languages(fallback string) []string {
	names := slices.SortedFunc(maps.Keys(r.written), func(a, b string) int { return cmp.Or(r.written[b]-r.written[a], strings.Compare(a, b)) })
	if len(names) == 0 {
		return []string{fallback}
	}
	return slices.Sorted(slices.Values(names[:min(len(names), 2)]))
}
