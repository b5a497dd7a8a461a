package workspace_test

import (
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
)

func TestDiskKeepsExtendedAttributes(t *testing.T) {
	dir := t.TempDir()
	disk, name := openDisk(t, dir), filepath.Join(dir, "f")
	must(t, disk.Write(t.Context(), "f", []byte("old"), 0))
	if err := unix.Setxattr(name, "user.tag", []byte("red"), 0); err != nil {
		t.Skip("this file system has no extended attributes:", err)
	}
	must(t, disk.Write(t.Context(), "f", []byte("new"), 0))
	value := make([]byte, 3)
	if _, err := unix.Getxattr(name, "user.tag", value); err != nil || string(value) != "red" {
		t.Errorf("the tag is %q, %v", value, err)
	}
}
