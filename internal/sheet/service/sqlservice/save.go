package sqlservice

import (
	"fmt"
	"slices"
	"strings"

	"alcove/internal/sheet"
	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/query"
	"alcove/internal/sheet/sheetapi"
)

// write gives a result as a file. CSV has each cell as its source spells it. A workbook has numbers and dates that
// Excel can compute with, in a format that keeps what stood beside the digits.
func write(result *query.Result, format string, reply *sheetapi.Result) (err error) {
	if result.Total > len(result.Rows) {
		return fmt.Errorf("nothing was saved: the query gives %d rows, and a saved result holds at most %d. "+
			"Save it in parts, with limit and offset", result.Total, len(result.Rows))
	}
	header := make([]cell.Cell, len(result.Columns))
	for i, name := range result.Columns {
		header[i] = cell.Cell{Kind: cell.Text, Text: name}
	}
	written, rows := slices.Insert(result.Rows, 0, header), slices.Insert(result.Plain, 0, header)
	for r, row := range rows {
		for c, plain := range row {
			if text := written[r][c].Text; text != plain.Text && (format == sheetapi.FormatCSV || !keepsAsValue(plain, text)) {
				row[c] = cell.Cell{Kind: cell.Text, Text: text}
			}
		}
	}
	codeOf := func(r, c int) (code, text string) {
		if text = written[r][c].Text; rows[r][c].Kind != cell.Number || text == rows[r][c].Text {
			return "", ""
		}
		return numberFormat(rows[r][c].Text, text), text
	}
	switch format {
	case sheetapi.FormatXLSX:
		reply.Body, err = sheet.WriteXLSXShowing(rows, codeOf)
	case sheetapi.FormatSheet:
		values := make([]sheetapi.TypedValue, len(header))
		for r, row := range rows {
			for c, one := range row {
				code, _ := codeOf(r, c)
				values[c] = sheetapi.TypedValue{Kind: one.Kind, Text: one.Text, Code: code}
			}
			reply.Sheet.Add(values)
		}
	default:
		reply.Body = sheet.WriteCSV(rows, sheet.CSVOptions{})
	}
	return err
}

// keepsAsValue tells whether a workbook's own type says all that the text does. Excel has no offsets from UTC, would
// take 3:45 for hours, and would show 20260105, which may be an invoice's number, as a day.
func keepsAsValue(plain cell.Cell, text string) bool {
	switch plain.Kind {
	case cell.Date:
		isClock := !strings.Contains(plain.Text, "-")
		return strings.Trim(text, "0123456789") != "" && (!isClock || strings.Count(text, ":") == 2 && len(plain.Text) == len("00:00:00") && plain.Text < "24")
	case cell.Number:
		return numberFormat(plain.Text, text) != ""
	}
	return plain.Kind == cell.Bool
}

// numberFormat gives the code with which Excel shows a number as the text does, but for its own separators.
func numberFormat(number, text string) string {
	first, last := strings.IndexAny(text, "0123456789"), strings.LastIndexAny(text, "0123456789")
	if first < 0 || strings.ContainsAny(text[first:last], "eE") || first > 0 && strings.ContainsAny(text[first-1:first], ".,") && first == 1 {
		return ""
	}
	before, digits, after := text[:first], text[first:last+1], text[last+1:]
	groups := strings.FieldsFunc(digits, func(r rune) bool { return r < '0' || r > '9' })
	whole, _, _ := strings.Cut(strings.TrimPrefix(number, "-"), ".")
	if strings.Contains(text, "%") && len(groups) > 2 || len(groups[0]) > 1 && groups[0][0] == '0' {
		return ""
	}
	code, decimals := "0", len(strings.Join(groups, ""))-len(whole)
	if strings.Contains(text, "%") {
		decimals = len(strings.Join(groups[1:], ""))
	}
	if len(groups) > 2 || len(groups) == 2 && decimals == 0 {
		code = "#,##0"
	}
	if decimals > 0 {
		code += "." + strings.Repeat("0", decimals)
	}
	if code = literal(before) + code + literal(after); strings.HasPrefix(number, "-") {
		return "General;" + code // its sign is among the words around it
	}
	return code
}

// literal quotes the words beside a number. A percent sign stays outside, where it multiplies by a hundred.
func literal(words string) string {
	parts := strings.Split(words, "%")
	for i, part := range parts {
		if part != "" {
			parts[i] = `"` + part + `"`
		}
	}
	return strings.Join(parts, "%")
}
