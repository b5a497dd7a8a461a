package tool

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/platform/xslices"
	"alcove/internal/workspace/text"
)

const (
	contextLines = 2
	hintLines    = 12
	secretNote   = "It is a secret file, so its lines are left out."
)

var editTool = Tool{
	Name:        "edit",
	Aliases:     []string{"editfile", "fileedit", "replace", "strreplace", "replaceinfile", "searchreplace", "multiedit"},
	Description: "Replace old_string with new_string in a text or Word file. old_string is copied from the file and must match once.",
	Brief:       "change existing lines",
	Params: []Param{
		pathParam, oldStringParam, newStringParam, replaceAllParam, shortenParam, encodingParam,
		trackedParam, commentParam, expectedParam, {Name: "edits", Unlisted: true},
	},
	Translate: translateEdit,
	Example:   `{"path": "app.py", "old_string": "retries = 1", "new_string": "retries = 3"}`,
	Show:      showAs("Edit", "pencil", "path"),
	Revises:   true,
	Planner:   planEdit,
}

func planEdit(ctx context.Context, env *Env, args Args) (Plan, error) {
	if err := env.refuseGit(args.String("path")); err != nil {
		return Plan{}, err
	}
	edits, err := editsOf(args)
	if err != nil {
		return Plan{}, err
	}
	sought := xslices.Map(edits, func(one Args) string { return one.String("old_string") })
	if slices.Contains(sought, "") {
		return Plan{}, errors.New("old_string is empty. To add lines, use append. To create a file, use write")
	}
	file, err := env.openToEdit(ctx, args.String("path"), args.String("encoding"), strings.Join(sought, "\n"))
	if err != nil {
		return Plan{}, err
	}
	if file.word != nil {
		if len(edits) > 1 || args.Int(expectedParam.Name) > 1 {
			return Plan{}, errors.New("a Word file takes one old_string a call, with or without replace_all. Make several calls in one reply")
		}
		return env.editWord(ctx, file, args)
	}
	if err := refuseWordOptions(file, args); err != nil {
		return Plan{}, err
	}
	edited, err := env.replaceEach(file, edits)
	if err != nil {
		return Plan{}, err
	}
	if err := env.refuseLostLines(file, edited.Raw, false, args); err != nil {
		return Plan{}, err
	}
	return env.planText(ctx, "Edit "+file.path, file, edited.Raw, func(updated textFile) Result {
		return env.reportEdit(file, updated, edited)
	})
}

// reportEdit shows the changed lines as they now stand.
func (e *Env) reportEdit(old, updated textFile, edited text.Edited) Result {
	result := Result{Text: "Edited " + updated.path}
	if edited.Count > 1 {
		result.Text += fmt.Sprintf(" in %d places", edited.Count)
	}
	if edited.Forgave != "" {
		result.Text += " (old_string matched apart from " + edited.Forgave + ")"
	}
	if e.Seen.firstUnseen(old) == 0 {
		result.Authored = []SeenRange{updated.seenRange(1, updated.LineCount())}
	}
	if e.Withheld(updated.path) {
		result.Text += ". " + secretNote
		return result
	}
	result.Text += ". It now reads:\n"
	next := 1
	for _, span := range edited.Spans {
		room := e.Budget/2 - len(result.Text)
		if room < 0 {
			result.Text += "Further changes are not shown."
			break
		}
		first := max(span.First-contextLines, next)
		shown := updated.show(first, span.Last+contextLines-first+1, max(room, e.Budget/4))
		result.Text += shown.text
		result.Seen = append(result.Seen, shown.seen...)
		next = max(next, shown.last+1)
	}
	result.Text = strings.TrimSuffix(result.Text, "\n")
	return result
}

// explainMiss says why an edit was not made, with the real lines that help to put it right.
func (e *Env) explainMiss(file textFile, argument string, err error) error {
	return fmt.Errorf("%w%s", e.describeMiss(file, argument, err), file.encodingAdvice(err))
}

func (e *Env) describeMiss(file textFile, argument string, err error) error {
	if e.Withheld(file.path) {
		return fmt.Errorf("%s was not changed: %w. %s", file.path, err, secretNote)
	}
	if miss, ok := errors.AsType[*text.MissError](err); ok {
		if miss.Nearest.First == 0 {
			return fmt.Errorf("%s is not in %s. See what is there with %s", argument, file.path, file.readCall())
		}
		shown := file.show(miss.Nearest.First, min(miss.Nearest.Last-miss.Nearest.First+1, hintLines), e.Budget/2)
		return fmt.Errorf("%s is not in %s. Copy it exactly. The nearest lines are:\n%s",
			argument, file.path, strings.TrimSuffix(shown.text, "\n"))
	}
	if several, ok := errors.AsType[*text.AmbiguousError](err); ok {
		return fmt.Errorf("old_string matches %d places in %s, at lines %s. Add a neighbouring line to old_string "+
			"and new_string to pick one, or set replace_all to change them all",
			several.Count, file.path, strings.ReplaceAll(strings.Trim(fmt.Sprint(several.Lines), "[]"), " ", ", "))
	}
	return fmt.Errorf("%s was not changed: %w", file.path, err)
}
