package each

import (
	"bytes"
	"cmp"
	"slices"
	"unicode/utf8"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/passage"
)

const (
	passageSize = 600
	// A passage fits the question if it scores at least this share of the best.
	fittingShare = 0.6
)

// passages are a text's, in order, and each is known by its place among them.
type passages struct {
	text documentapi.Text
	all  []passage.Passage
}

// cut also divides a long line, which would otherwise fit no window.
func cut(text documentapi.Text) passages {
	p := passages{text: text}
	for _, whole := range passage.Split(text, passageSize) {
		for whole.End-whole.Start > 2*passageSize {
			piece := whole
			piece.End = whole.Start + breakIn(text.Lines[whole.Start:whole.Start+2*passageSize])
			p.all, whole.Start = append(p.all, piece), piece.End
		}
		p.all = append(p.all, whole)
	}
	return p
}

// breakIn prefers the end of a sentence, and then of a word.
func breakIn(text []byte) int {
	for _, ending := range []string{". ", "。", " "} {
		if at := bytes.LastIndex(text, []byte(ending)); at > len(text)/3 {
			return at + len(ending)
		}
	}
	end := len(text) - 1
	for end > len(text)-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	return end
}

// fitting gives the passages that fit any of some columns, and as many of the next best as there is room for. The first
// passage leads those, since it says whose file this is in words that no question has.
func (p passages) fitting(columns []wording, room int) (chosen []int) {
	scores, order := make([]float64, len(p.all)), make([]int, len(p.all))
	for _, column := range columns {
		own := p.scores(column.Question)
		for i, score := range p.scores(column.Words) {
			own[i] += score
		}
		best := slices.Max(append(own, 0))
		for i := range scores {
			scores[i] = max(scores[i], own[i]/cmp.Or(best, 1))
		}
	}
	for i := range order {
		order[i] = i
	}
	if len(scores) > 0 {
		scores[0] = max(scores[0], fittingShare*0.99)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	for _, i := range order {
		if room -= p.size(i); scores[i] < fittingShare && room < 0 && len(chosen) > 0 {
			break
		}
		chosen = append(chosen, i)
	}
	return chosen
}

// scores gives each passage's score for some words, as a share of the best.
func (p passages) scores(words string) []float64 {
	ranking := passage.NewRanking(words)
	ranking.Add(0, "", p.text.Lines, p.all)
	scores, ranked := make([]float64, len(p.all)), ranking.Best()
	for _, one := range ranked {
		scores[p.holding(one.Start)] = one.Score / ranked[0].Score
	}
	return scores
}

func (p passages) holding(offset int) int {
	at, _ := slices.BinarySearchFunc(p.all, offset, func(one passage.Passage, offset int) int { return cmp.Compare(one.End-1, offset) })
	return at
}

func (p passages) size(i int) int { return p.all[i].End - p.all[i].Start }

// excerpts packs passages in the order given, and puts those of each excerpt in the file's order.
func (p passages) excerpts(chosen []int, room int) (all [][]int) {
	used := 0
	for _, i := range chosen {
		if used += p.size(i); len(all) == 0 || used > room {
			all, used = append(all, nil), p.size(i)
		}
		all[len(all)-1] = append(all[len(all)-1], i)
	}
	for _, excerpt := range all {
		slices.Sort(excerpt)
	}
	return all
}

// texts joins the passages of an excerpt that follow each other, since a sentence may run on.
func (p passages) texts(excerpt []int) (texts [][]byte) {
	for n, at := range excerpt {
		start := p.all[at].Start
		if n > 0 && excerpt[n-1] == at-1 {
			start, texts = start-len(texts[len(texts)-1]), texts[:len(texts)-1]
		}
		texts = append(texts, p.text.Lines[start:p.all[at].End])
	}
	return texts
}
