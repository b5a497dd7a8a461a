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

// maxCode is how many files of code the model picks among.
const maxCode = 14

const noPlace = "I could not find the place for this. Which file and which entry do you mean?"

func isEditable(name string) bool {
	return isWord(name) || filetype.IsTable(name) || look.HasText(name) && (!filetype.MayBeReadable(name) || filetype.Markup(name, nil) == filetype.WebPage)
}

// inPlace does a step in the files that fit best. Of several with the very same line it changes each, or asks which.
func (j *job) inPlace(ctx context.Context, s step, change func(s step, o overview, files []string) error) error {
	if named := j.named(ctx, s); len(named) > 0 && !slices.ContainsFunc(named, isEditable) {
		return &halt{"I cannot change that kind of file.", code(named[0])}
	}
	passes := j.mayChange
	isCode := func(name string) bool { return j.mayChange(name) && !isProse(name) && !filetype.IsTable(name) }
	if s.kind == "fix" && slices.ContainsFunc(j.files, func(name string) bool { return isProse(name) && j.mayChange(name) && isSpokenOf(name, s.task) }) {
		s.kind = "rewrite" // as in "fix the link in the README"
	} else if s.kind == "fix" && len(j.named(ctx, s)) == 0 && slices.ContainsFunc(j.files, isCode) {
		passes = isCode
	}
	o, err := j.locate(ctx, &s, passes)
	if err != nil {
		return err
	}
	rounds := [][]string{o.candidates()}
	if twins := o.Twins(); len(twins) > 1 && len(s.files) == 0 && j.earlier == "" && s.kind != "add" {
		if all, err := j.meansAll(ctx, s); err != nil || !all {
			return cmp.Or(err, askWhich(xslices.Map(twins, code)))
		}
		rounds, j.guessed = slices.Collect(slices.Chunk(twins, 1)), true
	}
	for _, files := range rounds {
		if err = errElsewhere; len(files) > 0 || s.kind == "fix" && len(o.choices) > 0 {
			err = change(s, o, files)
		}
		if errors.Is(err, errElsewhere) {
			return j.notThere(ctx, s, o, noPlace)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// fileToRewrite takes the best file if it leads by far. Otherwise the model picks among code by what each file defines, since
// a fault is told in other words than the code has. That is a guess if the request's words point elsewhere.
func (j *job) fileToRewrite(ctx context.Context, s step, o overview, files []string) (string, error) {
	const lead = 0.6
	leads := len(o.Near(lead)) == 1 && o.Terms.Own().Held(o.Matches[0].Path+"\n"+o.Matches[0].Line) > 1
	if len(files) > 0 && (leads || o.named || j.failure != nil || s.kind != "fix" || len(o.choices) == 1) {
		j.guessed = j.guessed || len(o.Near(lead)) > 1 && !o.named && j.failure == nil
		return files[0], nil
	}
	offered := first(slices.Concat(files, xslices.Filter(o.choices, func(name string) bool { return !slices.Contains(files, name) && !j.env.Withheld(name) })), maxCode)
	if slices.Sort(offered); len(offered) == 0 {
		return "", errElsewhere
	}
	lines := xslices.Map(offered, func(name string) string {
		hints := first(definedIn(name, j.contentOf(ctx, name)), maxHints)
		if at := slices.Index(o.Paths(), name); slices.Contains(files, name) && at >= 0 {
			hints = append(hints, brief(o.Matches[at].Line, hintBytes))
		}
		return name + ": " + strings.Join(hints, ", ") + "\n"
	})
	answers, err := j.answersTo(ctx, question{
		lesson: "code", label: "Finding the place", files: offered, message: j.around(s, strings.Join(lines, ""), "Which file has that code?"), form: oneOf(shape{field("File", offered...)}),
	})
	picked := answers.Get("File")
	j.guessed = j.guessed || len(files) > 0 && !slices.Contains(files, picked) && o.Terms.Own().Held(o.Matches[0].Line) > 1
	return picked, err
}
