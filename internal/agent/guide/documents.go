package guide

import (
	"context"
	"slices"
	"strings"
	"time"

	"alcove/internal/index/search"
	"alcove/internal/workspace/filetype"
	"alcove/internal/workspace/text"
)

// documentsWait is how long the first look waits for documents to be read, since the answer may be in any of them.
const documentsWait = time.Minute

func isDocument(name string) bool {
	return filetype.MayBeReadable(name) && filetype.Markup(name, nil) != filetype.WebPage
}

// wordHint names the arguments that a small model's list of tools leaves out.
const wordHint = `In a Word file, edit also takes "tracked": true for a tracked change, and "comment" for a margin comment. Use them only if asked.` + "\n"

func isWord(name string) bool { return filetype.Named(name) == filetype.Word }

// findPassages adds to the candidates, of which there is one for each of the sorted files, the documents' passages that fit a request.
func (g *Guide) findPassages(ctx context.Context, request string, terms []term, files []string, found []candidate) error {
	g.unread = ""
	// A document that an order does not name must not take the place of the file that it is about.
	isOrder := changeOrder.MatchString(g.request) && !readsAsQuestion(g.request)
	if isOrder || len(terms) == 0 || !slices.ContainsFunc(files, isDocument) {
		return nil
	}
	best, err := g.env.RankDocuments(ctx, request, documentsWait)
	g.unread = strings.TrimPrefix(g.env.DocumentGaps(best, g.env.Budget/10)+"\n", "\n")
	for _, one := range best.Passages {
		if at, listed := slices.BinarySearch(files, one.Path); listed {
			held := termsIn(terms, []byte(one.Text))
			if len(found[at].passages) == 0 {
				found[at].inContent, found[at].size = held, 0
			}
			found[at].inContent |= held
			found[at].passages = append(found[at].passages, one)
		}
	}
	return err
}

// byPassages puts the documents in the order of their best passages. The first keeps the score that sets it among other files.
func byPassages(candidates []candidate) {
	var score, fit float64
	for _, one := range candidates {
		if len(one.passages) > 0 {
			score, fit = max(score, one.score), max(fit, one.passages[0].Score)
		}
	}
	for i, one := range candidates {
		if len(one.passages) > 0 {
			candidates[i].score = score * one.passages[0].Score / fit
		}
	}
}

// passageSpans gives as many of a document's best passages as fit, in the document's order.
func passageSpans(passages []search.Passage, room int) (spans []text.Span) {
	for _, one := range passages {
		if room -= len(one.Text); room < 0 || one.Score < passages[0].Score*closeSecond {
			break
		}
		spans = append(spans, text.Span{First: one.First, Last: one.Last})
	}
	slices.SortFunc(spans, func(a, b text.Span) int { return a.First - b.First })
	return spans
}

// pages gives "; page 3, page 7" for the passages that are shown of a document with pages or slides.
func (e excerpt) pages() string {
	var labels []string
	for _, span := range e.spans {
		for _, one := range e.passages {
			if one.First == span.First && one.Place.Page > 0 {
				labels = append(labels, one.Place.Label)
			}
		}
	}
	if labels == nil {
		return ""
	}
	return "; " + strings.Join(slices.Compact(labels), ", ")
}
