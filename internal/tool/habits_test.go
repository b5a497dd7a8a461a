package tool

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"alcove/internal/document/documenttest"
)

const habitSource = "let a = 1;\nlet b = 1;\nlet c = 2;\n"

func numberedRows(count int) (rows string) {
	for n := range count {
		rows += fmt.Sprintf("row-%d-end\n", n+1)
	}
	return rows
}

// expectText wants each of the texts in got, but none of those that start with "!".
func expectText(t *testing.T, got string, texts ...string) {
	t.Helper()
	for _, one := range texts {
		if unwanted, negated := strings.CutPrefix(one, "!"); strings.Contains(got, unwanted) == negated {
			t.Errorf("want %q of:\n%.1500s", one, got)
		}
	}
}

// The calls are spelled as Claude Code, Codex, Cursor, Gemini CLI and MCP's file server take them.
func TestTheHabitsOfOtherHarnessesWork(t *testing.T) {
	for _, one := range []struct {
		call    string
		want    []string
		refused bool
		source  string // what src/a.js holds afterwards, if it changes
	}{
		{call: `Read {"file_path": "rows.txt", "offset": 11, "limit": 3}`, want: []string{"lines 11-13 of 300", "!row-14-"}},
		{call: `read {"path": "rows.txt", "limit": 250}`, want: []string{"row-250-", "!row-251-"}},
		{call: `read {"path": "rows.txt", "around": 50, "limit": 5}`, want: []string{"lines 48-52"}},
		{call: `read {"path": "rows.txt", "offset": -2}`, want: []string{"lines 299-300"}},
		{call: `read_text_file {"path": "rows.txt", "tail": 3}`, want: []string{"lines 298-300"}},
		{call: `read_text_file {"path": "rows.txt", "head": 3}`, want: []string{"lines 1-3 "}},
		{call: `view {"path": "rows.txt", "view_range": [5, 6]}`, want: []string{"lines 5-6 "}},
		{call: `view {"path": "rows.txt", "view_range": [150, -1]}`, want: []string{"lines 150-300 "}},
		{
			call: `read_file {"target_file": "rows.txt", "start_line_one_indexed": 7, "end_line_one_indexed_inclusive": 9, "should_read_entire_file": false, "explanation": "x"}`,
			want: []string{"lines 7-9 "},
		},
		{call: `read_file {"target_file": "rows.txt", "should_read_entire_file": true}`, want: []string{"lines 1-300 "}},
		{call: `read {"path": "rows.txt", "start_line": 9, "end_line": 2}`, want: []string{"before the first"}, refused: true},

		{call: `read_file {"absolute_path": "ROOT/src/a.js"}`, want: []string{"src/a.js, lines 1-3"}},
		{call: `read {"path": "/notes/n.md"}`, want: []string{"notes/n.md, lines"}},
		{call: `read {"path": "/project/src/a.js"}`, want: []string{"src/a.js, lines"}},
		{call: `list_dir {"dir_path": "ROOT"}`, want: []string{"rows.txt"}},
		{call: `read {"path": "/elsewhere/other/src/a.js"}`, want: []string{"outside the project", "The project has src/a.js"}, refused: true},
		{call: `read {"path": "ROOT-twin/rows.txt"}`, want: []string{"outside the project"}, refused: true},
		{call: `write {"path": "/project/../x.txt", "content": "x"}`, want: []string{"outside the project"}, refused: true},
		{call: `write {"path": "/project/.git/config", "content": "x"}`, want: []string{".git"}, refused: true},

		{call: `Grep {"pattern": "row-42-", "-C": 1, "-n": true, "output_mode": "content"}`, want: []string{"\n41-\trow-41-end\n42\trow-42-end\n43-\trow-43-end", "!row-44"}},
		{call: `Grep {"pattern": "row-42-", "-A": 1}`, want: []string{"row-43", "!row-41"}},
		{call: `Grep {"pattern": "row-2-", "-B": 5}`, want: []string{"rows.txt\n1-\trow-1-end\n2\t", "!row-3"}},
		{call: `Grep {"pattern": "row-(4|6|20)-", "context": 1}`, want: []string{"4\trow-4-end\n5-\trow-5-end\n6\trow-6-end\n7-\trow-7-end\n--\n19-", "regular expression"}},
		{call: `Grep {"pattern": "row-150-", "context": 999}`, want: []string{"At most 11 lines", "row-161-", "!row-162-"}},
		{call: `Grep {"pattern": "ROW-42-", "-i": true}`, want: []string{"row-42-end"}},
		{call: `grep_search {"query": "let", "case_sensitive": true}`, want: []string{"src/a.js", "!n.md"}},
		{call: `grep_search {"query": "let", "exclude_pattern": "src"}`, want: []string{"n.md", "!a.js"}},
		{call: `Grep {"pattern": "let", "glob": "!*.md"}`, want: []string{"a.js", "!n.md"}},
		{call: `Grep {"pattern": "let", "type": "js"}`, want: []string{"a.js", "!n.md"}},
		{call: `Grep {"pattern": "let", "output_mode": "files_with_matches"}`, want: []string{"2 files:\nnotes/n.md\t1\nsrc/a.js\t3", "!let a"}},
		{call: `Grep {"pattern": "row-", "head_limit": 2}`, want: []string{"300 matching lines", "row-2-", "!row-3-", `"limit": 2, "page": 2`}},
		{call: `search_file_content {"pattern": "let\\s+c", "include": "*.js"}`, want: []string{"let c = 2"}},
		{call: `search {"query": "x || y"}`, want: []string{"No matches"}},

		{call: `Grep {"pattern": "let", "multiline": true}`, want: []string{"a.js", `Ignored: "multiline". The arguments of search are: query,`}},
		{call: `LS {"path": "nowhere", "ignore": ["x"]}`, want: []string{`Ignored: "ignore"`}, refused: true},
		{call: `edit {"path": "src/a.js", "old_string": "c", "new_string": "d", "dryRun": true}`, want: []string{`no argument "dryRun"`}, refused: true},

		{
			call: `MultiEdit {"file_path": "src/a.js", "edits": [{"old_string": "c = 2", "new_string": "d = 3"}, {"old_string": "1;", "new_string": "0;\n", "replace_all": true}, {"old_string": "d = 3", "new_string": "d = 4"}]}`,
			want: []string{"in 4 places", "5\tlet d = 4;"}, source: "let a = 0;\n\nlet b = 0;\n\nlet d = 4;\n",
		},
		{call: `edit_file {"path": "src/a.js", "edits": [{"oldText": "c = 2", "newText": "c = 3"}]}`, source: "let a = 1;\nlet b = 1;\nlet c = 3;\n"},
		{
			call: `edit {"path": "src/a.js", "edits": [{"old_string": "c = 2", "new_string": "c = 3"}, {"old_string": "absent", "new_string": "x"}]}`,
			want: []string{"none of the 2 edits was made, since edit 2 failed"}, refused: true,
		},
		{call: `edit {"path": "src/a.js", "edits": [{"old_string": "c", "new_string": "d", "path": "b.js"}]}`, want: []string{`in edit 1, there is no argument "path"`}, refused: true},
		{
			call: `edit {"path": "src/a.js", "old_string": "c = 2", "new_string": "c = (2"}`,
			want: []string{"no longer valid JavaScript: line 3"}, source: "let a = 1;\nlet b = 1;\nlet c = (2;\n",
		},
		{call: `edit {"path": "src/a.js", "edits": []}`, want: []string{"edits must be a list"}, refused: true},
		{
			call:   `replace {"file_path": "src/a.js", "old_string": "1", "new_string": "5", "expected_replacements": 2, "instruction": "x"}`,
			source: "let a = 5;\nlet b = 5;\nlet c = 2;\n",
		},
		{call: `replace {"file_path": "src/a.js", "old_string": "1", "new_string": "5", "expected_replacements": 3}`, want: []string{"matches 2 places"}, refused: true},
	} {
		t.Run(fmt.Sprintf("%.60s", one.call), func(t *testing.T) {
			b := newBench(t, map[string]string{"rows.txt": numberedRows(300), "src/a.js": habitSource, "notes/n.md": "Let it be.\n"})
			name, args, _ := strings.Cut(strings.ReplaceAll(one.call, "ROOT", filepath.ToSlash(b.dir)), " ")
			got, ok := b.call(name, args)
			if ok == one.refused {
				t.Errorf("ok is %t: %s", ok, got)
			}
			expectText(t, got, one.want...)
			if !strings.Contains(strings.Join(one.want, ""), "Ignored") {
				expectText(t, got, "!Ignored")
			}
			if now, _ := os.ReadFile(filepath.Join(b.dir, "src/a.js")); string(now) != cmp.Or(one.source, habitSource) {
				t.Errorf("the file holds %q", now)
			}
		})
	}
}

