// Build makes bin/ and the generated files of static/. Run it at the top of the checkout:
//
//	go run ./tools/build [vendor] [types] [sample] [core] [release] [command] [bridge]
package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/lockedfile"
)

const cacheDir = "tools/.cache"

var steps = map[string]func() error{"vendor": vendor, "types": protocolTypes, "sample": sampleFolder, "core": core, "release": describeRelease, "command": command, "bridge": bridge}

func main() {
	names := os.Args[1:]
	if len(names) == 0 {
		names = []string{"vendor", "types", "sample", "core", "release", "command", "bridge"}
	}
	for _, name := range names {
		if err := runStep(name); err != nil {
			fmt.Fprintf(os.Stderr, "build %s: %v\n", name, err)
			os.Exit(1)
		}
	}
}

// runStep holds a lock, so that builds in one checkout take turns.
func runStep(name string) error {
	step, known := steps[name]
	if !known {
		return errors.New("no such step; there are vendor, types, sample, core, release, command and bridge")
	}
	if _, err := os.Stat("tools/package.json"); err != nil {
		return errors.New("run this at the top of the checkout")
	}
	if err := os.MkdirAll(cacheDir, 0o755); err != nil {
		return err
	}
	unlock, err := lockedfile.MutexAt(filepath.Join(cacheDir, name+".lock")).Lock()
	if err != nil {
		return err
	}
	defer unlock()
	return step()
}

// compile keeps its output between runs, which lets go skip the link when nothing has changed.
func compile(pkg, linkFlags string, env ...string) ([]byte, error) {
	output := filepath.Join(cacheDir, filepath.Base(pkg)+".out")
	cmd := exec.Command("go", "build", "-buildvcs=false", "-trimpath", "-ldflags=-s -w "+linkFlags, "-o", output, pkg)
	cmd.Env = append(os.Environ(), env...)
	if err := run(cmd); err != nil {
		return nil, err
	}
	return os.ReadFile(output)
}

func run(cmd *exec.Cmd) error {
	cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", strings.Join(cmd.Args, " "), err)
	}
	return nil
}

func holds(path string, data []byte) bool {
	current, err := os.ReadFile(path)
	return err == nil && bytes.Equal(current, data)
}

// install replaces the file in one step, so that a running server or test never reads half of it.
func install(path string, data []byte, mode fs.FileMode) error {
	if holds(path, data) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	draft := filepath.Join(cacheDir, filepath.Base(path)+".draft")
	if err := os.WriteFile(draft, data, mode); err != nil {
		return err
	}
	return os.Rename(draft, path)
}
