package guide

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/platform/xslices"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/workspace/filetype"
)

const (
	// maxTables is how many the model chooses among, with so many sheets and columns of each.
	maxTables, maxSheets, maxHeadings = 8, 4, 9
	// pickShare is what the model's choice adds to a table's score.
	pickShare = 0.9
)

// favourTable has the model pick a table by its name and columns. Rows share few words with a question about their sum.
func (j *job) favourTable(ctx context.Context, s *step, o *overview) error {
	all := first(xslices.Filter(slices.Concat(o.Paths(), j.files), filetype.IsTable), maxChoices)
	// Last year's file or sheet is only offered to a request that names its year.
	isPast := func(name string, all []string) bool {
		return o.Terms.Held(yearPattern.FindString(name)) == 0 && slices.ContainsFunc(all, func(other string) bool {
			return look.IsEarlier(name, other) && withoutDigits(path.Base(name)) == withoutDigits(path.Base(other))
		})
	}
	var names []string
	for _, name := range all {
		if len(names) < maxTables && !slices.Contains(names, name) && !j.env.Withheld(name) && !o.IsSuperseded(name) && !isPast(name, all) {
			names = append(names, name)
		}
	}
	if len(names) == 0 || o.named || o.isClear() {
		return nil
	}
	slices.Sort(names)
	var message strings.Builder
	var choices, paths, sheets []string
	for _, name := range names {
		tables, _ := j.ahead.Tables(ctx, name) // one that cannot be read is no answer
		sheetNames := xslices.Map(tables, func(one sheetapi.Schema) string { return one.Sheet })
		current := xslices.Filter(tables, func(one sheetapi.Schema) bool { return !isPast(one.Sheet, sheetNames) })
		for _, table := range current[:min(len(current), maxSheets)] {
			title := name
			if len(tables) > 1 {
				title += ", sheet " + table.Sheet
			}
			choices, paths, sheets = append(choices, title), append(paths, name), append(sheets, table.Sheet)
			message.WriteString(title + ": " + strings.Join(first(namesOf(table), maxHeadings), ", ") + "\n")
		}
	}
	offered := choices
	if len(o.Matches) > 0 || len(choices) == 0 {
		offered = append(slices.Clip(choices), none)
	}
	answers, err := j.answersTo(ctx, question{
		lesson: "table", label: "Finding the table", files: names, message: message.String() + j.wish(*s), form: oneOf(shape{field("Table", offered...)}),
	})
	if _, failed := errors.AsType[fault](err); failed {
		return nil
	}
	if at := slices.Index(choices, answers.Get("Table")); at >= 0 {
		s.sheet = sheets[at]
		o.Favour(paths[at:at+1], pickShare)
	}
	return err
}

func withoutDigits(name string) string { return digitRun.ReplaceAllString(name, "") }
