package preview_test

import (
	"errors"
	"fmt"
	"path"
	"testing"

	"pgregory.net/rapid"

	"alcove/internal/platform/store"
	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
	"alcove/internal/workspace/preview"
)

var names = []string{"a", "b", "a/x", "a/y", "b/x", "a/x/z", "c"}

func spell(t *rapid.T, files workspace.FS) (all string) {
	for _, name := range append([]string{"."}, names...) {
		entries, listErr := files.List(t.Context(), name)
		data, readErr := files.Read(t.Context(), name)
		part, _ := workspace.ReadRange(t.Context(), files, name, 1, 2)
		info, statErr := files.Stat(t.Context(), name)
		all += fmt.Sprintln(name, entries, listErr, string(data), string(part), readErr, info.Kind, info.Size, statErr)
	}
	return all
}

func drawChange(t *rapid.T, files workspace.FS) (_ journal.Change, possible bool) {
	name, other := rapid.SampledFrom(names).Draw(t, "path"), rapid.SampledFrom(names).Draw(t, "other")
	before, _, _ := journal.Inspect(t.Context(), files, name)
	source, _, _ := journal.Inspect(t.Context(), files, other)
	_, err := files.Stat(t.Context(), name)
	free := errors.Is(err, workspace.ErrNotFound)
	switch rapid.IntRange(0, 4).Draw(t, "kind") {
	case 0:
		data := fmt.Appendf(nil, "%s %d", path.Base(name), rapid.Int().Draw(t, "content"))
		return journal.Change{Path: name, Before: before, After: journal.VersionOf(data, 0), Data: data}, free || before.IsFile()
	case 1:
		return journal.Change{Path: name, From: other}, free && source.IsFile()
	case 2:
		return journal.Change{Path: name, Source: other, After: source}, free && source.IsFile()
	case 3:
		return journal.Change{Path: name, After: journal.Directory(0)}, free
	}
	return journal.Change{Path: name, Before: before}, before.Hash != ""
}

func TestAPreviewShowsWhatTheJournalWouldLeave(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ctx, base, applied := t.Context(), workspace.NewMemory(), workspace.NewMemory()
		for _, files := range []workspace.FS{base, applied} {
			if err := errors.Join(files.Mkdir(ctx, "a", 0), files.Write(ctx, "a/x", []byte("first"), 0), files.Write(ctx, "b", []byte("second"), 0)); err != nil {
				t.Fatal(err)
			}
		}
		original, shown, history := spell(t, base), preview.Of(base), journal.New(applied, store.NewMemory(), "p", journal.DefaultLimits)
		for range 30 {
			change, possible := drawChange(t, applied)
			if !possible {
				continue
			}
			if _, err := history.Apply(ctx, "turn", []journal.Change{change}); err != nil {
				t.Fatal(err)
			}
			shown.Stage(ctx, []journal.Change{change})
			if got, want := spell(t, shown), spell(t, applied); got != want || spell(t, base) != original {
				t.Fatalf("after %+v the preview has\n%s\nwant\n%s", change, got, want)
			}
		}
	})
}
