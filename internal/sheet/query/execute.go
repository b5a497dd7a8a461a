package query

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/ncruces/go-sqlite3"

	"alcove/internal/platform/pace"
	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/table"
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

func (db *DB) execute(ctx context.Context, p *plan, options Options) (*Result, error) {
	result := &Result{Columns: p.columns, Notes: p.notes}
	db.conn.SetInterrupt(&deadline{Context: ctx, end: time.Now().Add(db.Allowance())})
	dropIndexes := db.addIndexes(p.indexes)
	err := db.guarded(p, p.sql, func(statement *sqlite3.Stmt) error { return result.collect(statement, p, options) })
	db.conn.SetInterrupt(context.Background())
	err = errors.Join(err, dropIndexes())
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
func (r *Result) collect(statement *sqlite3.Stmt, p *plan, options Options) error {
	size := 0
	for statement.Step() {
		if r.Total++; r.Total > options.MaxRows {
			continue
		}
		from := p.arms[0]
		if len(p.arms) > 1 {
			from = p.arms[statement.ColumnInt(statement.ColumnCount()-1)]
		}
		row := make([]cell.Cell, len(r.Columns))
		for i := range row {
			row[i] = cellOf(statement, i, from.outputs[i].meaning)
		}
		if options.Saving {
			r.Plain, size = append(r.Plain, slices.Clone(row)), size+cellOverhead*len(row)
		}
		for i := range row {
			if options.AsWritten {
				row[i] = from.asWritten(statement, i, row[i])
			}
			if options.Shown {
				row[i].Code = from.formatOf(statement, i)
			}
			size += cellOverhead + len(row[i].Text)
		}
		if size > MaxResultBytes {
			return errResultSize
		}
		r.Rows = append(r.Rows, row)
	}
	return statement.Err()
}

func cellOf(statement *sqlite3.Stmt, column int, m meaning) cell.Cell {
	switch statement.ColumnType(column) {
	case sqlite3.NULL:
		return cell.Cell{}
	case sqlite3.INTEGER:
		if n := statement.ColumnInt64(column); m.kind == truth && (n == 0 || n == 1) {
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
	if m.column != nil && m.column.Amounts {
		if value, ok, _ := table.ReadNumber(text, m.column.Decimal); ok {
			return cell.Cell{Kind: cell.Number, Text: table.FormatNumber(value)}
		}
	}
	if _, isTime := table.ReadSeconds(text); m.kind == duration && isTime || isISO(text) && (m.kind == date || m.column == nil) {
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
