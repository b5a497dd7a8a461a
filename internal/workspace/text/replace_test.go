package text

import (
	"errors"
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"
)

func utf16LE(s string) string {
	var out []byte
	for _, unit := range utf16.Encode([]rune(s)) {
		out = append(out, byte(unit), byte(unit>>8))
	}
	return string(out)
}

func utf16BE(s string) string {
	out := []byte(utf16LE(s))
	for i := 0; i < len(out); i += 2 {
		out[i], out[i+1] = out[i+1], out[i]
	}
	return string(out)
}

type fataler interface {
	Helper()
	Fatalf(string, ...any)
}

func decode(t fataler, raw string) *Document {
	t.Helper()
	d, err := Decode([]byte(raw))
	if err != nil {
		t.Fatalf("Decode(%q): %v", raw, err)
	}
	return d
}

func TestReplace(t *testing.T) {
	for _, c := range []struct{ name, file, old, new, want, forgave string }{
		{"plain", "a = 1\nb = 2\n", "b = 2", "b = 3", "a = 1\nb = 3\n", ""},
		{"LF for CRLF", "red\r\nblue\r\n", "red\nblue", "red\nteal\nblue", "red\r\nteal\r\nblue\r\n", "line endings"},
		{"CRLF for CRLF", "red\r\nblue\r\n", "red\r\nblue", "red\nteal\r\nblue", "red\r\nteal\r\nblue\r\n", ""},
		{"CRLF for LF", "red\nblue\n", "red\r\nblue", "red\r\nteal", "red\nteal\n", "line endings"},
		{"twice converted", "a\r\r\nb\r\r\n", "a\nb", "A\nB", "A\r\r\nB\r\r\n", "line endings"},
		{"CR file", "a\rb\r", "a\nb", "a\nx\nb", "a\rx\rb\r", "line endings"},
		{"CRLF is not split", "a\r\nb\r\n", "\nb", "", "a\r\n", "line endings"},
		{"mixed endings", "a\r\nb\n5%\r9%\nc\r\n", "b", "B", "a\r\nB\n5%\r9%\nc\r\n", ""},
		{"each line keeps its ending", "a\r\nb\nc\r\n", "a\nb\nc\n", "A\nB\nC\n", "A\r\nB\nC\r\n", "line endings"},
		{"new lines take the match's ending", "a\nb\r\nc\n", "b", "b\nx", "a\nb\r\nx\r\nc\n", ""},
		{"new lines after the match's ending", "a\r\nb\n", "a\r\n", "a\nx\n", "a\r\nx\r\nb\n", ""},
		{"new lines on an unended last line", "a\r\nb", "b", "b\nc", "a\r\nb\r\nc", ""},
		{"BOM", "\uFEFFx=1\n", "x=1", "x=2", "\uFEFFx=2\n", ""},
		{"UTF-16LE", utf16LE("\uFEFF😀n=1\r\n"), "n=1", "n=é\n😀", utf16LE("\uFEFF😀n=é\r\n😀\r\n"), ""},
		{"UTF-16BE", utf16BE("\uFEFFok"), "k", "é", utf16BE("\uFEFFoé"), ""},
		{"lone surrogates and an odd byte", "\xFF\xFE\x00\xD8a\x00\x00\xDCb\x00\x07", "a\uFFFDb", "A\uFFFDB", "\xFF\xFE\x00\xD8A\x00\x00\xDCB\x00\x07", ""},
		{"legacy bytes outside", "caf\xE9\nn=1\n", "n=1", "n=2", "caf\xE9\nn=2\n", ""},
		{"legacy bytes inside", "1 caf\xE9 2\n", "1 caf\uFFFD 2", "3 caf\uFFFDs 4", "3 caf\xE9s 4\n", "undecodable bytes"},
		{"a legacy byte stays with its word", "\xE9a \xE8b\n", "\uFFFDa \uFFFDb", "\uFFFDb", "\xE8b\n", "undecodable bytes"},
		{"spaces for a tab", "all:\n\tcc a.c\n", "    cc a.c", "    cc b.c", "all:\n\tcc b.c\n", "indentation"},
		{"two spaces for a tab, and a deeper line", "\tif a {\n\t\tb\n\t}\n", "  if a {\n    b\n  }", "  if a {\n    for {\n      b\n    }\n  }", "\tif a {\n\t\tfor {\n\t\t\tb\n\t\t}\n\t}\n", "indentation"},
		{"tabs for spaces", "    a\n", "\ta", "\ta\n\t\tb", "    a\n        b\n", "indentation"},
		{"dedented", "    if a:\n\n        b\n", "if a:\n\n    b", "if a:\n\n    b\n\nc", "    if a:\n\n        b\n\n    c\n", "indentation"},
		{"overindented", "a\nb\n", "  a\n  b", "  a\n    c\n  b", "a\n  c\nb\n", "indentation"},
		{"only the first line lacks its tab", "\ta\n\tb\n", "a\n    b", "a\n    c", "\ta\n\tc\n", "indentation"},
		{"the right indentation wins", "  a \n  b\n\ta\n\tb\n", "  a\n  b", "  a\n  c", "  a \n  c\n\ta\n\tb\n", "trailing space"},
		{"exact after the margin", "def f():\n    a()\n", "a()", "a()\nb()", "def f():\n    a()\n    b()\n", "indentation"},
		{"exact inside the margin", "    a()\n", "  a()", "  a()\n  b()", "    a()\n    b()\n", "indentation"},
		{"a block after the margin", "\ta()\n", "a()", "if x {\n    a()\n}", "\tif x {\n\t\ta()\n\t}\n", "indentation"},
		{"new lines have the margin", "    a()\n", "a()", "a()\n    b()", "    a()\n    b()\n", ""},
		{"new lines start a function", "    a()\n", "a()", "a()\n\ndef g():\n    b()", "    a()\n\ndef g():\n    b()\n", ""},
		{"new lines close a block", "\ta()\n", "a()", "a()\n}", "\ta()\n}\n", ""},
		{"new lines start a branch", "    a()\n", "a()", "a()\nelse:\n    b()", "    a()\nelse:\n    b()\n", ""},
		{"no final newline", "p\nq", "p", "P", "P\nq", ""},
		{"curly quotes", "it’s 3 — ok  \n“keep”\n", "it's 3", "it's 4", "it’s 4 — ok  \n“keep”\n", "curly quotes"},
		{"curly quotes between changes", "a “b” c\n", `a "b" c`, "new\n" + `x "b" y`, "new\nx “b” y\n", "curly quotes"},
		{"straight quotes stay", "it's 3\n", "it’s 3", "it’s 4", "it's 4\n", "curly quotes"},
		{"trailing space stays", "a  \nb \nc\n", "a\nb\nc", "a\nB\nc", "a  \nB \nc\n", "trailing space"},
		{"trailing space is not added", "a\nb\n", "a  \nb ", "a  x\nb ", "a  x\nb\n", "trailing space"},
		{"trailing space is removed on request", "a  \nb\n", "a  \n", "a\n", "a\nb\n", ""},
		{"dollars", "OLD\n", "OLD", "cost $$ $& $1 ${x}", "cost $$ $& $1 ${x}\n", ""},
		{"our line numbers", "w = 1\nh = 2\n", "1\tw = 1\n2\th = 2", "1\tw = 5\n2\th = 2", "w = 5\nh = 2\n", "line numbers"},
		{"colon line numbers", "w = 1\n\nh = 2\n", "7: w = 1\n8:\n9: h = 2\n", "7: w = 1\nd = 3\n8:\n9: h = 2\n", "w = 1\nd = 3\n\nh = 2\n", "line numbers"},
		{"a number as new content", "one\n", "1\tone", "1", "1\n", "line numbers"},
		{"real numbers", "lunch\n7: lunch\n", "7: lunch", "7: tea", "lunch\n7: tea\n", ""},
		{"all slips at once", "\tsay “\xE9” \r\n\tn=1\r\n", "3\t  say \"\uFFFD\"\n4\t  n=1", "3\t  say \"\uFFFD\"\n4\t  n=2", "\tsay “\xE9” \r\n\tn=2\r\n",
			"line numbers, line endings, indentation, trailing space, curly quotes, undecodable bytes"},
		{"a blank line is no repeat", "a\nb\n", "a", "a\n", "a\n\nb\n", ""},
		{"a longer word is no repeat", "a\nbc\n", "a", "a\nb", "a\nb\nbc\n", ""},
		{"everything goes", "a\n", "a\n", "", "", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := decode(t, c.file).Replace(c.old, c.new, false)
			if err != nil || string(got.Raw) != c.want || got.Forgave != c.forgave || got.Count != 1 {
				t.Errorf("got %q forgiving %q, %v; want %q forgiving %q", got.Raw, got.Forgave, err, c.want, c.forgave)
			}
		})
	}
}

