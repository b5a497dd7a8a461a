package query

import (
	"bytes"
	"cmp"
	"errors"
	"iter"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/ncruces/go-sqlite3"
	"golang.org/x/text/unicode/norm"

	"alcove/internal/table"
)

// caseBlind is the collation of columns with text beyond ASCII, which is all that SQLite's faster NOCASE knows.
const caseBlind = "caseblind"

// sameDay is the collation that compares dates without their time of day.
const sameDay = "sameday"

func addFunctions(conn *sqlite3.Conn) error {
	const pure = sqlite3.DETERMINISTIC | sqlite3.INNOCUOUS
	return errors.Join(
		conn.CreateCollation(caseBlind, compareCaseBlind),
		conn.CreateCollation(sameDay, func(a, b []byte) int {
			return bytes.Compare(a[:min(len(a), len(dayShape))], b[:min(len(b), len(dayShape))])
		}),
		conn.CreateAggregateFunction("median", 1, pure, median),
		conn.CreateFunction("lower", 1, pure, mapText(bytes.ToLower)),
		conn.CreateFunction("upper", 1, pure, mapText(bytes.ToUpper)),
		conn.CreateFunction("year", 1, pure, datePart(0, 4)),
		conn.CreateFunction("month", 1, pure, datePart(5, 7)),
		conn.CreateFunction("day", 1, pure, datePart(8, 10)),
	)
}

func compareCaseBlind(a, b []byte) int {
	a, b = norm.NFC.Bytes(a), norm.NFC.Bytes(b)
	for len(a) > 0 && len(b) > 0 {
		x, xSize := utf8.DecodeRune(a)
		y, ySize := utf8.DecodeRune(b)
		if order := cmp.Compare(table.FoldRune(x), table.FoldRune(y)); order != 0 {
			return order
		}
		a, b = a[xSize:], b[ySize:]
	}
	return cmp.Compare(len(a), len(b))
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
