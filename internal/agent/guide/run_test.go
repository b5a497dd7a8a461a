package guide

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"alcove/internal/agent/transcript"
	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/llm"
	"alcove/internal/tool"
	"alcove/internal/workspace"
)

// withCommands is a guide for a small model, in a project that holds sum.js and has some tools of its own.
func withCommands(t *testing.T, request string) *Guide {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "sum.js"), []byte("export const sum = (a, b) => a - b;\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	disk, err := workspace.OpenDisk(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = disk.Close() })
	g := asked(request)
	g.on, g.constrains, g.files = true, true, []string{"sum.js", "sum.test.js"}
	g.env = &tool.Env{Files: disk, Budget: 4000}
	g.tools = append(tool.Offered().With(tool.HasGit).With(tool.HasShell),
		tool.External(llm.ToolSpec{Name: "format_json", Description: "Indent a JSON file"}, nil),
		tool.External(llm.ToolSpec{Name: "slack_post", Description: "Send a message to a channel"}, nil))
	g.matchTools()
	return g
}

func ran(command string, status int) transcript.Entry {
	return transcript.Entry{Kind: transcript.Result, Name: runTool, OK: true, Run: &tool.CommandRun{Command: command, Exit: bridgeapi.Exit{Status: status}}}
}

var (
	requested = transcript.Entry{Kind: transcript.User}
	edited    = transcript.Entry{Kind: transcript.Result, Name: "edit", OK: true, Diffs: []tool.Diff{{Path: "sum.js"}}}
)

func TestRequestsThatCallForACommand(t *testing.T) {
	for want, requests := range map[bool][]string{
		true: {
			"Run the tests and fix what fails", "can you run sum.js?", "Do the tests pass?", "Why does the build fail?", "Fix the failing test",
			"Make the tests pass", "Build the project", "Install lodash", "npm test", "What is the output of `node -v`?", "The tests are failing",
			"Add a mean function and test it", "Commit my work", "Does it compile?",
		},
		false: {
			"How do I run the tests?", "Run me through the code", "Build a landing page", "Add a test for sum", "Add to my list: run errands",
			`Add "build and run" to the README`, "Add `npm test` to the README", "What does `npm ci` do?", "Should I run `rm -r dist`?",
			"git status", "Set the port to 80", "node is the runtime for my app", "Run format_json on a.json", "Fix the typo, but don't run `npm test`",
			"Change the README to say run `npm ci`", "How do I make the tests pass?",
		},
	} {
		for _, request := range requests {
			if got := withCommands(t, request).runAt() >= 0; got != want {
				t.Errorf("%q calls for a command: %t", request, got)
			}
		}
	}
}

func TestToolsAreOfferedOnlyWhenTheRequestCallsForThem(t *testing.T) {
	for request, want := range map[string]string{
		"Set the port to 80 in app.json": "", "Run the tests": "run", "Which compiler is installed?": "run", "Use format_json on a.json": "format_json",
		"Tidy the JSON in a.json": "format_json", "Send Ann a message": "slack_post",
	} {
		g := withCommands(t, request)
		var offered []string
		for _, spec := range g.Request(nil).Tools {
			if spec.Name == runTool || g.isExternal(spec.Name) {
				offered = append(offered, spec.Name)
			}
		}
		if got := strings.Join(offered, " "); got != want {
			t.Errorf("%q is offered %q, want %q", request, got, want)
		}
		for _, name := range offered {
			if !slices.Contains(allowedNext(t, g), name) {
				t.Errorf("the grammar for %q lacks %s", request, name)
			}
		}
	}
}

// allowedNext names the calls that may follow some entries, a fixed command with its text, and "prose".
func allowedNext(t *testing.T, g *Guide, since ...transcript.Entry) (allowed []string) {
	t.Helper()
	if g.intent = question; g.runAt() >= 0 {
		g.intent = operate
	}
	view, err := g.env.View(t.Context(), "sum.js")
	if err != nil {
		t.Fatal(err)
	}
	g.env.Seen = []tool.SeenRange{view.Range(1, 1)}
	constraint := g.constraint(t.Context(), append([]transcript.Entry{requested}, since...), false)
	for _, call := range constraint.Calls {
		if call.Name == runTool && call.Args[0].Enum != nil {
			call.Name += " " + call.Args[0].Enum[0]
		}
		allowed = append(allowed, call.Name)
	}
	if constraint.Prose {
		allowed = append(allowed, "prose")
	}
	return allowed
}

