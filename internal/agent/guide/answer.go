package guide

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/platform/xslices"
	"alcove/internal/workspace/filetype"
)

const (
	// answerBytes is what an answer is drawn from. A file that the user has named gets twice that.
	answerBytes  = 1300
	answerTokens = 500
	// maxCompared is how many texts are read together, and maxAlike how many of one collection.
	maxCompared, maxAlike = 3, 6
	// maxReadings bounds the answers that are tried for one question.
	maxReadings = 3
	// tableShare is what it adds to a table's score that the question is for a sum or a list.
	tableShare = 0.35
	// closeTable is the share of the best score from which a second table is tried.
	closeTable = 0.7
	// notFound is how answer.txt teaches the model to say that the excerpts do not tell.
	notFound = "NOT FOUND"
)

// answer goes down the ranking until something tells: the files' own lines, a query, or each file of a collection.
func (j *job) answer(ctx context.Context, s step) error {
	if len(j.files) == 0 {
		return j.as(ctx, "chat", s)
	}
	o, picked, err := j.locate(ctx, &s, anyFile, true)
	if err != nil {
		return err
	}
	if s.kind != "ask" {
		o.Favour(xslices.Filter(o.Paths(), func(name string) bool { return filetype.IsTable(name) && (s.kind == "list" || j.hasFigures(ctx, name)) }), tableShare)
	}
	// The model can tell that a text has no answer, but a query nearly always gives one.
	left := xslices.Filter(o.Paths(), func(name string) bool {
		return slices.Contains(o.Near(closeSecond), name) || filetype.IsTable(name) == (s.kind != "ask") && look.HasText(name)
	})
	for try := 0; try < maxReadings && len(left) > 0; try++ {
		used, alike := left[:1], j.collectionFor(s, o, picked, left[0])
		switch {
		case filetype.IsTable(left[0]):
			if err = j.answerByQuery(ctx, s, left[0]); errors.Is(err, errElsewhere) && len(j.named(ctx, s)) > 0 {
				err = j.answerFrom(ctx, s, used, o.Terms)
			}
		case alike != "" && try == 0:
			used = xslices.Filter(j.matching(alike), isProse)
			err = j.answerAcross(ctx, s, alike, used, o)
		default:
			used = j.readTogether(o, left, try == 0)
			err = j.answerFrom(ctx, s, used, o.Terms)
		}
		if !errors.Is(err, errElsewhere) {
			return err
		}
		near := o.Near(closeTable)
		left = xslices.Filter(left, func(name string) bool {
			return !slices.Contains(used, name) && (!filetype.IsTable(name) || !filetype.IsTable(used[0]) || slices.Contains(near, name))
		})
	}
	return j.notThere(ctx, s, o, "I could not find that in this folder. Which file should I look in?")
}

// readTogether gives the next text, and those to read with it. At first these must fit nearly as well.
func (j *job) readTogether(o overview, left []string, atFirst bool) []string {
	const nearly = 0.62
	texts := first(xslices.Filter(left, func(name string) bool {
		return name == left[0] || !filetype.IsTable(name) && look.HasText(name) && (!atFirst || slices.Contains(o.Near(nearly), name))
	}), maxCompared)
	// Files of one name in several folders belong together, or a comparison would lack some.
	for _, name := range texts {
		if alike := j.namesakes(name); len(alike) <= maxAlike && len(o.choices) > 0 {
			texts = append(texts, xslices.Filter(alike, func(other string) bool {
				return slices.Contains(o.Near(closeSecond), other) && !slices.Contains(texts, other)
			})...)
		}
	}
	return texts
}

func (j *job) answerFrom(ctx context.Context, s step, files []string, terms look.Terms) (err error) {
	room, message, excerpts := max(answerBytes*2/(len(files)+1), answerBytes/4), "", map[string]look.Excerpt{}
	if len(j.named(ctx, s)) > 0 {
		room *= 2
	}
	for _, name := range files {
		excerpt, failure := j.excerpt(ctx, name, look.Focus{Terms: terms, Room: room})
		if err = cmp.Or(err, failure); failure == nil {
			excerpts[name], message = excerpt, message+shown(name, excerpt)
		}
	}
	if len(excerpts) == 0 {
		return err
	}
	message += j.wish(s)
	q := question{lesson: "answer", label: "Reading " + files[0], files: files, tokens: answerTokens, message: j.standing + message + j.languageOrder()}
	return j.consult(ctx, q, func(reply string) error {
		// A figure that is not in a table's lines is the model's own arithmetic.
		if reply == "" || strings.Contains(reply, notFound) || slices.ContainsFunc(files, filetype.IsTable) && len(ungrounded(reply, message)) > 0 {
			return errElsewhere
		}
		j.known += "Known: " + brief(reply, recalledBytes) + "\n"
		j.tell(reply, files...)
		j.citeBest(reply, terms, excerpts)
		return nil
	})
}

func (j *job) languageOrder() string { return "\nAnswer in " + cmp.Or(j.language, "English") + "." }

// citeBest attaches the line that has most of the answer. Asked for its source, a small model names the wrong file.
func (j *job) citeBest(reply string, asked look.Terms, excerpts map[string]look.Excerpt) {
	said, best, quote, source := look.TermsOf(reply), -1.0, "", ""
	for name, excerpt := range excerpts {
		for _, piece := range excerpt.Pieces {
			if fit := said.Fit(piece.Text) + asked.Fit(piece.Text)/100; fit > best || fit == best && name < source {
				best, quote, source = fit, piece.Text, name
			}
		}
	}
	if best < 1 || filetype.IsWorkbook(source) {
		quote = ""
	}
	j.cite(quote, code(source))
}
