package extension_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"alcove/internal/extension"
	"alcove/internal/policy"
	"alcove/internal/workspace"
)

func oneHook(fields string) string { return `{"hooks": [{` + fields + `}]}` }

var brokenHooks = map[string]string{
	``:                                     "ends too soon",
	`null`:                                 `"hooks" is missing`,
	`[]`:                                   "not an object",
	`{"hook": []}`:                         `there is no key "hook"`,
	`{"hooks": {"PreToolUse": []}}`:        `"hooks" cannot be this object`,
	"{\n\"hooks\": [\n// none\n]}":         "line 3",
	`{"hooks": []} {}`:                     "more text after",
	`{"hooks": ["make"]}`:                  "hook 1: it is not an object",
	oneHook(`"on": "end", "run": "x"`):     `not "end"`,
	oneHook(`"on": "turn-end"`):            `"run" must hold a command`,
	oneHook(`"on": "turn-end", "cmd": ""`): `hook 1: there is no key "cmd"`,

	oneHook(`"on": "turn-end", "run": "x", "timeout": 60000`):   "in seconds",
	oneHook(`"on": "turn-end", "run": "x", "tools": ["edit"]`):  `takes no "tools"`,
	oneHook(`"on": "after-change", "run": "x", "paths": "*.c"`): `"paths" cannot be this string`,
	oneHook(`"on": "after-change", "run": "x", "paths": ["["]`): "malformed",
	`{"hooks": [` + strings.Repeat("{},", 50) + `{}]}`:          "more than 50",
}

func TestABrokenFileSaysWhatIsWrong(t *testing.T) {
	for text, want := range brokenHooks {
		if hooks, err := extension.ParseHooks(text); err == nil || hooks != nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s gave %v, %v; want %q", text, hooks, err, want)
		}
	}
}

func FuzzParseHooks(f *testing.F) {
	f.Add("\ufeff" + oneHook(`"on": "before-tool", "run": "x", "tools": ["a*"], "paths": ["**/{a,b}"]`))
	for text := range brokenHooks {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		hooks, err := extension.ParseHooks(text)
		if err == nil && !json.Valid([]byte(strings.TrimSpace(strings.TrimPrefix(text, "\ufeff")))) {
			t.Errorf("%q was accepted", text)
		}
		for _, hook := range hooks {
			if chosen, due := hook.Select(hook.On, "edit", []string{"a/b"}); hook.Run == "" || !due && len(chosen) > 0 {
				t.Errorf("%q gave %+v, which chose %q", text, hook, chosen)
			}
		}
	})
}

func TestAHookChoosesByToolAndPath(t *testing.T) {
	paths := []string{"a.go", "src/b.go", "src/deep/c.js"}
	for _, c := range []struct{ tools, globs, want string }{
		{"", "", "a.go src/b.go src/deep/c.js"},
		{"write Edit", "*.go", "a.go src/b.go"},
		{"e*", "src/", "src/b.go src/deep/c.js"},
		{"", "./*.go **/*.{js,ts}", "a.go src/deep/c.js"},
		{"write", "", ""},
		{"", "*.py", ""},
	} {
		hook := extension.Hook{On: extension.AfterChange, Tools: strings.Fields(c.tools), Paths: strings.Fields(c.globs)}
		if got, due := hook.Select(extension.AfterChange, "edit", paths); due != (c.want != "") || !slices.Equal(got, strings.Fields(c.want)) {
			t.Errorf("%+v chose %q, %v", c, got, due)
		}
	}
}

func TestVariablesAreWholeOrSayThatTheyAreCut(t *testing.T) {
	occasion := extension.Occasion{Args: map[string]any{"path": "a", "content": strings.Repeat("é", 1<<20)}, Paths: []string{"-rf", "a b"}}
	if _, err := occasion.Variables(false); err == nil || !strings.Contains(err.Error(), "HOOK_ARGS") {
		t.Errorf("got %v", err)
	}
	got, err := occasion.Variables(true)
	var args map[string]string
	if err != nil || json.Unmarshal([]byte(got["HOOK_ARGS"]), &args) != nil || args["path"] != "a" || got["HOOK_CUT"] != "1" || got["HOOK_PATHS"] != "./-rf\na b" {
		t.Errorf("got %.100q, %v", got, err)
	}
}

func TestAFileThatCannotBeShownExactlyIsNeverTrusted(t *testing.T) {
	for content, want := range map[string]string{"\xff\xfe{\x00}\x00": "UTF-8", strings.Repeat(" ", 300<<10): "larger than 256 KB"} {
		files := workspace.NewMemory()
		if err := files.Write(t.Context(), extension.ServersPath, []byte(content), 0); err != nil {
			t.Fatal(err)
		}
		file, found := extension.ReadServers(t.Context(), files)
		if !found || !strings.Contains(file.Problem, want) || file.Judged([]policy.Need{file.Need()}).Trusted {
			t.Errorf("got %+v, want %q", file, want)
		}
	}
}

func TestWritingAnExtensionIsAlwaysAsked(t *testing.T) {
	for _, path := range []string{extension.HooksPath, extension.ServersPath, "sub/.MCP.json.", ".alcove/tools/a/tool.wasm", ".vscode/mcp.json", ".cursor/mcp.json"} {
		if !workspace.RunsLater(path) {
			t.Errorf("%s is not guarded", path)
		}
	}
}
