package table

import (
	"testing"

	"pgregory.net/rapid"
)

func TestTheShortWayToANumberAgreesWithTheLongOne(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`\d{1,14}(\.\d{0,9})?`).Draw(t, "text")
		if short, ok := parsePlain(text); ok {
			if long, _ := parseSpelled(text); short != long {
				t.Fatalf("%s is %v, want %v", text, short, long)
			}
		}
	})
}
