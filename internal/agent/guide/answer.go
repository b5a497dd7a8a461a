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
	answerBytes  = 1400
	answerTokens = 500
	maxCompared  = 3
	// notFound is how answer.txt teaches the model to say that the excerpts do not tell.
	notFound = "NOT FOUND"
)

// answer replies from the files' own lines, by a query where the file is a table, or by asking each file of a folder.
func (j *job) answer(ctx context.Context, s step) error {
	q := quest{maxCompared, anyFile, j.collections, "I could not find that in this folder. Which file should I look in?"}
	if len(j.files) == 0 {
		return j.as(ctx, "chat", s)
	}
	var read []string
	readOnce := func(files []string, terms look.Terms) error {
		if files = xslices.Filter(files, func(name string) bool { return !isCollection(name) && !slices.Contains(read, name) }); len(files) == 0 {
			return errElsewhere
		}
		read = append(read, files...)
		return j.answerFrom(ctx, s, slices.Compact(files), terms)
	}
	return j.locate(ctx, s, q, func(chosen []string, o overview) error {
		// A list drawn from a few of several like files would be short.
		all := j.collectionOf(chosen[0])
		if isCollection(chosen[0]) || all != "" && len(o.choices) > 0 && (s.kind == "list" || len(chosen) > 2 && j.collectionOf(chosen[2]) == all) {
			return j.askEach(ctx, s, all, "")
		}
		// The text that matches best is read too. The model can tell that a text has no answer, but a query always gives one.
		best := xslices.Filter(o.hinted[:min(len(o.hinted), 1)], func(name string) bool { return !filetype.IsTable(name) && !slices.Contains(chosen, name) })
		if !filetype.IsTable(chosen[0]) {
			return readOnce(append(chosen, best...), o.Terms)
		}
		err := errElsewhere
		if !slices.Contains(o.hinted, chosen[0]) {
			err = readOnce(best, o.Terms)
		}
		if len(o.choices) > 0 && !slices.Contains(o.Paths(), chosen[0]) && errors.Is(err, errElsewhere) {
			return readOnce(chosen[:1], o.Terms) // a table without a word of the question is only a guess
		}
		if s.synonyms = strings.Join(o.Terms.Words(), " "); errors.Is(err, errElsewhere) {
			err = j.answerByQuery(ctx, s, chosen[0])
		}
		if errors.Is(err, errElsewhere) {
			return readOnce(chosen[:1], o.Terms)
		}
		return err
	})
}

func (j *job) answerFrom(ctx context.Context, s step, files []string, terms look.Terms) (err error) {
	room, message, excerpts := max(answerBytes/len(files), answerBytes/2), "", map[string]look.Excerpt{}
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

func (j *job) languageOrder() string {
	if j.inEnglish() {
		return ""
	}
	return "\nAnswer in " + j.language + "."
}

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
