package main

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

const request = "In config.ini, change the port from 8080 to 9090."

// The Windows line endings must survive the change, and the other file must be left alone.
var (
	before = map[string]string{
		"config.ini": "[server]\r\nhost = localhost\r\nport = 8080\r\n",
		"notes.txt":  "Water the plants on Friday.\n",
	}
	after = map[string]string{
		"config.ini": "[server]\r\nhost = localhost\r\nport = 9090\r\n",
		"notes.txt":  before["notes.txt"],
	}
)

func makeFolder() (string, error) {
	dir, err := os.MkdirTemp("", "alcove-smoke-")
	if err != nil {
		return "", err
	}
	for name, content := range before {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			return "", err
		}
	}
	return dir, nil
}

// checkFolder names every way in which the folder differs from the wanted one.
func checkFolder(dir string) error {
	var faults []error
	for _, name := range slices.Sorted(maps.Keys(after)) {
		got, err := os.ReadFile(filepath.Join(dir, name))
		if err == nil && string(got) != after[name] {
			err = fmt.Errorf("%s holds %q, want %q", name, got, after[name])
		}
		faults = append(faults, err)
	}
	walk := fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if _, wanted := after[name]; !wanted && name != "." {
			faults = append(faults, fmt.Errorf("%s was not asked for", name))
		}
		return err
	})
	return errors.Join(append(faults, walk)...)
}
