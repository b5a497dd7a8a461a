//go:build !js

// Package gittest runs real git in temporary directories, for tests.
package gittest

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"alcove/internal/workspace"
)

// Repo is a directory in which git runs with no user or system settings, and with a clock that gains a minute at
// each command, so that ids are the same in every run.
type Repo struct {
	Dir     string
	t       testing.TB
	minutes int
}

// Empty returns a directory with no repository yet.
func Empty(t testing.TB) *Repo { return &Repo{Dir: t.TempDir(), t: t} }

// New runs `git init` on the branch main, with any further arguments.
func New(t testing.TB, initArgs ...string) *Repo {
	t.Helper()
	r := Empty(t)
	r.Git(append([]string{"init", "-q", "--template=", "-b", "main"}, initArgs...)...)
	return r
}

// Git runs git, which must succeed, and gives its output untrimmed.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	return r.Feed("", args...)
}

// Line is Git for an output of one line, without its end.
func (r *Repo) Line(args ...string) string {
	r.t.Helper()
	return strings.TrimSpace(r.Git(args...))
}

// Feed is Git with standard input.
func (r *Repo) Feed(input string, args ...string) string {
	r.t.Helper()
	out, err := r.run(input, "git", args...)
	if err != nil {
		r.t.Fatal(err)
	}
	return out
}

// Try runs git where it may fail.
func (r *Repo) Try(args ...string) (string, error) { return r.run("", "git", args...) }

// Shell runs a script, which must succeed, with the same settings as Git.
func (r *Repo) Shell(script string) string {
	r.t.Helper()
	out, err := r.run("", "sh", "-ec", script)
	if err != nil {
		r.t.Fatal(err)
	}
	return out
}

func (r *Repo) run(input, program string, args ...string) (string, error) {
	r.minutes++
	command := exec.Command(program, args...)
	for _, variable := range os.Environ() {
		if !strings.HasPrefix(variable, "GIT_") {
			command.Env = append(command.Env, variable)
		}
	}
	command.Env = append(command.Env, "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull, "XDG_CONFIG_HOME="+os.DevNull,
		"GIT_CEILING_DIRECTORIES="+filepath.Dir(r.Dir), "GIT_EDITOR=true", "LC_ALL=C",
		"GIT_CONFIG_PARAMETERS='gc.auto=0' 'maintenance.auto=false' 'core.fsync=none' 'protocol.file.allow=always'")
	for _, role := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} {
		command.Env = append(command.Env, role+"_NAME=Tester", role+"_EMAIL=tester@example.com",
			fmt.Sprintf("%s_DATE=%d +0100", role, 1_700_000_000+60*r.minutes))
	}
	var complaints bytes.Buffer
	command.Dir, command.Stdin, command.Stderr = r.Dir, strings.NewReader(input), &complaints
	out, err := command.Output()
	if err != nil {
		err = fmt.Errorf("%s %q: %w\n%s", program, args, err, &complaints)
	}
	return string(out), err
}

// Write creates or replaces a file, and the directories above it.
func (r *Repo) Write(name, content string) {
	r.t.Helper()
	file := filepath.Join(r.Dir, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		r.t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(content), 0o644); err != nil {
		r.t.Fatal(err)
	}
}

// Commit commits everything, and gives the commit's id.
func (r *Repo) Commit(message string) string {
	r.t.Helper()
	r.Git("add", "-A")
	r.Git("commit", "-q", "--allow-empty", "-m", message)
	return r.Line("rev-parse", "HEAD")
}

// FS opens the directory as a project until the test ends.
func (r *Repo) FS() workspace.FS {
	r.t.Helper()
	disk, err := workspace.OpenDisk(r.Dir)
	if err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(func() { disk.Close() })
	return disk
}
