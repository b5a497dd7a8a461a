package text_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"alcove/internal/workspace/text"
)

func TestEndsKeepsWholeCharacters(t *testing.T) {
	got := text.Ends("start"+strings.Repeat("é", 5000)+"end", 200)
	if len(got) > 200 || !utf8.ValidString(got) || !strings.HasPrefix(got, "start") || !strings.HasSuffix(got, "end") || !strings.Contains(got, "left out") {
		t.Errorf("got %q", got)
	}
}
