package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A trial is one call of a tool on a fresh copy of a file.
type trial struct {
	original string
	tool     string
	args     map[string]any
	// judge is given the changed file, once LibreOffice has opened it.
	judge func(result string) error

	result  string
	refusal string
	fault   error
}

func (t *trial) String() string {
	args, _ := json.Marshal(t.args)
	return fmt.Sprintf("%s: %s %s", filepath.Base(t.result), t.tool, args)
}

// run keeps what the call made, and holds that a refusal or an undo leaves the same bytes.
func (t *trial) run(alcove, work string, number int) error {
	extension := filepath.Ext(t.original)
	t.result = fmt.Sprintf("%s-%s-%d%s", strings.TrimSuffix(t.original, extension), t.tool, number, extension)
	project := filepath.Join(work, fmt.Sprint("project", number))
	file := filepath.Join(project, "file"+extension)
	t.args["path"] = filepath.Base(file)
	args, err := json.Marshal(t.args)
	if err := errors.Join(err, os.Mkdir(project, 0o700), copyFile(t.original, file)); err != nil {
		return err
	}
	call := func(verb string, rest ...string) ([]byte, error) {
		command := exec.Command(alcove, append([]string{verb, "--dir", project}, rest...)...)
		command.Env = append(os.Environ(), "ALCOVE_HOME="+filepath.Join(work, "home"))
		return command.CombinedOutput()
	}
	output, err := call("tool", t.tool, string(args))
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err != nil && (!exited || exit.ExitCode() != 1):
		return fmt.Errorf("%s: %w\n%s", t, err, output)
	case err != nil && same(t.original, file):
		t.refusal, _, _ = strings.Cut(string(output), "\n")
		return nil
	case err != nil:
		t.fault = fmt.Errorf("the call failed, yet changed the file: %s", output)
	}
	if err := copyFile(file, t.result); err != nil {
		return err
	}
	if output, err := call("undo"); err != nil || !same(t.original, file) {
		t.fault = fmt.Errorf("undo did not bring back the same bytes: %s", output)
	}
	return nil
}

func same(a, b string) bool {
	first, errFirst := os.ReadFile(a)
	second, errSecond := os.ReadFile(b)
	return errFirst == nil && errSecond == nil && bytes.Equal(first, second)
}
