//go:build linux || windows

package process

import (
	"os"
	"path/filepath"
	"testing"
)

func TestGitBashIsFoundInEachKindOfInstallation(t *testing.T) {
	programs := t.TempDir()
	bash := filepath.Join(programs, "Git", "bin", "bash.exe")
	if err := os.MkdirAll(filepath.Dir(bash), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(bash, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	helpers := programs + "/Git/mingw64/libexec/git-core"
	for name, one := range map[string]struct{ execPath, git, programFiles, want string }{
		"the installer's":  {"", programs + "/Git/cmd/git.exe", "", bash},
		"inside Git Bash":  {helpers, programs + "/Git/mingw64/bin/git.exe", "", bash},
		"Scoop's shim":     {helpers, programs + "/scoop/shims/git.exe", "", bash},
		"not on PATH":      {"", "", programs, bash},
		"git without bash": {programs + "/MinGit/mingw64/libexec/git-core", programs + "/MinGit/cmd/git.exe", "", ""},
		"only a project's": {"", "", "", ""},
	} {
		t.Chdir(programs)
		if got := findGitBash(one.execPath, one.git, one.programFiles); got != one.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
