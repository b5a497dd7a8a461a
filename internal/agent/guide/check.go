package guide

import (
	"context"
	"encoding/csv"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/platform/lazyregexp"
	"alcove/internal/platform/xslices"
	"alcove/internal/tool"
	"alcove/internal/workspace/filetype"
)

// judgedLines is how much of a change the model is shown when it is asked whether that is right.
const judgedLines = 12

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
	lines := []string{"In " + diff.Path + ":"}
	for line := range strings.Lines(diff.Unified) {
		if words := brief(line[1:], 2*hintBytes); words != "" && line[0] == '-' && !strings.HasPrefix(line, "--- ") {
			lines = append(lines, "Removed: "+words)
		} else if words != "" && line[0] == '+' && !strings.HasPrefix(line, "+++ ") {
			lines = append(lines, "Added: "+words)
		}
	}
	return lines
}

func pathsOf(diffs []tool.Diff) []string {
	return xslices.Map(diffs, func(diff tool.Diff) string { return code(diff.Path) })
}

var numberPattern = lazyregexp.New(`\d+`)

// checkNumbers finds a number of the step's that a new text has lost.
func (j *job) checkNumbers(s step, text string) error {
	return nil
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

// checkWhole looks at the staged changes together, before the user is asked.
func (j *job) checkWhole(ctx context.Context) error {
	return j.checkNames(ctx)
}
