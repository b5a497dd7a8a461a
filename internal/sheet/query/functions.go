package query

import (
	"bytes"
	"errors"
	"iter"
	"slices"
	"strconv"

	"github.com/ncruces/go-sqlite3"

	"alcove/internal/sheet/table"
)

const pure = sqlite3.DETERMINISTIC | sqlite3.INNOCUOUS

// addFunctions adds those that a query may call by name.
func addFunctions(conn *sqlite3.Conn) error {
	return errors.Join(
		conn.CreateAggregateFunction("median", 1, pure, median),
		conn.CreateFunction("lower", 1, pure, mapText(bytes.ToLower)),
		conn.CreateFunction("upper", 1, pure, mapText(bytes.ToUpper)),
		conn.CreateFunction("year", 1, pure, datePart(0, 4)),
		conn.CreateFunction("month", 1, pure, datePart(5, 7)),
		conn.CreateFunction("day", 1, pure, datePart(8, 10)),
		conn.CreateFunction("hours", 1, pure, inUnitsOf(3600)),
		conn.CreateFunction("minutes", 1, pure, inUnitsOf(60)),
		conn.CreateFunction("seconds", 1, pure, inUnitsOf(1)),
		conn.CreateFunction("currency", 1, pure, mapText(func(amount []byte) []byte { return []byte(table.ReadCurrency(string(amount))) })),
		conn.CreateFunction("as_number", 1, pure, asNumber),
		conn.CreateFunction("as_number", 2, pure, asNumber),
		conn.CreateFunction("as_date", 1, pure, asDate),
		conn.CreateFunction("as_seconds", 1, pure, func(ctx sqlite3.Context, args ...sqlite3.Value) {
			if seconds, ok := table.ReadSeconds(args[0].Text()); ok {
				resultNumber(ctx, seconds)
			}
		}),
	)
}

// inUnitsOf is given seconds, because the rewriter guards its argument.
func inUnitsOf(seconds float64) sqlite3.ScalarFunction {
	return func(ctx sqlite3.Context, args ...sqlite3.Value) {
		if args[0].Type() != sqlite3.NULL {
			resultNumber(ctx, args[0].Float()/seconds)
		}
	}
}

// asNumber gives NULL for what is no number. A second argument is the decimal mark.
func asNumber(ctx sqlite3.Context, args ...sqlite3.Value) {
	if args[0].Type() != sqlite3.TEXT {
		ctx.ResultValue(args[0])
		return
	}
	decimal := ""
	if len(args) > 1 {
		decimal = args[1].Text()
	}
	if value, ok, err := table.ReadNumber(args[0].Text(), decimal); err != nil {
		ctx.ResultError(err)
	} else if ok {
		resultNumber(ctx, value)
	}
}

// asDate gives NULL for what is no date.
func asDate(ctx sqlite3.Context, args ...sqlite3.Value) {
	if iso, ok, err := table.ReadDate(args[0].Text()); err != nil {
		ctx.ResultError(err)
	} else if ok {
		ctx.ResultText(iso)
	}
}

func median(ctx *sqlite3.Context, rows iter.Seq[[]sqlite3.Value]) {
	var values []float64
	for arguments := range rows {
		switch arguments[0].NumericType() {
		case sqlite3.NULL:
		case sqlite3.INTEGER, sqlite3.FLOAT:
			values = append(values, arguments[0].Float())
		default:
			ctx.ResultError(errors.New("median takes numbers, and this column holds text"))
			return
		}
	}
	if n := len(values); n > 0 {
		slices.Sort(values)
		ctx.ResultFloat((values[(n-1)/2] + values[n/2]) / 2)
	}
}

func mapText(change func([]byte) []byte) sqlite3.ScalarFunction {
	return func(ctx sqlite3.Context, arguments ...sqlite3.Value) {
		if arguments[0].Type() != sqlite3.NULL {
			ctx.ResultText(string(change(arguments[0].RawText())))
		}
	}
}

// datePart gives year, month and day, which models bring from other dialects.
func datePart(from, to int) sqlite3.ScalarFunction {
	return func(ctx sqlite3.Context, arguments ...sqlite3.Value) {
		if text := arguments[0].Text(); len(text) >= 10 && isISO(text[:10]) {
			part, _ := strconv.Atoi(text[from:to]) // digits, in an ISO date
			ctx.ResultInt(part)
		}
	}
}
