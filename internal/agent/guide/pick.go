package guide

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/llm"
	"alcove/internal/platform/xslices"
	"alcove/internal/workspace/filetype"
)

var errNotCopied = errors.New("the line is not in the file")

// fillOnLines is fill for a question whose changes start with a copy of their line. If the model makes one up, or takes
// one that is about something else, it is asked again, and may then only pick among the lines that fit.
func (j *job) fillOnLines(ctx context.Context, q question, excerpt look.Excerpt, use func(llm.Answers) error) error {
	err, best := j.fill(ctx, q, use), bestOwn(excerpt)
	fitting := xslices.Filter(excerpt.Pieces, func(piece look.Piece) bool { return piece.Own > 0.75*best && !strings.HasSuffix(piece.Text, ":") })
	// A pick that is forced always finds a line, so it is only for a number that checkGrounds can hold against the request.
	if errors.Is(err, errNotCopied) && digitRun.MatchString(j.text) && slices.ContainsFunc(fitting, func(piece look.Piece) bool { return digitRun.MatchString(piece.Text) }) {
		q.form = q.form[:1]
		for _, one := range q.form[0].Shapes {
			if slices.Contains([]string{"Change", "Row", "Delete", "On"}, one[0].Name) {
				one[0].Choices = xslices.Map(fitting, func(piece look.Piece) string { return piece.Text })
			}
		}
		err = j.fill(ctx, q, use)
	}
	if errors.Is(err, errNotCopied) {
		return errElsewhere
	}
	return err
}

// bestOwn leaves out headings, which only lead to the lines below them.
func bestOwn(excerpt look.Excerpt) (best float64) {
	for _, piece := range excerpt.Pieces {
		if piece.Text[0] != '#' && !strings.HasSuffix(piece.Text, ":") {
			best = max(best, piece.Own)
		}
	}
	return best
}

// pickedLines puts the real line at the start of each change, and keeps the changes that the request gives ground for.
func (j *job) pickedLines(ctx context.Context, s step, name string, excerpt look.Excerpt, changes []llm.Answers) (picked []llm.Answers, err error) {
	switch changes[0][0].Name {
	case "Cannot":
		return nil, errElsewhere
	case "Add": // to an empty file
		return changes, nil
	case "Below", "Add below":
		piece, found := excerpt.Nearest(changes[0][0].Value)
		if !found {
			piece = excerpt.Pieces[len(excerpt.Pieces)-1]
		}
		changes[0][0].Value = piece.Text
		return changes[:1], nil
	}
	err = errNotCopied
	for _, one := range changes {
		if piece, found := excerpt.Nearest(one[0].Value); found {
			if err = j.checkPlace(name, excerpt, piece, one[0].Name == "Delete"); err == nil {
				picked = append(picked, onLine(one, piece.Text))
			}
		}
	}
	if len(picked) == 0 {
		return nil, err
	}
	return j.settleRivals(ctx, s, excerpt, withoutRunOns(picked, excerpt, j.terms(s)))
}

// onLine gives a change its real line. If the model has copied only a part of that, the rest stays.
func onLine(change llm.Answers, line string) llm.Answers {
	copied := strings.TrimSpace(change[0].Value)
	before, after, inside := strings.Cut(line, copied)
	last := &change[len(change)-1]
	switch to := strings.TrimSpace(last.Value); {
	case last.Name != "To" || copied == line:
	case to == line: // the model has mixed up the old and the new
		last.Value = copied
	case !inside || strings.HasPrefix(to, before) && strings.HasSuffix(to, after) || look.TermsOf(before+after).Held(to) > 0:
	case !listMark.MatchString(line) || !listMark.MatchString(to):
		last.Value = before + to + after
	}
	change[0].Value = line
	return change
}

// checkPlace stops a change to a line that has nothing of the request, where another line has.
func (j *job) checkPlace(name string, excerpt look.Excerpt, piece look.Piece, deletes bool) error {
	fit, best := piece.Fit, excerpt.Best().Fit
	if filetype.IsTable(name) || listMark.MatchString(piece.Text) || deletes || digitRun.MatchString(excerpt.Best().Text) {
		fit = piece.Own // only a label speaks for the line below it
	}
	switch {
	case name == j.open.Path && j.open.First > 0:
	case best == 0 && deletes && j.earlier == "":
		return errElsewhere
	case fit == 0 && best > 0:
		return errNotCopied
	}
	return nil
}

// withoutRunOns keeps the change whose line fits best, and those with a reason of their own: a word of the request that the
// others lack, or all the words that it has. A small model goes on down the file.
func withoutRunOns(changes []llm.Answers, excerpt look.Excerpt, terms look.Terms) (kept []llm.Answers) {
	slices.SortStableFunc(changes, func(a, b llm.Answers) int {
		return cmp.Compare(pieceOf(excerpt, b[0].Value).Own, pieceOf(excerpt, a[0].Value).Own)
	})
	terms, lines := terms.Own(), ""
	for _, one := range changes {
		line, best := one[0].Value, changes[0][0].Value
		repeats := slices.ContainsFunc(kept, func(other llm.Answers) bool {
			return other[0].Value == line && other.Get("Column") == one.Get("Column")
		})
		if !repeats && (terms.Held(lines+line) > terms.Held(lines) || terms.Held(line) == terms.Held(line+"\n"+best) && (len(kept) == 0 || terms.Held(line) > 0)) {
			kept, lines = append(kept, one), lines+line+"\n"
		}
	}
	return kept
}

// settleRivals looks for lines that fit the request as well as the one which the model has picked. They are deleted too
// if the request means them all, and otherwise the user is asked.
func (j *job) settleRivals(ctx context.Context, s step, excerpt look.Excerpt, picked []llm.Answers) ([]llm.Answers, error) {
	line := picked[0][0]
	rivals := slices.DeleteFunc(excerpt.Rivals(pieceOf(excerpt, line.Value), j.terms(s).Own()), func(rival string) bool { return rival == line.Value })
	if len(rivals) == 0 || (j.earlier != "" || len(picked) > 1) && line.Name != "Delete" {
		return picked, nil
	}
	if line.Name == "Delete" && excerpt.Whole {
		if all, err := j.meansAll(ctx, s); err != nil || all {
			for _, rival := range rivals {
				if !slices.ContainsFunc(picked, func(one llm.Answers) bool { return one[0].Value == rival }) {
					picked = append(picked, llm.Answers{{Name: "Delete", Value: rival}})
				}
			}
			return picked, err
		}
	}
	return nil, askWhich(xslices.Map(append([]string{line.Value}, rivals...), asText))
}

func (j *job) meansAll(ctx context.Context, s step) (bool, error) {
	meant, err := j.answersTo(ctx, question{
		lesson: "number", label: "Checking the change", message: s.task, form: oneOf(shape{field("Entries", "one", "all")}),
	})
	return meant.Get("Entries") == "all", err
}

func askWhich(items []string) error {
	return &halt{"Which one do you mean?", strings.TrimSpace(list(items))}
}
