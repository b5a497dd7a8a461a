package query

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"alcove/internal/sheet/table"
)

const (
	maxColumns    = 2000 // SQLite's own limit
	leastReserved = 8 << 20
)

// stored is a table in SQLite.
type stored struct {
	table.Schema
	columns   []*column
	summaries int  // rows that it leaves out as totals and the like
	isNamed   bool // it is of files that the query names, and not of the call's own
}

// column is a column of a stored table.
type column struct {
	*table.Column
	owner   *stored
	written spellings
	formats formats
	codes   *codes // made on first use
}

func (db *DB) open(ctx context.Context) error {
	conn, err := sqlite3.OpenContext(sqlite3.WithMaxMemory(ctx, db.memoryLimit), ":memory:")
	if err != nil {
		return err
	}
	conn.Limit(sqlite3.LIMIT_LENGTH, MaxValueBytes)
	conn.Limit(sqlite3.LIMIT_ATTACHED, 0)
	// Sorting must not spill into files.
	if err := errors.Join(conn.Exec("PRAGMA temp_store = memory"), addFunctions(conn), addDecimals(conn), addCollations(conn), db.addGuards(conn)); err != nil {
		return errors.Join(err, conn.Close())
	}
	db.conn, db.tables, db.guardedColumns, db.cells, db.reserved = conn, map[string]*stored{}, nil, 0, 0
	return nil
}

// provide creates the table of that name, and tells whether that added anything.
func (db *DB) provide(ctx context.Context, name string) (bool, error) {
	if db.tables[strings.ToLower(name)] != nil {
		return false, nil
	}
	if db.main != nil {
		if t, err := db.main.find(ctx, name); err != nil {
			return false, err
		} else if t != nil && len(t.Columns) > 0 {
			return true, db.load(ctx, t, name, false)
		}
	}
	named, sheet, found := db.namedAs(name)
	if !found {
		return false, nil
	}
	t, err := db.readNamed(ctx, named, sheet)
	if err != nil {
		return false, err
	}
	return true, db.load(ctx, t, name, true)
}

// load stores a table unless it is there, and lets it go by the name that the query used.
func (db *DB) load(ctx context.Context, t *table.Table, name string, isNamed bool) error {
	own := strings.ToLower(t.Table)
	if db.tables[own] == nil {
		if len(t.Columns) > maxColumns {
			return fmt.Errorf("Sheet %q has %d columns, and a query can take %d. Copy the columns you need to a sheet of their own.", t.Sheet, len(t.Columns), maxColumns)
		}
		s := &stored{Schema: t.Schema, summaries: t.Summaries(), isNamed: isNamed}
		for i := range s.Columns {
			s.columns = append(s.columns, &column{Column: &s.Columns[i], owner: s})
		}
		if runtime.GOARCH == "wasm" {
			db.reserve(2 * int64(t.Size())) // for the table, and for sorting it
		}
		err := db.conn.Exec("BEGIN; " + createStatement(s))
		if err == nil {
			err = db.insert(ctx, t, s)
		}
		if err != nil {
			return errors.Join(err, db.conn.Exec("ROLLBACK"))
		}
		if err := db.conn.Exec("COMMIT"); err != nil {
			return err
		}
		db.tables[own], db.cells = s, db.cells+t.Rows*len(t.Columns)
	}
	db.tables[strings.ToLower(name)] = db.tables[own]
	// SQLite ignores the case of ASCII letters alone, so another spelling needs a name of its own too.
	return db.conn.Exec(fmt.Sprintf("CREATE VIEW IF NOT EXISTS %s AS SELECT * FROM %s", sqlite3.QuoteIdentifier(name), sqlite3.QuoteIdentifier(t.Table)))
}

// reserve makes SQLite's memory grow in one step, by having it allocate and free a blob. On wasm that memory is a slice,
// and growing page by page would leave copies of several times its size, which the tab never gets back.
func (db *DB) reserve(size int64) {
	if size = min(size, db.memoryLimit/2-db.reserved); size < leastReserved {
		return
	}
	db.reserved += size
	db.conn.Limit(sqlite3.LIMIT_LENGTH, int(size))
	defer db.conn.Limit(sqlite3.LIMIT_LENGTH, MaxValueBytes)
	_ = db.guarded(&plan{}, fmt.Sprintf("SELECT zeroblob(%d)", size), func(row *sqlite3.Stmt) error { // it only saves memory
		if row.Step() {
			row.ColumnRawBlob(0)
		}
		return nil
	})
}

func createStatement(s *stored) string {
	var columns []string
	for _, c := range s.columns {
		affinity := map[table.Type]string{table.Integer: "INTEGER", table.Decimal: "REAL", table.Boolean: "INTEGER"}[c.Type]
		if affinity == "" || c.Doubt != "" { // a column in doubt keeps its cells as they are written
			affinity = "TEXT"
		}
		columns = append(columns, sqlite3.QuoteIdentifier(c.Name)+" "+affinity+" COLLATE "+collationOf(c.Column))
	}
	return "CREATE TABLE " + sqlite3.QuoteIdentifier(s.Table) + " (" + strings.Join(columns, ", ") + ")"
}

func (db *DB) insert(ctx context.Context, t *table.Table, s *stored) error {
	insert, _, err := db.conn.Prepare("INSERT INTO " + sqlite3.QuoteIdentifier(t.Table) + " VALUES (?" + strings.Repeat(", ?", len(t.Columns)-1) + ")")
	if err != nil {
		return err
	}
	defer insert.Close()
	row := 0
	return t.Each(ctx, func(values []table.Value) error {
		for i, v := range values {
			s.columns[i].written.set(row, v.Written)
			s.columns[i].formats.set(row, v)
			if err := bind(insert, i+1, v); err != nil {
				return fmt.Errorf("column %s: %w", table.Quote(t.Columns[i].Name), err)
			}
		}
		row++
		return insert.Exec()
	})
}

func bind(statement *sqlite3.Stmt, parameter int, v table.Value) error {
	switch v.Type {
	case table.Integer, table.Boolean:
		return statement.BindInt64(parameter, int64(v.Number))
	case table.Decimal:
		return statement.BindFloat(parameter, v.Number)
	case table.Date, table.Time, table.Text:
		return statement.BindText(parameter, v.Text)
	}
	return statement.BindNull(parameter)
}
