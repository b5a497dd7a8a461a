package tool

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"alcove/internal/policy"
	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
	"alcove/internal/workspace/text"
)

const absent = "(absent)"

func rows(count int) string {
	var all strings.Builder
	for n := range count {
		fmt.Fprintf(&all, "row-%d-end\n", n+1)
	}
	return all.String()
}

// says makes a call and checks its outcome. A wanted text that starts with "!" must not appear.
func (b *bench) says(name, args string, ok bool, wanted ...string) {
	b.t.Helper()
	got, succeeded := b.call(name, args)
	if succeeded != ok {
		b.t.Errorf("%s %.200s: ok is %t: %.400s", name, args, succeeded, got)
	}
	for _, want := range wanted {
		if part, banned := strings.CutPrefix(want, "!"); strings.Contains(got, part) == banned {
			b.t.Errorf("%s %.200s: want %q in %.600q", name, args, want, got)
		}
	}
}

func (b *bench) holds(name, want string) {
	b.t.Helper()
	got, err := os.ReadFile(filepath.Join(b.dir, name))
	if errors.Is(err, fs.ErrNotExist) {
		got = []byte(absent)
	}
	if string(got) != want {
		b.t.Errorf("%s holds %.200q, want %.200q", name, got, want)
	}
}

func TestRead(t *testing.T) {
	b := newBench(t, map[string]string{
		"src/rows.txt": rows(250), "empty": "", "pic.png": "\x89PNG\x00", "wide": strings.Repeat(strings.Repeat("w", 500)+"\n", 99) + "target\n",
	})
	b.says("read", `{"path": "src/rows.txt"}`, true, "1-100 of 250", "\n1\trow-1-end\n", "!row-101", `read {"path": "src/rows.txt", "start": 101}`)
	b.says("read", `{"path": "src/rows.txt", "start": 201}`, true, "250\trow-250-end", "!Next")
	b.says("read", `{"path": "src/rows.txt", "around": 120}`, true, "70-169 of 250")
	b.says("read", `{"path": "wide", "around": 100}`, true, "100\ttarget")
	b.says("read", `{"path": "src/rows.txt", "start": 999}`, false, "only 250 lines", `"start": 151`)
	b.says("read", `{"path": "empty"}`, true, "empty")
	b.says("read", `{"path": "pic.png"}`, false, "binary")
	b.says("read", `{"path": "src"}`, false, `tree {"path": "src"}`)
	b.says("read", `{"path": "lib/row.md"}`, false, "Nearest real paths: src/rows.txt")
	b.says("read", `{"path": "../x"}`, false, "outside")
}

func TestArgumentsAreReadByTheSchema(t *testing.T) {
	b := newBench(t, map[string]string{"a.txt": rows(500)})
	for _, name := range []string{"read_file", "code.read", "workspace_read", "Read", "functions.readFile"} {
		b.says(name, `{"filePath": "./a.txt", "around": "300", "start": null}`, true, "250-349")
	}
	b.says("read", `{"path": "a.txt", "offset": 42.0}`, true, "42-141")
	b.says("read", `{"path": "a.txt", "start": "soon"}`, false, "whole number", "Example")
	b.says("read", `{"path": "a.txt", "file": "b.txt"}`, false, "twice")
	b.says("teleport", `{}`, false, "tree, read, search")
	b.says("write", `{"path": "n", "content": null}`, false, "content is missing")
	b.says("write", `{"path": "n", "content": "x", "mode": "append"}`, false, `no argument "mode"`)
	b.says("edit", `{"path": "a.txt", "old": "row-1-end"}`, false, "new_string is missing")
	b.holds("n", absent)
	for content, want := range map[string]string{`{"z":1,"a":2}`: `{"z":1,"a":2}`, `"007"`: "007", `1.50`: "1.50", `"[1]"`: "[1]"} {
		b.says("write", `{"path": "n", "content": `+content+`}`, true)
		b.holds("n", want)
	}
}

func FuzzArguments(f *testing.F) {
	f.Add(`{"action": "rm", "path": {"a": [1]}, "start": "1e3", "replace_all": "TRUE"}`)
	f.Fuzz(func(t *testing.T, raw string) {
		for _, one := range Offered() {
			args, err := one.Parse([]byte(raw))
			for _, param := range one.Params {
				if err == nil && param.Required && args[param.Name] == nil {
					t.Fatalf("%s accepted %q without %s", one.Name, raw, param.Name)
				}
			}
		}
	})
}

