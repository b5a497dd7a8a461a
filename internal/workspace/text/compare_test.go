package text

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

// rows makes count distinct lines, with every step-th one changed if step is not 0.
func rows(count, step int) string {
	var out []byte
	for n := 1; n <= count; n++ {
		out = fmt.Appendf(out, "row-%d", n)
		if step > 0 && n%step == 0 {
			out = append(out, '!')
		}
		out = append(out, '\n')
	}
	return string(out)
}

func TestCompare(t *testing.T) {
	for _, c := range []struct {
		before, after string
		want          Diff
	}{
		{"a\n", "a\n", Diff{}},
		{"", "a\n", Diff{"@@ -0,0 +1 @@\n+a\n", 1, 0, ""}},
		{"a\r\nb\r\n", "", Diff{"@@ -1,2 +0,0 @@\n-a\n-b\n", 0, 2, ""}},
		{"a\rb\r", "a\rc\r", Diff{"@@ -1,2 +1,2 @@\n a\n-b\n+c\n", 1, 1, ""}},
		{"a\n", "a", Diff{"@@ -1 +1 @@\n-a\n+a\n\\ No newline at end of file\n", 1, 1, ""}},
		{"\xE9\n", "\xE8\n", Diff{"@@ -1 +1 @@\n-\uFFFD\n+\uFFFD\n", 1, 1, ""}},
		{rows(16, 0), rows(16, 8), Diff{"@@ -5,7 +5,7 @@\n row-5\n row-6\n row-7\n-row-8\n+row-8!\n row-9\n row-10\n row-11\n" +
			"@@ -13,4 +13,4 @@\n row-13\n row-14\n row-15\n-row-16\n+row-16!\n", 2, 2, ""}},
		{"a\n", "a\r\n", Diff{Note: "Only line endings changed (LF before, CRLF after)."}},
		{"a\n", "b\r\n", Diff{"@@ -1 +1 @@\n-a\n+b\n", 1, 1, "Line endings changed too (LF before, CRLF after)."}},
		{"a\n", utf16LE("\uFEFFa\n"), Diff{Note: "The encoding changed from UTF-8 to UTF-16LE."}},
		{"a", "\x00b", Diff{Note: "Binary file: 1 bytes before, 2 after."}},
	} {
		if got := Compare([]byte(c.before), []byte(c.after)); got != c.want {
			t.Errorf("%q to %q:\n got %#v\nwant %#v", c.before, c.after, got, c.want)
		}
	}
}

func TestCompareCountsPastTheCut(t *testing.T) {
	for _, step := range []int{1, 2, 10} {
		got := Compare([]byte(rows(40000, 0)), []byte(rows(40000, step)))
		if got.Added != 40000/step || got.Removed != got.Added || !strings.Contains(got.Note, "cut") || len(got.Unified) > maxDiffBytes+2*maxDiffLine {
			t.Errorf("step %d: +%d -%d in %d bytes, %q", step, got.Added, got.Removed, len(got.Unified), got.Note)
		}
	}
}

func TestCompareFindsItsWayAfterALongDeletion(t *testing.T) {
	before := rows(9000, 0)
	after := "new\n" + before[len(rows(5000, 0)):] + "end\n"
	if got := Compare([]byte(before), []byte(after)); got.Added != 2 || got.Removed != 5000 {
		t.Errorf("+%d -%d", got.Added, got.Removed)
	}
}

func TestCompareShowsTheChangeInALongLine(t *testing.T) {
	side := strings.Repeat("漢", 100000)
	got := Compare([]byte(side+"old"+side), []byte(side+"new"+side))
	if !strings.Contains(got.Unified, "漢old漢") || !strings.Contains(got.Unified, "漢new漢") ||
		len(got.Unified) > 3*maxDiffLine || !utf8.ValidString(got.Unified) || got.Note != "Long lines are clipped." {
		t.Errorf("got %+v", got)
	}
}
