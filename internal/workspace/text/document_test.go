package text

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
)

func TestLines(t *testing.T) {
	for raw, want := range map[string][]string{
		"":                       nil,
		"\n":                     {""},
		"p\nq\n":                 {"p", "q"},
		"p\r\nq":                 {"p", "q"},
		"p\rq\r":                 {"p", "q"},
		"5%\r9%\nc\r":            {"5%\r9%", "c\r"},
		"\uFEFFx\n":              {"x"},
		"\xFF\xFEo\x00k\x00":     {"ok"},
		utf16BE("\uFEFF😀\r\nb"):  {"😀", "b"},
		"\xFF\xFEa\x00\x00\xD8x": {"a\uFFFD"},
		"caf\xE9\xE9\n":          {"caf\uFFFD\uFFFD"},
	} {
		d := decode(t, raw)
		if got := d.Lines(1, math.MaxInt); !slices.Equal(got, want) || d.LineCount() != len(want) {
			t.Errorf("%q: %d lines %q, want %q", raw, d.LineCount(), got, want)
		}
	}
	d := decode(t, "a\nb\nc\n")
	for _, c := range []struct {
		first, count int
		want         string
	}{{2, 1, "b"}, {2, 9, "bc"}, {-1, 4, "ab"}, {4, 1, ""}, {1, 0, ""}, {1, -1, ""}} {
		if got := strings.Join(d.Lines(c.first, c.count), ""); got != c.want {
			t.Errorf("Lines(%d, %d) = %q, want %q", c.first, c.count, got, c.want)
		}
	}
	if got := Numbered(9, d.Lines(1, 2)); got != "9\ta\n10\tb\n" {
		t.Errorf("Numbered = %q", got)
	}
}

func TestDecode(t *testing.T) {
	for _, raw := range []string{"\x89PNG\x00", "o\x00k\x00", "\xFF\xFE\x00\x00a\x00\x00\x00"} {
		if _, err := Decode([]byte(raw)); !errors.Is(err, ErrBinary) {
			t.Errorf("%q: %v", raw, err)
		}
	}
	if _, err := Decode(make([]byte, MaxSize+1)); !errors.Is(err, ErrTooLarge) {
		t.Errorf("past the limit: %v", err)
	}
	raw := []byte("\uFEFFcaf\xE9")
	if d, err := Decode(raw); err != nil || string(d.Bytes()) != "caf\xE9" || &d.Bytes()[0] != &raw[3] {
		t.Errorf("UTF-8 is to be shared as it is, after the BOM: %v", err)
	}
}

func TestClip(t *testing.T) {
	for limit, want := range map[int]string{5: "a😀", 4: "a… [4 more bytes]", 1: "a… [4 more bytes]", -1: "… [5 more bytes]"} {
		if got, cut := Clip("a😀", limit); got != want || cut != (limit < 5) {
			t.Errorf("Clip to %d = %q, %v", limit, got, cut)
		}
	}
}

func TestAppend(t *testing.T) {
	for _, c := range []struct {
		file, addition, want string
		span                 Span
	}{
		{"", "a\n", "a\n", Span{1, 1}},
		{"a\n", "b", "a\nb\n", Span{2, 2}},
		{"a", "b\n", "a\nb", Span{2, 2}},
		{"a\r\n", "b\nc\n", "a\r\nb\r\nc\r\n", Span{2, 3}},
		{"a\rb", "c", "a\rb\rc", Span{3, 3}},
		{"caf\xE9\n", "b\r\n", "caf\xE9\nb\n", Span{2, 2}},
		{utf16LE("\uFEFFa\r\n") + "x", "é", utf16LE("\uFEFFa\r\né\r\n") + "x", Span{2, 2}},
	} {
		got, err := decode(t, c.file).Append(c.addition)
		if err != nil || string(got.Raw) != c.want || !slices.Equal(got.Spans, []Span{c.span}) {
			t.Errorf("%q + %q = %q at %v, %v", c.file, c.addition, got.Raw, got.Spans, err)
		}
	}
	for addition, want := range map[string]error{"": ErrNoChange, "é": ErrUnencodable, "\x00": ErrUnencodable} {
		if _, err := decode(t, "\xE9\n").Append(addition); !errors.Is(err, want) {
			t.Errorf("adding %q: %v", addition, err)
		}
	}
}

func TestRewrite(t *testing.T) {
	for _, c := range []struct{ file, content, want string }{
		{"", "a\r\nb\n", "a\r\nb\n"},
		{"\uFEFFx=1\n", "x=2\n", "\uFEFFx=2\n"},
		{"\uFEFFx=1\n", "\uFEFFx=2\n", "\uFEFFx=2\n"},
		{"a\r\n", "x\ny\n", "x\r\ny\r\n"},
		{"a\n", "x\r\ny\r\n", "x\ny\n"},
		{"a\r", "x\ny\n", "x\ry\r"},
		{"a\r\nb\n5%\r9%\nc\r\n", "A\nb\n5%\r9%\nc\nd\n", "A\r\nb\n5%\r9%\nc\r\nd\r\n"},
		{utf16BE("\uFEFFa\r\n"), "é\n😀\n", utf16BE("\uFEFFé\r\n😀\r\n")},
		{"n=1\ncaf\xE9\n“x”\n", "top\nn=2\ncaf\uFFFD\n“x”\n", "top\nn=2\ncaf\xE9\n“x”\n"},
	} {
		if got, err := decode(t, c.file).Rewrite(c.content); err != nil || string(got) != c.want {
			t.Errorf("%q as %q = %q, %v; want %q", c.file, c.content, got, err, c.want)
		}
	}
	if _, err := decode(t, "caf\xE9\n").Rewrite("café\n"); !errors.Is(err, ErrUnencodable) {
		t.Errorf("non-ASCII in a legacy file: %v", err)
	}
}
