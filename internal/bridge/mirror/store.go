// Package mirror keeps a copy of a virtual workspace on disk, for commands to run in. Those commands can put links
// and pipes anywhere in it, so every access goes through os.Root and none follows a link or waits on a pipe.
package mirror

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"alcove/internal/workspace"
)

// Store holds a mirror for each project. Its zero value is ready.
type Store struct {
	mu      sync.Mutex
	mirrors map[string]*Mirror
}

// Mirror is one private scratch directory.
type Mirror struct {
	dir      string
	root     *os.Root
	disk     *workspace.Disk
	identity fs.FileInfo

	mu          sync.Mutex
	files       map[string]*copied
	directories map[string]bool
}

// Open gives the project's mirror, which is empty at first.
func (s *Store) Open(project string) (*Mirror, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if m := s.mirrors[project]; m != nil {
		if m.inPlace() {
			return m, nil
		}
		_ = m.remove() // little or nothing of it is left
	}
	m, err := create()
	if err != nil {
		return nil, fmt.Errorf("the bridge could not make a scratch directory: %w", err)
	}
	if s.mirrors == nil {
		s.mirrors = map[string]*Mirror{}
	}
	s.mirrors[project] = m
	return m, nil
}

// Close removes every mirror, with what commands added to it.
func (s *Store) Close() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, m := range s.mirrors {
		err = errors.Join(err, m.remove())
	}
	s.mirrors = nil
	return err
}

// create puts the mirror one level down, so that it stays private whatever mode a command gives it.
func create() (*Mirror, error) {
	private, err := os.MkdirTemp("", "alcove-mirror-")
	if err != nil {
		return nil, err
	}
	m := &Mirror{dir: filepath.Join(private, "workspace"), files: map[string]*copied{}}
	if err = os.Mkdir(m.dir, 0o755); err == nil {
		m.root, err = os.OpenRoot(m.dir)
	}
	if err == nil {
		m.identity, err = m.root.Stat(".")
	}
	if err == nil {
		m.disk, err = workspace.OpenDisk(m.dir)
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(private))
	}
	return m, nil
}

// Dir is where the mirror is on this computer.
func (m *Mirror) Dir() string { return m.dir }

// inPlace is false once a cleaner of temporary files, or a command with no sandbox, has taken the directory away.
func (m *Mirror) inPlace() bool {
	named, err := os.Lstat(m.dir)
	return err == nil && os.SameFile(named, m.identity)
}

func (m *Mirror) remove() error {
	m.unlockTree(".")
	return errors.Join(m.disk.Close(), m.root.Close(), os.RemoveAll(filepath.Dir(m.dir)))
}

// unlockTree makes a tree removable. Tools such as go leave read-only directories behind.
func (m *Mirror) unlockTree(name string) {
	_ = m.root.Chmod(name, 0o755) // the removal reports what could not be unlocked
	entries, _ := m.entries(name)
	for _, entry := range entries {
		if entry.Type() == fs.ModeDir {
			m.unlockTree(filepath.Join(name, entry.Name()))
		}
	}
}
