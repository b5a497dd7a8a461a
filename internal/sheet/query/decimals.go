package query

import (
	"errors"
	"math"

	"github.com/ncruces/go-sqlite3"
)

// In binary, 0.10 + 0.20 is not 0.30, and an invoice that was paid in two parts would stay open by 5.55e-17. So each
// sum, difference and product becomes the decimal of 15 digits that lies within its rounding error, if one does.

const (
	keptDigits = 15
	// roundingError is that of a few operations, for numbers of size 1.
	roundingError = 4.5e-16
	// exactPowers is the last power of ten that a float holds exactly.
	exactPowers = 22
)

func addDecimals(conn *sqlite3.Conn) error {
	return errors.Join(
		conn.CreateFunction("plus", 3, pure, plus),
		conn.CreateFunction("settled", 1, pure, func(ctx sqlite3.Context, args ...sqlite3.Value) {
			if args[0].Type() == sqlite3.FLOAT {
				ctx.ResultFloat(settle(args[0].Float(), 0))
			} else {
				ctx.ResultValue(args[0])
			}
		}),
		conn.CreateWindowFunction("sum", 1, pure, func() sqlite3.AggregateFunction { return &sum{} }),
		conn.CreateWindowFunction("total", 1, pure, func() sqlite3.AggregateFunction { return &sum{isTotal: true} }),
	)
}

// settle takes the size of the fractions that went into a value, since their errors stay when they cancel out.
func settle(value, size float64) float64 {
	if size = max(size, math.Abs(value)); inexact(value) == 0 {
		return value
	}
	decimals := keptDigits - 1 - math.Floor(math.Log10(size))
	if decimals < 0 || decimals > exactPowers {
		return value
	}
	scale := math.Pow10(int(decimals))
	if near := math.Round(value*scale) / scale; math.Abs(near-value) <= size*roundingError {
		return near
	}
	return value
}

// inexact gives the size of a fraction, and 0 for a whole number.
func inexact(value float64) float64 {
	if value == math.Trunc(value) || math.IsNaN(value) {
		return 0
	}
	return math.Abs(value)
}

func signOf(operator sqlite3.Value) int64 {
	if operator.RawText()[0] == '-' {
		return -1
	}
	return 1
}

func addFloats(a, b float64) float64 { return settle(a+b, inexact(a)+inexact(b)) }

// addWholes tells whether a + sign * b fits.
func addWholes(a, sign, b int64) (int64, bool) {
	result := a + sign*b
	return result, b == 0 || (result > a) == (b > 0 == (sign > 0))
}

// plus is + or -, with the operator between the values.
func plus(ctx sqlite3.Context, args ...sqlite3.Value) {
	a, sign, b := args[0], signOf(args[1]), args[2]
	if a.Type() == sqlite3.NULL || b.Type() == sqlite3.NULL {
		return
	}
	if a.Type() == sqlite3.INTEGER && b.Type() == sqlite3.INTEGER {
		if whole, fits := addWholes(a.Int64(), sign, b.Int64()); fits {
			ctx.ResultInt64(whole)
			return
		}
	}
	ctx.ResultFloat(addFloats(a.Float(), float64(sign)*b.Float()))
}

// sum stands in for SQLite's sum and total.
type sum struct {
	isTotal, overflowed bool
	count, floats       int64
	whole               int64
	value, lost, size   float64
}

func (s *sum) Step(_ sqlite3.Context, args ...sqlite3.Value)    { s.add(1, args[0]) }
func (s *sum) Inverse(_ sqlite3.Context, args ...sqlite3.Value) { s.add(-1, args[0]) }

func (s *sum) add(sign int64, term sqlite3.Value) {
	switch term.NumericType() {
	case sqlite3.NULL:
		return
	case sqlite3.INTEGER:
		whole, fits := addWholes(s.whole, sign, term.Int64())
		s.whole, s.overflowed = whole, s.overflowed || !fits
	default:
		s.floats += sign
	}
	// Neumaier's summation, whose error does not grow with the number of terms.
	x := float64(sign) * term.Float()
	next := s.value + x
	switch {
	case math.IsInf(next, 0):
	case math.Abs(s.value) >= math.Abs(x):
		s.lost += s.value - next + x
	default:
		s.lost += x - next + s.value
	}
	s.value, s.count, s.size = next, s.count+sign, s.size+float64(sign)*inexact(x)
}

func (s *sum) Value(ctx sqlite3.Context) {
	switch {
	case s.isTotal || s.floats > 0:
		ctx.ResultFloat(settle(s.value+s.lost, s.size))
	case s.overflowed:
		ctx.ResultError(errors.New("integer overflow"))
	case s.count > 0:
		ctx.ResultInt64(s.whole)
	}
}
