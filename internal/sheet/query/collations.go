package query

import (
	"bytes"
	"cmp"
	"errors"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/ncruces/go-sqlite3"
	"golang.org/x/text/unicode/norm"

	"alcove/internal/sheet/table"
)

// The ways in which texts compare, beside SQLite's own.
const (
	caseBlind    = "caseblind" // for text beyond ASCII, which is all that SQLite's faster NOCASE knows
	sameDay      = "sameday"   // dates without their time of day
	byInstant    = "byinstant"
	byLength     = "bylength" // of time
	byNumber     = "bynumber"
	byCommaValue = "bycommanumber"
	byMonth      = "bymonth"
	byVersion    = "byversion"
)

func collationOf(c *table.Column) string {
	switch {
	case c.Doubt != "":
	case c.Type == table.Time:
		return byLength
	case c.Zoned:
		return byInstant
	case c.Order == table.Exact:
		return "BINARY"
	case c.Order == table.ByMonth:
		return byMonth
	case c.Order == table.ByVersion:
		return byVersion
	case c.Order == table.ByNumber && c.Decimal == ",":
		return byCommaValue
	case c.Order == table.ByNumber:
		return byNumber
	}
	if c.Unicode {
		return caseBlind
	}
	return "NOCASE"
}

func addCollations(conn *sqlite3.Conn) error {
	numbers := func(decimal string) func(a, b []byte) int {
		read := func(text string) (float64, bool) { return table.LeadingNumber(text, decimal) }
		return func(a, b []byte) int {
			if bytes.Equal(a, b) {
				return 0
			}
			if order := compareValues(a, b, read); order != 0 {
				return order
			}
			return compareCaseBlind(a, b)
		}
	}
	return errors.Join(
		conn.CreateCollation(caseBlind, compareCaseBlind),
		conn.CreateCollation(sameDay, func(a, b []byte) int {
			return bytes.Compare(a[:min(len(a), len(dayShape))], b[:min(len(b), len(dayShape))])
		}),
		conn.CreateCollation(byInstant, func(a, b []byte) int { return compareValues(a, b, instantOf) }),
		conn.CreateCollation(byLength, func(a, b []byte) int { return compareValues(a, b, table.ReadSeconds) }),
		conn.CreateCollation(byNumber, numbers(".")),
		conn.CreateCollation(byCommaValue, numbers(",")),
		conn.CreateCollation(byMonth, func(a, b []byte) int {
			x, isX := table.ReadMonth(string(a))
			y, isY := table.ReadMonth(string(b))
			if isX && isY {
				return strings.Compare(x, y)
			}
			return cmp.Or(strings.Compare(y, x), compareCaseBlind(a, b)) // months first
		}),
		conn.CreateCollation(byVersion, compareVersions),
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

// compareValues orders texts by what they spell, and after them those that spell nothing.
func compareValues(a, b []byte, read func(string) (float64, bool)) int {
	x, hasX := read(string(a))
	y, hasY := read(string(b))
	switch {
	case hasX && hasY:
		return cmp.Compare(x, y)
	case hasX:
		return -1
	case hasY:
		return 1
	}
	return compareCaseBlind(a, b)
}

// instantOf takes an ISO date without an offset as UTC.
func instantOf(iso string) (float64, bool) {
	layout := time.DateTime[:min(len(iso), len(time.DateTime))]
	if hasOffset(iso) {
		layout += "-07:00"
	}
	moment, err := time.Parse(layout, iso)
	return float64(moment.UnixMicro()), err == nil
}

// compareVersions takes each run of digits as one number.
func compareVersions(a, b []byte) int {
	padded := func(text []byte) []byte {
		return digitRun.ReplaceAllFunc(text, func(run []byte) []byte { return append([]byte(strings.Repeat("0", max(20-len(run), 0))), run...) })
	}
	return cmp.Or(compareCaseBlind(padded(a), padded(b)), compareCaseBlind(a, b))
}

var digitRun = regexp.MustCompile(`\d+`)