func TestEditExplainsItself(t *testing.T) {
	b := newBench(t, map[string]string{"f.js": "const maxUsers = 10;\nx\nx\n\tcc a.c\n", "c.json": `{"a": 1}`, "m.go": "package m\n\nfunc F() {}\n"})
	b.says("edit", `{"path": "f.js", "old_string": "const maxItems = 10;", "new_string": "y"}`, false, "1\tconst maxUsers = 10;")
	b.says("edit", `{"path": "f.js", "old_string": "x\n", "new_string": "y\n"}`, false, "2 places", "lines 2, 3")
	b.says("edit", `{"path": "f.js", "old_string": "", "new_string": "y"}`, false, "empty")
	b.says("edit", `{"path": "f.js", "old_string": "    cc a.c", "new_string": "    cc other.c"}`, true, "indentation", "4\t\tcc other.c")
	b.says("edit", `{"path": "f.js", "old_string": "    cc a.c", "new_string": "    cc other.c"}`, false, "already")
	b.says("edit", `{"path": "f.js", "old_string": "x\n", "new_string": "y\n", "replace_all": true}`, true, "2 places")
	b.holds("f.js", "const maxUsers = 10;\ny\ny\n\tcc other.c\n")
	b.says("edit", `{"path": "c.json", "old_string": "1", "new_string": "1,"}`, true, "Warning")
	b.says("edit", `{"path": "m.go", "old_string": "{}", "new_string": "{"}`, true, "Warning")
}

func TestWriteReplacesOnlyWhatTheModelHasSeen(t *testing.T) {
	b := newBench(t, map[string]string{"long": rows(150), "dos": "\xef\xbb\xbfk=1\r\n", "min.js": strings.Repeat("x", 50_000) + "\n"})
	b.says("write", `{"path": "DOS", "content": "k=2\n"}`, false, "not seen")
	b.says("read", `{"path": "dos"}`, true)
	b.put("dos", "\xef\xbb\xbfk=1\r\nz=9\r\n")
	b.says("write", `{"path": "dos", "content": "k=2\n"}`, false, "changed since")
	b.says("read", `{"path": "dos"}`, true)
	b.says("edit", `{"path": "dos", "old_string": "k=1", "new_string": "k=2"}`, true)
	b.says("write", `{"path": "dos", "content": "k=3\nz=9\n"}`, true)
	b.holds("dos", "\xef\xbb\xbfk=3\r\nz=9\r\n")

	b.says("read", `{"path": "long"}`, true)
	b.says("write", `{"path": "long", "content": "short\n"}`, false, `"start": 101`)
	b.says("read", `{"path": "long", "start": 101}`, true)
	b.says("write", `{"path": "long", "content": "row-1-new\n// ... rest of the file unchanged\n"}`, false, "stands in for")
	b.holds("long", rows(150))
	b.says("write", `{"path": "long", "content": "short\n"}`, true)

	b.says("read", `{"path": "min.js"}`, true, "cut here", "!"+strings.Repeat("x", 5000))
	b.says("write", `{"path": "min.js", "content": "x"}`, false, "not seen")
}

func TestASaveDuringApprovalIsKept(t *testing.T) {
	b := newBench(t, map[string]string{"f": "k=1\n"})
	plan, err := b.plan("edit", `{"path": "f", "old_string": "1", "new_string": "2"}`)
	if err != nil || !strings.Contains(plan.Diffs[0].Unified, "+k=2") {
		t.Fatal(plan.Diffs, err)
	}
	b.put("f", "k=1\nz=9\n")
	if _, err := plan.Apply(t.Context()); !errors.Is(err, journal.ErrChanged) {
		t.Errorf("apply gave %v", err)
	}
	b.holds("f", "k=1\nz=9\n")
}

func TestSizeLimit(t *testing.T) {
	line := strings.Repeat("x", 50<<20)
	b := newBench(t, map[string]string{"big": "a=1\n" + line, "huge": ""})
	b.says("edit", `{"path": "big", "old_string": "a=1", "new_string": "a=2"}`, true, "!"+line[:9000])
	b.holds("big", "a=2\n"+line)
	if err := os.Truncate(filepath.Join(b.dir, "huge"), journal.MaxFileSize+1); err != nil {
		t.Fatal(err)
	}
	b.says("read", `{"path": "huge"}`, false, fmt.Sprint(text.MaxSize>>20, " MB"))
	b.says("file", `{"action": "delete", "path": "huge"}`, false, "256 MB")
}

func TestFile(t *testing.T) {
	b := newBench(t, map[string]string{"a.png": "\x89\x00\xff", "c": "c", "d": "d", "dir/x": "x", "dir/sub/y": "y", "repo/.git/HEAD": "h", "repo/z": "z"})
	b.says("file", `{"action": "rename", "path": "a.png", "to": "i/b.png"}`, true, "Moved a.png to i/b.png", "!run bit")
	b.says("file", `{"action": "copy", "path": "c", "to": "i"}`, true, "i/c")
	b.says("file", `{"action": "copy", "path": "c", "to": "i"}`, false, "never overwritten")
	b.says("file", `{"action": "move", "path": "c", "to": "D"}`, false, "never overwritten")
	b.says("file", `{"action": "move", "path": "c", "to": "./c"}`, false, "same path")
	b.says("file", `{"action": "move", "path": "c"}`, false, "to is missing")
	b.says("file", `{"action": "move", "path": "dir", "to": "dir/sub"}`, false, "inside itself")
	b.says("file", `{"action": "move", "path": "dir", "to": "there"}`, true, "2 files")
	b.says("file", `{"action": "delete", "path": "."}`, false, "whole project")
	b.says("file", `{"action": "delete", "path": "repo"}`, false, ".git")
	b.says("file", `{"action": "copy", "path": "c", "to": "sub/.GIT"}`, false, ".git")
	for name, want := range map[string]string{
		"a.png": absent, "i/b.png": "\x89\x00\xff", "c": "c", "i/c": "c", "d": "d", "dir": absent, "there/sub/y": "y", "repo/z": "z",
	} {
		b.holds(name, want)
	}
}

