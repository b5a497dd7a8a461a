package query

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"alcove/internal/sheet/table"
)

// The functions that the rewriter puts around values. Each need_ function stops the query at a cell that does not fit.

func (db *DB) addGuards(conn *sqlite3.Conn) error {
	return errors.Join(
		conn.CreateFunction("need_number", 2, pure, db.need(needNumber)),
		conn.CreateFunction("need_date", 2, pure, db.need(needDate)),
		conn.CreateFunction("need_seconds", 2, pure, db.need(needSeconds)),
		conn.CreateFunction("need_clock", 2, pure, db.need(needClock)),
		conn.CreateFunction("translated", 2, pure, db.translated),
		conn.CreateFunction("code_number", 1, pure, codeNumber),
		conn.CreateFunction("need_both", 4, pure, needBoth),
		conn.CreateFunction("need_forward", 1, pure, needForward),
		conn.CreateFunction("known", 1, pure, func(ctx sqlite3.Context, args ...sqlite3.Value) {
			if args[0].Type() != sqlite3.TEXT || !table.IsMissing(args[0].Text()) {
				ctx.ResultValue(args[0])
			}
		}),
		conn.CreateFunction("folded", 1, pure, mapText(func(text []byte) []byte { return []byte(table.Fold(string(text))) })),
		conn.CreateFunction("time_of", 2, pure, func(ctx sqlite3.Context, args ...sqlite3.Value) {
			if args[0].Type() != sqlite3.NULL {
				ctx.ResultText(table.FormatSpan(args[0].Float(), args[1].Bool()))
			}
		}),
		conn.CreateFunction("wall_clock", 1, pure, func(ctx sqlite3.Context, args ...sqlite3.Value) {
			if iso := args[0].Text(); hasOffset(iso) {
				ctx.ResultText(strings.TrimSuffix(iso[:strings.LastIndexAny(iso, "+-")], " 00:00:00"))
			} else {
				ctx.ResultValue(args[0])
			}
		}),
	)
}

// numberOf gives the number by which a guard knows a column.
func (db *DB) numberOf(c *column) int {
	if !slices.Contains(db.guardedColumns, c) {
		db.guardedColumns = append(db.guardedColumns, c)
	}
	return slices.Index(db.guardedColumns, c)
}

// need passes on what is no text, makes NULL of a mark for no value, and leaves other text to convert.
func (db *DB) need(convert func(ctx sqlite3.Context, text string, c *table.Column) error) sqlite3.ScalarFunction {
	unnamed := &table.Column{Name: "x", Decimal: db.hints.Decimal}
	return func(ctx sqlite3.Context, args ...sqlite3.Value) {
		if args[0].Type() != sqlite3.TEXT {
			ctx.ResultValue(args[0])
			return
		}
		c := unnamed
		if at := args[1].Int(); at >= 0 && at < len(db.guardedColumns) {
			c = db.guardedColumns[at].Column
		}
		if text := args[0].Text(); !table.IsMissing(text) {
			if err := convert(ctx, text, c); err != nil {
				ctx.ResultError(err)
			}
		}
	}
}

func needNumber(ctx sqlite3.Context, text string, c *table.Column) error {
	if whole, err := strconv.ParseInt(text, 10, 64); err == nil { // with all its digits
		ctx.ResultInt64(whole)
		return nil
	}
	value, ok, err := table.ReadNumber(text, c.Decimal)
	if !ok && err == nil {
		return fmt.Errorf("%s is not a number, so it cannot be added or compared as one. Tell the user of it. To go on without such cells, write as_number(%s) in place of %[2]s.",
			c.Place(text), table.Quote(c.Name))
	}
	resultNumber(ctx, value)
	return err
}

func resultNumber(ctx sqlite3.Context, value float64) {
	if value == math.Trunc(value) && math.Abs(value) < 1e15 {
		ctx.ResultInt64(int64(value))
	} else {
		ctx.ResultFloat(value)
	}
}

func needDate(ctx sqlite3.Context, text string, c *table.Column) error {
	if _, isTime := table.ReadSeconds(text); isTime && strings.Contains(text, ":") || text == "now" || strings.HasPrefix(shapeOf(text), dayShape) && isISO(text[:len(dayShape)]) {
		ctx.ResultText(text)
		return nil
	}
	iso, ok, err := table.ReadDate(text)
	if !ok && err == nil {
		return fmt.Errorf("%s is not a date. Tell the user of it. To go on without such cells, write as_date(%s) in place of %[2]s.", c.Place(text), table.Quote(c.Name))
	}
	ctx.ResultText(iso)
	return err
}

func needSeconds(ctx sqlite3.Context, text string, c *table.Column) error {
	seconds, ok := table.ReadSeconds(text)
	if !ok || c.Type == table.Time && c.Odd && c.IsOdd(text) {
		return fmt.Errorf("%s is not a time of certain length. Tell the user of it. To go on without it, add where %s <> %s.", c.Place(text), table.Quote(c.Name), quoteText(text))
	}
	resultNumber(ctx, seconds)
	return nil
}

// needClock spells a time as SQLite's functions take it, which ends at a day.
func needClock(ctx sqlite3.Context, text string, c *table.Column) error {
	seconds, ok := table.ReadSeconds(text)
	if !ok || seconds < 0 || seconds >= 24*3600 {
		return fmt.Errorf("%s is not a time of day. For a length of time use hours(%s) or minutes(%[2]s).", c.Place(text), table.Quote(c.Name))
	}
	ctx.ResultText(fmt.Sprintf("%02d:%02d:%06.3f", int(seconds)/3600, int(seconds)/60%60, math.Mod(seconds, 60)))
	return nil
}

// needBoth adds or subtracts. With one side blank it stops with the message, or without a message takes the blank as 0.
func needBoth(ctx sqlite3.Context, args ...sqlite3.Value) {
	a, operator, b, problem := args[0], args[1], args[2], args[3]
	switch noA, noB := a.Type() == sqlite3.NULL, b.Type() == sqlite3.NULL; {
	case noA && noB:
	case (noA || noB) && len(problem.RawText()) > 0:
		ctx.ResultError(errors.New(problem.Text()))
	default:
		resultNumber(ctx, addFloats(a.Float(), float64(signOf(operator))*b.Float()))
	}
}

func needForward(ctx sqlite3.Context, args ...sqlite3.Value) {
	if args[0].Float() >= 0 {
		ctx.ResultValue(args[0])
		return
	}
	ctx.ResultError(errors.New("A later time is taken from an earlier one, which may mean that it ends on the next day. " +
		"If so, write hours(a) - hours(b) + 24 * (a < b). For a difference with a sign, write hours(a) - hours(b)."))
}