func TestReplaceAll(t *testing.T) {
	for _, c := range []struct {
		file, old, new, want string
		spans                []Span
	}{
		{"a\nb\n-\na\r\nb\r\n", "a\nb", "a\nx\nb", "a\nx\nb\n-\na\r\nx\r\nb\r\n", []Span{{1, 3}, {5, 7}}},
		{"aaaaa", "aa", "b", "bba", []Span{{1, 1}, {1, 1}}},
		{"x\ny\nx\n", "x\n", "", "y\n", []Span{{1, 1}, {1, 1}}},
	} {
		got, err := decode(t, c.file).Replace(c.old, c.new, true)
		if err != nil || string(got.Raw) != c.want || got.Count != len(c.spans) || !reflect.DeepEqual(got.Spans, c.spans) {
			t.Errorf("%q: got %q %v, %v; want %q %v", c.file, got.Raw, got.Spans, err, c.want, c.spans)
		}
	}
	many := decode(t, strings.Repeat("x\n", 9000))
	if got, err := many.Replace("x", "y", true); err != nil || got.Count != 9000 || len(got.Spans) != maxListed {
		t.Errorf("got %d places in %d spans, %v", got.Count, len(got.Spans), err)
	}
	if _, err := many.Replace("x", strings.Repeat("y", 1<<20), true); !errors.Is(err, ErrTooLarge) {
		t.Errorf("growing past the limit: %v", err)
	}
	_, err := decode(t, "it’s\nit’s\n").Replace("it's", "is", true)
	if want := (&AmbiguousError{2, []int{1, 2}, true}); !reflect.DeepEqual(err, want) {
		t.Errorf("loose matches: %v", err)
	}
}

