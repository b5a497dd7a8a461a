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
	// knownPlaceholder is one that the file tool fills in itself.
	knownPlaceholder = lazyregexp.New(`\{(?:name|stem|ext|folder|path|n)\}|` + datePlaceholder.String())
)

// organise moves, renames, copies or deletes files.
func (j *job) organise(ctx context.Context, s step) error {
	s, err := j.synonyms(ctx, s)
	if err != nil {
		return err
	}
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
			oneOf(shape{field("Keep originals", "yes", "no"), field("Do", actions...), j.filesField(o)}), llm.Form{filterSection("duplicates")}, oneOf(shape{field("To")}),
		),
	}
	return j.fill(ctx, q, func(answers llm.Answers) error {
		if inside, file := j.kindInside(ctx, s, o, answers); inside != "" {
			s.files = xslices.Filter([]string{file}, func(name string) bool { return j.is(ctx, name, workspace.File) })
			return j.as(ctx, inside, s)
		}
		calls, err := j.fileCalls(ctx, s, o, withoutRemarks(answers, j.text))
		if err != nil {
			return err
		}
		return j.stageChecked(ctx, s, calls...)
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

func (j *job) fileCalls(ctx context.Context, s step, o overview, answers llm.Answers) (calls []llm.Call, err error) {
	action, to, more := answers.Get("Do"), strings.TrimSpace(answers.Get("To")), tool.Args{}
	if answers.Get("Only") == "duplicates" {
		more["duplicates"] = true
	}
	if action == "move" && answers.Get("Keep originals") == "yes" {
		action = "copy"
	}
	if answers, err = j.withoutStrayFiles(ctx, s, o, answers); err != nil {
		return nil, err
	}
	set, err := j.setOf(ctx, answers, more)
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
	sources := set.patterns
	// A document's name is of what it says, which its file's date does not tell. And one name cannot serve several files.
	asksEach := strings.Contains(knownPlaceholder.ReplaceAllString(to, ""), "{") ||
		isProse(set.files[0].Path) && datePlaceholder.MatchString(to[strings.LastIndex(to, "/")+1:]) ||
		len(set.files) > 1 && path.Ext(to) != "" && !strings.Contains(to, "{")
	if len(set.filter) > 0 || len(sources) > 1 || asksEach {
		sources = set.paths()
	}
	if rivals := j.rivalFiles(o, set); len(rivals) > 0 {
		if sources, asksEach = append(set.paths(), rivals...), true; action == "delete" {
			return nil, &halt{whichOne, strings.TrimSpace(list(xslices.Map(sources, code)))}
		}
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
			if target, err = j.newPath(ctx, s, o, source, fmt.Sprintf("Naming the files: %d of %d done", i, len(sources))); err != nil {
				return nil, err
			}
		}
		if target = j.destination(ctx, source, target, len(sources) > 1 && !asksEach); target != source {
			calls = append(calls, call("file", given("action", action, "path", source, "to", target)...))
		}
	}
	return calls, nil
}

// rivalFiles gives the files beside one that the model has picked, which fit the request just as well.
func (j *job) rivalFiles(o overview, set fileSet) (rivals []string) {
	picked := set.paths()
	at := slices.Index(o.Paths(), picked[0])
	if at < 0 || len(set.patterns) > 1 || set.patterns[0] != picked[0] || len(look.Named(j.text+j.earlier, picked)) > 0 {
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
func (j *job) newPath(ctx context.Context, s step, o overview, source, label string) (string, error) {
	message := "Folders: " + strings.Join(o.Folders, ", ") + "\n" + j.wish(s) + "\nFile: " + source
	if isProse(source) {
		if excerpt, err := j.excerpt(ctx, source, look.Focus{Room: openingBytes}); err == nil {
			message += "\nText: " + brief(excerpt.String(), openingBytes)
		}
	}
	answers, err := j.answersTo(ctx, question{lesson: "name", label: label, message: message, files: []string{source}, form: oneOf(shape{field("To")})})
	return strings.TrimSpace(answers.Get("To")), err
}
