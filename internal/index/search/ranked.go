package search

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/passage"
	"alcove/internal/platform/pace"
	"alcove/internal/platform/xslices"
	"alcove/internal/workspace/text"
)

const (
	// Larger text files are data or logs, and would take seconds.
	maxRankedSize = 8 << 20
	maxPassages   = 8
	// perFile is how many of a file's passages come before the other files' turn.
	perFile = 2
	// closeEnough is the share of a file's next passage's score that another file needs, to go before it.
	closeEnough = 0.5
)

// Passage is a run of lines that fits a question. Its text is cut if it is too long for its share of the page.
type Passage struct {
	Path        string
	First, Last int
	Place       Place
	Text        string
	Score       float64
}

// rank answers a Query that is Ranked.
func (p *Project) rank(ctx context.Context, query Query, paths []string, found *Found) error {
	if strings.TrimSpace(query.Text) == "" {
		return errors.New("the query is empty; give the question or its key words")
	}
	ranking, pacer := passage.NewRanking(query.Text), new(pace.Pacer)
	var added []string
	isDocument := map[string]bool{}
	err := p.visit(ctx, query, paths, found, p.passagesOf(ctx, query, func(name string, file document, inDocument bool) {
		words := wordsOf(name, file.Lines, inDocument)
		for some := range slices.Chunk(passage.Split(documentapi.Text{Lines: words, Places: file.Places}, passage.Size), 256) {
			if pacer.Breathe(ctx) == nil {
				ranking.Add(len(added), titleOf(name), words, some)
			}
		}
		added, isDocument[name] = append(added, name), inDocument
	}))
	if err != nil {
		return err
	}
	size := query.room(found)
	count := min(max(size/(passage.Size*5/4), 1), maxPassages)
	skipped := (max(query.Page, 1) - 1) * count
	best, opened, err := p.bestWhenMasked(ctx, query, ranking, added, isDocument, skipped+count+1)
	if err != nil {
		return err
	}
	// Only a page that follows is told of, since no more have been masked.
	found.Pages = (len(best) + count - 1) / count
	best = best[min(skipped, len(best)):min(skipped+count, len(best))]
	shown := make([]Passage, len(best))
	show := func(name string, file maskedFile) {
		for i, one := range best {
			if added[one.Text] == name {
				shown[i] = query.passageOf(name, file.words, one.Passage, size/count)
				if isDocument[name] {
					shown[i].Place = file.placeOf(one.First, nil)
					shown[i].Place.Label = file.PlaceOf(one.First).Label
				}
			}
		}
	}
	var again []string
	for _, name := range slices.Compact(slices.Sorted(slices.Values(xslices.Map(best, func(one passage.Hit) string { return added[one.Text] })))) {
		if file := opened[name]; file.words != nil {
			show(name, file)
		} else {
			again = append(again, name)
		}
	}
	err = p.reopen(ctx, again, isDocument, p.passagesOf(ctx, query, func(name string, file document, inDocument bool) {
		show(name, maskedFile{query.maskedWords(name, file.Text, inDocument), file})
	}))
	found.Passages = slices.DeleteFunc(shown, func(one Passage) bool { return one.Text == "" })
	found.Total = len(found.Passages)
	return cmp.Or(err, ctx.Err())
}

// bestWhenMasked ranks whatever decides a page again as the masks leave it, so that neither the order nor the number of
// pages can confirm a guess at a secret. Masking all files first would take seconds. Added names the ranking's texts.
func (p *Project) bestWhenMasked(
	ctx context.Context, query Query, ranking *passage.Ranking, added []string, isDocument map[string]bool, count int,
) (best []passage.Hit, opened map[string]maskedFile, err error) {
	opened = map[string]maskedFile{}
	for corrected := true; corrected && err == nil; {
		best, corrected = spread(ranking.Best(), count), false
		numbers := map[string][]int{}
		for _, one := range best {
			if _, done := opened[added[one.Text]]; !done && !slices.Contains(numbers[added[one.Text]], one.Text) {
				numbers[added[one.Text]] = append(numbers[added[one.Text]], one.Text)
			}
		}
		err = p.reopen(ctx, slices.Sorted(maps.Keys(numbers)), isDocument, p.passagesOf(ctx, query, func(name string, file document, inDocument bool) {
			words := query.maskedWords(name, file.Text, inDocument)
			if !bytes.Equal(words, wordsOf(name, file.Lines, inDocument)) {
				passages := passage.Split(documentapi.Text{Lines: words, Places: file.Places}, passage.Size)
				for _, number := range numbers[name] {
					ranking.Correct(number, titleOf(name), words, passages)
				}
				corrected = true
			}
			if opened[name] = (maskedFile{}); len(opened) <= 2*maxPassages {
				opened[name] = maskedFile{words, file}
			}
		}))
	}
	return best, opened, err
}

