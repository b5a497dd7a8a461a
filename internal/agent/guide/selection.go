package guide

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"alcove/internal/llm"
	"alcove/internal/platform/xslices"
	"alcove/internal/tool"
)

const maxPatterns = 5

// fileSet is the files that the model has picked, by paths or patterns and by filters.
type fileSet struct {
	patterns []string
	filter   tool.Args
	files    []tool.FoundFile
	leftOut  string
}

// filters are the optional fields of a set, with their arguments of find.
var filters = [][2]string{{"Larger", "larger"}, {"Smaller", "smaller"}, {"From", "after"}, {"Before", "before"}}

// filesField lets the model pick files. It can only name what is there: a file, a folder, or a pattern that matches some.
func (j *job) filesField(o overview) llm.Field {
	choices := slices.Concat(o.choices, o.Folders, o.Patterns, []string{"**", none})
	words := xslices.Filter(o.Terms.Words(), func(word string) bool { return len(word) > 2 && !strings.ContainsAny(word, "./") })
	offered := map[string]bool{}
	for _, name := range j.files {
		dir, base, ending := path.Dir(name), strings.ToLower(path.Base(name)), strings.ToLower(path.Ext(name))
		places := []string{"**"}
		if dir == "." || slices.Contains(o.Folders, dir) {
			places = append(places, dir)
		}
		for above := dir; above != "."; above = path.Dir(above) {
			if slices.Contains(o.Folders, above) {
				places = append(places, above+"/**")
			}
		}
		for _, at := range places {
			patterns := []string{"*", "*" + ending}
			for _, word := range words {
				if start := strings.Index(base, word); start >= 0 && len(base) == len(path.Base(name)) && start < len(base)-len(ending) {
					word = path.Base(name)[start : start+len(word)]
					patterns = append(patterns, "*"+word+"*", "*"+word+"*"+ending)
				}
			}
			for _, pattern := range patterns {
				if pattern = path.Join(at, pattern); !offered[pattern] && len(offered) < 2*maxChoices {
					offered[pattern], choices = true, append(choices, pattern)
				}
			}
		}
	}
	return upTo(maxPatterns, field("Files", slices.Compact(slices.Sorted(slices.Values(choices)))...))
}

// filterSection makes the model say whether it wants a filter. It fills in any that it is merely offered.
func filterSection(more ...string) llm.Section {
	some := shape{field("Only", "by size or date")}
	for _, one := range filters {
		some = append(some, optional(field(one[0])))
	}
	return llm.Section{Shapes: []shape{{field("Only", append(more, "all")...)}, some}}
}

const errNoFiles fault = "No file fits that."

// setOf lists the files that answers to filesField and filterSection mean.
func (j *job) setOf(ctx context.Context, answers llm.Answers, more tool.Args) (set fileSet, err error) {
	set.filter = tool.Args{}
	for _, one := range filters {
		if value := answers.Get(one[0]); value != "" {
			set.filter[one[1]] = value
		}
	}
	maps.Copy(set.filter, more)
	for _, pattern := range answers.All("Files") {
		if !strings.Contains(pattern, "/") && strings.Contains(pattern, "*") && pattern != "**" {
			pattern = "./" + pattern // find would look in every folder
		}
		if pattern == none || slices.Contains(set.patterns, pattern) {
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

// withoutStrayFiles asks about each further pick whose name has no word of the request. A small model runs on down a list.
func (j *job) withoutStrayFiles(ctx context.Context, s step, o overview, answers llm.Answers) (kept llm.Answers, err error) {
	for _, one := range answers {
		if one.Name == "Files" && kept.Get("Files") != "" && !slices.Contains(kept, one) && o.Terms.Fit(path.Base(one.Value)) == 0 {
			verdict, err := j.answersTo(ctx, question{
				lesson: "meant", label: "Choosing the files", message: j.wish(s) + "\nFile: " + one.Value, form: oneOf(shape{field("It is"), field("Meant", "yes", "no")}),
			})
			if err != nil {
				return nil, err
			}
			if verdict.Get("Meant") == "no" {
				continue
			}
		}
		kept = append(kept, one)
	}
	return kept, nil
}
