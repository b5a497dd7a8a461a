package glob

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"alcove/internal/workspace"
)

func TestWhatAPatternMeans(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{
		"a.JPG", "b.png", ".c.jpg", "~$d.jpg", "Thumbs.db", "sub/e.jpg", "sub/deep/f.jpg", "[id]/g.tsx", "cafe\u0301.txt",
		".hidden/h.jpg", ".git/i.jpg", "node_modules/j.jpg",
	} {
		file := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, nil, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	disk, err := workspace.OpenDisk(dir)
	if err = errors.Join(err, os.Symlink("b.png", filepath.Join(dir, "link.png"))); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = disk.Close() }()
	for _, one := range []struct {
		pattern string
		reach   Reach
		want    string // files, folders, links, hidden, unentered, unreadable
	}{
		{"*.jpg", Narrow, "{[a.JPG] [] [] [.c.jpg] [] []}"},
		{"*.jpg", Wide, "{[.c.jpg .hidden/h.jpg a.JPG sub/deep/f.jpg sub/e.jpg] [] [] [] [node_modules] []}"},
		{"./*.jpg", Wide, "{[.c.jpg a.JPG] [] [] [] [] []}"},
		{"**/*.jpg", Narrow, "{[a.JPG sub/deep/f.jpg sub/e.jpg] [] [] [.c.jpg .hidden] [node_modules] []}"},
		{"**/node_modules/*", Narrow, "{[node_modules/j.jpg] [] [] [.hidden] [] []}"},
		{".*.jpg", Narrow, "{[.c.jpg] [] [] [] [] []}"},
		{`sub\*`, Narrow, "{[sub/e.jpg] [sub/deep] [] [] [] []}"},
		{"SUB/", Narrow, "{[sub/deep/f.jpg sub/e.jpg] [] [] [] [] []}"},
		{"{sub/deep/*,*.p{ng,df}}", Narrow, "{[b.png sub/deep/f.jpg] [] [link.png] [] [] []}"},
		{"[id]/*", Narrow, "{[[id]/g.tsx] [] [] [] [] []}"},
		{`\[id\]/*`, Narrow, "{[[id]/g.tsx] [] [] [] [] []}"},
		{"CAFÉ.*", Narrow, "{[cafe\u0301.txt] [] [] [] [] []}"},
		{"**/thumbs.db", Narrow, "{[Thumbs.db] [] [] [.hidden] [node_modules] []}"},
	} {
		pattern, err := Compile(one.pattern, one.reach)
		if err != nil {
			t.Fatal(err)
		}
		if found, err := pattern.Expand(t.Context(), disk, ".", 100); err != nil || fmt.Sprint(found) != one.want {
			t.Errorf("%s gave %v, %v\nwant %s", one.pattern, found, err, one.want)
		}
	}
	all, _ := Compile("", Wide)
	if _, err := all.Expand(t.Context(), disk, ".", 3); !errors.Is(err, ErrTooMany) {
		t.Errorf("past the limit: %v", err)
	}
}

func TestBadPatternsAreRefused(t *testing.T) {
	for _, bad := range []string{"[", "{a,b", strings.Repeat("{a,b}", 40), strings.Repeat("**/*/", 9)} {
		if _, err := Compile(bad, Wide); err == nil {
			t.Errorf("%.20s was accepted", bad)
		}
	}
}

func FuzzCompile(f *testing.F) {
	f.Add("{a,b/**}/[x-z]*", "b/c/y")
	f.Fuzz(func(_ *testing.T, typed, name string) {
		if pattern, err := Compile(typed, Narrow); err == nil {
			pattern.Match(name)
		}
	})
}
