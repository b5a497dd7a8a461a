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

// maxYearsBack is how far a day or a month without its year is looked for.
const maxYearsBack = 10

var yearPattern = lazyregexp.New(`\b(?:19|20)\d\d\b`)

// monthsIn gives those that a step's restatement names.
func monthsIn(task string) (months []string) {
	for month := time.January; month <= time.December; month++ {
		if strings.Contains(task, " "+month.String()[:3]) && look.TermsOf(month.String()+" "+month.String()[:3]).Held(task) > 0 {
			months = append(months, month.String())
		}
	}
	return months
}

// withItsFamily puts all the numbered pictures of a folder in the place of one. The model cannot see their dates, so it picks any.
func (j *job) withItsFamily(ctx context.Context, pick llm.Answer) llm.Answer {
	if found := j.resolved(ctx, pick.Value); pick.Name == "Files" && len(found) == 1 && !isCollection(found[0]) && !look.HasText(found[0]) &&
		len(ungrounded(path.Base(found[0]), j.text+j.earlier)) > 0 {
		pick.Value = path.Dir(found[0]) + "/*" + path.Ext(found[0])
	}
	return pick
}

// setWithin is setOf with the period that a step gives, unless the files' names or the target account for that.
func (j *job) setWithin(ctx context.Context, s step, answers llm.Answers, more tool.Args) (fileSet, error) {
	dates := append(yearPattern.FindAllString(s.task, -1), monthsIn(s.task)...)
	if len(dates) > 0 {
		answers = xslices.Map(answers, func(one llm.Answer) llm.Answer { return j.withItsFamily(ctx, one) })
	}
	set, err := j.setOf(ctx, answers, more)
	switch {
	case err != nil || len(set.files) < 2:
		return set, err
	case len(dates) > 0 && (isProse(set.files[0].Path) && kindOf(s.kind).changes || look.TermsOf(strings.Join(dates, " ")).Held(strings.Join(set.patterns, " ")) > 0):
		return set, nil // a document's own date is in its text
	case len(dates) > 1 && datePlaceholder.MatchString(answers.Get("To")):
		return set, nil // they are the folders, and the model would give the first as the period
	case answers.Get("Only") != byDate && (len(dates) == 0 || datePlaceholder.MatchString(answers.Get("To"))):
		return set, nil
	}
	period, err := j.answersTo(ctx, question{
		lesson: "period", label: "Choosing the files", message: j.today() + s.task,
		form: oneOf(shape{field("First day"), field("Last day")}, shape{field("Days", "any")}),
	})
	firstDay, noFirst := time.Parse(time.DateOnly, period.Get("First day"))
	lastDay, noLast := time.Parse(time.DateOnly, period.Get("Last day"))
	if err != nil || noFirst != nil && noLast != nil {
		return set, err
	}
	// "The 8th of February" is the latest one that has any such files.
	yearless := len(dates) > 0 && !slices.ContainsFunc(dates, yearPattern.MatchString) && noFirst == nil && noLast == nil
	for back := 0; back == 0 || err == nil && yearless && len(set.files) == 0 && back <= maxYearsBack; back++ {
		if noFirst == nil {
			more["after"] = firstDay.AddDate(-back, 0, 0).Format(time.DateOnly)
		}
		if noLast == nil {
			more["before"] = lastDay.AddDate(0, 0, 1).AddDate(-back, 0, 0).Format(time.DateOnly)
		}
		set, err = j.setOf(ctx, answers, more)
	}
	return set, err
}
