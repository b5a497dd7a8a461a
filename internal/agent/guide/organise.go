package guide

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/llm"
	"alcove/internal/platform/lazyregexp"
	"alcove/internal/platform/xslices"
	"alcove/internal/tool"
	"alcove/internal/workspace"
)

const (
	// maxAskedFiles is the most files whose new name the model is asked for one by one.
	maxAskedFiles = 200
	// openingBytes is how much of a document its name is drawn from.
	openingBytes = 400

	noSuchFiles = "I found no such files. Which do you mean?"
)

var (
	datePlaceholder = lazyregexp.New(`\{(?:year|month|day|date)\}`)
	anyPlaceholder  = lazyregexp.New(`\{[^}]*\}`)
	// knownPlaceholder is one that the file tool fills in itself.
	knownPlaceholder = lazyregexp.New(`\{(?:name|stem|ext|folder|path|n)\}|` + datePlaceholder.String())
)

// organise moves, renames, copies or deletes files.
func (j *job) organise(ctx context.Context, s step) error {
	o, err := j.overview(ctx, s, anyFile)
	if err != nil || len(o.choices) == 0 {
		return cmp.Or(err, error(&halt{why: noSuchFiles}))
	}
	actions := []string{"delete", "edit a line"}
	if s.kind == "move" {
		actions = []string{"move", "copy", "edit a line"}
	}
	q := question{
		lesson: "organise", label: "Choosing the files", message: o.text + j.today() + j.wish(s), files: o.hinted,
		form: slices.Concat(
			oneOf(shape{field("Keep originals", "yes", "no"), field("Do", actions...), filesField}), llm.Form{filterSection("duplicates")}, oneOf(shape{field("To")}),
		),
	}
	return j.fill(ctx, q, func(answers llm.Answers) error {
		answers = j.onePerLine(ctx, answers)
		if inside, file := j.kindInside(ctx, s, o, answers); inside != "" {
			s.files = xslices.Filter([]string{file}, func(name string) bool { return j.is(ctx, name, workspace.File) })
			return j.as(ctx, inside, s)
		}
		calls, err := j.fileCalls(ctx, s, o, answers)
		if err != nil {
			return err
		}
		return j.stage(ctx, calls...)
	})
}

// kindInside gives the kind of work and the file, if the step is about what a file holds after all.
func (j *job) kindInside(ctx context.Context, s step, o overview, answers llm.Answers) (kind, file string) {
	if file = answers.Get("Files"); answers.Get("Do") == "edit a line" {
		return "edit", file
	}
	switch to := look.Named(answers.Get("To"), j.files); {
	case len(answers.All("Files")) > 1 || !j.is(ctx, file, workspace.File) || !isEditable(file):
	case s.kind == "remove": // such a file goes only when two questions agree on that
		return "edit", file
	case answers.Get("Do") != "move":
	case len(to) == 1 && to[0] != file && j.is(ctx, answers.Get("To"), workspace.File):
		return "transfer", file
	case len(look.Named(j.text, []string{file})) == 0 && slices.ContainsFunc(definedIn(file, j.contentOf(ctx, file)), func(name string) bool {
		return slices.Contains(o.Terms.Words(), look.TermsOf(name + " xx")[0].Text) && !strings.Contains(strings.ToLower(file), strings.ToLower(name))
	}):
		return "replace", file
	}
	return "", ""
}

// chosenFiles gives the files that the model has picked, less those that the request does not mean.
func (j *job) chosenFiles(ctx context.Context, s step, o overview, answers llm.Answers) (set fileSet, err error) {
	if answers, err = j.withoutStrayFiles(ctx, s, o, answers); err != nil {
		return set, err
	}
	more := tool.Args{}
	if answers.Get("Only") == "duplicates" {
		more["duplicates"] = true
	}
	if set, err = j.setWithin(ctx, s, answers, more); err != nil {
		return set, err
	}
	all := len(set.files)
	if more["duplicates"] != nil {
		set.patterns = nil
		for _, same := range sameContent(set) {
			set.patterns = append(set.patterns, same[1:]...)
		}
		return set, nil
	}
	if set.files, err = j.withoutStrayKinds(ctx, s, set); err == nil {
		set.files, err = j.meetingCondition(ctx, s, set, answers.Get("To"))
	}
	if len(set.files) < all || len(set.filter) > 0 || len(set.patterns) > 1 {
		set.patterns = set.paths()
	}
	return set, err
}

