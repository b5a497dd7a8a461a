package tool

import (
	"context"
	"fmt"
	"strings"

	"alcove/internal/module"
	"alcove/internal/platform/xslices"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/workspace/text"
)

// leastPerSheet is the room below which a sheet is only named.
const leastPerSheet = 120

// summary tells of each sheet's table in about room bytes, and says how to calculate with one.
func summary(path string, tables []sheetapi.Schema, room int) string {
	var out strings.Builder
	example := ""
	for i, one := range tables {
		left := room - out.Len()
		if i > 0 && left < leastPerSheet+len(strings.Join(sheetNames(tables[i:]), ", ")) {
			fmt.Fprintf(&out, "Further sheets: %s\n", Some(sheetNames(tables[i:]), max(left, room/2)))
			break
		}
		out.WriteString(describe(one, max(left/(len(tables)-i), leastPerSheet)))
		if example == "" && one.Table != "" {
			example = "select count(*) from " + sqlName(one.Table)
		}
	}
	if example != "" {
		out.WriteString("For sums, counts and filters: " + suggest("query", "path", path, "sql", example) + "\n")
	}
	return out.String()
}

func describe(table sheetapi.Schema, room int) string {
	line := "Sheet " + sheetName(table) + ": no table"
	if table.Table != "" {
		columns := xslices.Map(table.Columns, func(column sheetapi.Column) string { return sqlName(column.Name) + " " + column.Type })
		line = fmt.Sprintf("Sheet %s: table %s, %s. Columns: ", sheetName(table), sqlName(table.Table), counted(table.Rows, "row"))
		line += Some(columns, room-len(line))
	}
	return line + "\n" + noteLines(table.Notes, max(room-len(line), leastPerSheet))
}

// noteLines gives the first note, and those of the others that fit.
func noteLines(notes []string, room int) (lines string) {
	for i, note := range notes {
		if i > 0 && len(lines)+len(note) > room {
			return lines + fmt.Sprintf("(%s left out)\n", counted(len(notes)-i, "more note"))
		}
		note, _ = text.Clip(note, max(room, 4*leastPerSheet))
		lines += "Note: " + note + "\n"
	}
	return lines
}

func sheetName(table sheetapi.Schema) string {
	if table.Hidden {
		return fmt.Sprintf("%q (hidden)", table.Sheet)
	}
	return fmt.Sprintf("%q", table.Sheet)
}

func sheetNames(tables []sheetapi.Schema) []string { return xslices.Map(tables, sheetName) }

// sqlName quotes a name that is more than a word.
func sqlName(name string) string {
	const letters, digits = "abcdefghijklmnopqrstuvwxyz_", "0123456789"
	if name != "" && strings.Trim(strings.ToLower(name), letters+digits) == "" && !strings.Contains(digits, name[:1]) {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

// textSummary goes above the first page of a CSV or TSV file, whose lines are shown even if it is no table.
func (e *Env) textSummary(ctx context.Context, file textFile) string {
	table := e.tableFile(file.path, file.raw)
	table.Encoding = file.Label()
	reply, err := askTables(ctx, e, sheetapi.Describe, table, module.None{})
	if err != nil {
		return noteLines([]string{"its columns could not be worked out: " + err.Error()}, leastPerSheet)
	}
	return summary(file.path, reply.Value, e.Budget/3)
}
