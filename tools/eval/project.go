package main

import (
	"fmt"
	"io/fs"
	"iter"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// files is a project: content by slash-separated path.
type files map[string]string

func loadProject(set, name string) (files, error) {
	archive, err := readArchive(set, name)
	if err != nil {
		return nil, err
	}
	project := files{}
	var words, names []string
	rows := map[string]string{}
	for line := range strings.Lines(string(archive.Comment)) {
		switch args, err := fields(line); {
		case err != nil:
			return nil, err
		case len(args) > 1 && args[0] == "words":
			words = args[1:]
		case len(args) == 4 && (args[0] == "generate" || args[0] == "rows") && words != nil:
			count, err := strconv.Atoi(args[1])
			if err != nil {
				return nil, err
			}
			if args[0] == "generate" {
				project.generate(count, words, args[2], args[3])
				continue
			}
			var lines strings.Builder
			for fill := range fillers(count, 0, words) {
				lines.WriteString(fill.Replace(args[3]) + "\n")
			}
			rows[args[2]] += lines.String()
		case len(args) > 0:
			return nil, fmt.Errorf("project %s: cannot read %q", name, line)
		}
	}
	for _, file := range archive.Files {
		project[file.Name], names = string(file.Data)+rows[file.Name], append(names, file.Name)
	}
	return project, project.bindSheets(names)
}

// generate adds files from templates.
func (f files) generate(count int, words []string, path, content string) {
	for fill := range fillers(count, len(f), words) {
		f[fill.Replace(path)] = fill.Replace(content)
	}
}

// fillers fill in a template count times, the same way on every run.
func fillers(count, seed int, words []string) iter.Seq[*strings.Replacer] {
	random := rand.New(rand.NewPCG(uint64(count), uint64(seed)))
	word := func() string { return words[random.IntN(len(words))] }
	return func(yield func(*strings.Replacer) bool) {
		for i := range count {
			if !yield(strings.NewReplacer("{a}", word(), "{b}", word(), "{c}", word(),
				"{i}", strconv.Itoa(i+1), "{n}", strconv.Itoa(2+random.IntN(98)))) {
				return
			}
		}
	}
}

func (f files) writeTo(dir string) error {
	for name, content := range f {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func readFiles(dir string) (files, error) {
	found, root := files{}, os.DirFS(dir)
	return found, fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(root, path)
		found[path] = string(content)
		return err
	})
}

// changedPaths lists the files that were changed, created or deleted.
func changedPaths(before, after files) []string {
	var paths []string
	for path, old := range before {
		if now, exists := after[path]; !exists || now != old {
			paths = append(paths, path)
		}
	}
	for path := range after {
		if _, existed := before[path]; !existed {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}
