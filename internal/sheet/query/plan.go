package query

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"alcove/internal/sheet/table"
)

var errReadOnly = errors.New("Only one SELECT can be run: a query cannot change the tables or reach other files. To keep a result, pass save.")

// plan is a statement that has passed the checks.
type plan struct {
	sql     string
	columns []string // as the statement was written, before any rewriting
	arms    []origin // one for each part of a UNION ALL that can tell its rows' places, or one for the whole
	notes   []string
	indexes []string // what each is made on, for the time that the statement runs
	denied  bool
}

// plan checks a statement, loading each table that it turns out to need.
func (db *DB) plan(ctx context.Context, sql string, options Options) (*plan, error) {
	tokens, err := oneSelect(sql)
	if err != nil {
		return nil, err
	}
	tokens = db.spellFiles(tokens)
	for {
		p := &plan{}
		err := db.check(p, strings.Join(tokens, ""))
		if p.denied {
			return nil, errReadOnly
		}
		if err == nil {
			if whole := db.wholeCopy(tokens); options.Saving && whole != "" {
				return db.plan(ctx, whole, options)
			}
			return p, db.rewrite(p, tokens, options)
		}
		if db.respell(tokens, message(err)) {
			continue
		}
		name, absent := strings.CutPrefix(message(err), "no such table: ")
		if !absent {
			return nil, db.explain(ctx, err)
		}
		if added, loadErr := db.provide(ctx, name); loadErr != nil {
			return nil, loadErr
		} else if !added {
			return nil, db.explain(ctx, err)
		}
	}
}

// wholeCopy gives, for the plain SELECT * of a table that leaves totals out, the query that has them too.
func (db *DB) wholeCopy(tokens []string) string {
	words := significant(tokens)
	if len(words) != 4 || tokens[words[1]] != "*" {
		return ""
	}
	s := db.tables[strings.ToLower(unquote(tokens[words[3]]))]
	if s == nil || s.summaries == 0 {
		return ""
	}
	var names []string
	for _, c := range s.Columns {
		if strings.EqualFold(c.Name, "row_kind") {
			return ""
		}
		names = append(names, sqlite3.QuoteIdentifier(c.Name))
	}
	return fmt.Sprintf("SELECT %s FROM %s WHERE row_kind <> 'note'", strings.Join(names, ", "), sqlite3.QuoteIdentifier(s.Table+table.AllSuffix))
}

func (db *DB) check(p *plan, sql string) error {
	return db.guarded(p, sql, func(statement *sqlite3.Stmt) error {
		for i := range statement.ColumnCount() {
			p.columns = append(p.columns, statement.ColumnName(i))
		}
		if statement.BindCount() > 0 {
			return errors.New("a query has no parameters: write values in the SQL, and odd names in double quotes")
		}
		return nil
	})
}

// guarded compiles and uses a statement under an authorizer that lets it do nothing but read.
func (db *DB) guarded(p *plan, sql string, use func(*sqlite3.Stmt) error) error {
	err := db.conn.SetAuthorizer(func(action sqlite3.AuthorizerActionCode, _, _, _, _ string) sqlite3.AuthorizerReturnCode {
		switch action {
		case sqlite3.AUTH_SELECT, sqlite3.AUTH_FUNCTION, sqlite3.AUTH_RECURSIVE, sqlite3.AUTH_READ:
		default:
			p.denied = true
			return sqlite3.AUTH_DENY
		}
		return sqlite3.AUTH_OK
	})
	if err != nil {
		return err
	}
	statement, _, err := db.conn.Prepare(sql)
	if err == nil {
		err = use(statement)
		_ = statement.Close() // repeats the error of the last step
	}
	return errors.Join(err, db.conn.SetAuthorizer(nil))
}

func message(err error) string {
	return strings.TrimPrefix(strings.TrimPrefix(err.Error(), "sqlite3: "), "SQL logic error: ")
}

// explain follows SQLite's complaint with the real tables and columns.
func (db *DB) explain(ctx context.Context, cause error) error {
	schemas, err := db.Schema(ctx)
	if err != nil {
		return errors.Join(errors.New(message(cause)), err)
	}
	var b strings.Builder
	b.WriteString(message(cause))
	if strings.Contains(b.String(), "no such function") {
		b.WriteString(". This is SQLite: for parts of a date use strftime('%Y-%m', column)")
	}
	if len(schemas)+len(db.named) == 0 {
		return errors.New(b.String() + "\nThis is SQLite, with a file's path in straight quotes as a table, as in: select * from 'sales.csv'")
	}
	b.WriteString("\nThe tables and columns, as they must be typed:")
	for _, schema := range schemas {
		b.WriteString("\n" + table.Quote(schema.Table))
		if schema.Data && !strings.EqualFold(schema.Table, table.DataName) {
			b.WriteString(" (or data)")
		}
		b.WriteString(": " + describeColumns(schema))
	}
	for _, named := range db.named {
		if _, err := db.provide(ctx, named.Name); err != nil {
			return err
		}
		if s := db.tables[strings.ToLower(named.Name)]; s != nil && s.isNamed {
			b.WriteString("\n" + quoteText(named.Name) + ": " + describeColumns(s.Schema))
			if len(s.Notes) > 0 && strings.HasPrefix(s.Notes[0], onlyOneSheet) {
				b.WriteString(". " + s.Notes[0]) // the column may be in another
			}
		}
	}
	return errors.New(b.String())
}

func describeColumns(schema table.Schema) string {
	var columns []string
	for _, c := range schema.Columns {
		columns = append(columns, fmt.Sprintf("%s (%s)", table.Quote(c.Name), c.Type))
	}
	if len(columns) == 0 {
		return "empty, so there is no such table"
	}
	return strings.Join(columns, ", ")
}
