package tool

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"alcove/internal/llm"
	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/workspace/text"
)

var formulasParam = Param{Name: "formulas", Type: llm.Boolean, Advanced: true, Aliases: []string{"formula", "showformulas"}}

func errNoFormulas(path string) error {
	return fmt.Errorf("%s is no workbook, so it has no formulas. Read it without them: %s", path, suggest("read", "path", path))
}

func (p *sheetPage) formulasCall(start int, more ...any) string {
	return p.call(start, append(more, formulasParam.Name, true)...)
}

// formulasNote tells a plain page's reader that some of the values are computed.
func (p *sheetPage) formulasNote() string {
	if p.Formulas.Total == 0 {
		return ""
	}
	return fmt.Sprintf("This sheet has %s. To see them: %s\n", counted(p.Formulas.Total, "formula"), p.formulasCall(p.first))
}

// showFormulas gives each cell with its address, in about room bytes. The first row begins at the given column.
func (p *sheetPage) showFormulas(column string, room int) (string, error) {
	from, ok := cell.ColumnOf(cmp.Or(column, "A"))
	switch {
	case !ok:
		return "", fmt.Errorf("column is %.20q, but must be letters such as AB. From the row's start: %s", column, p.formulasCall(p.first))
	case !p.Formulas.Known:
		return "", fmt.Errorf("formulas can be shown for .xlsx, .xlsm and .ods files, and %s is in another format. Its values can be read: %s. "+
			"For its formulas, ask the user to save it as .xlsx", p.path, p.call(p.first))
	case p.Total == 0:
		return fmt.Sprintf("Sheet %q is empty.", p.name()), nil
	}
	others := ""
	if !p.named && p.first == 1 && len(p.tables) > 1 {
		others = "\nName another sheet with sheet: " + Some(slices.Delete(sheetNames(p.tables), p.sheet, p.sheet+1), room/8)
	}
	lines, last, next := p.addressedRows(from, room-len(others)-2*pageFraming-3*len(p.path)-3*len(p.name()))
	page := fmt.Sprintf("%s, sheet %q, rows %d-%d of %d. The sheet has %s.\n%s", p.path, p.name(), p.first, last, p.Total,
		counted(p.Formulas.Total, "formula"), lines)
	if p.Formulas.NextRow > last+1 {
		page += "The next formula: " + p.formulasCall(p.Formulas.NextRow) + "\n"
	}
	return strings.TrimSuffix(page+markerNote(lines)+next, "\n") + others, nil
}

// addressedRows ends with a whole row, unless the first is too long for the room. Then the next call has the rest of it.
func (p *sheetPage) addressedRows(from, room int) (lines string, last int, next string) {
	room = max(room, pageFraming)
	for i := range p.Page.Rows {
		line := ""
		for ; from < len(p.Page.Rows[i]); from++ {
			one, _ := text.Clip(p.addressed(i, from), room)
			switch {
			case one == "":
			case len(lines)+len(line)+len(one) <= room || lines+line == "":
				line += one + " | "
			case lines == "":
				return strings.TrimSuffix(line, " | ") + "\n", p.first + i, "The rest of this row: " + p.formulasCall(p.first+i, "column", cell.ColumnName(from))
			default:
				return lines, p.first + i - 1, "Next page: " + p.formulasCall(p.first+i)
			}
		}
		if from = 0; line != "" {
			lines += strings.TrimSuffix(line, " | ") + "\n"
		}
	}
	if last = p.first + len(p.Page.Rows) - 1; last < p.Total {
		next = "Next page: " + p.formulasCall(last+1)
	}
	return lines, last, next
}

// addressed spells a cell as in: B4: =B2/B3 → 0.15 (shown as 15%). It is empty for an empty cell.
func (p *sheetPage) addressed(row, column int) string {
	detail := func(table [][]string) string {
		if row < len(table) && column < len(table[row]) {
			return table[row][column]
		}
		return ""
	}
	value, formula, shown := p.Page.Rows[row][column], detail(p.Page.Formulas), detail(p.Page.Shown)
	switch {
	case value == "" && formula == "":
		return ""
	case value == "", p.Page.Kinds[row][column] == sheetapi.KindText && (strings.ContainsAny(value, "|→\r\n\t") || strings.ContainsAny(value[:1], `={"`)):
		value = strconv.Quote(value)
	}
	if formula != "" {
		value = strings.NewReplacer("\r", "", "\n", " ").Replace(formula) + " → " + value
	}
	if shown != "" && shown != p.Page.Rows[row][column] {
		value += " (shown as " + cmp.Or(strings.Join(strings.Fields(shown), " "), "nothing") + ")"
	}
	return cell.Name(p.first-1+row, column) + ": " + value
}
