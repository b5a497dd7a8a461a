package look

import (
	"path"
	"slices"
	"strings"

	"alcove/internal/platform/lazyregexp"
	"alcove/internal/platform/xslices"
)

var (
	yearInName = lazyregexp.New(`(?:19|20)\d\d`)
	nameWord   = lazyregexp.New(`\pL+`)
)

// IsEarlier reports whether a name has a year, and another name a later one or none.
func IsEarlier(name, other string) bool {
	own, others := yearInName.FindString(name), yearInName.FindString(other)
	return own != "" && (others == "" || own < others)
}

// supersedes reports whether people mean this file when they speak of another that is much like it. The other is put
// away in a folder below, is an earlier year's, or has an addition to the name, as drafts and copies do.
func (m Match) supersedes(other Match) bool {
	wordsOf := func(name string) []string { return nameWord.FindAllString(strings.ToLower(path.Base(name)), -1) }
	own, others, dir := wordsOf(m.Path), wordsOf(other.Path), path.Dir(m.Path)
	if len(own) < 2 || len(others) < 2 || own[0] != others[0] || !slices.Contains(others, own[len(own)-1]) {
		return false
	}
	named := !slices.ContainsFunc(own, func(word string) bool { return !slices.Contains(others, word) })
	switch {
	case !named && !m.readsLike(other):
		return false
	case IsEarlier(m.Path, other.Path) && yearInName.MatchString(other.Path):
		return false
	}
	return dir != "." && strings.HasPrefix(path.Dir(other.Path), dir+"/") && !IsEarlier(m.Path, other.Path) ||
		IsEarlier(other.Path, m.Path) && (yearInName.MatchString(m.Path) || dir == path.Dir(other.Path) || dir == ".") ||
		named && dir == path.Dir(other.Path) && (len(others) > len(own) && m.readsLike(other) || strings.Count(other.Path, "(") > strings.Count(m.Path, "("))
}

// readsLike is true of two texts that start alike, or share a third of their sentences.
func (m Match) readsLike(other Match) bool {
	texts := map[string]bool{}
	for _, piece := range other.pieces {
		texts[piece.Text] = true
	}
	shared := xslices.Filter(m.pieces, func(piece Piece) bool { return texts[piece.Text] })
	return len(shared) > 0 && (m.pieces[0].Text == other.pieces[0].Text || 3*len(shared) >= len(m.pieces))
}

// demoteSuperseded lowers each file that has a current version, unless it has words of the request which that lacks.
func (r *Ranking) demoteSuperseded() {
	best := r.Matches[:min(len(r.Matches), 2*finalists)]
	for i, one := range best {
		at := slices.IndexFunc(best, func(other Match) bool { return one.inPath&^other.inPath == 0 && other.supersedes(one) })
		if at >= 0 {
			best[i].Score, best[i].supersededBy = one.Score*supersededShare, best[at].Path
		}
	}
	r.sort()
}
