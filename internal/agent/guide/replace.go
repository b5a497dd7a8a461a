package guide

import (
	"bytes"
	"context"
	"path"
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/llm"
)

// replace puts another word, name or number in the place of one that several lines or files have.
func (j *job) replace(ctx context.Context, s step) error {
	o, err := j.overview(ctx, s, isEditable)
	if err != nil {
		return err
	}
	var message strings.Builder
	for _, one := range o.Matches[:min(len(o.Matches), maxHints+2)] {
		if one.Line != "" {
			message.WriteString(one.Path + ": " + brief(one.Line, 2*hintBytes) + "\n")
		}
	}
	places := slices.Concat(look.Named(j.text, j.files), o.hinted, o.Folders, []string{"all"})
	q := question{
		lesson: "replace", label: "Finding the words", message: message.String() + j.wish(s), files: o.Paths(),
		form: oneOf(shape{field("Old"), field("New"), field("In", places...)}, shape{field("Edit", "one entry")}),
	}
	return j.fill(ctx, q, func(answers llm.Answers) error {
		old, renamed, within := strings.TrimSpace(answers.Get("Old")), strings.TrimSpace(answers.Get("New")), answers.Get("In")
		switch {
		case old == "", old == renamed:
			return j.as(ctx, "edit", s)
		case slices.ContainsFunc(j.staged, func(one llm.Call) bool {
			return bytes.Equal(one.Args, call("", "old_string", old, "new_string", renamed).Args)
		}):
			return nil // as in "rename it, and update whatever uses it"
		case len(look.TermsOf(renamed).Missing(old+" "+j.text+j.earlier))+len(ungrounded(renamed, old+" "+j.text+j.earlier+s.task)) > 0:
			return j.as(ctx, "edit", s) // which asks for a value that the request does not give
		case within == "all" || slices.Contains(definedIn(within, j.contentOf(ctx, within)), old) || look.TermsOf(j.words(s)).Held(path.Base(within)) == 0:
			within = "" // a place that the user did not name would leave the job half done
		}
		return j.stage(ctx, call("replace_everywhere", given("old_string", old, "new_string", renamed, "path", within)...))
	})
}
