package search_test

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"testing"

	"alcove/internal/index/search"
	"alcove/internal/index/statcache"
	"alcove/internal/workspace"
)

// faulty fails every List or Read of the paths in errs.
type faulty struct {
	workspace.FS
	errs map[string]error
}

func (f faulty) List(ctx context.Context, dir string) ([]workspace.Entry, error) {
	if err := f.errs[dir]; err != nil {
		return nil, err
	}
	return f.FS.List(ctx, dir)
}

func (f faulty) Read(ctx context.Context, path string) ([]byte, error) {
	if err := f.errs[path]; err != nil {
		return nil, err
	}
	return f.FS.Read(ctx, path)
}

func fill(t *testing.T, folder workspace.FS, files map[string]string) workspace.FS {
	t.Helper()
	for name, content := range files {
		for i, r := range name {
			if r == '/' {
				check(t, folder.Mkdir(t.Context(), name[:i], 0))
			}
		}
		check(t, folder.Write(t.Context(), name, []byte(content), 0))
	}
	return folder
}

func project(t *testing.T, files map[string]string, errs map[string]error) *search.Project {
	t.Helper()
	return search.New(statcache.New(faulty{fill(t, workspace.NewMemory(), files), errs}), search.Options{})
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

func TestWalkAppliesRules(t *testing.T) {
	p := project(t, map[string]string{
		".git/info/exclude": "mine\n*.bak", ".gitignore": "*.tmp\nbuild/\nout/*\n!k.bak", "mine": "", "k.bak": "",
		"lib/.gitignore": "!k.tmp", "lib/k.tmp": "", "lib/j.tmp": "", "lib/sub/j.tmp": "", "lib/sub/ok": "",
		"build/a.tmp": "", "build/b": "", "out/c": "", "node_modules/m/i.js": "", "other/.git/HEAD": "", "other/o.tmp": "",
	}, nil)
	for dir, want := range map[string]string{
		"":             ".gitignore k.bak lib/.gitignore lib/k.tmp lib/sub/ok other/o.tmp",
		"lib/sub":      "lib/sub/ok",
		"lib/j.tmp":    "lib/j.tmp",
		"build":        "build/a.tmp build/b",
		"out":          "out/c",
		"node_modules": "node_modules/m/i.js",
	} {
		listing, err := p.Walk(t.Context(), dir)
		check(t, err)
		equal(t, dir, strings.Join(listing.Files, " "), want)
	}
	listing, err := p.Walk(t.Context(), ".")
	check(t, err)
	equal(t, "dirs", listing.Dirs, []string{"lib", "lib/sub", "other", "out"})
	equal(t, "ignored", listing.Ignored, 5)
	equal(t, "skipped", listing.Skipped, search.Skipped{search.Dependencies: {"node_modules"}})
	_, err = p.Walk(t.Context(), ".git/info")
	equal(t, "inside .git", err, search.ErrGit)
}

func TestWalkEntersNodeModulesThatARuleKeeps(t *testing.T) {
	listing, err := project(t, map[string]string{".gitignore": "!node_modules", "node_modules/a": ""}, nil).Walk(t.Context(), ".")
	check(t, err)
	equal(t, "files", listing.Files, []string{".gitignore", "node_modules/a"})
}

func TestWalkPrunesAndOutlivesBadEntries(t *testing.T) {
	deep := strings.Repeat("d/", 65)
	files := map[string]string{".gitignore": "big", "big/a": "", "bad/a": "", "ok/.gitignore": "", deep + "f": ""}
	broken := errors.New("broken")
	listing, err := project(t, files, map[string]error{"big": workspace.ErrNoAccess, "bad": broken, "ok/.gitignore": broken}).Walk(t.Context(), ".")
	check(t, err)
	equal(t, "files", listing.Files, []string{".gitignore", "ok/.gitignore"})
	equal(t, "skipped", listing.Skipped, search.Skipped{search.Unreadable: {"bad", "ok/.gitignore"}, search.TooDeep: {deep[:len(deep)-1]}})
}

func TestLostAccessIsAnError(t *testing.T) {
	for _, lost := range []string{".", "a", "a/b", ".gitignore"} {
		p := project(t, map[string]string{".gitignore": "", "a/b": ""}, map[string]error{lost: workspace.ErrNoAccess})
		if _, err := p.Find(t.Context(), search.Query{Text: "x"}); !errors.Is(err, workspace.ErrNoAccess) {
			t.Errorf("without %s: %v", lost, err)
		}
	}
}
