package guide

import (
	"context"
	"encoding/csv"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/llm"
	"alcove/internal/platform/lazyregexp"
	"alcove/internal/platform/xslices"
	"alcove/internal/tool"
	"alcove/internal/workspace/filetype"
)

const whichOne = "Which one do you mean?"

// judgedLines is how much of a change the model is shown when it is asked whether that is right.
const judgedLines = 12

// stageChecked stages a step's calls if their change passes the checks.
func (j *job) stageChecked(ctx context.Context, s step, calls ...llm.Call) error {
	return j.stage(ctx, func(diffs []tool.Diff) error {
		if err := j.checkValues(ctx, s, diffs); err != nil {
			return err
		}
		return j.judge(ctx, s, diffs)
	}, calls...)
}

// judge asks the model whether a change does what was asked and no more.
func (j *job) judge(ctx context.Context, s step, diffs []tool.Diff) error {
	var lines []string
	for _, diff := range diffs {
		lines = append(lines, describe(diff)...)
	}
	if len(lines) > judgedLines {
		lines = append(lines[:judgedLines], fmt.Sprintf("and %d more", len(lines)-judgedLines))
	}
	answers, err := j.answersTo(ctx, question{
		lesson: "check", label: "Checking the change", message: j.wish(s) + "\n" + strings.Join(lines, "\n"),
		files: xslices.Map(diffs, func(diff tool.Diff) string { return diff.Path }),
		form:  oneOf(shape{field("Right", "yes")}, shape{field("Right", "no"), field("Because")}),
	})
	if err == nil && answers.Get("Right") != "yes" {
		return fault("That is not right: " + answers.Get("Because"))
	}
	return err
}

func describe(diff tool.Diff) []string {
	switch {
	case diff.Copied:
		return []string{"Copied " + diff.From + " to " + diff.Path}
	case diff.From != "":
		return []string{"Moved " + diff.From + " to " + diff.Path}
	case diff.Status == "deleted":
		return []string{"Deleted the file " + diff.Path}
	}
	worded := func(lead string, sign byte) []string {
		return xslices.Map(linesOf(diff, sign), func(line string) string { return lead + brief(line, 2*hintBytes) })
	}
	return slices.Concat([]string{"In " + diff.Path + ":"}, worded("Removed: ", '-'), worded("Added: ", '+'))
}

// linesOf gives the lines that a diff adds or removes, without the blank ones.
func linesOf(diff tool.Diff, sign byte) (lines []string) {
	_, hunks, _ := strings.Cut(diff.Unified, "@@")
	for line := range strings.Lines(hunks) {
		if line[0] == sign && strings.TrimSpace(line[1:]) != "" {
			lines = append(lines, strings.TrimSpace(line[1:]))
		}
	}
	return lines
}

func pathsOf(diffs []tool.Diff) []string {
	return xslices.Map(diffs, func(diff tool.Diff) string { return code(diff.Path) })
}

var numberPattern = lazyregexp.New(`\d+`)

func numbersIn(text string) []string {
	return xslices.Map(numberPattern.FindAllString(text, -1), func(number string) string { return strings.TrimLeft(number, "0") })
}

// ungrounded gives the numbers of a text that are not in its sources.
func ungrounded(text, sources string) []string {
	known := numbersIn(sources)
	return xslices.Filter(numbersIn(text), func(number string) bool { return number != "" && !slices.Contains(known, number) })
}

// settleRivals looks for lines that fit the request as well as the one which the model has picked. They are deleted too
// if the request means them all, and otherwise the user is asked.
func (j *job) settleRivals(ctx context.Context, s step, excerpt look.Excerpt, answers llm.Answers) (llm.Answers, error) {
	picked := slices.Compact(slices.Concat(answers.All("Change"), answers.All("Row"), answers.All("Delete")))
	if len(picked) != 1 || j.earlier != "" {
		return answers, nil
	}
	rivals := excerpt.Rivals(pieceOf(excerpt, picked[0]), look.TermsOf(j.words(s)))
	if len(rivals) == 0 {
		return answers, nil
	}
	if answers[0].Name == "Delete" && excerpt.Whole {
		meant, err := j.answersTo(ctx, question{
			lesson: "number", label: "Checking the change", message: s.task, form: oneOf(shape{field("Entries", "one", "all")}),
		})
		if err != nil || meant.Get("Entries") == "all" {
			return append(answers, xslices.Map(rivals, func(line string) llm.Answer { return llm.Answer{Name: "Delete", Value: line} })...), err
		}
	}
	return nil, &halt{whichOne, strings.TrimSpace(list(xslices.Map(append(picked, rivals...), asText)))}
}

// checkValues stops a change whose new numbers the request gives no ground for.
func (j *job) checkValues(ctx context.Context, s step, diffs []tool.Diff) error {
	var removed, added string
	for _, diff := range diffs {
		if codeFile.MatchString(diff.Path) && s.kind == "rewrite" {
			return nil
		}
		added, removed = added+strings.Join(append(linesOf(diff, '+'), ""), "\n"), removed+strings.Join(append(linesOf(diff, '-'), ""), "\n")
	}
	if removed == "" || len(ungrounded(added, removed+j.today())) == 0 || numberPattern.MatchString(j.text+j.known) {
		return nil
	}
	return j.needValue(ctx, firstLine(removed))
}

// needValue asks the user for a line's new value, if the model finds none in the request.
func (j *job) needValue(ctx context.Context, line string) error {
	answers, err := j.answersTo(ctx, question{
		lesson: "given", label: "Checking the change", message: brief(j.text, planBytes), form: oneOf(shape{field("Value"), field("Given", "yes", "no")}),
	})
	if err == nil && answers.Get("Given") == "no" {
		return &halt{"What should the new value be?", asText(line)}
	}
	return err
}

// checkColumns holds new lines of a table against the line that they follow or replace.
func checkColumns(name string, lines []string, line int, added []string) error {
	count := func(row string) int { return strings.Count(strings.ReplaceAll(row, `\|`, ""), "|") }
	if filetype.IsTable(name) {
		separator := slices.MaxFunc([]rune{',', ';', '\t'}, func(a, b rune) int {
			return strings.Count(lines[0]+lines[line], string(a)) - strings.Count(lines[0]+lines[line], string(b))
		})
		count = func(row string) int {
			reader := csv.NewReader(strings.NewReader(row))
			reader.Comma, reader.LazyQuotes = separator, true
			fields, _ := reader.Read() // an empty row has none
			return len(fields)
		}
	} else if !strings.HasPrefix(lines[line], "|") {
		return nil
	}
	if slices.ContainsFunc(added, func(row string) bool { return count(row) != count(lines[line]) }) {
		return fault("A row must have the same columns as the others.")
	}
	return nil
}
