//go:build unix

package mirror_test

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/bridge/mirror"
	"alcove/internal/workspace"
)

type tree = map[string]string

func must(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T) *mirror.Mirror {
	var store mirror.Store
	m, err := store.Open("p")
	must(t, err)
	t.Cleanup(func() { must(t, store.Close()) })
	return m
}

// update does what a core does before a command, with contents for stamps, and gives the files that were wanted.
func update(t rapid.TB, m *mirror.Mirror, files tree, directories ...string) []string {
	t.Helper()
	listing := bridgeapi.Mirror{Directories: directories}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		listing.Files = append(listing.Files, bridgeapi.Stamped{Path: name, Stamp: files[name]})
	}
	wanted, err := m.Sync(context.Background(), listing)
	must(t, err)
	for _, name := range wanted.Paths {
		must(t, m.Put(context.Background(), bridgeapi.Chunk{Stamped: bridgeapi.Stamped{Path: name, Stamp: files[name]}, Data: []byte(files[name]), Last: true}))
	}
	return wanted.Paths
}

func shell(t *testing.T, m *mirror.Mirror, line string, args ...string) string {
	t.Helper()
	cmd := exec.Command("sh", append([]string{"-ec", line, "sh"}, args...)...)
	cmd.Dir = m.Dir()
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", line, err, output)
	}
	return strings.Join(strings.Fields(string(output)), " ")
}

func want[T comparable](t *testing.T, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Errorf("got %v, want %v", got, wanted)
	}
}

func TestOnlyWhatDiffersIsWanted(t *testing.T) {
	m, files := open(t), tree{"a": "one", "b": "two", "c": "six", "d/e": "ten", "run": "#!/bin/sh\necho ran"}
	want(t, len(update(t, m, files, "empty")), 5)
	want(t, len(update(t, m, files, "empty")), 0)
	want(t, shell(t, m, "test -d empty; test ! -x a; touch c; touch -r a time; printf uno > a; touch -r time a; rm b; ./run"), "ran")
	files["d/e"] = "new"
	want(t, strings.Join(update(t, m, files), " "), "a b d/e")
	want(t, shell(t, m, "cat a b c d/e"), "onetwosixnew")
}

func TestAChangeToALongSettledFileIsNoticed(t *testing.T) {
	m, files := open(t), tree{"a": "one"}
	update(t, m, files)
	must(t, os.Chtimes(filepath.Join(m.Dir(), "a"), time.Time{}, time.Now().Add(-time.Hour)))
	want(t, len(update(t, m, files))+len(update(t, m, files)), 0)
	shell(t, m, "printf uno > a")
	want(t, len(update(t, m, files)), 1)
}

func TestWhatCommandsAddStays(t *testing.T) {
	m := open(t)
	update(t, m, tree{"old/deep/a": "", "kept/a": ""})
	shell(t, m, "mkdir node_modules; touch node_modules/x kept/made")
	update(t, m, nil)
	want(t, shell(t, m, "find . | LC_ALL=C sort"), ". ./kept ./kept/made ./node_modules ./node_modules/x")
}

func TestPlantedLinksAndPipesLeadNowhere(t *testing.T) {
	m, outside := open(t), t.TempDir()
	files := tree{"file": "1", "dir/a": "2", "pipe": "3", "hard": "4", "gone/a": "5", "inner/a": "6"}
	update(t, m, files)
	shell(t, m, `echo mine > "$1/a"; rm -r *; mkdir own; echo own > own/a; mkfifo pipe; ln -s own inner
		ln -s "$1/a" file; ln -s "$1" dir; ln -s "$1" gone; ln "$1/a" hard`, outside)
	for _, name := range []string{"file", "dir", "dir/a", "pipe", "inner/a"} {
		_, readErr := m.Read(t.Context(), bridgeapi.Place{Path: name})
		_, listErr := m.List(t.Context(), bridgeapi.Place{Path: name})
		if !errors.Is(readErr, workspace.ErrLink) || !errors.Is(listErr, workspace.ErrLink) {
			t.Errorf("%s: reading gave %v and listing %v", name, readErr, listErr)
		}
	}
	want(t, errors.Is(m.Put(t.Context(), bridgeapi.Chunk{Stamped: bridgeapi.Stamped{Path: "dir/a"}}), workspace.ErrLink), true)
	delete(files, "gone/a")
	delete(files, "inner/a")
	update(t, m, files)
	want(t, shell(t, m, `cat file dir/a pipe hard own/a "$1/a"`, outside), "1234own mine")
}

