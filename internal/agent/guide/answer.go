package guide

import (
	"context"
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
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
	return j.locate(ctx, s, q, func(chosen []string, terms look.Terms) error {
		if isCollection(chosen[0]) {
			return j.askEach(ctx, s, chosen[0], "")
		}
		if s.synonyms = strings.Join(terms.Words(), " "); filetype.IsTable(chosen[0]) {
			return j.answerByQuery(ctx, s, chosen[0])
		}
		return j.answerFrom(ctx, s, slices.DeleteFunc(chosen, isCollection), terms)
	})
}

func (j *job) answerFrom(ctx context.Context, s step, files []string, terms look.Terms) (err error) {
	room, message, excerpts := max(answerBytes/len(files), answerBytes/2), "", map[string]look.Excerpt{}
	if len(j.named(ctx, s)) > 0 {
		room *= 2
	}
	for _, name := range files {
		if excerpts[name], err = j.excerpt(ctx, name, look.Focus{Terms: terms, Room: room}); err != nil {
			return err
		}
		message += shown(name, excerpts[name])
	}
	message += j.wish(s)
	q := question{lesson: "answer", label: "Reading " + files[0], files: files, tokens: answerTokens, message: j.standing + message + j.languageOrder()}
	return j.consult(ctx, q, func(reply string) error {
		if reply == "" || strings.Contains(reply, notFound) {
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
