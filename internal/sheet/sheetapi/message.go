package sheetapi

import (
	"bytes"
	"encoding/json"
	"time"

	"alcove/internal/privacy/mask"
	"alcove/internal/workspace/text/charset"
)

// The modules that answer requests.
const (
	SheetModule = "sheet"
	SQLModule   = "sql"
)

// Op is what a request asks for.
type Op string

// Both modules answer Load. The SQL module answers Prepare, which loads the tables that a query names, and Query.
// The sheet module answers the rest.
const (
	Load     Op = "load"
	Convert  Op = "convert"
	Describe Op = "describe"
	Measure  Op = "measure"
	Rows     Op = "rows"
	Prepare  Op = "prepare"
	Query    Op = "query"
)

// The formats in which a query's whole result can be written.
const (
	FormatCSV  = "csv"
	FormatXLSX = "xlsx"
)

// Request has the fields of every Op: a type for each would cost the core kilobytes.
// Only Load carries the file's bytes. The others name it by its hash.
type Request struct {
	Op                   Op
	Name, Hash, Password string
	Encoding             string
	Hints                Hints
	KeepFormulas         bool
	Sheet, Start, Count  int
	SQL, Format          string
	// Plain asks for plain numbers and ISO dates in a result, and not for the file's own spellings.
	Plain bool
	// Coverage asks for notes on the sheets, columns and rows that a query draws on.
	Coverage bool
	// Masks hides secrets in the reply, but not in a file that is written. It is nil for the user's own view.
	Masks *mask.Set
	// Revealed leaves only the vault's values masked.
	Revealed bool
}

// Reply answers a Request.
type Reply struct {
	// Missing says that the module does not hold the file, and must be sent it.
	Missing bool
	// Locked is set, to words for the user, when the file needs a password that it was not given.
	Locked  string
	Sheets  []Sheet
	Tables  []Schema
	Columns []string
	Page    Page
	Total   int
	Notes   []string
	// Allowance answers Prepare: how long the query may run.
	Allowance time.Duration
	// Converted lacks its Data while it travels: that is in the body, in pieces of these Sizes.
	Converted []CSV
	Sizes     []int
	// Loss tells of the bytes of a text file that did not decode.
	Loss *charset.Loss
	// Saved are secrets that a written result may hold under any heading.
	Saved []string
	// Body is a written result.
	Body []byte `json:"-"`
}

// Pack makes a message: a line of JSON, and then bytes as they are.
func Pack(head any, body ...[]byte) ([]byte, error) {
	line, err := json.Marshal(head)
	return bytes.Join(append([][]byte{line, {'\n'}}, body...), nil), err
}

// Unpack undoes Pack. The body shares the message's memory.
func Unpack(message []byte, head any) (body []byte, err error) {
	line, body, _ := bytes.Cut(message, []byte{'\n'})
	return body, json.Unmarshal(line, head)
}
