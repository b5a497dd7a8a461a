package guide

import (
	"encoding/csv"
	"slices"
	"strings"

	"alcove/internal/workspace/filetype"
)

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