func TestBadPathsAreRefusedBeforeAnyChange(t *testing.T) {
	m := open(t)
	update(t, m, tree{"a": "kept"})
	for _, name := range []string{"../x", "/x", "", ".", "b/../x", "b//x", "x\x00", "b"} {
		file := bridgeapi.Stamped{Path: name}
		if _, err := m.Sync(t.Context(), bridgeapi.Mirror{Files: []bridgeapi.Stamped{file}, Directories: []string{"b"}}); err == nil {
			t.Errorf("%q was listed", name)
		}
		if name != "b" && m.Put(t.Context(), bridgeapi.Chunk{Stamped: file}) == nil {
			t.Errorf("%q was put", name)
		}
	}
	want(t, shell(t, m, "ls .. ; ls; cat a"), "workspace a kept")
}

func TestALargeFileTravelsInPieces(t *testing.T) {
	m, data := open(t), bytes.Repeat([]byte{0, 255, 10}, bridgeapi.MaxChunk/2)
	file := bridgeapi.Stamped{Path: "big", Stamp: "1"}
	lacks := func() bool {
		wanted, err := m.Sync(t.Context(), bridgeapi.Mirror{Files: []bridgeapi.Stamped{file}})
		must(t, err)
		return len(wanted.Paths) == 1
	}
	must(t, m.Put(t.Context(), bridgeapi.Chunk{Stamped: file, Data: data[:bridgeapi.MaxChunk]}))
	want(t, lacks(), true)
	want(t, m.Put(t.Context(), bridgeapi.Chunk{Stamped: file, Offset: 5, Last: true}) != nil, true)
	want(t, m.Put(t.Context(), bridgeapi.Chunk{Stamped: bridgeapi.Stamped{Path: "big", Stamp: "2"}, Offset: bridgeapi.MaxChunk}) != nil, true)
	must(t, m.Put(t.Context(), bridgeapi.Chunk{Stamped: file, Offset: bridgeapi.MaxChunk, Data: data[bridgeapi.MaxChunk:], Last: true}))
	want(t, lacks(), false)

	first, err := m.Read(t.Context(), bridgeapi.Place{Path: "big"})
	must(t, err)
	second, err := m.Read(t.Context(), bridgeapi.Place{Path: "big", Offset: int64(len(first.Data))})
	must(t, err)
	if first.Last || !second.Last || first.Stamp != second.Stamp || !bytes.Equal(slices.Concat(first.Data, second.Data), data) {
		t.Errorf("read back %d and %d bytes, stamped %s and %s", len(first.Data), len(second.Data), first.Stamp, second.Stamp)
	}
}

func TestClosingRemovesEvenLockedDirectories(t *testing.T) {
	var store mirror.Store
	m, err := store.Open("p")
	must(t, err)
	other, err := store.Open("q")
	must(t, err)
	want(t, other.Dir() != m.Dir(), true)
	shell(t, m, "mkdir -p a/b; touch a/b/c; chmod 500 a/b; chmod 0 a")
	must(t, store.Close())
	_, err = os.Stat(filepath.Dir(m.Dir()))
	want(t, os.IsNotExist(err), true)
}

func TestTheWorkspaceWinsWhateverCommandsDid(t *testing.T) {
	names := rapid.SampledFrom([]string{"a", "b", "a/a", "a/b", "b/a", "a/a/a", "a-b"})
	contents := rapid.SampledFrom([]string{"", "x", "y", "#!z"})
	m := open(t)
	rapid.Check(t, func(t *rapid.T) {
		files := rapid.MapOf(names, contents).Draw(t, "files")
		for name := range files {
			maps.DeleteFunc(files, func(other, _ string) bool { return strings.HasPrefix(other, name+"/") })
		}
		update(t, m, files)
		victim := filepath.Join(m.Dir(), names.Draw(t, "victim"))
		_ = os.RemoveAll(victim)
		_ = rapid.SampledFrom([]func() error{
			func() error { return nil },
			func() error { return os.WriteFile(victim, []byte("y"), 0o644) },
			func() error { return os.MkdirAll(victim+"/a", 0o755) },
			func() error { return os.Symlink(".", victim) },
		}).Draw(t, "act")()
		update(t, m, files)
		for name, content := range files {
			if chunk, err := m.Read(t.Context(), bridgeapi.Place{Path: name}); err != nil || string(chunk.Data) != content {
				t.Fatalf("%s holds %q, %v", name, chunk.Data, err)
			}
		}
		if again := update(t, m, files); len(again) > 0 {
			t.Fatalf("%q are wanted again", again)
		}
	})
}

func TestARemovedMirrorSaysSoAndIsMadeAgain(t *testing.T) {
	var store mirror.Store
	defer store.Close()
	m, err := store.Open("p")
	must(t, err)
	update(t, m, tree{"a": "one"})
	must(t, os.RemoveAll(m.Dir()))
	if _, err := m.Sync(t.Context(), bridgeapi.Mirror{}); err == nil || !strings.Contains(err.Error(), "pair again") {
		t.Errorf("got %v", err)
	}
	m, err = store.Open("p")
	must(t, err)
	want(t, len(update(t, m, tree{"a": "one"})), 1)
}
