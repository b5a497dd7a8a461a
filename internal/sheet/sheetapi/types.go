// Package sheetapi is what the core knows of spreadsheets: plain types, and the calls to the modules that do the work.
package sheetapi

const (
	// MaxFileSize is the size in bytes of the largest workbook or CSV file that is read as a table.
	MaxFileSize = 256 << 20
	// MaxPageRows is the most rows that one call fetches.
	MaxPageRows = 10_000
	// MaxPageBytes is the size of values after which a result's page ends early.
	MaxPageBytes = 4 << 20
)

// CSV is one sheet, converted.
type CSV struct {
	Sheet string
	Empty bool
	// Hidden is set for a sheet that its workbook does not show. It is not read, so it has no Data.
	Hidden bool
	Data   []byte
	Notes  []string
}

// Schema describes a sheet as a query sees it. Table is empty for a sheet that has none.
type Schema struct {
	Table, Sheet string
	Hidden       bool
	Rows         int
	Columns      []Column
	Notes        []string
}

// Column is one column of a table.
type Column struct {
	Name, Type string
	Samples    []string
}

// Sheet is a sheet as a grid shows it, title rows and all.
type Sheet struct {
	Name    string `json:"name"`
	Hidden  bool   `json:"hidden"`
	Rows    int    `json:"rows"`
	Columns int    `json:"columns"`
}

// Page is some rows of a sheet or a result. Kinds has a string for each row, with a letter for each cell.
type Page struct {
	Rows  [][]string `json:"rows"`
	Kinds []string   `json:"kinds"`
	// Shown has what a cell's number format makes of its value, where that differs. Formulas has a cell's formula,
	// with its equals sign. A row that has none of either is nil there.
	Shown    [][]string `json:"shown,omitempty"`
	Formulas [][]string `json:"formulas,omitempty"`
}

// The letters of Page.Kinds.
const (
	KindEmpty  = ' '
	KindText   = 't'
	KindNumber = 'n'
	KindDate   = 'd'
	KindBool   = 'b'
	KindError  = 'e'
)

// Hints settle what a file leaves ambiguous. Dates is "dmy" or "mdy", Decimal is "," or ".", and either may be empty.
type Hints struct{ Dates, Decimal string }
