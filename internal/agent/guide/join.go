package guide

import (
	"context"
	"path"
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/llm"
	"alcove/internal/platform/xslices"
	"alcove/internal/workspace"
	"alcove/internal/workspace/filetype"
)

// join puts several files together in a new one. Alcove carries their text, and they stay as they are.
func (j *job) join(ctx context.Context, s step) error {
	o, err := j.overview(ctx, s, anyFile)
	if err != nil {
		return err
	}
	q := question{
		lesson: "join", label: "Choosing the files", message: o.text + j.wish(s), files: o.hinted, form: oneOf(shape{filesField, field("Into")}),
	}
	return j.fill(ctx, q, func(answers llm.Answers) error {
		set, err := j.setOf(ctx, j.onePerLine(ctx, answers), nil)
		name := strings.TrimSpace(answers.Get("Into"))
		sources := slices.DeleteFunc(set.paths(), func(one string) bool { return one == name })
		switch {
		case err != nil:
			return err
		case len(sources) == 0:
			return errNoFiles
		case filetype.IsTable(name) && !slices.ContainsFunc(sources, func(one string) bool { return !filetype.IsTable(one) }):
			return j.joinTables(ctx, sources, name)
		case !isEditable(name) || path.Ext(name) == "":
			return &halt{"I cannot write that kind of file.", code(name)}
		}
		var lines []string
		for _, source := range sources {
			excerpt, err := j.pageOf(ctx, source, look.Focus{})
			if err != nil {
				return err
			}
			lines = append(append(lines, excerpt.Lines...), "")
		}
		return j.stage(ctx, j.addCall(ctx, name, lines))
	})
}

// joinTables lines up the columns by the names that the first file has.
func (j *job) joinTables(ctx context.Context, sources []string, name string) error {
	tables, err := j.ahead.Tables(ctx, sources[0])
	if err != nil || len(tables) == 0 {
		return errNoRows
	}
	if j.is(ctx, name, workspace.File) {
		sources = slices.Insert(sources, 0, name)
	}
	columns := strings.Join(xslices.Map(namesOf(tables[0]), quoted), ", ")
	var selects []string
	for _, source := range sources {
		if own, _ := j.ahead.Tables(ctx, source); len(own) != 1 || len(own[0].Columns) != len(tables[0].Columns) {
			return &halt{"These tables do not have the same columns.", code(sources[0]) + ", " + code(source)}
		}
		selects = append(selects, "SELECT "+columns+" FROM "+literal(source))
	}
	return j.stage(ctx, call("query", "sql", strings.Join(selects, " UNION ALL "), "save", name))
}
