package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"alcove/internal/module"
	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/workspace"
	"alcove/internal/workspace/filetype"
	"alcove/internal/workspace/text"
)

// errRows is how openToRead says that a file is read as rows, not as lines.
var errRows = errors.New("the file is a workbook")

// readsAsRows also takes in a CSV file that is too large to be text.
func readsAsRows(path string, info workspace.Info) bool {
	return info.Kind == workspace.File && (filetype.IsWorkbook(path) || filetype.IsTable(path) && info.Size > text.MaxSize)
}

// sheetPage is up to a page of one sheet's rows, which is cut to its room only when it is shown.
type sheetPage struct {
	path   string
	loss   string // a note on letters that were not read
	tables []sheetapi.Schema
	sheet  int
	// named is set when the caller chose the sheet, and so has been told of the others.
	named bool
	first int
	sheetapi.Rows
}

// sheetRequest asks for a span of rows, or for the first page. Without a name it means the first sheet that has any and is not hidden.
type sheetRequest struct {
	path, name, encoding string
	span                 lineSpan
	formulas             bool
}

func (e *Env) openSheet(ctx context.Context, request sheetRequest) (*sheetPage, error) {
	path, name := request.path, request.name
	sheetapi.Preload(ctx, e.Modules) // while the file is read
	file, err := e.OpenTable(ctx, path)
	if err != nil {
		return nil, err
	}
	// Typing every column of every sheet takes longer than reading them, and only the first page tells of the types.
	sheets := sheetapi.Describe
	if !request.span.isTop() || request.formulas {
		sheets = sheetapi.ListSheets
	}
	reply, err := askEncoded(ctx, e, sheets, &file, request.encoding, module.None{})
	if err != nil {
		return nil, err
	}
	page := &sheetPage{path: path, tables: reply.Value, named: name != "", first: max(request.span.start, 1), loss: lossNote(path, reply.Loss)}
	if page.sheet = findSheet(page.tables, name); page.sheet < 0 {
		return nil, fmt.Errorf("%s has no sheet %.60q. Its sheets: %s", path, name, Some(sheetNames(page.tables), e.Budget/2))
	}
	wanted := sheetapi.Range{Sheet: page.sheet, Start: page.first - 1, Count: min(cmp.Or(request.span.count, pageLines), mostPageLines), Details: request.formulas}
	rows, err := askTables(ctx, e, sheetapi.ReadRows, file, wanted)
	if err == nil && request.span.start < 0 { // only now is it known where the end is
		page.first = request.span.first(rows.Value.Total)
		wanted.Start = page.first - 1
		rows, err = askTables(ctx, e, sheetapi.ReadRows, file, wanted)
	}
	if err != nil {
		return nil, err
	}
	if page.Rows = rows.Value; page.first > max(page.Total, 1) {
		return nil, fmt.Errorf("that sheet has only %d rows. Its end: %s", page.Total, page.call(max(page.Total-pageLines+1, 1)))
	}
	return page, nil
}

// findSheet takes a sheet's name, its table's name or its number, in that order. It gives -1 if none matches.
func findSheet(tables []sheetapi.Schema, name string) int {
	tests := []func(int, sheetapi.Schema) bool{
		func(_ int, one sheetapi.Schema) bool { return strings.EqualFold(one.Sheet, name) },
		func(_ int, one sheetapi.Schema) bool { return strings.EqualFold(one.Table, name) },
		func(i int, _ sheetapi.Schema) bool { return strconv.Itoa(i+1) == name },
	}
	if name == "" {
		tests = []func(int, sheetapi.Schema) bool{
			func(_ int, one sheetapi.Schema) bool { return !one.Hidden && one.Table != "" },
			func(int, sheetapi.Schema) bool { return true },
		}
	}
	for _, matches := range tests {
		for i, one := range tables {
			if matches(i, one) {
				return i
			}
		}
	}
	return -1
}

func (p *sheetPage) name() string { return p.tables[p.sheet].Sheet }

func (p *sheetPage) call(start int, more ...any) string {
	args := []any{"path", p.path}
	if p.named {
		args = append(args, "sheet", p.name())
	}
	return suggest("read", slices.Concat(args, []any{"start", start}, more)...)
}

// pageFraming is what a page's heading and its last lines take, besides the file's and the sheet's name.
const pageFraming = 200

// show gives the page in about room bytes, and reports whether that is the whole workbook.
func (p *sheetPage) show(room int) (page string, whole bool) {
	name := p.name()
	if page = p.loss; p.first == 1 {
		page += p.heading(room / 2)
	}
	if p.Total == 0 {
		return page + fmt.Sprintf("Sheet %q is empty.", name), len(p.tables) == 1
	}
	page += p.formulasNote() + p.letters(room/6)
	lines, clipped := rowLines(p.Page.Rows, room-len(page)-pageFraming-2*len(p.path)-2*len(name))
	last := p.first + len(lines) - 1
	page += fmt.Sprintf("%s, sheet %q, rows %d-%d of %d:\n%s", p.path, name, p.first, last, p.Total, text.Numbered(p.first, lines))
	if clipped {
		page += clippedRows
	}
	if last < p.Total {
		page += "Next page: " + p.call(last+1)
	}
	return strings.TrimSuffix(page, "\n"), len(p.tables) == 1 && last == p.Total && !clipped
}

// letters gives a cell's address its other half: the rows have their own numbers, and begin with column A.
func (p *sheetPage) letters(room int) string {
	if !filetype.IsWorkbook(p.path) {
		return ""
	}
	var named []string
	for column, heading := range p.Headings {
		if heading, _ = text.Clip(strings.Join(strings.Fields(heading), " "), 40); heading != "" {
			named = append(named, cell.ColumnName(column)+"="+heading)
		}
	}
	if named == nil {
		return "Each row below begins with column A.\n"
	}
	return fmt.Sprintf("Column letters, by row %d: %s\n", p.HeadingRow, Some(named, room))
}

func (p *sheetPage) heading(room int) string {
	if p.named {
		return summary(p.path, p.tables[p.sheet:p.sheet+1], room)
	}
	heading := fmt.Sprintf("%s has %s.\n%s", p.path, counted(len(p.tables), "sheet"), summary(p.path, p.tables, room))
	if len(p.tables) > 1 {
		heading += "Another sheet: " + suggest("read", "path", p.path, "sheet", p.tables[(p.sheet+1)%len(p.tables)].Sheet) + "\n"
	}
	return heading
}

const clippedRows = "Long rows are cut here. To see more of one, query fewer columns.\n"

// rowLines spells as many rows as fit in room bytes, and at least one.
func rowLines(rows [][]string, room int) (lines []string, clipped bool) {
	longest := max(room/2, pageFraming)
	for i, row := range rows {
		line, cut := text.Clip(rowLine(row), longest)
		if room -= len(line) + numberWidth; room < 0 && i > 0 {
			break
		}
		lines, clipped = append(lines, line), clipped || cut
	}
	return lines, clipped
}

// rowLine joins cells with commas. It quotes a cell that would otherwise pass for several, or for several rows.
func rowLine(row []string) string {
	cells := make([]string, len(row))
	for i, value := range row {
		if cells[i] = value; strings.ContainsAny(value, ",\"\r\n\t") {
			cells[i] = strconv.Quote(value)
		}
	}
	return strings.Join(cells, ",")
}
