package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"alcove/internal/llm/llmtest"
)

func TestAnotherProgramAnswersAQuestion(t *testing.T) {
	server := llmtest.Start(t, llmtest.Call("write", `{"path": "a.txt", "content": "a"}`), llmtest.Say("Written."))
	dir := t.TempDir()
	command := exec.CommandContext(t.Context(), "alcove", "run", "-p", "Write a", "--dir", dir,
		"--base-url", server.URL, "--model", llmtest.Model, "--input-format", "stream-json")
	command.Env = append(os.Environ(), "ALCOVE_HOME="+t.TempDir())
	input, _ := command.StdinPipe()
	output, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	for lines := json.NewDecoder(output); lines.More(); {
		var message struct {
			Params struct{ Approval *struct{ ID string } }
			Result struct{ Reason string }
		}
		if err := lines.Decode(&message); err != nil {
			t.Fatal(err)
		}
		if question := message.Params.Approval; question != nil {
			_, _ = fmt.Fprintf(input, `{"id": 1, "method": "approve", "params": {"id": %q, "answer": "once"}}`+"\n", question.ID)
		}
		if message.Result.Reason != "" {
			_ = input.Close()
		}
	}
	err := command.Wait()
	if got, _ := os.ReadFile(filepath.Join(dir, "a.txt")); err != nil || string(got) != "a" {
		t.Errorf("a.txt holds %q; the command gave %v", got, err)
	}
}
