package guide

import (
	"fmt"
	"strings"

	"alcove/internal/platform/xslices"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/tool"
	"alcove/internal/workspace/text"
)

const (
	maxShownRows = 25
	maxCellBytes = 200
)

func isEmpty(rows sheetapi.Result) bool {
	return strings.TrimSpace(strings.Join(rows.Page.Kinds, "")) == ""
}

// figures shows a result as it is. A small model that is asked to copy numbers alters them.
func figures(name string, rows sheetapi.Result) string {
	if isEmpty(rows) {
		return fmt.Sprintf(noMatchReply, name) + notesOf(rows)
	}
	if rows.Total == 1 && len(rows.Columns) == 1 {
		return fmt.Sprintf("**%s** (%s in `%s`)", escaped(rows.Page.Rows[0][0]), escaped(rows.Columns[0]), name) + notesOf(rows)
	}
	line := func(cells []string) string { return "\n| " + strings.Join(xslices.Map(cells, escaped), " | ") + " |" }
	var table strings.Builder
	table.WriteString("From `" + name + "`:\n" + line(rows.Columns) + "\n|")
	for i := range rows.Columns {
		if rows.Page.Kinds[0][i] == sheetapi.KindNumber {
			table.WriteString("--:|")
		} else {
			table.WriteString("---|")
		}
	}
	for _, row := range rows.Page.Rows {
		table.WriteString(line(row))
	}
	if rows.Total > len(rows.Page.Rows) {
		fmt.Fprintf(&table, moreRowsReply, len(rows.Page.Rows), rows.Total)
	}
	return table.String() + notesOf(rows)
}

func notesOf(rows sheetapi.Result) string {
	if len(rows.Notes) == 0 {
		return ""
	}
	return "\n\n" + strings.Join(xslices.Map(rows.Notes, asText), " ")
}

// escaped is asText for what may be cut short. A note never is.
func escaped(cell string) string {
	cell, _ = text.Clip(strings.Join(strings.Fields(cell), " "), maxCellBytes)
	return asText(cell)
}

// asText keeps words from being read as Markdown.
func asText(cell string) string {
	cell = strings.Join(strings.Fields(cell), " ")
	for mark := range strings.SplitSeq("\\ ` * _ [ < | ~ &", " ") {
		cell = strings.ReplaceAll(cell, mark, `\`+mark)
	}
	return cell
}

func overviewOf(name string, schemas []sheetapi.Schema) string {
	lines := []string{"`" + name + "` holds:\n"}
	for _, schema := range schemas {
		columns := xslices.Map(namesOf(schema), escaped)
		lines = append(lines, fmt.Sprintf("- **%s**, %d rows: %s", escaped(schema.Table), schema.Rows, tool.Some(columns, 4*maxCellBytes)))
	}
	return strings.Join(lines, "\n")
}