// passagesOf visits text files and documents alike.
func (p *Project) passagesOf(ctx context.Context, query Query, visit func(name string, file document, inDocument bool)) visitor {
	return visitor{
		texts: func(paths []string) (Skipped, error) {
			if query.OnlyDocuments {
				return Skipped{}, nil
			}
			return p.index.scan(ctx, scan{paths: paths, maxSize: maxRankedSize, visit: func(i int, file *content) {
				data, _ := query.inLikelyEncoding(file).lines(false)
				visit(paths[i], document{Text: documentapi.Text{Lines: data}}, false)
			}})
		},
		document: func(name string, file document) { visit(name, file, true) },
	}
}

func wordsOf(name string, lines []byte, inDocument bool) []byte {
	if !inDocument && isWebPage(name) {
		lines, _ = untag(lines)
	}
	return lines
}

// maskedFile is a file with the words that may be shown of it. Only a page's worth of them is kept.
type maskedFile struct {
	words []byte
	document
}

// maskedWords masks a web page twice, since a secret may be known by its tags or be cut up by them.
func (q Query) maskedWords(name string, text documentapi.Text, inDocument bool) []byte {
	words := wordsOf(name, q.redacted(name, text), inDocument)
	if !inDocument && isWebPage(name) {
		return q.redacted(name, documentapi.Text{Lines: words})
	}
	return words
}

func titleOf(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// spread picks the best so many passages, and keeps one file from filling a page while others fit nearly as well.
func spread(ranked []passage.Hit, count int) (picked []passage.Hit) {
	var held []passage.Hit
	taken := map[int]int{}
	for _, one := range ranked {
		for ; len(held) > 0 && one.Score < held[0].Score*closeEnough; held = held[1:] {
			picked = append(picked, held[0])
		}
		if len(picked) >= count {
			break
		}
		if taken[one.Text]++; taken[one.Text] > perFile {
			held = append(held, one)
		} else {
			picked = append(picked, one)
		}
	}
	picked = append(picked, held...)
	return picked[:min(len(picked), count)]
}

// passageOf takes a passage from masked lines. It has no text if only a secret made it fit.
func (q Query) passageOf(name string, lines []byte, at passage.Passage, room int) Passage {
	const heading = 60 // for its place and line numbers
	one := Passage{Path: name, Score: at.Score}
	var kept [][]byte
	number := 0
	for line := range bytes.Lines(lines) {
		if number++; number > at.Last {
			break
		}
		if number >= at.First && (kept != nil || len(bytes.TrimSpace(line)) > 0) {
			kept, one.First = append(kept, bytes.TrimRight(line, "\r\n")), cmp.Or(one.First, number)
		}
	}
	whole, ranking := bytes.TrimRight(bytes.Join(kept, newline), " \t\n"), passage.NewRanking(q.Text)
	if ranking.Add(0, titleOf(name), whole, []passage.Passage{{End: len(whole)}}); len(ranking.Best()) == 0 {
		return one
	}
	room = max(room-heading-len(name), passage.Size/8)
	if start := ranking.FirstTerm(whole) - room/4; len(whole) > room && start > room/2 { // it would be cut before what fits
		start += bytes.IndexByte(whole[start:start+room/4], ' ') + 1
		one.First, whole = one.First+bytes.Count(whole[:start], newline), append([]byte(ellipsis), whole[start:]...)
	}
	var cut bool
	if one.Text, cut = text.Clip(strings.ToValidUTF8(string(whole), "?"), room); cut {
		one.Text += ellipsis
	}
	one.Last = one.First + strings.Count(one.Text, "\n")
	return one
}
