package sheetapi

import (
	"errors"

	"alcove/internal/module"
	"alcove/internal/privacy/mask"
	"alcove/internal/workspace/text/charset"
)

// The modules that answer.
const (
	SheetModule = "sheet"
	SQLModule   = "sql"
)

// Func is a call about one file. Make it with Ask, which sends the file if the module lacks it.
type Func[Args, Value any] = module.Func[Request[Args], Reply[Value]]

var (
	// Wake does nothing but start the sheet module.
	Wake = module.Func[module.None, module.None]{Module: SheetModule, Name: "wake"}
	// Convert turns each sheet into CSV.
	Convert = Func[ConvertOptions, []CSV]{Module: SheetModule, Name: "convert"}
	// Describe gives each sheet as a query sees it.
	Describe = Func[module.None, []Schema]{Module: SheetModule, Name: "describe"}
	// ListSheets is a quick Describe, which may give no more than the names of the sheets and of their tables.
	ListSheets = Func[module.None, []Schema]{Module: SheetModule, Name: "list"}
	// Measure gives each sheet as a grid shows it.
	Measure = Func[module.None, Outline]{Module: SheetModule, Name: "measure"}
	// ReadRows gives some rows of a grid.
	ReadRows = Func[Range, Rows]{Module: SheetModule, Name: "rows"}
	// Write gives rows of text as a file.
	Write = module.Func[Grid, []byte]{Module: SheetModule, Name: "write"}
)

// Load has a module open a file. It is the only call that carries the file's bytes.
func Load(moduleName string) Func[[]byte, module.None] {
	return Func[[]byte, module.None]{Module: moduleName, Name: "load"}
}

// ErrNotLoaded answers a call about a file that the module does not hold.
var ErrNotLoaded = errors.New("the module has not loaded the file")

// Request is the arguments of a call, with the file that it is about.
type Request[Args any] struct {
	File File
	Args Args
}

// Reply is the value of a call, with what the module noticed about the file.
type Reply[Value any] struct {
	Value Value
	// Loss tells of the bytes of a text file that did not decode.
	Loss *charset.Loss
}

// File is one version of a file, and how much of it the caller may see.
type File struct {
	Name, Hash, Password string
	// Encoding is the label of a text file that is not UTF-8.
	Encoding string
	// Masks hides secrets in the reply, but not in a file that is written. It is nil for the user's own view.
	Masks *mask.Set
	// Revealed leaves only the vault's values masked.
	Revealed bool
	// Read is called only if a module does not hold the file already.
	Read func() ([]byte, error) `json:"-"`
}

// ConvertOptions say how CSV is written. KeepFormulas leaves text that starts like a formula unescaped.
type ConvertOptions struct{ KeepFormulas bool }

// Outline lists a file's sheets.
type Outline struct {
	Sheets []Sheet
	Notes  []string
}

// Range is Count rows from Start. Sheets and rows count from 0.
type Range struct {
	Sheet, Start, Count int
	// Details asks for Page.Shown and Page.Formulas.
	Details bool
}

// Rows is a page of a sheet that has Total rows.
type Rows struct {
	Page  Page
	Total int
	// Headings are the cells of a row of words near the top, if there is one. HeadingRow counts from 1.
	Headings   []string
	HeadingRow int
	Formulas   FormulaCount
}

// FormulaCount tells of a sheet's formulas, if they are Known for its format.
type FormulaCount struct {
	Known bool
	Total int
	// NextRow is the first from the page's start on that has one. It counts from 1, and is 0 if there is none.
	NextRow int
}

// The formats in which a query's whole result can be written.
const (
	FormatCSV  = "csv"
	FormatXLSX = "xlsx"
)

// Grid is rows to be written in one of those formats.
type Grid struct {
	Rows   [][]string
	Format string
}
