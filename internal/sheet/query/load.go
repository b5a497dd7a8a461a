package query

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"alcove/internal/sheet/table"
)

const maxColumns = 2000 // SQLite's own limit

// stored is a table in SQLite.
type stored struct {
	table.Schema
	columns   []*column
	summaries int // rows that it leaves out as totals and the like
}

// column is a column of a stored table.
type column struct {
	*table.Column
	owner   *stored
	written spellings
}

func (db *DB) open(ctx context.Context) error {
	conn, err := sqlite3.OpenContext(sqlite3.WithMaxMemory(ctx, db.memoryLimit), ":memory:")
	if err != nil {
		return err
	}
	conn.Limit(sqlite3.LIMIT_LENGTH, MaxValueBytes)
	conn.Limit(sqlite3.LIMIT_ATTACHED, 0)
	// Sorting must not spill into files.
	if err := errors.Join(conn.Exec("PRAGMA temp_store = memory"), addFunctions(conn), addCollations(conn), db.addGuards(conn)); err != nil {
		return errors.Join(err, conn.Close())
	}
	db.conn, db.tables, db.guardedColumns, db.cells = conn, map[string]*stored{}, nil, 0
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

// provide creates the table of that name, and tells whether that added anything.
func (db *DB) provide(ctx context.Context, name string) (bool, error) {
	if db.tables[strings.ToLower(name)] != nil {
		return false, nil
	}
	for _, sheet := range db.sheetsFor(name) {
		first, err := db.read(ctx, sheet)
		if err != nil {
			return false, err
		}
		if len(first.Columns) == 0 {
			continue
		}
		own := name
		if _, ok := cutPrefixFold(name, first.Table); !ok || db.isData(name) {
			own = first.Table + name[len(table.DataName):]
		}
		for _, t := range slices.Insert(first.Others, 0, first) {
			if strings.EqualFold(own, t.Table+table.AllSuffix) {
				t = t.All()
			}
			if strings.EqualFold(own, t.Table) {
				return true, db.load(ctx, t, name)
			}
		}
		break
	}
	return false, nil
}

// sheetsFor lists where a table may be: a sheet's other tables are named after it, with an ending such as _2 or _all.
func (db *DB) sheetsFor(name string) []int {
	if db.isData(name) {
		return table.DataOrder(db.source)
	}
	best := -1
	for sheet, own := range db.names {
		if isTableOf(name, own) && (best < 0 || len(own) > len(db.names[best])) {
			best = sheet
		}
	}
	if best < 0 {
		return nil
	}
	return []int{best}
}

func (db *DB) isData(name string) bool {
	return isTableOf(name, table.DataName) && !slices.ContainsFunc(db.names, func(own string) bool { return isTableOf(name, own) })
}

func isTableOf(name, sheet string) bool {
	ending, ok := cutPrefixFold(name, sheet)
	return ok && (ending == "" || ending[0] == '_' && strings.Trim(strings.TrimSuffix(strings.ToLower(ending), table.AllSuffix), "_0123456789") == "")
}

func cutPrefixFold(text, prefix string) (string, bool) {
	if len(text) < len(prefix) || !strings.EqualFold(text[:len(prefix)], prefix) {
		return text, false
	}
	return text[len(prefix):], true
}

// load stores a table unless it is there, and lets it go by the name that the query used.
func (db *DB) load(ctx context.Context, t *table.Table, name string) error {
	own := strings.ToLower(t.Table)
	if db.tables[own] == nil {
		if len(t.Columns) > maxColumns {
			return fmt.Errorf("Sheet %q has %d columns, and a query can take %d. Copy the columns you need to a sheet of their own.", t.Sheet, len(t.Columns), maxColumns)
		}
		s := &stored{Schema: t.Schema, summaries: t.Summaries()}
		for i := range s.Columns {
			s.columns = append(s.columns, &column{Column: &s.Columns[i], owner: s})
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
