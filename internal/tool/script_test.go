package tool

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"alcove/internal/policy"
	"alcove/internal/privacy/mask"
	"alcove/internal/sheet"
	"alcove/internal/sheet/cell"
	"alcove/internal/workspace/journal"
)

// runScript gives what the model is told, and the plan of the script's changes if there is one.
func (b *bench) runScript(ctx context.Context, args map[string]any) (told string, changes Plan) {
	b.t.Helper()
	args["language"] = "javascript"
	raw, _ := json.Marshal(args)
	plan, err := b.plan("script", string(raw))
	var result Result
	if err == nil {
		result, err = plan.Apply(ctx)
	}
	if err == nil && result.Then != nil {
		changes, err = result.Then(ctx)
	}
	if err != nil {
		return err.Error(), Plan{}
	}
	return result.Text, changes
}

func (b *bench) script(code string) (told string, changes Plan) {
	b.t.Helper()
	return b.runScript(b.t.Context(), map[string]any{"code": code})
}

func (b *bench) everyFile() map[string]string {
	b.t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(b.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var raw []byte
			raw, err = os.ReadFile(filepath.Join(b.dir, name))
			files[name] = string(raw)
		}
		return err
	})
	if err != nil {
		b.t.Fatal(err)
	}
	return files
}

func TestScriptsBehaveAsInNode(t *testing.T) {
	b := newBench(t, nil)
	for _, file := range txtar.Parse([]byte(readSource(t, "internal/tool/testdata/node.txtar"))).Files {
		b.put(file.Name, string(file.Data))
	}
	if told, _ := b.runScript(t.Context(), map[string]any{"path": "main.mjs"}); !strings.Contains(told, "changed no file") || !strings.Contains(told, "pass 6, fail 0") {
		t.Error(told)
	}
	node := exec.CommandContext(t.Context(), "node", "main.mjs")
	node.Dir = b.dir
	if output, err := node.CombinedOutput(); err != nil {
		t.Errorf("in Node: %v\n%s", err, output)
	}
}

func TestAScriptsChangesAreOnePlanAndOneUndo(t *testing.T) {
	before := map[string]string{"a": "1\n", "b": "2\n", "d/c": "3\n", "gone": "4\n", "same": "5\n", "run.sh": "6\n"}
	b := newBench(t, before)
	told, plan := b.script(`
		fs.renameSync("a", "x"); fs.renameSync("b", "a"); fs.renameSync("x", "b"); fs.appendFileSync("b", "more\n");
		fs.renameSync("d", "e"); fs.copyFileSync("e/c", "copy"); fs.unlinkSync("gone"); fs.writeFileSync("same", "5\n");
		fs.renameSync("run.sh", ".bashrc"); fs.writeFileSync("/tmp/t", "dropped")`)
	if plan.Apply == nil || !maps.Equal(b.everyFile(), before) {
		t.Fatalf("%s\nleft %v", told, b.everyFile())
	}
	shows := func(name, line string) bool {
		return slices.ContainsFunc(plan.Diffs, func(diff Diff) bool { return diff.Path == name && strings.Contains(diff.Unified, line) })
	}
	if !shows("b", "+more") || !shows("gone", "-4") || !shows(".bashrc", "+6") ||
		!slices.Contains(plan.Needs, policy.Need{Scope: policy.Change}) || !slices.Contains(plan.Needs, policy.Need{Scope: policy.RunsLater, Target: ".bashrc"}) {
		t.Errorf("it needs %v, and shows %+v", plan.Needs, plan.Diffs)
	}
	result, err := plan.Apply(t.Context())
	if want := map[string]string{"a": "2\n", "b": "1\nmore\n", "e/c": "3\n", "copy": "3\n", "same": "5\n", ".bashrc": "6\n"}; err != nil || !maps.Equal(b.everyFile(), want) {
		t.Fatalf("%v: %v", err, b.everyFile())
	}
	if !strings.Contains(result.Text, "1 file added, 1 file changed, 4 files moved, 1 file deleted") {
		t.Error(result.Text)
	}
	if _, err := b.env.Journal.Undo(t.Context(), journal.Selection{Turn: "turn"}); err != nil || !maps.Equal(b.everyFile(), before) {
		t.Errorf("undo: %v, %v", err, b.everyFile())
	}
}

