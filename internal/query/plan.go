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

var errReadOnly = errors.New("Only one SELECT can be run: a query cannot change the tables or reach other files. To keep a result, pass save.")

// plan is a statement that has passed the checks, with what it reads.
type plan struct {
	sql     string
	columns []string // as the statement was written, before any mending
	sheets  []int
	used    []*table.Column
	notes   []string
	denied  bool
}

// plan checks a statement, loading each table that it turns out to need.
func (db *DB) plan(ctx context.Context, sql string) (*plan, error) {
	tokens, err := oneSelect(sql)
	if err != nil {
		return nil, err
	}
	for {
		p := &plan{}
		err := db.check(p, strings.Join(tokens, ""))
		if p.denied {
			return nil, errReadOnly
		}
		if err == nil {
			return p, p.finish(db, tokens)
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
	err := db.conn.SetAuthorizer(func(action sqlite3.AuthorizerActionCode, name, column, _, view string) sqlite3.AuthorizerReturnCode {
		switch action {
		case sqlite3.AUTH_SELECT, sqlite3.AUTH_FUNCTION, sqlite3.AUTH_RECURSIVE:
		case sqlite3.AUTH_READ:
			if view != behindData {
				p.reads(db, name, column)
			}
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

func (p *plan) reads(db *DB, name, column string) {
	sheet := db.sheetNamed(name)
	if sheet < 0 || !db.loaded[sheet] {
		return
	}
	if !slices.Contains(p.sheets, sheet) {
		p.sheets = append(p.sheets, sheet)
	}
	columns := db.schemas[sheet].Columns
	if i := slices.IndexFunc(columns, func(c table.Column) bool { return c.Name == column }); i >= 0 && !slices.Contains(p.used, &columns[i]) {
		p.used = append(p.used, &columns[i])
	}
}

// finish refuses columns in doubt, gathers the notes on what is read, and mends the statement.
func (p *plan) finish(db *DB, tokens []string) error {
	p.readsUnreported(db, tokens)
	for _, sheet := range p.sheets {
		for _, note := range db.schemas[sheet].Notes {
			if len(p.sheets) > 1 {
				note = table.Quote(db.names[sheet]) + ": " + note
			}
			p.notes = append(p.notes, note)
		}
	}
	s := phraseOf(tokens)
	var doubts []error
	for _, column := range p.used {
		p.notes = append(p.notes, column.Notes...)
		switch {
		case column.Doubt == "":
		case s.onlyShows(column):
			p.notes = append(p.notes, table.Quote(column.Name)+" is shown as it is written; compute nothing from it. "+column.Doubt)
		default:
			doubts = append(doubts, errors.New(column.Doubt))
		}
	}
	if len(doubts) > 0 {
		return errors.Join(doubts...)
	}
	p.mend(s)
	err := p.matchTypes(s)
	p.sql = strings.Join(s.tokens, "")
	return err
}

// readsUnreported adds what SQLite does not tell the authorizer: a view whose rows are only counted, and the
// columns of USING and NATURAL joins.
func (p *plan) readsUnreported(db *DB, tokens []string) {
	words := significant(tokens)
	using, natural := false, false
	for i, at := range words {
		word := strings.ToLower(unquote(tokens[at]))
		if i > 0 && slices.Contains([]string{"from", "join"}, strings.ToLower(tokens[words[i-1]])) {
			p.reads(db, word, "")
		}
		using, natural = word == "using" || using && word != ")", natural || word == "natural"
		if using {
			p.readsWhere(db, func(name string, _ int) bool { return strings.EqualFold(name, word) })
		}
	}
	if natural {
		p.readsWhere(db, func(name string, own int) bool {
			return slices.ContainsFunc(p.sheets, func(other int) bool {
				return other != own && slices.ContainsFunc(db.schemas[other].Columns, func(c table.Column) bool { return strings.EqualFold(c.Name, name) })
			})
		})
	}
}

func (p *plan) readsWhere(db *DB, match func(column string, sheet int) bool) {
	for _, sheet := range p.sheets {
		for _, c := range db.schemas[sheet].Columns {
			if match(c.Name, sheet) {
				p.reads(db, db.names[sheet], c.Name)
			}
		}
	}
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
	b.WriteString("\nThe tables and columns, as they must be typed:")
	for _, schema := range schemas {
		b.WriteString("\n" + table.Quote(schema.Table))
		if schema.Data && !strings.EqualFold(schema.Table, table.DataName) {
			b.WriteString(" (or data)")
		}
		var columns []string
		for _, c := range schema.Columns {
			columns = append(columns, fmt.Sprintf("%s (%s)", table.Quote(c.Name), c.Type))
		}
		if len(columns) == 0 {
			columns = []string{"empty, so there is no such table"}
		}
		b.WriteString(": " + strings.Join(columns, ", "))
	}
	return errors.New(b.String())
}
