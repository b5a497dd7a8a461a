package query

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/ncruces/go-sqlite3"

	"alcove/internal/pace"
	"alcove/internal/sheet/cell"
	"alcove/internal/table"
)

// cellOverhead is what a cell of a result takes beside its text.
const cellOverhead = 24

var errResultSize = fmt.Errorf("The result is over %d MB. Select fewer rows or columns, or add them up with GROUP BY.", MaxResultBytes>>20)

// deadline is a context that looks at the clock whenever SQLite asks, because on wasm no timer fires during a
// computation. It also rests now and then, so that a cancellation can arrive.
type deadline struct {
	context.Context
	end   time.Time
	pacer pace.Pacer
}

func (d *deadline) Err() error {
	if time.Now().After(d.end) {
		return context.DeadlineExceeded
	}
	return d.pacer.Breathe(d.Context)
}

func (db *DB) execute(ctx context.Context, p *plan, maxRows int) (*Result, error) {
	result := &Result{Columns: p.columns, Notes: p.notes}
	db.conn.SetInterrupt(&deadline{Context: ctx, end: time.Now().Add(db.Allowance())})
	err := db.guarded(p, p.sql, func(statement *sqlite3.Stmt) error { return result.collect(statement, maxRows) })
	db.conn.SetInterrupt(context.Background())
	switch {
	case err == nil:
		return result, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case p.denied:
		return nil, errReadOnly
	case errors.Is(err, sqlite3.INTERRUPT):
		return nil, fmt.Errorf("The query was stopped at its time limit of %v, after %d rows. Check that each join has a condition and that a recursive query has an end.", db.Allowance(), result.Total)
	case errors.Is(err, sqlite3.TOOBIG):
		return nil, fmt.Errorf("The query builds a value of over %d MB. Join fewer texts into one.", MaxValueBytes>>20)
	}
	return nil, errors.New(message(err))
}

func (db *DB) outOfMemory() error {
	return fmt.Errorf("The tables and the query need more than the memory limit of %d MB. Check that each join has a condition and that a recursive query has an end, or use a smaller file.", db.memoryLimit>>20)
}

// collect keeps the first rows and counts them all.
func (r *Result) collect(statement *sqlite3.Stmt, maxRows int) error {
	declared := make([]string, len(r.Columns))
	for i := range declared {
		declared[i] = statement.ColumnDeclType(i)
	}
	size := 0
	for statement.Step() {
		if r.Total++; r.Total > maxRows {
			continue
		}
		row := make([]cell.Cell, len(declared))
		for i := range row {
			row[i] = cellOf(statement, i, declared[i])
			size += cellOverhead + len(row[i].Text)
		}
		if size > MaxResultBytes {
			return errResultSize
		}
		r.Rows = append(r.Rows, row)
	}
	return statement.Err()
}

func cellOf(statement *sqlite3.Stmt, column int, declared string) cell.Cell {
	switch statement.ColumnType(column) {
	case sqlite3.NULL:
		return cell.Cell{}
	case sqlite3.INTEGER:
		// A UNION takes its declared types from one of its parts, so the value must fit too.
		if n := statement.ColumnInt64(column); declared == booleanType && (n == 0 || n == 1) {
			return cell.Boolean(n == 1)
		}
		return cell.Cell{Kind: cell.Number, Text: statement.ColumnText(column)}
	case sqlite3.FLOAT:
		value := statement.ColumnFloat(column)
		if math.IsInf(value, 0) {
			return cell.Cell{Kind: cell.Error, Text: "#NUM!"}
		}
		return cell.Cell{Kind: cell.Number, Text: table.FormatNumber(value)}
	case sqlite3.BLOB:
		return cell.Cell{Kind: cell.Text, Text: hex.EncodeToString(statement.ColumnRawBlob(column))}
	}
	text := statement.ColumnText(column)
	if isISO(text) && (declared == dateType || declared == "") {
		return cell.Cell{Kind: cell.Date, Text: text}
	}
	return cell.Cell{Kind: cell.Text, Text: text}
}

func isISO(text string) bool {
	if len(text) != len(time.DateOnly) && len(text) != len(time.DateTime) {
		return false
	}
	_, err := time.Parse(time.DateTime[:len(text)], text)
	return err == nil
}
