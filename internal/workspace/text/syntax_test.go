package text_test

import (
	"strings"
	"testing"

	"alcove/internal/workspace/text"
	"alcove/internal/workspace/text/gosyntax"
)

func TestBroke(t *testing.T) {
	for _, c := range []struct{ name, before, after, want string }{
		{"a.json", "{}", "{\n\"a\": 1,\n}", "valid JSON: line 3: invalid character '}'"},
		{"A.JSON", "\uFEFF{}", "\uFEFF{\n", "line 1: unexpected end"},
		{"a.json", "{}", "", "line 1: unexpected end"},
		{"a.json", "{}", "\xff\xfe[\x001\x00]\x00", ""},
		{"a.json", "// comment\n{}", "{", ""},
		{"a.go", "package a\n", "package a\n\nvar = 1\n", "valid Go: line 3: expected"},
		{"a.go", "package a\n", "package a\n\nvar b = 1\n", ""},
		{"a.go", "", "func", ""},
		{"a.txt", "{}", "{", ""},
	} {
		err := text.Broke(c.name, []byte(c.before), []byte(c.after), text.Parsers{Go: gosyntax.Check})
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s as %q: %v, want %q", c.name, c.after, err, c.want)
		}
	}
}
