package guide

import (
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"alcove/internal/agent/guide/look"
	"alcove/internal/llm"
	"alcove/internal/platform/lazyregexp"
	"alcove/internal/platform/xslices"
	"alcove/internal/tool"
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

var yearPattern = lazyregexp.New(`\b(?:19|20)\d\d\b`)

// withPeriod asks for the dates by themselves, if a step has a year or a month that neither the filters nor the names account for.
func (j *job) withPeriod(ctx context.Context, s step, answers llm.Answers) (llm.Answers, error) {
	dates := yearPattern.FindAllString(s.task, -1)
	for month := time.January; month <= time.December; month++ {
		if strings.Contains(s.task, " "+month.String()) {
			dates = append(dates, month.String())
		}
	}
	picks, to := strings.Join(answers.All("Files"), " "), answers.Get("To")
	if len(dates) == 0 || answers.Get("From")+answers.Get("Before") != "" || datePlaceholder.MatchString(to) || look.TermsOf(strings.Join(dates, " ")).Held(picks) > 0 {
		return answers, nil
	}
	// A document's own date is in its text, and one file has been picked for what it is.
	if set, err := j.setOf(ctx, answers, nil); err != nil || len(set.files) < 2 || isProse(set.files[0].Path) {
		return answers, nil //nolint:nilerr // the caller lists them again
	}
	period, err := j.answersTo(ctx, question{
		lesson: "period", label: "Choosing the files", message: j.today() + s.task,
		form: oneOf(shape{field("From"), field("Before")}, shape{field("Dates", "any")}),
	})
	return slices.Concat(answers, xslices.Filter(period, func(one llm.Answer) bool { return datePattern.MatchString(one.Value) })), err
}

// withoutStrayDocuments asks about each document that lacks a word of the request which others of the set have.
func (j *job) withoutStrayDocuments(ctx context.Context, s step, files []tool.FoundFile) (kept []tool.FoundFile, err error) {
	if len(files) < 2 || len(files) > 2*maxAlike || slices.ContainsFunc(files, func(file tool.FoundFile) bool { return !isProse(file.Path) }) {
		return files, nil
	}
	terms, held, excerpts := look.TermsOf(s.task), make([]int, len(files)), make([]look.Excerpt, len(files))
	for i, file := range files {
		excerpts[i], _ = j.excerpt(ctx, file.Path, look.Focus{Terms: terms, Room: openingBytes}) // one without text goes by its name
		held[i] = terms.Held(file.Path + "\n" + excerpts[i].String())
	}
	for i, file := range files {
		verdict := llm.Answers{{Name: "Fits", Value: "yes"}}
		if held[i] < slices.Max(held) && len(look.Named(j.text, []string{file.Path})) == 0 {
			if verdict, err = j.fits(ctx, s, file.Path, excerpts[i], "Choosing the files"); err != nil {
				return nil, err
			}
		}
		if verdict.Get("Fits") == "yes" {
			kept = append(kept, file)
		}
	}
	return kept, nil
}
