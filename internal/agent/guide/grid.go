package guide

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"alcove/internal/platform/xslices"
	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/sheetapi"
)

// maxGridRows bounds the rows of a sheet among which one is looked for.
const maxGridRows = 20_000

// grid is a sheet, or a CSV file with a row for each line.
type grid struct {
	sheet          string
	rows, formulas [][]string
	header, width  int
	// separator is a CSV file's, and a tab for a sheet.
	separator string
	// broken are the lines of a CSV file that a field with line breaks runs over.
	broken map[int]bool
	// cut is set if the sheet has further rows.
	cut bool
}

// gridsOf gives a workbook's visible sheets that hold something.
func (j *job) gridsOf(ctx context.Context, name string) (grids []*grid, err error) {
	sheets, err := j.ahead.Sheets(ctx, name)
	for i := 0; err == nil && i < len(sheets); i++ {
		var read sheetapi.Rows
		if read, err = j.ahead.SheetRows(ctx, name, i, maxGridRows); !sheets[i].Hidden && len(read.Page.Rows) > 0 {
			rows := read.Page.Rows
			grids = append(grids, &grid{
				sheet: sheets[i].Sheet, rows: rows, formulas: read.Page.Formulas, header: headerOf(rows, sheets[i]), width: widthOf(rows), separator: "\t", cut: read.Total > len(rows),
			})
		}
	}
	if err != nil {
		return nil, unreadable(ctx, err)
	}
	return grids, nil
}

// gridOfText is nil for a file that makes no table of several columns.
func (j *job) gridOfText(ctx context.Context, name string, lines []string) *grid {
	tables, err := j.ahead.Tables(ctx, name)
	if err != nil || len(tables) == 0 || len(tables[0].Columns) < 2 || len(lines) == 0 {
		return nil
	}
	top := first(lines, maxNamed)
	fitting := func(separator string) int {
		return len(xslices.Filter(top, func(line string) bool { return len(fieldsOf(line, separator)) == len(tables[0].Columns) }))
	}
	g := &grid{separator: slices.MaxFunc([]string{",", ";", "\t", "|"}, func(a, b string) int { return fitting(a) - fitting(b) })}
	g.rows = xslices.Map(lines, func(line string) []string { return xslices.Map(fieldsOf(line, g.separator), unquoted) })
	g.header, g.width, g.broken = headerOf(g.rows, tables[0]), widthOf(g.rows), map[int]bool{}
	for n, open := 0, false; n < len(lines); n++ {
		line := lines[n]
		if open {
			line = `"` + line
		}
		fields := fieldsOf(line, g.separator)
		g.broken[n], open = open || isOpen(fields[len(fields)-1]), isOpen(fields[len(fields)-1])
	}
	return g
}

// fieldsOf keeps each field as it is written, so that joining them gives the line again.
func fieldsOf(line, separator string) (fields []string) {
	open := false
	for part := range strings.SplitSeq(line, separator) {
		if open {
			fields[len(fields)-1] += separator + part
		} else {
			fields = append(fields, part)
		}
		open = isOpen(fields[len(fields)-1])
	}
	return fields
}

func isOpen(field string) bool {
	return strings.HasPrefix(strings.TrimSpace(field), `"`) && strings.Count(field, `"`)%2 == 1
}

func unquoted(field string) string {
	if field = strings.TrimSpace(field); len(field) > 1 && field[0] == '"' && field[len(field)-1] == '"' {
		return strings.ReplaceAll(field[1:len(field)-1], `""`, `"`)
	}
	return field
}

// headerOf finds the row with most of a table's column names.
func headerOf(rows [][]string, schema sheetapi.Schema) (header int) {
	most, names := 0, namesOf(schema)
	for n, row := range rows[:min(len(rows), maxScanned)] {
		if named := len(xslices.Filter(row, func(value string) bool { return slices.Contains(names, strings.TrimSpace(value)) })); named > most {
			header, most = n, named
		}
	}
	return header
}

func widthOf(rows [][]string) int {
	return len(slices.MaxFunc(rows, func(a, b []string) int { return len(a) - len(b) }))
}

// columns names each column by its heading, or else by its letter.
func (g *grid) columns() (names []string) {
	for i := range g.width {
		name := brief(strings.ReplaceAll(at(g.rows, g.header, i), ":", " "), maxSampleBytes)
		if name == "" || slices.Contains(names, name) {
			name = strings.TrimSpace(name + " " + cell.ColumnName(i))
		}
		names = append(names, name)
	}
	return names
}

// columnNamed forgives letter case, quotes, and what stands between the words.
func (g *grid) columnNamed(name string) (int, error) {
	bare := func(name string) string { return strings.ToLower(strings.Join(wordInName.FindAllString(name, -1), "")) }
	columns := g.columns()
	if at := slices.Index(columns, unquoted(name)); at >= 0 {
		return at, nil
	}
	if at := slices.Index(xslices.Map(columns, bare), bare(name)); at >= 0 && bare(name) != "" {
		return at, nil
	}
	return 0, fault("The columns are " + strings.Join(columns, ", ") + ".")
}

// labelColumn is the first whose words tell nearly all rows apart, or -1.
func (g *grid) labelColumn() int {
	for column := range g.width {
		labels := map[string]bool{}
		for row := g.header + 1; row < len(g.rows); row++ {
			if value := at(g.rows, row, column); strings.ContainsFunc(value, unicode.IsLetter) {
				labels[digitRun.ReplaceAllString(value, "")] = true
			}
		}
		if 3*len(labels) > 2*(len(g.rows)-g.header-1) {
			return column
		}
	}
	return -1
}

// categories gives a column's few different words, such as "paid" and "open".
func (g *grid) categories(column int) (values []string) {
	const most = 6
	filled := 0
	for row := g.header + 1; row < len(g.rows) && len(values) <= most; row++ {
		if value := at(g.rows, row, column); value != "" && !strings.ContainsAny(value, "0123456789") && len(value) <= maxSampleBytes {
			if filled++; !slices.Contains(values, value) {
				values = append(values, value)
			}
		}
	}
	if len(values) > most || len(values) == filled {
		return nil
	}
	return values
}

// lastEntry is the row that a new one follows. A total comes after it, which has a formula where the row above it has none.
func (g *grid) lastEntry() int {
	isTotal := func(row int) bool {
		for i := range g.rows[row] {
			if at(g.formulas, row, i) != "" && at(g.formulas, row-1, i) == "" {
				return true
			}
		}
		return rowText(g.rows[row]) == ""
	}
	row := len(g.rows) - 1
	for row > g.header+1 && isTotal(row) {
		row--
	}
	return row
}

func at(table [][]string, row, column int) string {
	if row < len(table) && column < len(table[row]) {
		return table[row][column]
	}
	return ""
}

func rowText(cells []string) string {
	return strings.TrimRight(strings.Join(xslices.Map(cells, func(value string) string { return brief(value, maxCellBytes) }), " | "), " |")
}
