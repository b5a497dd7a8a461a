package main

import (
	"fmt"
	"os"
	"path/filepath"
	"testing/fstest"
)

const marker = "# Made by `make dist`, which replaces what is here.\n*\n"

// claim makes the output directory, and refuses one that holds someone else's files.
func claim(out string) error {
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	entries, err := os.ReadDir(out)
	if err != nil {
		return err
	}
	ignore := filepath.Join(out, ".gitignore")
	if found, _ := os.ReadFile(ignore); len(entries) > 0 && string(found) != marker {
		return fmt.Errorf("%s holds other files; move them, or choose an empty directory with -out", out)
	}
	return os.WriteFile(ignore, []byte(marker), 0o644)
}

// replace leaves only these files in dir, and the repository from which they may have been pushed before.
func replace(dir string, files fstest.MapFS) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if entry.Name() == ".git" {
			continue
		}
		if err := os.RemoveAll(filepath.Join(dir, entry.Name())); err != nil {
			return err
		}
	}
	if err := os.CopyFS(dir, files); err != nil {
		return err
	}
	fmt.Println(dir)
	return nil
}

func textFile(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text), Mode: 0o644} }
