//go:build darwin || linux

package sandbox

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestMacToolsKeepTheirFilesInTheBox(t *testing.T) {
	box, project := &Box{temp: filepath.Join(t.TempDir(), "a b")}, t.TempDir()
	if err := os.Mkdir(box.temp, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := box.writeMacShims(); err != nil {
		t.Fatal(err)
	}
	env := append(box.macVariables([]string{"PATH=/usr/bin:/bin"}), "TMPDIR="+box.temp+"/")
	if !slices.Contains(env, "xcrun_db="+box.temp+"/xcrun_db") {
		t.Errorf("xcrun keeps the user's cache: %q", env)
	}
	for line, start := range map[string]string{
		`test -f "$(mktemp)" && mktemp`:       box.temp + "/tmp.",
		`test -d "$(mktemp -d)" && mktemp -d`: box.temp + "/tmp.",
		`mktemp -dt 'my build'`:               box.temp + "/my build.",
		`mktemp here.XXXXXX`:                  "here.",
		`mktemp -p . there.XXXXXX`:            "./there.",
	} {
		shell := exec.CommandContext(t.Context(), "/bin/sh", "-c", line)
		shell.Dir, shell.Env = project, env
		if made, err := shell.CombinedOutput(); err != nil || !strings.HasPrefix(string(made), start) {
			t.Errorf("%s gave %s, %v", line, made, err)
		}
	}
}