func (j *job) fileCalls(ctx context.Context, s step, o overview, answers llm.Answers) (calls []llm.Call, err error) {
	action, to := answers.Get("Do"), withoutRemark(strings.TrimSpace(answers.Get("To")), "", j.text)
	if action == "move" && answers.Get("Keep originals") == "yes" {
		action = "copy"
	}
	if picked := answers.Get("Files"); strings.Contains(to, "/") && path.Base(to) == path.Base(picked) && !isProse(picked) && path.Ext(to) != "" {
		to = path.Dir(to) + "/"
	}
	set, err := j.chosenFiles(ctx, s, o, answers)
	switch {
	case err != nil:
		return nil, err
	case len(set.files) == 0:
		return nil, &halt{why: noSuchFiles}
	case action == "delete":
		to = ""
	case to == "", to == none:
		return nil, fault("Say where to, in To.")
	}
	to, asksEach, err := j.groundedTarget(o, set, to)
	if err != nil {
		return nil, err
	}
	sources := set.patterns
	if asksEach && set.filter["duplicates"] == nil {
		sources = set.paths()
	}
	if rivals := j.rivalFiles(o, set); len(rivals) > 0 {
		if sources, asksEach = append(set.paths(), rivals...), true; action == "delete" {
			return nil, askWhich(xslices.Map(sources, code))
		}
	}
	if asksEach && len(sources) > maxAskedFiles {
		return nil, &halt{why: fmt.Sprintf("I can name at most %d files one by one. Which should I start with?", maxAskedFiles)}
	}
	for i, source := range sources {
		target := to
		if asksEach {
			if target, err = j.newPath(ctx, s, o, source, fmt.Sprintf("Naming the files: %d of %d done", i, len(sources))); err != nil {
				return nil, err
			}
			if path.Base(to) == path.Base(source) && strings.Contains(target, "/") { // only the folder was in doubt
				target = path.Dir(target) + "/"
			}
		}
		if target = j.placed(ctx, j.destination(ctx, source, target, len(sources) > 1 && !asksEach)); target != source {
			// Of several names that the model draws from the files' texts, one is mostly wrong.
			renamed := !strings.HasSuffix(target, "/") && path.Base(target) != path.Base(source)
			j.guessed = j.guessed || asksEach && len(sources) > 1 && isProse(source) && renamed || j.isUnnamed(ctx, s, o, path.Dir(target), source, asksEach)
			calls = append(calls, call("file", given("action", action, "path", source, "to", target)...))
		}
	}
	return calls, nil
}

// rivalFiles gives the files beside one that the model has picked, which fit the request just as well.
func (j *job) rivalFiles(o overview, set fileSet) (rivals []string) {
	picked := set.paths()
	at := slices.Index(o.Paths(), picked[0])
	if at < 0 || len(set.filter) > 0 || len(set.patterns) != 1 || set.patterns[0] != picked[0] || len(look.Named(j.text+j.earlier, picked)) > 0 {
		return nil
	}
	own := o.Terms.Fit(picked[0] + "\n" + o.Matches[at].Line)
	for _, one := range o.Matches {
		if one.Path != picked[0] && path.Dir(one.Path) == path.Dir(picked[0]) && path.Ext(one.Path) == path.Ext(picked[0]) && o.Terms.Fit(one.Path+"\n"+one.Line) == own {
			rivals = append(rivals, one.Path)
		}
	}
	return rivals
}
