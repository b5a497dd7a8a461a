package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"alcove/internal/llm/llmtest"
	"alcove/internal/sheet/sheettest"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"alcove": main}) }

// Scripts get a model at $URL, whose replies they queue with "model say TEXT" and "model TOOL JSON...".
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			server := llmtest.Start(t)
			env.Values["model"] = server
			env.Setenv("URL", server.URL)
			env.Setenv("ALCOVE_HOME", filepath.Join(env.WorkDir, "home"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"workbook":   writeWorkbook,
			"connectors": startConnectors(t),
			"model": func(script *testscript.TestScript, _ bool, args []string) {
				var calls []llmtest.Step
				for pair := range slices.Chunk(args, 2) {
					calls = append(calls, llmtest.Call(pair[0], pair[1]))
				}
				step := llmtest.All(calls...)
				if args[0] == "say" {
					step = llmtest.Say(strings.ReplaceAll(args[1], `\e`, "\x1b"))
				}
				script.Value("model").(*llmtest.Server).Add(step)
			},
		},
	})
}

func writeWorkbook(script *testscript.TestScript, _ bool, args []string) {
	script.Check(os.WriteFile(script.MkAbs(args[0]), sheettest.XLSX(
		sheettest.Sheet{Name: "Secret", Hidden: true, Rows: [][]any{{42}}},
		sheettest.Sheet{Name: "Blank"},
		sheettest.Sheet{Name: "Sales", Rows: [][]any{{"region", "amount"}, {"=2+2", -7, sheettest.Formula("B2*3")}}},
	), 0o600))
}
