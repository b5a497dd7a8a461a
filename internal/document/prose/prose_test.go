package prose

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestNumbers(t *testing.T) {
	got := []string{Number(1994, "I"), Number(28, "a"), Number(3, "01"), Number(0, "i"), Number(5, "一"), Number(5, "")}
	if want := []string{"MCMXCIV", "bb", "03", "0", "5", ""}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEachFontHasEveryCode(t *testing.T) {
	for _, font := range fonts {
		if len(font.glyphs) != 0x100-' ' {
			t.Errorf("%s has %d glyphs", font.names[0], len(font.glyphs))
		}
	}
}

// Each run is one digit of its own, so two that touch in the line must look alike, and all that are shown must be there.
func TestDigitsOfDifferentLooksNeverJoin(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		story := New(func() { t.Fatal("too large") })
		looks := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Look {
			return Look{Struck: rapid.Bool().Draw(t, "struck"), Shift: Shift(rapid.IntRange(-1, 1).Draw(t, "shift"))}
		}), 1, 10).Draw(t, "looks")
		for i, look := range looks {
			story.Write(string(rune('0'+i)), look)
		}
		line := story.String()
		for i, look := range looks {
			if !strings.ContainsAny(line, string([]rune{'0' + rune(i), '₀' + rune(i)})) {
				t.Fatalf("%q lacks %d", line, i)
			}
			if i > 0 && look != looks[i-1] && strings.Contains(line, string([]rune{'0' + rune(i-1), '0' + rune(i)})) {
				t.Fatalf("%q joins %d to the digit before", line, i)
			}
		}
	})
}
