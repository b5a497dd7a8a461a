package guide

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/platform/xslices"
	"alcove/internal/workspace/filetype"
)

const (
	// answerBytes is what an answer is drawn from. It is twice that where no line fits well.
	answerBytes  = 750
	answerTokens = 500
	// maxCompared is how many texts are read together, and maxAlike how many of one collection.
	maxCompared, maxAlike = 3, 6
	// maxReadings bounds the answers that are tried for one question.
	maxReadings = 2
	// closeTable is the share of the best score from which a table is tried.
	closeTable = 0.5
	// notFound is how answer.txt teaches the model to say that the excerpts do not tell.
	notFound = "NOT FOUND"
)

// answer goes down the ranking until something tells: the files' own lines, a query, or each file of a collection.
func (j *job) answer(ctx context.Context, s step) error {
	if len(j.files) == 0 {
		return j.as(ctx, "chat", s)
	}
	o, err := j.locate(ctx, &s, anyFile)
	if err != nil {
		return err
	}
	// The model can tell that a text has no answer, but a query nearly always gives one. So texts that fit better come first.
	mayQuery := s.kind != "ask" || len(o.Matches) == 0 || slices.Contains(s.tried, "files")
	left := j.readingOrder(ctx, s, o)
	for try := range maxReadings {
		if mayQuery && (try > 0 || len(left) == 0 || slices.ContainsFunc(o.Near(leading), filetype.IsTable)) {
			table, err := j.pickTable(ctx, &s, o)
			if mayQuery = false; err != nil {
				return err
			} else if table != "" {
				left = slices.Insert(left, 0, table)
			}
		}
		if len(left) == 0 {
			break
		}
		used, alike := left[:1], j.collectionFor(s, o, left[0])
		switch {
		case filetype.IsTable(left[0]):
			if err = j.answerByQuery(ctx, s, left[0]); errors.Is(err, errOneValue) || errors.Is(err, errElsewhere) && o.named {
				err = j.answerFrom(ctx, s, used, o)
			}
		case alike != "" && try == 0:
			used = xslices.Filter(j.matching(alike), isProse)
			err = j.answerAcross(ctx, s, alike, used, o)
		default:
			used = j.readTogether(o, left, try == 0)
			err = j.answerFrom(ctx, s, used, o)
		}
		if !errors.Is(err, errElsewhere) {
			return err
		}
		left = xslices.Filter(left, func(name string) bool {
			return !slices.Contains(used, name) && (!filetype.IsTable(name) || !filetype.IsTable(used[0]) || s.kind == "ask")
		})
	}
	return j.notThere(ctx, s, o, "I could not find that in this folder. Which file should I look in?")
}

// readingOrder is the ranking without old versions and weak tables. A text goes ahead of a table that only mentions the subject.
func (j *job) readingOrder(ctx context.Context, s step, o overview) []string {
	files := xslices.Filter(o.Paths(), func(name string) bool {
		return name == o.Matches[0].Path || !o.IsSuperseded(name) && look.HasText(name) && (!filetype.IsTable(name) || slices.Contains(o.Near(closeTable), name))
	})
	if at := slices.IndexFunc(files, isProse); s.kind == "ask" && at > 0 && o.Share(files[at]) >= nearlyBest && j.onlyMentions(ctx, files[0], o.Terms) {
		return slices.Concat(files[at:at+1], files[:at], files[at+1:])
	}
	return files
}

// onlyMentions is true of a table that has some of the terms in its rows, but none in its name or columns.
func (j *job) onlyMentions(ctx context.Context, name string, terms look.Terms) bool {
	p, _ := j.pageOf(ctx, name, look.Focus{Terms: terms}) // reading it will tell of a failure
	return p.grid != nil && terms.Written().Held(path.Base(p.title())+" "+rowText(p.rows[p.header])) == 0
}

// readTogether gives the next text, and those to read with it. At first these must fit nearly as well.
func (j *job) readTogether(o overview, left []string, atFirst bool) []string {
	const nearly = 0.62
	texts := first(xslices.Filter(left, func(name string) bool {
		return name == left[0] || !filetype.IsTable(name) && look.HasText(name) && (!atFirst || slices.Contains(o.Near(nearly), name))
	}), maxCompared)
	// Files of one name in several folders belong together, or a comparison would lack some.
	for _, name := range texts {
		if alike := j.namesakes(name); len(alike) <= maxAlike && !o.named {
			texts = append(texts, xslices.Filter(alike, func(other string) bool {
				return slices.Contains(o.Near(closeSecond), other) && !slices.Contains(texts, other)
			})...)
		}
	}
	return texts
}

func (j *job) answerFrom(ctx context.Context, s step, files []string, o overview) error {
	pages, err := j.pagesOf(ctx, files, o, look.Focus{Room: o.roomFor(answerBytes)})
	if err != nil {
		return err
	}
	message := j.around(s, strings.Join(xslices.Map(pages, page.String), ""), strings.TrimSpace(j.languageOrder()))
	q := question{lesson: "answer", label: "Reading " + files[0], files: files, tokens: answerTokens, message: j.standing + message}
	return j.consult(ctx, q, func(reply string) error {
		// A figure that is not in a table's lines is the model's own arithmetic.
		if reply == "" || strings.Contains(reply, notFound) || slices.ContainsFunc(files, filetype.IsTable) && len(ungrounded(reply, message)) > 0 {
			return errElsewhere
		}
		j.known += "Known: " + brief(reply, recalledBytes) + "\n"
		j.tell(reply, files...)
		j.citeBest(reply, o.Terms, pages)
		return nil
	})
}

func (j *job) languageOrder() string { return "\nAnswer in " + cmp.Or(j.language, "English") + "." }

// citeBest attaches the line that has most of the answer. Asked for its source, a small model names the wrong file.
func (j *job) citeBest(reply string, asked look.Terms, pages []page) {
	said, all := look.TermsOf(reply), entriesOf(pages)
	if len(all) == 0 {
		return
	}
	fit := func(e entry) float64 { return said.Fit(e.Text) + asked.Fit(e.Text)/100 }
	best := slices.MaxFunc(all, func(a, b entry) int { return cmp.Compare(fit(a), fit(b)) })
	if fit(best) < 1 {
		best.Text = ""
	}
	j.cite(best.Text, code(best.path))
}
