package text

import (
	"fmt"
	"strings"
	"testing"
)

func statements(from, to int) (lines string) {
	for i := from; i < to; i++ {
		lines += fmt.Sprintf("value%d = compute(%d)\n", i, i)
	}
	return lines
}

func TestARemarkInAnyLanguageCannotStandInForLines(t *testing.T) {
	before := decode(t, statements(0, 90))
	for _, remark := range []string{
		"# ... la suite ne change pas ...", "// la suite ne change pas", "/* Rest wie gehabt */", "<!-- 以下同じ -->", "（其余不变）",
		"-- остальное без изменений", "...", "…", "[el resto sigue igual]", "... rest of the file ...", "{/* other components */}", "REM rest",
	} {
		for _, kept := range []string{"", statements(9, 90)} {
			drop, found := Elision("f.py", before, decode(t, statements(0, 4)+"  "+remark+"\n"+kept), false)
			if want := 86 - strings.Count(kept, "\n"); !found || drop != (Drop{Span{5, 4 + want}, want, remark}) {
				t.Errorf("%q: got %v, %v", remark, drop, found)
			}
		}
	}
}

func TestWhatCountsAsDropped(t *testing.T) {
	before := statements(0, 90)
	for name, test := range map[string]struct {
		after           string
		inWrite, inEdit bool
	}{
		"a plain sentence":      {statements(0, 40) + "La suite ne change pas.\n" + statements(60, 90), true, false},
		"only the new part":     {statements(0, 2) + statements(200, 215), true, false},
		"a short new text":      {"# Greets.\nprint(1)\n", false, false},
		"a change and a remark": {"value0 = 1\n# etc\n", true, true},
		"in a file that grew":   {statements(0, 7) + "// ... rest\n" + statements(200, 400), true, true},
		"only deleting":         {statements(0, 4), false, false},
		"a rewrite":             {statements(200, 260), false, false},
		"moved":                 {statements(45, 90) + "# second half\n" + statements(0, 45), false, false},
		"commented out":         {statements(0, 9) + "# " + strings.ReplaceAll(statements(9, 20), "\n", "\n# ") + "\n" + statements(20, 90), false, false},
		"put on one line":       {strings.ReplaceAll(before, "\n", "; "), false, false},
		"nothing dropped":       {before + "def f():\n    ...\n", false, false},
		"a comment for a line":  {statements(0, 9) + "# no longer needed\n" + statements(10, 90), false, false},
		"spread syntax":         {statements(0, 9) + "...rest\n[...others, x]\n" + statements(14, 90), false, false},
		"a function made short": {statements(0, 9) + "return total()\n" + statements(16, 90), false, false},
	} {
		for whole, want := range map[bool]bool{true: test.inWrite, false: test.inEdit} {
			if drop, found := Elision("f.py", decode(t, before), decode(t, test.after), whole); found != want {
				t.Errorf("%s, whole file %v: got %v, %v", name, whole, drop, found)
			}
		}
	}
	if drop, found := Elision("a.md", decode(t, statements(0, 6)), decode(t, "# Title\n"), true); found {
		t.Errorf("a heading was taken for a comment: %v", drop)
	}
}
