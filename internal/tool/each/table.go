// Package each puts one question to many files, each in a fresh and small context, and gives a table of the answers
// with a checked quote and a place for every one.
package each

import (
	"cmp"
	"slices"
)

// Table is a run's outcome, or as much of it as there is.
type Table struct {
	Ask     string   `json:"ask"`
	Columns []string `json:"columns"`
	// Rows are in the order of their paths.
	Rows []Row `json:"rows"`
	// Files is how many rows the finished table has.
	Files int `json:"files"`
}

// Row has a cell for each column, or else the reason why the file gave none.
type Row struct {
	Path    string `json:"path"`
	Cells   []Cell `json:"cells,omitempty"`
	Problem string `json:"problem,omitempty"`
	// Note names a part of the file that has no text, such as a scanned page.
	Note string `json:"note,omitempty"`
}

// Cell is one answer. It is empty if the model has been through the whole file and found none.
type Cell struct {
	Answer string `json:"answer,omitempty"`
	Quote  string `json:"quote,omitempty"`
	// Checked says that the file holds the quote. Only then is there a place.
	Checked bool   `json:"checked,omitempty"`
	Place   string `json:"place,omitempty"`
	Line    int    `json:"line,omitempty"`
	Page    int    `json:"page,omitempty"`
	Sheet   string `json:"sheet,omitempty"`
	At      string `json:"cell,omitempty"`
	// Excerpted says that the answer came from the passages that fit the question, and that others were not read.
	Excerpted bool `json:"excerpted,omitempty"`
}

// The words for what a cell lacks.
const (
	notStated = "not stated"
	notInFile = "quote not found in the file"
)

func (c Cell) answer() string { return cmp.Or(c.Answer, notStated) }

func (c Cell) place() string {
	if c.Answer != "" && !c.Checked {
		return notInFile
	}
	return c.Place
}

// Grid spells the table out for a file, under a row of headings.
func (t Table) Grid() [][]string {
	headings := []string{"file"}
	for _, column := range t.Columns {
		prefix := column + " "
		if len(t.Columns) == 1 {
			prefix = ""
		}
		headings = append(headings, column, prefix+"quote", prefix+"place")
	}
	noted := slices.ContainsFunc(t.Rows, func(row Row) bool { return row.Problem+row.Note != "" })
	if noted {
		headings = append(headings, "note")
	}
	grid := [][]string{headings}
	for _, row := range t.Rows {
		line := make([]string, len(headings))
		line[0] = row.Path
		for i, cell := range row.Cells {
			copy(line[1+3*i:], []string{cell.answer(), cell.Quote, cell.place()})
		}
		if noted {
			line[len(line)-1] = cmp.Or(row.Problem, row.Note)
		}
		grid = append(grid, line)
	}
	return grid
}