func TestAScriptThatEndsBadlyChangesNothing(t *testing.T) {
	b := newBench(t, map[string]string{"old.txt": "caf\xe9", "lib.js": "\n\nexports.f = () => null.x;"})
	for code, want := range map[string]string{
		`require("./lib").f()`:                             "lib.js:3",
		`try { process.exit(3) } catch { console.log(1) }`: "status 3.\n42\x00",
		`Promise.reject(new Error("late"))`:                "Error: late",
		`await new Promise(() => {})`:                      "never happens",
		`import x from "child_process"`:                    "cannot install packages, start programs",
		`require("node:test")("t", () => assert(0))`:       "fail 1",
		`for (;;);`:                             "timed out after 1 s",
		`/(a+)+b/.test("a".repeat(99))`:         "timed out",
		`for (;;) console.log("x".repeat(1e6))`: "more than 8 MB",
		`const all = [new Uint8Array(5.2e8)]; for (;;) all.push([])`:      "ran out of memory",
		`(function f() { f() })()`:                                        "RangeError",
		`fs.writeFileSync("a.xlsx", "a,b")`:                               "a workbook cannot be changed as text",
		`fs.writeFileSync("old.txt", fs.readFileSync("old.txt", "utf8"))`: "not UTF-8",
	} {
		args := map[string]any{"code": `fs.writeFileSync("new", ""); console.log(42); ` + code}
		if strings.HasPrefix(want, "timed out") {
			args["timeout"] = 1
		}
		if told, plan := b.runScript(t.Context(), args); plan.Apply != nil || !strings.Contains(told+"\x00", want) {
			t.Errorf("%s\nlacks %q: %.600s", code, want, told)
		}
	}
	ctx, stop := context.WithCancel(t.Context())
	b.env.OnOutput = func(string) { stop() }
	if told, plan := b.runScript(ctx, map[string]any{"code": `fs.rmSync("lib.js"); console.log(42); for (;;);`}); plan.Apply != nil || !strings.HasSuffix(told, "stopped by the user.\n42") {
		t.Error(told)
	}
}

func TestAScriptCarriesNoLostLetterIntoAnotherFile(t *testing.T) {
	b := newBench(t, map[string]string{"old.csv": "caf\xe9", "spoilt.txt": "\uFFFD", "all.csv": "a\n"})
	for _, code := range []string{
		`fs.writeFileSync("new.csv", fs.readFileSync("old.csv", "utf8")); fs.unlinkSync("old.csv")`,
		`fs.appendFileSync("all.csv", alcove.text("old.csv"))`,
	} {
		if told, plan := b.script(code); plan.Apply != nil || !strings.Contains(told, "not UTF-8 as that, in old.csv") {
			t.Errorf("%s\n%s", code, told)
		}
	}
	told, plan := b.script(`fs.writeFileSync("new.csv", fs.readFileSync("old.csv", "latin1") + fs.readFileSync("spoilt.txt"))`)
	if plan.Apply == nil {
		t.Fatal(told)
	}
	if _, err := plan.Apply(t.Context()); err != nil {
		t.Fatal(err)
	}
	b.holds("new.csv", "café\uFFFD")
}

func TestAScriptsPlanNoticesWhatChangedMeanwhile(t *testing.T) {
	for _, name := range []string{"read", "taken"} {
		b := newBench(t, map[string]string{"a": "1", "read": "2"})
		_, plan := b.script(`fs.renameSync("a", "b"); fs.writeFileSync("read", fs.readFileSync("read") + "0"); fs.writeFileSync("taken", "")`)
		b.put(name, "the user's")
		before := b.everyFile()
		if _, err := plan.Apply(t.Context()); err == nil || !strings.Contains(err.Error(), name+": it has changed") || !maps.Equal(b.everyFile(), before) {
			t.Errorf("%v, leaving %v", err, b.everyFile())
		}
	}
}

