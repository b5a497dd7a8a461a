package search_test

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"alcove/internal/index/search"
	"alcove/internal/index/statcache"
	"alcove/internal/platform/store"
	"alcove/internal/workspace"
)

// treeInMemory copies the directory that ALCOVE_BENCH_TREE names, or else this project's packages.
func treeInMemory(b *testing.B) workspace.FS {
	b.Helper()
	root, folder := os.Getenv("ALCOVE_BENCH_TREE"), workspace.NewMemory()
	if root == "" {
		root = ".."
	}
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if entry.IsDir() {
			return folder.Mkdir(b.Context(), name, 0)
		}
		data, err := os.ReadFile(filepath.Join(root, name))
		if err != nil {
			return err
		}
		return folder.Write(b.Context(), name, data, 0)
	})
	if err != nil {
		b.Fatal(err)
	}
	return backdated{folder}
}

type backdated struct{ workspace.FS }

func (d backdated) Stat(ctx context.Context, path string) (workspace.Info, error) {
	info, err := d.FS.Stat(ctx, path)
	info.ModTime = info.ModTime.AddDate(0, 0, -1)
	return info, err
}

func BenchmarkIndex(b *testing.B) {
	folder, kept := treeInMemory(b), store.NewMemory()
	var snap *statcache.Snapshot
	var p *search.Project
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	find := func(text string, regex bool) {
		_, err := p.Find(b.Context(), search.Query{Text: text, Regex: regex, Guarded: true})
		must(err)
	}
	visit := func(from store.Store) {
		snap = statcache.New(folder)
		p = search.New(snap, search.Options{Store: from, Key: "index"})
		find("ErrUnexpectedEOF", false)
	}
	write := func(name string) {
		must(snap.Write(b.Context(), name, []byte("text"), 0))
		find("SetDeadline", false)
	}
	visit(kept)
	must(p.Flush(b.Context()))
	for _, c := range []struct {
		name string
		run  func()
	}{
		{"return", func() { visit(kept) }},
		{"first", func() { visit(nil) }},
		{"literal", func() { find("SetDeadline", false) }},
		{"blind", func() { find("deadlock", false) }},
		{"common", func() { find("context", false) }},
		{"absent", func() { find("no such words here", false) }},
		{"regexp", func() { find(`func \w+Handler\(`, true) }},
		{"edited", func() { write("edited.txt") }},
		{"created", func() { must(snap.Remove(b.Context(), "edited.txt")); find("SetDeadline", false); write("edited.txt") }},
	} {
		runtime.GC()
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				c.run()
			}
		})
	}
}
