package guide

import (
	"fmt"
	"slices"
	"strings"

	"alcove/internal/platform/xslices"
	"alcove/internal/sheet/sheetapi"
)

const maxCellBytes = 200

func isEmpty(rows sheetapi.Result) bool {
	return strings.TrimSpace(strings.Join(rows.Page.Kinds, "")) == ""
}

// isAmounts is true of several bare numbers, which answer a question only as their sum.
func isAmounts(rows sheetapi.Result) bool {
	return rows.Total > 1 && len(rows.Columns) == 1 && !slices.ContainsFunc(rows.Page.Kinds, func(kinds string) bool { return kinds[0] != sheetapi.KindNumber })
}

func isZero(rows sheetapi.Result) bool {
	return rows.Total == 1 && slices.Equal(rows.Page.Rows[0], []string{"0"})
}

// figures shows a query's result as it is.
func figures(rows sheetapi.Result) string {
	escaped := func(cell string) string { return asText(brief(cell, maxCellBytes)) }
	switch {
	case isEmpty(rows):
		return "∅"
	case rows.Total == 1 && len(rows.Columns) == 1:
		return fmt.Sprintf("%s: **%s**", escaped(rows.Columns[0]), escaped(rows.Page.Rows[0][0]))
	}
	line := func(cells []string) string { return "| " + strings.Join(xslices.Map(cells, escaped), " | ") + " |\n" }
	rules := slices.Repeat([]string{"---"}, len(rows.Columns))
	for i := range rules {
		if rows.Page.Kinds[0][i] == sheetapi.KindNumber {
			rules[i] = "--:"
		}
	}
	table := line(rows.Columns) + "|" + strings.Join(rules, "|") + "|\n" + strings.Join(xslices.Map(rows.Page.Rows, line), "")
	if more := rows.Total - len(rows.Page.Rows); more > 0 {
		table += fmt.Sprintf("\n… (+%d)", more)
	}
	return strings.TrimSpace(table)
}