func TestAScriptNeitherGetsNorLosesASecret(t *testing.T) {
	const secret, settings = "Xk7!pq29vLm4", "port: 80\npassword: Xk7!pq29vLm4\n"
	book, err := sheet.WriteXLSXShowing([][]cell.Cell{
		{{Kind: cell.Text, Text: "user"}, {Kind: cell.Text, Text: "password"}}, {{Kind: cell.Text, Text: "ann"}, {Kind: cell.Text, Text: secret}},
	}, func(int, int) (_, _ string) { return "", "" })
	var archive bytes.Buffer
	zipped := zip.NewWriter(&archive)
	if _, failed := zipped.Create("app/.env"); err != nil || failed != nil || zipped.Close() != nil {
		t.Fatal(err, failed)
	}
	b := newBench(t, map[string]string{
		"c.yml": settings, "u.csv": "user,password\nann," + secret + "\n", "u.xlsx": string(book), "b.zip": archive.String(), ".env": "A=" + secret,
	})
	const prelude = `const c = fs.readFileSync("c.yml", "utf8"), spell = (text) => console.log([...text].join(" ")); `
	for code, want := range map[string]string{
		`spell(c); fs.renameSync("u.csv", "u.bin"); spell(fs.readFileSync("u.bin", "latin1"))`: "[ s e c r e t",
		`spell(alcove.text("u.xlsx") + alcove.text("u.csv"))`:                                  "a n n",
		`console.log(alcove.query("select count(*) n from 'u.csv' where password like 'X%'"))`: "{ n: 0 }",
		`alcove.query("select 1 from 'u.xlsx'")`:                                               "holds a secret",
		`fs.readFileSync("u.xlsx")`:                                                            "EACCES",
		`fs.readFileSync("b.zip")`:                                                             "EACCES",
		`fs.readdirSync(".")`:                                                                  "not shown: .env",
		`fs.writeFileSync("u.xlsx", Buffer.alloc(4))`:                                          "holds a secret",
		`fs.writeFileSync("c.yml", c.toUpperCase())`:                                           "would be lost",
		`fs.writeFileSync("u.csv", "")`:                                                        "would be lost",
		`fs.writeFileSync("other.yml", c)`:                                                     "kept only in the file",
		`fs.writeFileSync("c.yml", c.replace("password", "note") + "password: Decoy!93kf02a")`: "no longer be known",
		`fs.writeFileSync("c.yml", c + "\0\0\0")`:                                              "no longer be known",
	} {
		b.env.Masks = &mask.Set{}
		if told, _ := b.script(prelude + code); !strings.Contains(told, want) || strings.Contains(strings.ReplaceAll(told, " ", ""), secret) {
			t.Errorf("%s\nlacks %q: %s", code, want, told)
		}
	}
	if told, plan := b.script(prelude + `fs.unlinkSync("c.yml")`); !slices.Contains(plan.Needs, policy.Need{Scope: policy.DropSecret, Target: "c.yml"}) {
		t.Errorf("%s\nneeds %v", told, plan.Needs)
	}
	told, plan := b.script(prelude + `fs.writeFileSync("c.new", c.replace("80", "90")); fs.renameSync("c.new", "c.yml")`)
	if plan.Apply == nil {
		t.Fatal(told)
	}
	if _, err := plan.Apply(t.Context()); err != nil || b.everyFile()["c.yml"] != strings.Replace(settings, "80", "90", 1) {
		t.Errorf("%v: %q", err, b.everyFile()["c.yml"])
	}
}

func TestAScriptsQuerySettlesWhatIsUnclear(t *testing.T) {
	b := newBench(t, map[string]string{"d.csv": "day;n\n03/04/2024;1.234\n", "old.csv": "item,n\ncaf\xe9 cr\xe8me,1\n"})
	for call, want := range map[string]string{
		`"select min(day) d from 'd.csv'"`:                                         `{dates: "dmy"}`,
		`"select min(day) d, sum(n) n from 'd.csv'", {dates: "mdy", decimal: ","}`: `[{"d":"2024-03-04","n":1234}]`,
		`"select item from 'old.csv'"`:                                             `the option encoding: "windows-1252"`,
		`"select item from old", "old.csv", {encoding: "windows-1252"}`:            `[{"item":"café crème"}]`,
		`"select 1 a, 2 a, 3 a from 'd.csv'"`:                                      `[{"a":1,"a:1":2,"a:2":3}]`,
		`"select ? from 'd.csv'", [2]`:                                             "values go into the SQL",
	} {
		if told, _ := b.script("console.log(JSON.stringify(alcove.query(" + call + ")))"); !strings.Contains(told, want) {
			t.Errorf("%s\nlacks %s: %s", call, want, told)
		}
	}
}

func TestAScriptCallsTheReaders(t *testing.T) {
	b := newBench(t, map[string]string{"m.eml": "From: a@example.com\nSubject: =?utf-8?q?caf=C3=A9?=\n\nHello\n", "s.csv": "item;price\na;1,5\nb;\n"})
	told, _ := b.script(`fs.appendFileSync("s.csv", "c;2,25\n"); fs.renameSync("m.eml", "n.eml");
		console.log(JSON.stringify(alcove.query("select * from 's.csv'")), alcove.text("n.eml"))`)
	if !strings.Contains(told, `[{"item":"a","price":1.5},{"item":"b","price":null},{"item":"c","price":2.25}]`) || !strings.Contains(told, "café") {
		t.Error(told)
	}
	b.put("a.mjs", "console.log(6 * 7)")
	b.says("script", `{"path": "a.mjs", "timeout": 30000}`, true, "42")
	if told, _ := b.call("script", `{"language": "py", "path": "a.py"}`); !strings.Contains(told, `run {"command": "python3 a.py"}`) {
		t.Error(told)
	}
}
