package query

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"alcove/internal/table"
)

const (
	maxColumns = 2000 // SQLite's own limit

	// behindData stands between the view data and its table. SQLite reports every column of a view as read;
	// this name, which no sheet can have, tells those reports from the query's own.
	behindData = "\tdata"

	dateType    = "DATE TEXT"
	booleanType = "BOOLEAN"
)

func (db *DB) open(ctx context.Context) error {
	conn, err := sqlite3.OpenContext(sqlite3.WithMaxMemory(ctx, db.memoryLimit), ":memory:")
	if err != nil {
		return err
	}
	conn.Limit(sqlite3.LIMIT_LENGTH, MaxValueBytes)
	conn.Limit(sqlite3.LIMIT_ATTACHED, 0)
	// Sorting must not spill into files.
	if err := errors.Join(conn.Exec("PRAGMA temp_store = memory"), addFunctions(conn)); err != nil {
		return errors.Join(err, conn.Close())
	}
	db.conn, db.loaded, db.data, db.cells = conn, map[int]bool{}, -1, 0
	return nil
}

func (db *DB) read(ctx context.Context, sheet int) (*table.Table, error) {
	t, err := table.Read(ctx, db.source, sheet, db.hints)
	if err != nil {
		return nil, err
	}
	schema := t.Schema // a copy, which does not hold on to the rows
	db.schemas[sheet] = &schema
	return t, nil
}

// sheetNamed gives the sheet behind a table's name, or -1.
func (db *DB) sheetNamed(name string) int {
	sheet := slices.IndexFunc(db.names, func(own string) bool { return strings.EqualFold(own, name) })
	if sheet < 0 && strings.EqualFold(name, table.DataName) {
		return db.data
	}
	return sheet
}

// provide creates the table of that name, and tells whether that added anything.
func (db *DB) provide(ctx context.Context, name string) (bool, error) {
	if sheet := db.sheetNamed(name); sheet >= 0 {
		if db.loaded[sheet] {
			return false, nil
		}
		return db.load(ctx, sheet)
	}
	if !strings.EqualFold(name, table.DataName) {
		return false, nil
	}
	for _, sheet := range table.DataOrder(db.source) {
		if ok, err := db.load(ctx, sheet); err != nil {
			return false, err
		} else if ok {
			db.data = sheet
			return true, db.conn.Exec(fmt.Sprintf("CREATE VIEW %s AS SELECT * FROM %s; CREATE VIEW %s AS SELECT * FROM %[1]s",
				sqlite3.QuoteIdentifier(behindData), sqlite3.QuoteIdentifier(db.names[sheet]), table.DataName))
		}
	}
	return false, nil
}

// load makes a sheet's table unless it is there, and tells whether the sheet has one.
func (db *DB) load(ctx context.Context, sheet int) (bool, error) {
	if db.loaded[sheet] {
		return true, nil
	}
	t, err := db.read(ctx, sheet)
	if err != nil || len(t.Columns) == 0 {
		return false, err
	}
	if len(t.Columns) > maxColumns {
		return false, fmt.Errorf("Sheet %q has %d columns, and a query can take %d. Copy the columns you need to a sheet of their own.", t.Sheet, len(t.Columns), maxColumns)
	}
	if err := db.conn.Exec("BEGIN; " + createStatement(t.Schema)); err != nil {
		return false, errors.Join(err, db.conn.Exec("ROLLBACK"))
	}
	if err := db.insert(ctx, t); err != nil {
		return false, errors.Join(err, db.conn.Exec("ROLLBACK"))
	}
	db.loaded[sheet], db.cells = true, db.cells+t.Rows*len(t.Columns)
	return true, db.conn.Exec("COMMIT")
}

func createStatement(schema table.Schema) string {
	var columns []string
	for _, c := range schema.Columns {
		declared := map[table.Type]string{
			table.Integer: "INTEGER", table.Decimal: "REAL", table.Date: dateType, table.Boolean: booleanType, table.Text: "TEXT COLLATE NOCASE",
		}[c.Type]
		if c.Unicode || c.Doubt != "" { // a column in doubt keeps its cells as they are written
			declared = "TEXT COLLATE " + caseBlind
		}
		columns = append(columns, sqlite3.QuoteIdentifier(c.Name)+" "+declared)
	}
	return "CREATE TABLE " + sqlite3.QuoteIdentifier(schema.Table) + " (" + strings.Join(columns, ", ") + ")"
}

func (db *DB) insert(ctx context.Context, t *table.Table) error {
	insert, _, err := db.conn.Prepare("INSERT INTO " + sqlite3.QuoteIdentifier(t.Table) + " VALUES (?" + strings.Repeat(", ?", len(t.Columns)-1) + ")")
	if err != nil {
		return err
	}
	defer insert.Close()
	return t.Each(ctx, func(values []table.Value) error {
		for i, v := range values {
			if err := bind(insert, i+1, v); err != nil {
				return fmt.Errorf("column %s: %w", table.Quote(t.Columns[i].Name), err)
			}
		}
		return insert.Exec()
	})
}

func bind(statement *sqlite3.Stmt, parameter int, v table.Value) error {
	switch v.Type {
	case table.Integer, table.Boolean:
		return statement.BindInt64(parameter, int64(v.Number))
	case table.Decimal:
		return statement.BindFloat(parameter, v.Number)
	case table.Date, table.Text:
		return statement.BindText(parameter, v.Text)
	}
	return statement.BindNull(parameter)
}
