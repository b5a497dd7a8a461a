package xlsx

import (
	"strconv"
	"strings"
	"testing"
)

func TestDigitsAreReadEightAtATime(t *testing.T) {
	for _, digits := range []string{"", "0", "7", "007", "1048576", "90807060", "99999999"} {
		for next := range 256 {
			if '0' <= next && next <= '9' {
				continue
			}
			word := wordAt([]byte(digits+string([]byte{byte(next)})+strings.Repeat("5", wordSize)), 0)
			want, _ := strconv.Atoi(digits)
			if size := runOf(word, '0', '9'); size != len(digits) || numberOf(word, size) != want {
				t.Fatalf("%q before byte %d reads as %d digits of value %d", digits, next, size, numberOf(word, size))
			}
		}
	}
}
