package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"alcove/internal/llm/llmtest"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"alcove": main}) }

// Scripts get a model at $URL, whose replies they queue with "model say TEXT" and "model TOOL JSON".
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
			"model": func(script *testscript.TestScript, _ bool, args []string) {
				step := llmtest.Call(args[0], args[1])
				if args[0] == "say" {
					step = llmtest.Say(strings.ReplaceAll(args[1], `\e`, "\x1b"))
				}
				script.Value("model").(*llmtest.Server).Add(step)
			},
		},
	})
}