func TestAFailureLeadsToAnEditAndTheSameRun(t *testing.T) {
	const fix = "Run the tests and fix what fails"
	type entries = []transcript.Entry
	failed, passed := ran("node --test", 1), ran("node --test", 0)
	for _, one := range []struct {
		request string
		since   entries
		want    string
	}{
		{fix, nil, "run,read,!edit,!prose"},
		{fix, entries{failed}, "read,edit,run,cannot,!prose"},
		{fix, entries{failed, failed}, "edit,!run,!prose"},
		{fix, entries{failed, edited}, "run node --test,!read,!edit,!prose"},
		{fix, entries{failed, edited, passed}, "prose"},
		{fix, entries{passed}, "prose"},
		{fix, entries{failed, edited, failed, edited, failed, edited, failed}, "prose"},
		{"Run the tests", entries{failed}, "prose,!edit"},
		{"Run `make check`", nil, "run make check,!read,!prose"},
		{"Rename sum to add, then run the tests", nil, "edit,!run,!prose"},
		{"Rename sum to add, then run the tests", entries{edited}, "edit,run,!prose"},
	} {
		allowed := allowedNext(t, withCommands(t, one.request), one.since...)
		for want := range strings.SplitSeq(one.want, ",") {
			if name, banned := strings.CutPrefix(want, "!"); slices.Contains(allowed, name) == banned {
				t.Errorf("%q after %d steps allows %q, want %s", one.request, len(one.since), allowed, want)
			}
		}
	}
	if hint := withCommands(t, fix).testHint(); !strings.Contains(hint, "node --test") {
		t.Errorf("the hint is %q", hint)
	}
}

func TestAClaimThatTestsPassNeedsAPassingRun(t *testing.T) {
	type entries = []transcript.Entry
	failed, passed := ran("npm test", 1), ran("npm test", 0)
	for _, one := range []struct {
		since       entries
		reply, want string
	}{
		{entries{edited, passed}, "All tests pass now.", ""},
		{entries{passed, edited}, "Fixed the failing test. The tests are now passing!", runNudge},
		{entries{edited}, "The build succeeds.", runNudge},
		{entries{edited, failed}, "All 3 tests passed.", lastRunFailed},
		{entries{failed}, "2 tests passed and 1 failed.", ""},
		{entries{failed}, "The tests do not pass.", ""},
		{entries{edited}, "That should make the tests pass.", ""},
		{entries{edited}, "The test passes a null to sum.", ""},
		{nil, "In that log all tests passed.", ""},
	} {
		all := slices.Concat(entries{requested}, one.since, entries{{Kind: transcript.Assistant, Text: one.reply}})
		g := withCommands(t, "Fix sum")
		if got := g.reviewPass(all, false).Text; got != one.want {
			t.Errorf("%q gets %q, want %q", one.reply, got, one.want)
		}
		if one.want == runNudge && (!g.offersRun() || g.reviewPass(all, true).Text != nothingRun) {
			t.Errorf("after the nudge for %q, run is not offered or the user is not warned", one.reply)
		}
	}
}

func TestOnlySomeCommandsExcuseAClaimOfAChange(t *testing.T) {
	for command, want := range map[string]bool{
		"npm install lodash": true, "cat a > b": true, "npm test && sed -i s/a/b/ x": true,
		"cat sum.js": false, "npm test": false, "node --test": false, "go test ./...": false, "python3 -m unittest": false,
	} {
		if got := asked("").workedOutside([]transcript.Entry{ran(command, 0)}); got != want {
			t.Errorf("%q may have changed a file: %t", command, got)
		}
	}
}

func TestAFailingTestSendsTheModelToTheCodeThatItTests(t *testing.T) {
	files := []string{"README.md", "sum.js", "sum.test.js", "other.js", "lib/stats.py", "tests/test_stats.py", "stats.md"}
	for _, c := range []struct{ request, output, want string }{
		{"Run the tests and fix what fails", "at /project/sum.test.js:4:1, see README", "sum.js"},
		{"Make the tests pass", `File "tests/test_stats.py", line 6`, "lib/stats.py"},
		{"Run the tests and fix what fails", "sh: node: not found", ""},
		{"Run the tests and update the test if it fails", "at /project/sum.test.js:4:1", ""},
	} {
		g, failed := withCommands(t, c.request), ran("npm test", 1)
		g.files, g.intent, failed.Text = files, operate, c.output
		got := ""
		if calls := g.constraint(t.Context(), []transcript.Entry{requested, failed}, false).Calls; len(calls) == 1 && calls[0].Name == "read" {
			got = strings.Join(calls[0].Args[0].Enum, " ")
		}
		if got != c.want {
			t.Errorf("after %q, %q must read %q, want %q", c.output, c.request, got, c.want)
		}
	}
}
