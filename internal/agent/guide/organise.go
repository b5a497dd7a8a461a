package guide

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/llm"
	"alcove/internal/platform/lazyregexp"
	"alcove/internal/tool"
	"alcove/internal/workspace"
)

const (
	// maxAskedFiles is the most files whose new name the model is asked for one by one.
	maxAskedFiles = 200
	// openingBytes is how much of a document its name is drawn from.
	openingBytes = 400
)

// knownPlaceholder is one that the file tool fills in itself.
var knownPlaceholder = lazyregexp.New(`\{(?:name|stem|ext|folder|path|year|month|day|date|n)\}`)

// organise moves, renames, copies or deletes files.
func (j *job) organise(ctx context.Context, s step) error {
	o, err := j.overview(ctx, s, anyFile)
	if err != nil {
		return err
	}
	fields := slices.Concat(shape{field("Do", "move", "copy", "delete")}, j.setFields(o), shape{optional(field("Only", "duplicates")), optional(field("To"))})
	q := question{
		lesson: "organise", label: "Choosing the files", message: o.text + j.today() + j.wish(s), files: o.hinted,
		form: oneOf(fields, shape{field("Edit")}),
	}
	return j.fill(ctx, q, func(answers llm.Answers) error {
		action := answers.Get("Do")
		if action == "" {
			return j.as(ctx, "edit", s)
		}
		// Files go only when two questions agree on that.
		if action == "delete" && s.kind != action {
			return fault("The task does not say to delete files.")
		}
		calls, err := j.fileCalls(ctx, s, answers)
		if err != nil {
			return err
		}
		return j.stage(ctx, func(diffs []tool.Diff) error { return j.judge(ctx, s, diffs) }, calls...)
	})
}

func (j *job) fileCalls(ctx context.Context, s step, answers llm.Answers) (calls []llm.Call, err error) {
	action, to, more := answers.Get("Do"), strings.TrimSpace(answers.Get("To")), tool.Args{}
	if answers.Get("Only") != "" {
		more["duplicates"] = true
	}
	set, err := j.setOf(ctx, answers, more)
	switch {
	case err != nil:
		return nil, err
	case len(set.files) == 0:
		return nil, &halt{why: "I found no such files. Which do you mean?"}
	case action == "delete":
		to = ""
	case to == "":
		return nil, fault("Say where to, in To.")
	}
	sources := set.patterns
	asksEach := strings.Contains(knownPlaceholder.ReplaceAllString(to, ""), "{")
	if len(set.filter) > 0 || len(sources) > 1 || asksEach {
		sources = set.paths()
	}
	if len(more) > 0 {
		sources = nil
		for _, same := range sameContent(set) {
			sources = append(sources, same[1:]...)
		}
	}
	if asksEach && len(sources) > maxAskedFiles {
		return nil, &halt{why: fmt.Sprintf("I can name at most %d files one by one. Which should I start with?", maxAskedFiles)}
	}
	for i, source := range sources {
		target := to
		if asksEach {
			if target, err = j.newPath(ctx, s, source, to, fmt.Sprintf("Naming the files: %d of %d done", i, len(sources))); err != nil {
				return nil, err
			}
		}
		if target = j.destination(ctx, source, target, len(sources) > 1 && !asksEach); target != source {
			calls = append(calls, call("file", given("action", action, "path", source, "to", target)...))
		}
	}
	return calls, nil
}

// destination reads a target as people mean it: a new name stays in its folder, and keeps its ending.
func (j *job) destination(ctx context.Context, source, to string, several bool) string {
	isFile := j.is(ctx, source, workspace.File)
	switch {
	case to == "", strings.HasSuffix(to, "/"):
	case path.Ext(to) == "" && !strings.Contains(path.Base(to), "{") && (several || isCollection(source) || isFile && j.is(ctx, to, workspace.Dir)):
		to += "/"
	case isFile && path.Ext(to) == "" && !strings.Contains(to, "{name}"):
		return j.destination(ctx, source, to+path.Ext(source), several)
	}
	if to != "" && !strings.Contains(to, "/") && !isCollection(path.Dir(source)) {
		return path.Join(path.Dir(source), to)
	}
	return to
}

// newPath asks for one file's, with the start of its text where it has any.
func (j *job) newPath(ctx context.Context, s step, source, pattern, label string) (string, error) {
	message := j.wish(s) + "\nPattern: " + pattern + "\nFile: " + source
	if isProse(source) {
		if excerpt, err := j.excerpt(ctx, source, look.Focus{Terms: look.TermsOf(pattern), Room: openingBytes}); err == nil {
			message += "\nText: " + brief(excerpt.String(), openingBytes)
		}
	}
	answers, err := j.answersTo(ctx, question{lesson: "name", label: label, message: message, files: []string{source}, form: oneOf(shape{field("To")})})
	return strings.TrimSpace(answers.Get("To")), err
}
