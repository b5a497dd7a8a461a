package prose

import (
	"fmt"
	"strconv"
	"strings"
)

// MaxStart bounds the number that a list starts from.
const MaxStart = 1 << 30

// Number writes a list's number in the manner of a sample: "a", "A", "i", "I", "01", or "" for none. Any other gives digits.
func Number(n int, sample string) string {
	const maxLetters, maxRoman = 26 * 30, 3999
	switch {
	case sample == "":
		return ""
	case sample == "01":
		return fmt.Sprintf("%02d", n)
	case sample == "A" || sample == "I":
		return strings.ToUpper(Number(n, strings.ToLower(sample)))
	case sample == "a" && n > 0 && n <= maxLetters:
		return strings.Repeat(string(rune('a'+(n-1)%26)), (n-1)/26+1)
	case sample == "i" && n > 0 && n <= maxRoman:
		return roman(n)
	}
	return strconv.Itoa(n)
}

func roman(n int) string {
	digits := [...]string{"", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"}
	place := func(digit int, letters string) string {
		return strings.Map(func(r rune) rune { return rune(letters[strings.IndexRune("ivx", r)]) }, digits[digit])
	}
	return strings.Repeat("m", n/1000) + place(n/100%10, "cdm") + place(n/10%10, "xlc") + digits[n%10]
}

// Bullet gives the marker of a list whose bullet is drawn as this glyph. A check box says more than a dot does.
func Bullet(glyph string, font Font) string {
	if len(glyph) > len("☐") {
		return "-"
	}
	if drawn := (Look{ASCII: font, Latin: font}).Spell(glyph); IsCheckBox(drawn) {
		return "- " + drawn
	}
	return "-"
}

// CheckBox gives a box in a state.
func CheckBox(checked bool) string {
	if checked {
		return "☒"
	}
	return "☐"
}

// IsCheckBox reports whether text is a box in any state.
func IsCheckBox(text string) bool { return text == "☐" || text == "☑" || text == "☒" }

// Indent gives what goes before an item's marker at a depth from 0.
func Indent(depth int) string { return strings.Repeat("  ", depth) }
