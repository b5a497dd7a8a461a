// Package query answers read-only SQL over the sheets of a file and the files that it names, with SQLite in memory.
package query

import (
	"context"
	"fmt"
	"time"

	"github.com/ncruces/go-sqlite3"

	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/table"
)

// Limits on one query.
const (
	TimeLimit      = 10 * time.Second     // not counting the loading of sheets
	timePerCell    = 5 * time.Microsecond // more, for each cell that is loaded
	MemoryLimit    = 768 << 20            // for the tables and the query's working space
	MaxResultBytes = 256 << 20
	MaxValueBytes  = 16 << 20
)

// DB holds the tables that queries have needed so far. It is not safe for concurrent use.
type DB struct {
	main  *book // the file whose sheets go by their own names, if there is one
	named []Named
	hints table.Hints

	conn   *sqlite3.Conn
	tables map[string]*stored // by their names in lower case, data among them

	guardedColumns []*column
	translations   []translation // of the statement in hand

	timeLimit   time.Duration
	cells       int
	memoryLimit int64
	reserved    int64
}

// Options say what a query's result is for.
type Options struct {
	MaxRows int
	// AsWritten gives each value that comes straight from a cell as the file spells it. Otherwise numbers are plain
	// and dates are ISO, as a chart or a program needs them.
	AsWritten bool
	// Shown, with AsWritten, gives each such value its cell's number format.
	Shown bool
	// Saving makes the plain SELECT * of a table a whole copy of it, with its totals.
	Saving bool
	// Coverage starts the notes with the sheets, columns and rows that the query draws on.
	Coverage bool
}

// Result is a query's answer.
type Result struct {
	Columns []string
	Rows    [][]cell.Cell // NULL is an empty cell
	Plain   [][]cell.Cell // when saving, the same rows as they are without AsWritten
	Total   int           // how many rows the query gave; more than len(Rows) if they were cut at MaxRows
	Notes   []string
}

// Load prepares a source for queries. A sheet is read when a query first names it, so the source must stay open.
// It may be nil where the queries name all their files.
func Load(ctx context.Context, source cell.Source, hints table.Hints, named ...Named) (*DB, error) {
	if err := hints.Check(); err != nil {
		return nil, err
	}
	db := &DB{named: named, hints: hints, timeLimit: TimeLimit, memoryLimit: MemoryLimit}
	if source != nil {
		db.main = newBook(source, hints, "")
	}
	if err := db.open(ctx); err != nil {
		return nil, err
	}
	return db, nil
}

// Run answers one SELECT. An error is a message for whoever wrote the query.
func (db *DB) Run(ctx context.Context, sql string, options Options) (result *Result, err error) {
	defer db.survive(&err)
	if db.conn == nil {
		if err := db.open(ctx); err != nil {
			return nil, err
		}
	}
	plan, err := db.plan(ctx, sql, options)
	if err != nil {
		return nil, err
	}
	return db.execute(ctx, plan, options)
}

// Schema describes every sheet of the source, as table.Describe does.
func (db *DB) Schema(ctx context.Context) ([]table.Schema, error) {
	b := db.main
	if b == nil {
		return nil, nil
	}
	schemas := make([]table.Schema, len(b.names))
	for sheet := range schemas {
		if b.schemas[sheet] == nil {
			if _, err := b.read(ctx, sheet, b.names[sheet]); err != nil {
				return nil, err
			}
		}
		schemas[sheet] = *b.schemas[sheet]
	}
	table.MarkData(b.source, schemas)
	return schemas, nil
}

// Close frees the tables.
func (db *DB) Close() error {
	conn := db.conn
	db.conn = nil
	return conn.Close()
}

// survive turns the driver's panic at the end of its memory into an error. The next query starts afresh.
func (db *DB) survive(err *error) {
	cause := recover()
	if cause == nil {
		return
	}
	if fmt.Sprint(cause) != "sqlite3: out of memory" {
		panic(cause)
	}
	_ = db.Close() // the memory error is the one to report
	*err = db.outOfMemory()
}
