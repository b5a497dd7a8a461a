package main

import (
	"strings"
	"testing"

	"alcove/internal/sheet"
	"alcove/internal/sheet/query"
	"alcove/internal/sheet/table"
)

func TestReferenceQueriesPassTheirTasks(t *testing.T) {
	for _, one := range must(choose(must(loadTasks()), sheets, "")) {
		before, step := must(loadProject(one.set, one.project)), one.turns[0]
		path, sql, _ := strings.Cut(step.query, " ")
		source := must(sheet.Open(t.Context(), path, []byte(before[path]), sheet.Options{}))
		db := must(query.Load(t.Context(), source, table.Hints{}))
		t.Cleanup(func() { _ = db.Close() })
		result := must(db.Run(t.Context(), sql, query.Options{MaxRows: 100, AsWritten: true}))
		rows, after := strings.Join(result.Columns, ",")+"\n"+string(sheet.WriteCSV(result.Rows, sheet.CSVOptions{})), before
		if len(step.changes) > 0 {
			after = with(before, step.changes[0].path, rows)
		}
		if got := must(step.judge(t.Context(), before, after, rows)); !got.passed() {
			t.Errorf("%s: %v in %q", one.id, got, rows)
		}
	}
}
