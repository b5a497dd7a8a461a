package text

import (
	"strconv"
	"strings"

	"alcove/internal/platform/lazyregexp"
)

// An empty line's prefix often comes without its last blank.
var numberPrefix = lazyregexp.New(`^ *(\d{1,9})(\t|: |:$|$)`)

func cutNumber(line string) (number int, separator, rest string, ok bool) {
	prefix := numberPrefix.FindStringSubmatch(strings.TrimSuffix(line, "\n"))
	if prefix == nil {
		return 0, "", line, false
	}
	number, err := strconv.Atoi(prefix[1])
	return number, prefix[2], line[len(prefix[0]):], err == nil
}

// stripNumbers removes pasted line numbers from both texts, if all of old's lines have them, in a row.
func stripNumbers(old, replacement string) (bareOld, bareNew string, ok bool) {
	var style string
	next := -1
	for line := range strings.Lines(old) {
		number, separator, _, ok := cutNumber(line)
		if !ok || next >= 0 && number != next {
			return "", "", false
		}
		next = number + 1
		if len(separator) > len(style) {
			style = separator
		}
	}
	bareOld = withoutNumbers(old, style)
	return bareOld, withoutNumbers(replacement, style), style != "" && strings.TrimSpace(bareOld) != ""
}

// withoutNumbers strips whichever lines have a prefix in this style, since added lines often have none or repeat one.
// A number alone on its line is content unless other lines are numbered.
func withoutNumbers(s, style string) string {
	numbered := false
	for line := range strings.Lines(s) {
		_, separator, _, ok := cutNumber(line)
		numbered = numbered || ok && separator == style
	}
	var out strings.Builder
	for line := range strings.Lines(s) {
		if _, separator, rest, ok := cutNumber(line); ok && numbered && strings.HasPrefix(style, separator) {
			line = rest
		}
		out.WriteString(line)
	}
	return out.String()
}
