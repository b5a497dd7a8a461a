package extract

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"alcove/internal/document/documentapi"
)

func TestWrapLosesOnlySpaces(t *testing.T) {
	bare := strings.NewReplacer(" ", "", "\n", "")
	rapid.Check(t, func(t *rapid.T) {
		paragraphs := strings.Repeat(rapid.StringMatching(`[aé日😀 ]{1,9}`).Draw(t, "unit"), rapid.IntRange(0, 900).Draw(t, "count")) + "\nend\n"
		text := wrap(documentapi.Text{Lines: []byte(paragraphs), Places: []documentapi.Place{{Line: 1, Page: 1}, {Line: 2, Page: 2}}})
		wrapped, last := string(text.Lines), text.LineCount()
		if text.PlaceOf(last).Page != 2 || text.PlaceOf(last-1).Page != 1 {
			t.Fatalf("the places of %d lines are %v", last, text.Places)
		}
		for line := range strings.Lines(wrapped) {
			if len(line) > wrapWidth+1 || !utf8.ValidString(line) {
				t.Fatalf("a line is %q", line)
			}
		}
		if bare.Replace(wrapped) != bare.Replace(paragraphs) {
			t.Fatalf("got %q", wrapped)
		}
	})
}
