//go:build unix

package workspace_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"alcove/internal/workspace"
	"alcove/internal/workspace/fstest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openDisk(t *testing.T, dir string) workspace.FS {
	t.Helper()
	disk, err := workspace.OpenDisk(dir)
	must(t, err)
	t.Cleanup(func() { _ = disk.Close() })
	return disk
}

func TestMemory(t *testing.T) {
	fstest.Run(t, func(*testing.T) workspace.FS { return workspace.NewMemory() })
}

func TestDisk(t *testing.T) {
	fstest.Run(t, func(t *testing.T) workspace.FS { return openDisk(t, t.TempDir()) })
}

func TestDiskOpensNoLinkOrPipe(t *testing.T) {
	dir, outside := t.TempDir(), t.TempDir()
	must(t, os.Mkdir(filepath.Join(dir, ".git"), 0o755))
	must(t, syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600))
	for name, target := range map[string]string{"out": outside, "alias": ".git", "notes": ".env"} {
		must(t, os.Symlink(target, filepath.Join(dir, name)))
	}
	disk := openDisk(t, dir)
	for _, name := range []string{"out/f", "alias/config", "notes", "pipe"} {
		_, err := disk.Read(t.Context(), name)
		if !errors.Is(err, workspace.ErrLink) || !errors.Is(disk.Write(t.Context(), name, nil, 0), workspace.ErrLink) {
			t.Errorf("%s was opened: %v", name, err)
		}
	}
}

func TestDiskKeepsModes(t *testing.T) {
	dir := t.TempDir()
	disk := openDisk(t, dir)
	for name, mode := range map[string]fs.FileMode{"run": 0o777, "private": 0o600, "locked": 0o444} {
		must(t, disk.Write(t.Context(), name, []byte("old"), mode))
		err := disk.Write(t.Context(), name, []byte("new"), 0)
		if errors.Is(err, workspace.ErrReadOnly) != (name == "locked") {
			t.Errorf("writing %s: %v", name, err)
		}
		if info, err := os.Stat(filepath.Join(dir, name)); err != nil || info.Mode() != mode {
			t.Errorf("%s has mode %v, want %v", name, info.Mode(), mode)
		}
	}
	if left, _ := os.ReadDir(dir); len(left) != 3 {
		t.Errorf("swap files were left: %v", left)
	}
}
