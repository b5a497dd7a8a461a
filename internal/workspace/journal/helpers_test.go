package journal

import (
	"context"
	"fmt"
	"maps"
	"path"
	"testing"

	"alcove/internal/platform/store"
	"alcove/internal/workspace"
)

// failer is the part of testing.T that rapid.T has too.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
	Context() context.Context
}

// rig is a folder and its journal.
type rig struct {
	*Journal
	t failer
}

func newRig(t failer, files workspace.FS, contents map[string]string) rig {
	t.Helper()
	r := rig{New(files, store.NewMemory(), "p", DefaultLimits), t}
	for name, content := range contents {
		r.userSaves(name, content)
	}
	return r
}

func openDisk(t *testing.T, dir string) workspace.FS {
	t.Helper()
	disk, err := workspace.OpenDisk(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = disk.Close() })
	return disk
}

func (r rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatalf("%v", err)
	}
}

func (r rig) userSaves(name, content string) {
	r.t.Helper()
	ctx := r.t.Context()
	r.must(r.eachMissingParent(ctx, name, map[string]bool{}, func(dir string) error { return r.files.Mkdir(ctx, dir, 0) }))
	r.must(r.files.Write(ctx, name, []byte(content), 0o755))
}

func (r rig) version(name string) Version {
	r.t.Helper()
	version, _, err := Inspect(r.t.Context(), r.files, name)
	r.must(err)
	return version
}

func (r rig) writing(name, content string) []Change {
	before := r.version(name)
	return []Change{{Path: name, Before: before, After: VersionOf([]byte(content), before.Mode), Data: []byte(content)}}
}

func (r rig) deleting(name string) []Change { return []Change{{Path: name, Before: r.version(name)}} }

func (r rig) moving(from, to string) []Change {
	return []Change{{Path: to, From: from}}
}

func (r rig) do(turn string, changes []Change) {
	r.t.Helper()
	_, err := r.Apply(r.t.Context(), turn, changes)
	r.must(err)
}

func (r rig) undo(what Selection) Outcome {
	r.t.Helper()
	outcome, err := r.Undo(r.t.Context(), what)
	r.must(err)
	return outcome
}

func (r rig) redo(what Selection) Outcome {
	r.t.Helper()
	outcome, err := r.Redo(r.t.Context(), what)
	r.must(err)
	return outcome
}

// snapshot gives every path with its bytes and whether it may be run.
func (r rig) snapshot() map[string]string {
	found := map[string]string{}
	var walk func(dir string)
	walk = func(dir string) {
		entries, err := r.files.List(r.t.Context(), dir)
		r.must(err)
		for _, entry := range entries {
			name := path.Join(dir, entry.Name)
			version, data, err := Inspect(r.t.Context(), r.files, name)
			r.must(err)
			if found[name] = fmt.Sprintf("%t %q", version.Mode&0o100 != 0, data); !version.IsFile() {
				found[name] = "directory"
				walk(name)
			}
		}
	}
	walk(".")
	return found
}

func (r rig) wantSnapshot(when string, want map[string]string) {
	r.t.Helper()
	if got := r.snapshot(); !maps.Equal(got, want) {
		r.t.Fatalf("%s the folder holds\n%v, want\n%v", when, got, want)
	}
}

// want takes pairs of a path and its content, with "-" for absent.
func (r rig) want(pairs ...string) {
	r.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		got, err := r.files.Read(r.t.Context(), pairs[i])
		if err != nil {
			got = []byte("-")
		}
		if string(got) != pairs[i+1] {
			r.t.Fatalf("%s holds %q, want %q", pairs[i], got, pairs[i+1])
		}
	}
}
