package tool

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"alcove/internal/llm"
	"alcove/internal/platform/lazyregexp"
	"alcove/internal/sheet/sheetapi"
)

var cellsTool = Tool{
	Name:        "cells",
	Aliases:     []string{"setcell", "setcells", "writecells", "updatecell", "editcell"},
	Description: "Set .xlsx cells from at (B2) on. values: tab-separated lines; = starts a formula. insert, delete: number of rows.",
	Brief:       "set cells of an Excel workbook, starting at a cell such as B2; values has tabs between columns, and = starts a formula",
	Params: []Param{
		pathParam,
		{Name: "sheet", Aliases: []string{"sheetname", "worksheet", "tab"}},
		{Name: "at", Required: true, Aliases: []string{"cell", "range", "address", "start"}},
		{Name: "values", Aliases: []string{"value", "content", "text", "data", "formula"}},
		{Name: "insert", Type: llm.Integer, Advanced: true, Aliases: []string{"insertrows"}},
		{Name: "delete", Type: llm.Integer, Advanced: true, Aliases: []string{"deleterows"}},
	},
	Example: `{"path": "budget.xlsx", "at": "A5", "values": "Rent\t550"}`,
	Show:    showAs("Set cells in", "table", "path"),
	Revises: true,
	Planner: planCells,
}

func planCells(ctx context.Context, env *Env, args Args) (Plan, error) {
	edit := sheetapi.CellEdit{Sheet: args.String("sheet"), At: args.String("at"), Insert: args.Int("insert"), Delete: args.Int("delete")}
	typed, given := args["values"].(string)
	switch movesRows := edit.Insert != 0 || edit.Delete != 0; {
	case !given && !movesRows:
		return Plan{}, errors.New(`values is missing. To clear a cell, give ""`)
	case typed != "" || !movesRows:
		edit.Values = splitValues(typed)
	}
	path, err := env.destination(ctx, args.String("path"))
	if err != nil {
		return Plan{}, err
	}
	remark := ""
	if commaRow.MatchString(typed) {
		remark = "Only tabs separate cells, so the commas are part of one value."
	}
	// A new workbook starts at A1. Anywhere else, a missing file is more likely a wrong path.
	mayCreate := strings.EqualFold(strings.Split(edit.At, ":")[0], "A1") && edit.Delete == 0
	return planWorkbook(ctx, env, sheetapi.SetCells, workbookChange[sheetapi.CellEdit]{path: path, mayCreate: mayCreate, edit: edit, remark: remark})
}

var (
	// commaRow matches a row as read shows it.
	commaRow = lazyregexp.New(`^[^=\t,][^\t,]*\pL,[^\s,][^\t]*$`)
	// quotedField is how a spreadsheet copies a cell that holds a line break or a tab.
	quotedField = lazyregexp.New(`^"((?:[^"\t\n]|"")*[\t\n](?:[^"]|"")*)"(?:[\t\n]|$)`)
)

// splitValues reads tab-separated lines, or the JSON rows that models also send.
func splitValues(typed string) [][]string {
	if rows := jsonRows(typed); rows != nil {
		return rows
	}
	rest := strings.TrimSuffix(strings.ReplaceAll(typed, "\r\n", "\n"), "\n")
	rows := [][]string{nil}
	for {
		end := strings.IndexAny(rest, "\t\n")
		if end < 0 {
			end = len(rest)
		}
		field := rest[:end]
		if strings.HasPrefix(field, `"`) && strings.Count(field, `"`)%2 == 1 {
			if quoted := quotedField.FindStringSubmatch(rest); quoted != nil {
				field, end = strings.ReplaceAll(quoted[1], `""`, `"`), len(quoted[1])+len(`""`)
			}
		}
		if rows[len(rows)-1] = append(rows[len(rows)-1], field); end == len(rest) {
			return rows
		}
		if rest[end] == '\n' {
			rows = append(rows, nil)
		}
		rest = rest[end+1:]
	}
}

// jsonRows takes a list of rows, or one row. It leaves [1], which is a footnote's mark.
func jsonRows(typed string) (rows [][]string) {
	var lists [][]json.RawMessage
	if !strings.HasPrefix(typed, "[") || isFootnote.MatchString(typed) {
		return nil
	}
	if json.Unmarshal([]byte(typed), &lists) != nil && json.Unmarshal([]byte("["+typed+"]"), &lists) != nil {
		return nil
	}
	for _, list := range lists {
		row := make([]string, len(list))
		for i, raw := range list {
			if json.Unmarshal(raw, &row[i]) != nil {
				row[i] = string(raw)
			}
		}
		rows = append(rows, row)
	}
	return rows
}

var isFootnote = lazyregexp.New(`^\[\d*\]$`)
