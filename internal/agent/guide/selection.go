package guide

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"alcove/internal/llm"
	"alcove/internal/platform/xslices"
	"alcove/internal/tool"
	"alcove/internal/workspace"
)

const maxPatterns = 5

// fileSet is the files that the model has picked, by paths or patterns and by filters.
type fileSet struct {
	patterns []string
	filter   tool.Args
	files    []tool.FoundFile
	leftOut  string
}

// The ways to narrow a set.
const bySize, byDate = "by size", "by date"

// filesField is free, since a grammar of the real paths would turn *.log into *.md where the logs lie deeper.
var filesField = upTo(maxPatterns, field("Files"))

// resolved gives the paths or patterns that the model means by one: as it is, or else in any folder and letter case.
func (j *job) resolved(ctx context.Context, typed string) []string {
	if typed = strings.Trim(strings.TrimSpace(typed), "`\""); typed == none || typed == "" {
		return nil
	}
	if j.is(ctx, typed, workspace.File) || j.is(ctx, typed, workspace.Dir) {
		return []string{path.Clean(typed)}
	}
	matching := func(pattern string, fold func(string) string) []string {
		return xslices.Filter(j.files, func(file string) bool { return doublestar.MatchUnvalidated(fold(path.Clean(pattern)), fold(file)) })
	}
	for _, pattern := range []string{typed, "**/" + typed, path.Dir(typed) + "/*" + path.Base(typed), "**/" + path.Base(typed)} {
		found := matching(pattern, strings.ToLower)
		switch {
		case len(found) == 0, pattern != typed && strings.Trim(path.Base(typed), "*.") == "":
		case strings.HasSuffix(pattern, "/*"+path.Base(typed)) && (!isCollection(typed) || path.Base(typed)[0] == '*'):
		case pattern != typed && pattern == "**/"+path.Base(typed) && pattern != "**/"+typed && isCollection(typed) && j.is(ctx, path.Dir(typed), workspace.Dir): // that folder has none
		case isCollection(typed) && len(found) == len(matching(pattern, strings.Clone)):
			return []string{pattern}
		case isCollection(typed) || len(found) == 1:
			return found
		}
	}
	return nil
}

// onePerLine takes apart a line with several paths.
func (j *job) onePerLine(ctx context.Context, answers llm.Answers) (apart llm.Answers) {
	for _, one := range answers {
		values := []string{one.Value}
		if one.Name == "Files" && !j.is(ctx, one.Value, workspace.File) && !j.is(ctx, one.Value, workspace.Dir) {
			values = strings.Split(one.Value, ", ")
		}
		for _, value := range values {
			apart = append(apart, llm.Answer{Name: one.Name, Value: value})
		}
	}
	return apart
}

// filterSection makes the model say whether it wants a filter. It fills in any that it is merely offered.
func filterSection(more ...string) llm.Section {
	return llm.Section{Shapes: []shape{
		{field("Only", append(more, "all", byDate)...)}, {field("Only", bySize), field("Larger")}, {field("Only", bySize), field("Smaller")},
	}}
}

const errNoFiles fault = "No file fits that."

// withoutStraySize drops one that the request does not give. That is for questions alone, since a change must never
// reach more files than the model has picked.
func (j *job) withoutStraySize(s step, answers llm.Answers) llm.Answers {
	return xslices.Filter(answers, func(one llm.Answer) bool {
		return one.Name != "Larger" && one.Name != "Smaller" || len(ungrounded(one.Value, j.text+" "+s.task)) == 0 ||
			strings.Trim(one.Value, "0123456789") != "" && digitRun.FindString(one.Value) == "1"
	})
}

// setOf lists the files that answers to filesField and filterSection mean.
func (j *job) setOf(ctx context.Context, answers llm.Answers, more tool.Args) (set fileSet, err error) {
	set.filter = tool.Args{}
	for _, name := range []string{"Larger", "Smaller"} {
		if value := answers.Get(name); value != "" {
			set.filter[strings.ToLower(name)] = value
		}
	}
	maps.Copy(set.filter, more)
	var patterns []string
	for _, typed := range answers.All("Files") {
		patterns = append(patterns, j.resolved(ctx, typed)...)
	}
	if len(patterns) == 0 && answers.Get("Files") != none {
		return set, errNoFiles
	}
	for _, pattern := range patterns {
		if !strings.Contains(pattern, "/") && strings.Contains(pattern, "*") && pattern != "**" {
			pattern = "./" + pattern // find would look in every folder
		}
		if slices.Contains(set.patterns, pattern) {
			continue
		}
		set.filter["glob"], set.patterns = pattern, append(set.patterns, pattern)
		found, leftOut, err := j.ahead.FindFiles(ctx, set.filter)
		if delete(set.filter, "glob"); err != nil {
			return set, fault(firstLine(err.Error()) + ".")
		}
		for i := range found {
			found[i].Set += len(set.files) // each search numbers its sets from 1
		}
		set.files, set.leftOut = append(set.files, found...), set.leftOut+leftOut
	}
	listed := map[string]bool{}
	set.files = slices.DeleteFunc(set.files, func(file tool.FoundFile) bool {
		defer func() { listed[file.Path] = true }()
		return listed[file.Path]
	})
	return set, ctx.Err()
}

func (s fileSet) paths() []string {
	return xslices.Map(s.files, func(file tool.FoundFile) string { return file.Path })
}