func TestACommandIsTakenAsOtherHarnessesSpellIt(t *testing.T) {
	for call, want := range map[string]string{
		`{"command": "ls", "timeout": 120000, "description": "x", "run_in_background": false}`: "120 ls",
		`{"command": ["bash", "-lc", "ls | wc"], "workdir": ".", "timeout_ms": 1500}`:          "2 ls | wc",
		`{"command": ["grep", "it's here", "a.txt"], "workdir": "my dir"}`:                     `0 cd './my dir' || exit; grep 'it'\''s here' a.txt`,
		`{"command": "[ -f a ]", "timeout": 600}`:                                              "600 [ -f a ]",
		`{"command": "serve", "is_background": true}`:                                          "nothing stays running",
	} {
		args, err := runTool.Parse(json.RawMessage(call))
		expectText(t, fmt.Sprintf("%d %s %v", args.Int("timeout"), args.String("command"), err), want)
	}
}

func TestPagesGrowWithTheWindow(t *testing.T) {
	b := newBench(t, map[string]string{"a.txt": strings.Repeat(strings.Repeat("x", 39)+"\n", 3000)})
	for window, lines := range map[int]int{8192: 100, 32768: 100, 131072: 700, 1_000_000: 2000} {
		b.env.Window, b.env.Budget = window, BudgetFor(window)
		got, _ := b.call("read", `{"path": "a.txt"}`)
		expectText(t, got, fmt.Sprintf("lines 1-%d of", lines))
	}
}

func TestTheLinesAroundAMatchAreMaskedAndFitThePage(t *testing.T) {
	b := documentsBench(t, map[string]string{
		"known.txt": "a plain gooseberry\nneedle\n", "found.py": "needle = 1\npassword = \"Zx8kQ2vLp9wRt4\"\n", "rows.txt": numberedRows(900),
		"a.docx": string(documenttest.Docx("A needle", "Word has a gooseberry")),
	})
	b.env.Masks.Add("Fruit", "gooseberry")
	got, _ := b.call("search", `{"query": "needle", "context": 1}`)
	expectText(t, got, "a plain [secret:Fruit]", "password = ", "Word has a [secret:Fruit]", "!gooseberry", "!Zx8kQ2")
	if got, _ = b.call("search", `{"query": "0-end", "context": 4}`); len(got) > b.env.Budget || !strings.Contains(got, `"context": 4, "page": 2`) {
		t.Errorf("a page of %d bytes ends in %q", len(got), got[max(len(got)-100, 0):])
	}
}