func TestReplaceRefuses(t *testing.T) {
	for _, c := range []struct {
		name, file, old, new string
		want                 error
	}{
		{"empty old", "a", "", "b", ErrEmptyOld},
		{"no change", "a", "a", "a", ErrNoChange},
		{"endings alone", "a\r\n", "a\r\n", "a\n", ErrNoChange},
		{"non-ASCII in a legacy file", "caf\xE9\nn=1\n", "n=1", "n=é", ErrNotASCII},
		{"NUL", "a", "a", "\x00", errNotText},
		{"invalid UTF-8", "a", "a", "\xE9", errNotText},
		{"two", "x\nx\n", "x", "y", &AmbiguousError{2, []int{1, 2}, false}},
		{"overlapping", "aaa", "aa", "b", &AmbiguousError{2, []int{1, 1}, false}},
		{"two loose", "\ta\n\t\ta\n", "  a", "  b", &AmbiguousError{2, []int{1, 2}, true}},
		{"similar", "// top\nconst maxUsers = 10;\n", "const maxItems = 10;", "const maxItems = 99;", &MissError{Span{2, 2}}},
		{"similar lines", "one\nfunc a() {\n\treturn 1\n}\ntwo\n", "func a() {\n\treturn 2\n}", "", &MissError{Span{2, 4}}},
		{"nothing near", "alpha\n", "zzz", "y", &MissError{}},
		{"empty file", "", "zzz", "y", &MissError{}},
		{"half a character", "é", "\xA9", "x", &MissError{}},
		{"uneven indentation", "if a:\n    b\nc\n", "if a:\n    b\n    c", "x", &MissError{Span{1, 3}}},
		{"inner spacing", "a  = 1\n", "a = 1", "b", &MissError{Span{1, 1}}},
		{"a space that ends no line", "foobar\n", "foo ", "x", &MissError{Span{1, 1}}},
		{"numbers out of order", "w\nh\n", "1\tw\n3\th", "x", &MissError{}},
		{"a number that is data", "4\tapples\n", "3\tapples", "3\tpears", &MissError{Span{1, 1}}},
		{"done", "a = 1\nb = 3\n", "b = 2", "b = 3", &AlreadyError{2}},
		{"done with tabs", "all:\n\tcc b.c\n", "    cc a.c", "    cc b.c", &AlreadyError{2}},
		{"done, with a twin", "x = 1\nif a:\n    x = 2\n", "    x = 1", "    x = 2", &AlreadyError{3}},
		{"quotes are curly already", "it’s\n", "it's", "it’s", &AlreadyError{1}},
		{"inserted", "top\r\nimport a\r\nimport b\r\n", "import a", "import a\nimport b", &AlreadyError{2}},
		{"inserted with a margin", "    a()\n    b()\n", "a()", "a()\nb()", &AlreadyError{1}},
		{"inserted with curly quotes", "“a”\nb\n", `"a"`, "\"a\"\nb", &AlreadyError{1}},
		{"a coincidence", "1\n", "zzz", "1", &MissError{}},
		{"part of a longer number", "limit_of_all = 100\n", "limit_of_all = 5", "limit_of_all = 10", &MissError{Span{1, 1}}},
		{"a failed deletion", "keep this long line\ndrop 1\n", "keep this long line\ndrop 2", "keep this long line", &MissError{Span{1, 2}}},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got, err := decode(t, c.file).Replace(c.old, c.new, false); !reflect.DeepEqual(err, c.want) || got.Raw != nil {
				t.Errorf("got %q, %#v; want %#v", got.Raw, err, c.want)
			}
		})
	}
}