func TestADirectoryWithUnseenEntriesIsKept(t *testing.T) {
	b := newBench(t, map[string]string{"d/seen": "s", "d/sub/hidden.crswap": "h"})
	b.says("file", `{"action": "delete", "path": "d"}`, true, "1 file", "kept")
	b.holds("d/seen", absent)
	b.holds("d/sub/hidden.crswap", "h")
}

func TestPlansNameWhatMustBeAsked(t *testing.T) {
	b := newBench(t, map[string]string{".env": "K=canary\n", "app/.npmrc": "t", "hook": "h", ".env.example": "K=\n"})
	secret := func(path string) []policy.Need { return []policy.Need{secretNeed(path)} }
	later := func(path string) []policy.Need { return []policy.Need{{Scope: policy.RunsLater, Target: path}} }
	for call, want := range map[string][]policy.Need{
		`read {"path": "x/../.ENV"}`:                                       secret(".env"),
		`read {"path": ".env.example"}`:                                    nil,
		`file {"action": "copy", "path": ".env", "to": "plain.txt"}`:       secret(".env"),
		`file {"action": "move", "path": ".env", "to": "plain.txt"}`:       secret(".env"),
		`file {"action": "move", "path": ".env", "to": "app/.env"}`:        nil,
		`file {"action": "copy", "path": "app", "to": "app2"}`:             secret("app/.npmrc"),
		`file {"action": "move", "path": "hook", "to": ".husky/pre-push"}`: later(".husky/pre-push"),
		`file {"action": "copy", "path": "app", "to": ".alcove"}`:          append(later(".alcove/.npmrc"), secret("app/.npmrc")...),
		`write {"path": ".github/workflows/ci.yml", "content": "x"}`:       later(".github/workflows/ci.yml"),
	} {
		name, args, _ := strings.Cut(call, " ")
		if plan, err := b.plan(name, args); err != nil || !slices.Equal(plan.Needs, want) {
			t.Errorf("%s needs %v, %v; want %v", call, plan.Needs, err, want)
		}
	}
}

func TestHintsAndDiffsLeaveSecretsOut(t *testing.T) {
	b := newBench(t, map[string]string{".env": "A=1\nKEY=canary\nPORT=1\n"})
	b.says("edit", `{"path": ".env", "old_string": "KEY=canardy", "new_string": "x"}`, false, "secret", "!canary")
	b.says("edit", `{"path": ".env", "old_string": "A=1\nKEY=", "new_string": "# ... rest unchanged "}`, false, "!canary")
	plan, err := b.plan("edit", `{"path": ".env", "old_string": "PORT=1", "new_string": "PORT=2"}`)
	if err != nil {
		t.Fatal(err)
	}
	if result, err := plan.Apply(t.Context()); err != nil || strings.Contains(fmt.Sprint(result), "canary") {
		t.Errorf("the result is %v, %v", result, err)
	}
	if _, err := b.env.View(t.Context(), ".env"); err == nil {
		t.Error("a secret file could be viewed")
	}
	b.says("write", `{"path": "a/../.git./config", "content": "x"}`, false, workspace.ErrGit.Error())
}

func TestWhatWillBeRunIsShownBeforeItIsMovedIntoPlace(t *testing.T) {
	b := newBench(t, map[string]string{"x.sh": "echo payload\n"})
	plan, err := b.plan("file", `{"action": "move", "path": "x.sh", "to": ".husky/pre-commit"}`)
	if err != nil || !strings.Contains(plan.Diffs[0].Unified, "+echo payload") {
		t.Errorf("the diffs are %v, %v", plan.Diffs, err)
	}
}

func TestAPrivateDirectoryStaysPrivate(t *testing.T) {
	b := newBench(t, map[string]string{"mine/f": "x"})
	if err := os.Chmod(filepath.Join(b.dir, "mine"), 0o700); err != nil {
		t.Fatal(err)
	}
	b.says("file", `{"action": "move", "path": "mine", "to": "moved"}`, true)
	if info, err := os.Stat(filepath.Join(b.dir, "moved")); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("it is now %v, %v", info, err)
	}
}
