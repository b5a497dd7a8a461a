package workspace

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const maxMountRunes = 20

// MountName makes a short name for a folder, with its colon, that is none of those taken.
func MountName(folder string, taken []string) string {
	words := strings.FieldsFunc(Fold(folder), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) && !unicode.IsDigit(r) })
	runes, letters := []rune(strings.Join(words, "-")), 0
	runes = runes[:min(len(runes), maxMountRunes)]
	for _, r := range runes {
		if unicode.IsLetter(r) {
			letters++
		}
	}
	stem := string(runes)
	if letters < 2 { // "c:" would be a drive, and "10:" a time
		stem = "folder-" + stem
	}
	stem = Fold(strings.TrimSuffix(stem, "-"))
	name := stem + ":"
	for n := 2; name == Virtual || slices.Contains(taken, name); n++ {
		name = stem + "-" + strconv.Itoa(n) + ":"
	}
	return name
}
