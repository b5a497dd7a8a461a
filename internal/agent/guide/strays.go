package guide

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/llm"
	"alcove/internal/platform/xslices"
	"alcove/internal/tool"
	"alcove/internal/workspace"
)

// withoutStrayFiles asks about a pick whose name has no word of the request, if it is not the first or another name has.
// A small model runs on down a list.
func (j *job) withoutStrayFiles(ctx context.Context, s step, o overview, answers llm.Answers) (kept llm.Answers, err error) {
	byName := len(o.Matches) > 0 && o.Terms.Fit(path.Base(o.Matches[0].Path)) > 0
	for _, one := range answers {
		if one.Name == "Files" && (kept.Get("Files") != "" || byName && strings.Trim(path.Base(one.Value), "*") != "") && !slices.Contains(kept, one) && o.Terms.Fit(path.Base(one.Value)) == 0 {
			if meant, err := j.isMeant(ctx, s, one.Value); err != nil {
				return nil, err
			} else if !meant {
				continue
			}
		}
		kept = append(kept, one)
	}
	return kept, nil
}

func (j *job) isMeant(ctx context.Context, s step, name string) (bool, error) {
	verdict, err := j.answersTo(ctx, question{
		lesson: "meant", label: "Choosing the files", message: j.wish(s) + "\nFile: " + name, form: oneOf(shape{field("It is"), field("Meant", "yes", "no")}),
	})
	return verdict.Get("Meant") == "yes", err
}

// withoutStrayKinds asks about each kind of file that a pattern for everything has caught.
func (j *job) withoutStrayKinds(ctx context.Context, s step, set fileSet) (kept []tool.FoundFile, err error) {
	meant := map[string]bool{}
	for _, file := range set.files {
		meant[strings.ToLower(path.Ext(file.Path))] = true
	}
	if len(meant) < 2 || len(meant) > maxNamed || len(set.filter) > 0 || !slices.ContainsFunc(set.patterns, func(one string) bool { return strings.Trim(path.Base(one), "*") == "" }) {
		return set.files, nil
	}
	clear(meant)
	for _, file := range set.files {
		ending := strings.ToLower(path.Ext(file.Path))
		if _, asked := meant[ending]; !asked {
			if meant[ending], err = j.isMeant(ctx, s, file.Path); err != nil {
				return nil, err
			}
		}
		if meant[ending] {
			kept = append(kept, file)
		}
	}
	if len(kept) == 0 {
		return nil, &halt{why: noSuchFiles}
	}
	return kept, nil
}

// meetingCondition narrows a set by a condition of the request that neither the names nor the filters account for. The
// model reads each document for that. The result is a guess, unless just those have the condition's words.
func (j *job) meetingCondition(ctx context.Context, s step, set fileSet, to string) (kept []tool.FoundFile, err error) {
	if len(set.files) == 0 || len(set.filter) > 0 || len(look.Named(j.text+j.earlier, set.paths())) == len(set.files) {
		return set.files, nil
	}
	which, err := j.answersTo(ctx, question{
		lesson: "which", label: "Choosing the files", message: j.wish(s), form: oneOf(shape{field("Kind"), field("Condition")}),
	})
	if err != nil {
		return nil, err
	}
	asked := strings.TrimPrefix(which.Get("Condition"), none)
	if target := look.TermsOf(digitRun.ReplaceAllString(path.Base(to), "")); to != none && len(target) > 0 && target.Held(asked) == len(target) && !j.is(ctx, to, workspace.Dir) {
		asked = "" // the model has only said where they go
	}
	condition, terms := look.TermsOf(asked), look.TermsOf(which.Get("Kind")+" "+asked)
	named := holdingMost(set.files, func(file tool.FoundFile) int { return terms.Held(file.Path) })
	switch {
	case condition.Held(named[0].Path) > 0:
		return named, nil
	case len(condition) == 0 && terms.Held(named[0].Path) > 0:
		return set.files, nil
	case len(set.files) > maxNamed || slices.ContainsFunc(set.files, func(file tool.FoundFile) bool { return !isProse(file.Path) }):
		j.guessed = j.guessed || len(condition) > 0
		return set.files, nil
	}
	held := map[string]int{}
	for i, file := range set.files {
		opening, _ := j.pageOf(ctx, file.Path, look.Focus{Terms: terms, Room: openingBytes}) // one without text goes by its name
		verdict, err := j.fits(ctx, "Task: which files are these: "+strings.Trim(which.Get("Kind")+", "+asked, ", ")+"?", opening, fmt.Sprintf("Reading the files: %d of %d done", i, len(set.files)))
		if err != nil {
			return nil, err
		}
		if held[file.Path] = terms.Held(opening.String()); verdict.Get("Fits") == "yes" {
			kept = append(kept, file)
		}
	}
	byWords := holdingMost(set.files, func(file tool.FoundFile) int { return held[file.Path] })
	j.guessed = j.guessed || !slices.Equal(kept, byWords) || len(condition) > 0 && len(kept) == len(set.files) && (len(kept) > 1 || held[kept[0].Path] < 2)
	return kept, nil
}

func holdingMost(files []tool.FoundFile, held func(tool.FoundFile) int) []tool.FoundFile {
	most := slices.Max(xslices.Map(files, held))
	return xslices.Filter(files, func(file tool.FoundFile) bool { return held(file) == most })
}
