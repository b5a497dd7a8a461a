package tool

import (
	"encoding/json"
	"fmt"
	"strings"

	"alcove/internal/sheet/sheetapi"
)

// Figure is a chart or an app, with all that drawing it again takes. docs/protocol.md describes the fields.
type Figure struct {
	Kind    string          `json:"kind"`
	Chart   string          `json:"chart,omitempty"`
	Title   string          `json:"title"`
	Path    string          `json:"path,omitempty"`
	SQL     string          `json:"sql,omitempty"`
	HTML    string          `json:"html,omitempty"`
	Columns []string        `json:"columns"`
	Rows    json.RawMessage `json:"rows"`
	Note    string          `json:"note"`
	// Undated counts the last rows, which stand apart from a chart's time axis.
	Undated int `json:"undated,omitempty"`
}

// of gives the figure its rows, and the model a confirmation with the first few.
func (f *Figure) of(reply sheetapi.Result, confirmation string, budget int) (Result, error) {
	f.Columns, f.Rows, f.Note = append([]string{}, reply.Columns...), figureRows(reply.Page), strings.Join(reply.Notes, " ")
	if len(f.Rows) > sheetapi.MaxPageBytes || len(reply.Page.Rows) < reply.Total {
		return Result{}, fmt.Errorf("nothing was shown: the rows take more than %d MB. Select fewer or shorter columns", sheetapi.MaxPageBytes>>20)
	}
	if len(reply.Columns) > 0 {
		reply.Page.Rows = reply.Page.Rows[:min(len(reply.Page.Rows), 2*sampleRows)]
		sample, _ := showResult(reply, budget/2)
		confirmation += " " + sample
	}
	return Result{Text: confirmation, Figure: f}, nil
}

// figureRows spells rows as JSON: numbers as numbers, empty cells as null, and the rest as strings.
func figureRows(page sheetapi.Page) json.RawMessage {
	rows := make([][]any, len(page.Rows))
	for i, row := range page.Rows {
		rows[i] = make([]any, len(row))
		for j, value := range row {
			switch {
			case isNumber(page.Kinds[i][j], value):
				rows[i][j] = json.Number(value)
			case page.Kinds[i][j] != sheetapi.KindEmpty:
				rows[i][j] = value
			}
		}
	}
	spelled, _ := json.Marshal(rows) // isNumber has checked all that could fail
	return spelled
}

// isNumber leaves out what JSON cannot spell as one, such as infinity and zero-padded codes.
func isNumber(kind byte, value string) bool {
	return kind == sheetapi.KindNumber && json.Valid([]byte(value))
}
