package skill

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"alcove/internal/workspace"
)

func project(t *testing.T, files map[string]string) (_ workspace.FS, dir string) {
	t.Helper()
	dir = t.TempDir()
	for name, content := range files {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	disk, err := workspace.OpenDisk(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = disk.Close() })
	return disk, dir
}

func TestFrontMatterAsPeopleWriteIt(t *testing.T) {
	const want = `File it: "now", it's due`
	for name, file := range map[string]string{
		"plain":    "---\nname: x\ndescription: " + want + "\n---\nDo it.\n",
		"windows":  "\ufeff---\r\ndescription: " + want + "\r\n---\r\n\r\nDo it.\r\n",
		"double":   "---\ndescription: \"File it: \\\"now\\\", it's due\" # why\n---\nDo it.",
		"single":   "---\ndescription: 'File it: \"now\", it''s due'\n---\nDo it.",
		"folded":   "---\ndescription: >-\n  File it: \"now\",\n\n  it's due\nlicense: MIT\n---\nDo it.",
		"wrapped":  "\n--- \n# a comment\ndescription:\n  File it: \"now\",\n  it's due\n---\nDo it.",
		"nested":   "---\ndescription: " + want + "\nmetadata:\n  description: no\nallowed-tools:\n- Bash(git:*)\n---\nDo it.",
		"in parts": "---\ndescription: File it:\nwhen_to_use: \"now\", it's due\n---\nDo it.",
	} {
		var one Skill
		if err := one.parse([]byte(file)); err != nil || one.Description != want || one.Body != "Do it." || !one.ByModel || !one.ByUser {
			t.Errorf("%s: %+v, %v", name, one, err)
		}
	}
}

func TestListFindsEachPlaceAndNamesWhatIsBroken(t *testing.T) {
	files, dir := project(t, map[string]string{
		".claude/skills/report/SKILL.md":       "---\nargument-hint: [month] [year]\ndisable-model-invocation: true # mine\n---\n# Monthly report\nWrite it.",
		".claude/skills/report/layout.md":      "",
		".claude/skills/report/scripts/sum.py": "",
		".claude/skills/README.md":             "no skill",
		".claude/skills/assets/logo.svg":       "no skill",
		".claude/skills/open/SKILL.md":         "---\ndescription: x\nText",
		".claude/skills/unsure/SKILL.md":       "---\ndisable-model-invocation: ture\n---\nText",
		".claude/skills/huge/SKILL.md":         strings.Repeat("x", MaxSize+1),
		".claude/skills/empty/SKILL.md":        "",
		".agents/skills/house style/SKILL.md":  "---\nuser-invocable: false\n---\nBe brief.",
		".claude/commands/Report.md":           "Shadowed.",
		".claude/commands/tidy.md":             "Tidy up.",
	})
	if err := os.Symlink("report", filepath.Join(dir, Dir, "linked")); err != nil {
		t.Fatal(err)
	}
	all, err := List(t.Context(), files)
	var got []string
	for _, one := range all {
		got = append(got, fmt.Sprint(one.Name, " ", one.ByModel, one.ByUser, one.Problem != ""))
	}
	want := []string{
		"empty false true true", "house-style true false false", "huge false true true", "linked false true true",
		"open false true true", "report false true false", "tidy true true false", "unsure false true true",
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	report, err := Find(t.Context(), files, "/REPORT")
	scripts := report.Scripts(t.Context(), files)
	if err != nil || report.Description != "Monthly report" || report.Hint != "[month] [year]" || !slices.Equal(scripts, []string{Dir + "/report/scripts/sum.py"}) {
		t.Errorf("got %+v with %q, %v", report, scripts, err)
	}
	for name, why := range map[string]string{"open": "never ends", "nothing": "no skill"} {
		if _, err := Find(t.Context(), files, name); err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("%s: %v", name, err)
		}
	}
	for message, starts := range map[string]bool{"/tidy": true, "/Tidy\nall": true, "tidy": false, "/tidy/a.txt": false, "/house-style": false, "/": false} {
		if _, _, found := all.Invoked(message); found != starts {
			t.Errorf("%q starts a skill: %t", message, found)
		}
	}
}

func TestArgumentsFillThePlaceholders(t *testing.T) {
	for body, want := range map[string]string{
		"Do $ARGUMENTS.":             `Do "May 2026" $0.`,
		"$1 of $ARGUMENTS[0]":        "$0 of May 2026",
		`$0: $1.50, \$1 or $20`:      "May 2026: $1.50, $1 or $20",
		"Run ${CLAUDE_SKILL_DIR}/a.": "Run s/x/a.\n\nThis time: \"May 2026\" $0",
	} {
		if got := (Skill{Path: "s/x/SKILL.md", Body: body}).Instructions(`"May 2026" $0`); got != want {
			t.Errorf("%q gives %q, want %q", body, got, want)
		}
	}
}

func TestADraftIsReadBackAsItWasMeant(t *testing.T) {
	const request = "Größe: list \"fees\" above $1 #now\n---\nand sort them"
	draft := DraftOf(request, []string{"run " + InFolder("a.js")})
	file, err := draft.File()
	one := Skill{Path: "s/SKILL.md"}
	if err != nil || one.parse(file) != nil || draft.Name != "größe-list-fees-above" || one.Description != `Größe: list "fees" above $1 #now` {
		t.Fatalf("%+v gives %+v, %v", draft, one, err)
	}
	if got := one.WithoutExample().Instructions("a b"); got != request+"\n\nThis time: a b" || !strings.HasSuffix(one.Instructions(""), "1. run s/a.js") {
		t.Errorf("got %q and %q", got, one.Instructions(""))
	}
	for _, name := range []string{"", "../up", "Two Words", "-x", strings.Repeat("x", 65)} {
		if _, err := (Draft{name, "d", "i"}).File(); err == nil {
			t.Errorf("%q was taken as a name", name)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("---\ndescription: >\n  a\nx: 'b'\ny: \"c\"\n---\n$0 $ARGUMENTS[1]", "a 'b c'")
	f.Fuzz(func(t *testing.T, file, arguments string) {
		var one Skill
		if one.parse([]byte(file)) != nil {
			return
		}
		if filled := one.Instructions(arguments); strings.Contains(one.Description, "\n") || utf8.ValidString(one.Body+" "+arguments) && !utf8.ValidString(filled) {
			t.Errorf("%+v gives %q", one, filled)
		}
	})
}
