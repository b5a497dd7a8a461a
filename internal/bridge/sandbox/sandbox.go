// Package sandbox confines commands to a project: with bubblewrap on Linux, and Seatbelt on macOS.
package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"alcove/internal/bridge/bridgeapi"
)

// Options describe a Box.
type Options struct {
	// Dir is the project, the one lasting place that commands can write to.
	Dir string
	// ShownAs is where commands see a scratch copy, such as /workspace. macOS cannot move it: see Box.Dir.
	ShownAs string
	// Hidden are more files and directories that commands cannot read.
	Hidden []string
}

// Box is one project's sandbox. Its commands share a temporary directory and caches. Those are never the user's
// own, where a command could leave code for a later build outside to run.
type Box struct {
	dir, shownAs string
	home, temp   string
	hidden       []string
	// goProxy lets Go fill its private cache from the user's.
	goProxy string
	// goPlaces are Go's own files and that cache.
	goPlaces []string
}

// Program is a process about to be started.
type Program struct {
	Argv, Env []string
	Dir       string
	// Files must become its descriptors from 3 on.
	Files []*os.File
	// Guarded is the project to Tidy if this process dies before Release, or empty.
	Guarded string

	unguard func()
}

// Release is called once the program and its children have ended.
func (p *Program) Release() {
	for _, file := range p.Files {
		file.Close()
	}
	if p.unguard != nil {
		p.unguard()
	}
}

var detected = sync.OnceValue(detect)

// Detect says whether commands can be confined here, having tried it once.
func Detect() bridgeapi.Sandbox { return detected() }

// New fails where Detect finds no sandbox.
func New(options Options) (*Box, error) {
	if found := Detect(); !found.On {
		return nil, errors.New(found.Why)
	}
	if info, err := os.Stat(options.Dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("cannot confine commands to %q: name a directory that exists", options.Dir)
	}
	b := &Box{dir: resolved(options.Dir), shownAs: options.ShownAs}
	if home, err := os.UserHomeDir(); err == nil && resolved(home) != "/" {
		b.home = resolved(home)
	}
	if b.dir == "/" || within(b.home, b.dir) {
		return nil, fmt.Errorf("%s holds your whole home directory, so a sandbox would protect nothing: choose a project's folder", b.dir)
	}
	temp, err := os.MkdirTemp("", "alcove-sandbox-")
	if err != nil {
		return nil, fmt.Errorf("the sandbox needs a temporary directory: %w", err)
	}
	b.temp, b.hidden = resolved(temp), slices.Concat(secretPlaces(b.home), options.Hidden)
	b.goProxy, b.goPlaces = goSettings()
	if err = b.copyGitIdentity(); err == nil && onMac {
		err = b.writeMacShims()
	}
	if err != nil {
		return nil, errors.Join(err, b.Close())
	}
	return b, nil
}

// Dir is the project's path as commands see it.
func (b *Box) Dir() string { return b.inside(b.dir) }

// Confine rewrites a program so that it runs in the Box.
func (b *Box) Confine(program *Program, network bool) error {
	if program.Dir = resolved(program.Dir); !within(program.Dir, b.dir) {
		program.Dir = b.dir
	}
	return b.confine(program, network)
}

// Close removes the temporary directory and the caches.
func (b *Box) Close() error {
	root, err := os.OpenRoot(b.temp)
	if err == nil {
		// Some caches are made of read-only directories.
		_ = fs.WalkDir(root.FS(), ".", func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				_ = root.Chmod(path, 0o700)
			}
			return nil
		})
		root.Close()
	}
	return os.RemoveAll(b.temp)
}

// resolved is the absolute path without links, as far as it exists.
func resolved(path string) string {
	path, _ = filepath.Abs(path)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

func within(path, dir string) bool { return path == dir || strings.HasPrefix(path, dir+"/") }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
