package main

import (
	"strings"
	"testing"

	"alcove/internal/sheet"
	"alcove/internal/sheet/query"
	"alcove/internal/sheet/table"
)

func TestReferenceQueriesPassTheirTasks(t *testing.T) {
	for _, one := range must(loadSet(sheets)) {
		before, step := must(loadProject(one.set, one.project)).files, one.turns[0]
		right := step.outcomes[0]
		path, sql, _ := strings.Cut(right.query, " ")
		source := must(sheet.Open(t.Context(), path, []byte(before[path]), sheet.Options{}))
		db := must(query.Load(t.Context(), source, table.Hints{}))
		t.Cleanup(func() { _ = db.Close() })
		result := must(db.Run(t.Context(), sql, query.Options{MaxRows: 100, AsWritten: true}))
		rows, after := strings.Join(result.Columns, ",")+"\n"+string(sheet.WriteCSV(result.Rows, sheet.CSVOptions{})), before
		if len(right.changes) > 0 {
			after = with(before, right.changes[0].args[0], rows)
		}
		if got := must(step.judge(t.Context(), []files{before}, after, answerIn(rows))); !got.passed() {
			t.Errorf("%s: %v in %q", one.id, got, rows)
		}
	}
}
