package guide

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/llm"
	"alcove/internal/platform/xslices"
	"alcove/internal/tool"
	"alcove/internal/workspace"
	"alcove/internal/workspace/filetype"
)

var fileOrders = map[string]func(a, b tool.FoundFile) int{
	"largest":  func(a, b tool.FoundFile) int { return cmp.Compare(b.Size, a.Size) },
	"smallest": func(a, b tool.FoundFile) int { return cmp.Compare(a.Size, b.Size) },
	"newest":   func(a, b tool.FoundFile) int { return b.Date.Compare(a.Date) },
	"oldest":   func(a, b tool.FoundFile) int { return a.Date.Compare(b.Date) },
}

// survey answers a question about the files themselves. The model says which files and what of them, and Alcove counts.
func (j *job) survey(ctx context.Context, s step) error {
	o, err := j.overview(ctx, s, anyFile)
	if err != nil {
		return err
	}
	wanted := field("Tell", "count", "names", "size", "duplicates", "largest", "smallest", "newest", "oldest", "content")
	q := question{
		lesson: "files", label: "Choosing the files", message: o.text + j.today() + j.wish(s), files: o.hinted,
		form: append(oneOf(shape{wanted, optional(field("Top")), filesField}), filterSection()),
	}
	return j.fill(ctx, q, func(answers llm.Answers) error {
		if answers.Get("Tell") == "content" {
			switch picked := j.matching(answers.Get("Files")); {
			case len(picked) > 0 && filetype.IsTable(picked[0]):
				return j.as(ctx, "calculate", s)
			case len(picked) == 0 || slices.ContainsFunc(picked, look.HasText):
				return j.as(ctx, "ask", s)
			}
			answers[0].Value = "count" // pictures have no content to ask
		}
		answers = j.withoutStraySize(s, j.onePerLine(ctx, answers))
		more := tool.Args{}
		if fileOrders[answers.Get("Tell")] != nil {
			more["sort"] = "date" // which has the photos' own dates read
		}
		set, err := j.setWithin(ctx, s, answers, more)
		if err == nil && answers.Get("Tell") == "duplicates" {
			set.files, err = j.withTwins(ctx, set)
		}
		if err == nil && answers.Get("Tell") != "size" && answers.Get("Tell") != "duplicates" && len(set.patterns) == 1 && j.is(ctx, set.patterns[0], workspace.File) {
			return j.as(ctx, "ask", s) // nobody counts one file
		}
		// The request may name a kind of file by its ending, which the model's pattern lacks.
		if named := xslices.Filter(set.files, func(file tool.FoundFile) bool {
			return slices.Contains(o.Terms.Words(), strings.ToLower(strings.TrimPrefix(path.Ext(file.Path), ".")))
		}); len(named) > 0 && len(named) < len(set.files) && answers.Get("Tell") != "duplicates" {
			set.files, set.leftOut = named, "*"+path.Ext(named[0].Path)+set.leftOut
		}
		if err == nil {
			top, _ := strconv.Atoi(answers.Get("Top"))
			j.tell(j.describeSet(ctx, set, answers.Get("Tell"), max(top, 1)))
			j.cite("", strings.TrimSpace(strings.Join(xslices.Map(set.patterns, code), ", ")+" "+asText(describeFilter(set.filter)+set.leftOut)))
		}
		return err
	})
}

// withTwins gives the files of a set that have a double anywhere in the folder, along with those.
func (j *job) withTwins(ctx context.Context, set fileSet) ([]tool.FoundFile, error) {
	all, _, err := j.ahead.FindFiles(ctx, tool.Args{"duplicates": true})
	own, touched := map[string]bool{}, map[int]bool{}
	for _, file := range set.files {
		own[file.Path] = true
	}
	for _, file := range all {
		touched[file.Set] = touched[file.Set] || own[file.Path]
	}
	return xslices.Filter(all, func(file tool.FoundFile) bool { return touched[file.Set] }), err
}

func describeFilter(filter tool.Args) (words string) {
	for _, name := range []string{"larger", "smaller", "after", "before"} {
		if value := filter.String(name); value != "" {
			words += name + " " + value + " "
		}
	}
	return words
}

func (j *job) describeSet(ctx context.Context, set fileSet, wanted string, top int) string {
	switch {
	case len(set.files) == 0 && wanted == "duplicates":
		return j.say(ctx, "No two files have the same content.")
	case len(set.files) == 0:
		return j.say(ctx, "There are no such files.") + " (0)"
	case wanted == "count":
		return fmt.Sprintf("%s **%d**", j.say(ctx, "The number of files is:"), len(set.files))
	case wanted == "size":
		var total int64
		for _, file := range set.files {
			total += file.Size
		}
		return fmt.Sprintf("%s **%s**", j.say(ctx, "Their total size is:"), tool.SpellSize(total))
	case wanted == "duplicates":
		return j.say(ctx, "These files have the same content:") + list(xslices.Map(sameContent(set), func(same []string) string {
			return strings.Join(xslices.Map(same, code), " = ")
		}))
	case wanted == "names":
		return j.say(ctx, "These are the files:") + list(xslices.Map(set.paths(), code))
	}
	slices.SortStableFunc(set.files, fileOrders[wanted])
	return j.say(ctx, "The "+wanted+":") + list(xslices.Map(set.files[:min(len(set.files), top)], func(file tool.FoundFile) string {
		return fmt.Sprintf("%s (%s, %s)", code(file.Path), tool.SpellSize(file.Size), file.Date.Format("2006-01-02"))
	}))
}

// sameContent gives the sets of duplicates, each with the shortest path first, which is most likely the original.
func sameContent(set fileSet) (sets [][]string) {
	for i, file := range set.files {
		if i == 0 || file.Set != set.files[i-1].Set {
			sets = append(sets, nil)
		}
		sets[len(sets)-1] = append(sets[len(sets)-1], file.Path)
	}
	for _, same := range sets {
		slices.SortStableFunc(same, func(a, b string) int { return len(a) - len(b) })
	}
	return sets
}
