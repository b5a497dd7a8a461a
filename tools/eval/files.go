package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// files is a folder: content by slash-separated path. An empty folder has a path that ends in a slash.
type files map[string]string

func isFolder(path string) bool { return strings.HasSuffix(path, "/") }

func asFolder(path string) string { return strings.TrimSuffix(path, "/") + "/" }

func (f files) holdsInside(folder string) bool {
	for path := range f {
		if path != folder && strings.HasPrefix(path, folder) {
			return true
		}
	}
	return false
}

func (f files) writeTo(dir string) error {
	for name, content := range f {
		folder, _ := filepath.Split(name)
		if err := os.MkdirAll(filepath.Join(dir, folder), 0o755); err != nil {
			return err
		}
		if isFolder(name) {
			continue
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func readFiles(dir string) (files, error) {
	found, root := files{}, os.DirFS(dir)
	return found, fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		delete(found, path[:strings.LastIndex(path, "/")+1])
		if entry.IsDir() {
			found[asFolder(path)] = ""
			return nil
		}
		content, err := fs.ReadFile(root, path)
		found[path] = string(content)
		return err
	})
}

func same(a, b files, path string) bool {
	first, inA := a[path]
	second, inB := b[path]
	if isFolder(path) {
		return (inA || a.holdsInside(path)) == (inB || b.holdsInside(path))
	}
	return inA == inB && first == second
}

// changedPaths lists the files that were changed, created or deleted, and the empty folders that came or went.
func changedPaths(before, after files) (paths []string) {
	for _, folder := range []files{before, after} {
		for path := range folder {
			if !same(before, after, path) {
				paths = append(paths, path)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
