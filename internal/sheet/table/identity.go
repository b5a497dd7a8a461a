package table

import (
	"context"
	"strings"
	"unicode"

	"alcove/internal/sheet/cell"
)

// Comparing by value, or without case, must not make one thing of two. This file finds the columns where it would.

// isScrambled knows a text such as aB3x, whose case is no word's: capitals within it, and no long run without one.
func isScrambled(text string) bool {
	run, lower, inner, previous := 0, false, false, ' '
	for _, r := range text {
		if run++; !unicode.IsLower(r) {
			run = 0
		}
		if run == 4 || r == ' ' {
			return false
		}
		lower = lower || run > 0
		inner = inner || unicode.IsUpper(r) && (unicode.IsLetter(previous) || unicode.IsDigit(previous))
		previous = r
	}
	return lower && inner
}

// hasCodeTwins tells whether two of a column's codes differ only in case.
func hasCodeTwins(ctx context.Context, rows []row, c *Column, p *profile) (bool, error) {
	if p.scrambled == 0 {
		return false, nil
	}
	mostlyCodes := 2*p.scrambledWithDigits >= p.cells[word].count
	return collides(ctx, rows, c, func(text string) string {
		if mostlyCodes || isScrambled(text) {
			return strings.ToLower(text)
		}
		return ""
	})
}

// hasNumberTwins tells whether a column holds both 1.1 and 1.10, which may be two releases or two clauses.
func hasNumberTwins(ctx context.Context, rows []row, c *Column, p *profile) (bool, error) {
	if !p.trailingZeros || !p.unevenDecimals {
		return false, nil
	}
	return collides(ctx, rows, c, func(text string) string {
		if plainDecimals(text) > 0 {
			return strings.TrimRight(text, "0")
		}
		return ""
	})
}

// plainDecimals counts the digits after the point of a text that is nothing but digits around one.
func plainDecimals(text string) int {
	whole, fraction, _ := strings.Cut(text, ".")
	if countDigits(whole) != len(whole) || countDigits(fraction) != len(fraction) {
		return 0
	}
	return len(fraction)
}

// collides tells whether two different texts of a column have the same key. An empty key takes no part.
func collides(ctx context.Context, rows []row, c *Column, keyOf func(string) string) (found bool, err error) {
	seen := map[string]string{}
	err = eachRow(ctx, rows, func(_ row, cells []cell.Cell) error {
		text := cellAt(cells, c.index).Text
		if key := keyOf(text); key != "" && !found {
			found = seen[key] != "" && seen[key] != text
			seen[key] = text
		}
		return nil
	})
	return found, err
}
