package tool

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"alcove/internal/platform/store"
	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
)

func TestADirectoryMovesWholeWithItsLinksAndLargeFiles(t *testing.T) {
	b := newBench(t, map[string]string{"d/film": "", "readme": "r"})
	if err := errors.Join(os.Truncate(filepath.Join(b.dir, "d/film"), 2<<30), os.Symlink("film", filepath.Join(b.dir, "d/link"))); err != nil {
		t.Fatal(err)
	}
	b.says("file", `{"action": "move", "path": "d", "to": "e"}`, true, "Moved d/ (1 file) to e.", "!copied")
	if info, err := os.Stat(filepath.Join(b.dir, "e/link")); err != nil || info.Size() != 2<<30 {
		t.Errorf("the link leads to %v, %v", info, err)
	}
	b.says("file", `{"action": "move", "path": "readme", "to": "README"}`, true, "Moved readme to README.")
	b.holds("README", "r")
}

// browserLike renames no directory, and no Python file.
type browserLike struct{ workspace.FS }

func (l browserLike) Rename(ctx context.Context, from, to string) error {
	if info, _ := l.Stat(ctx, from); info.Kind == workspace.Dir || strings.HasSuffix(from, ".py") {
		return workspace.ErrCannotRename
	}
	return l.FS.Rename(ctx, from, to)
}

func TestAMoveSaysWhatWasCopiedAndWhatIsLeft(t *testing.T) {
	b := newBench(t, map[string]string{"d/a.py": "a", "d/sub/b": "b", "d/sub/hidden.crswap": "h"})
	b.env.Files = browserLike{b.env.Files}
	b.env.Journal = journal.New(b.env.Files, store.NewMemory(), "project", journal.DefaultLimits)
	b.says("file", `{"action": "move", "path": "d", "to": "e"}`, true, "Only partly done", "left in d/sub/,", "No rename was possible for e/a.py,")
	b.holds("e/a.py", "a")
	b.holds("e/sub/b", "b")
	if outcome, err := b.env.Journal.Undo(t.Context(), journal.Selection{}); err != nil || len(outcome.Left) > 0 {
		t.Fatal(outcome, err)
	}
	b.holds("d/a.py", "a")
	b.holds("d/sub/b", "b")
	b.holds("e", absent)
}

func TestAChangeThatStopsPartWayNamesWhatItDid(t *testing.T) {
	b := newBench(t, map[string]string{"a": "old\n", "b": "old\n", "c": "old\n"})
	plan, err := b.plan("replace_everywhere", `{"old_string": "old", "new_string": "new"}`)
	if err != nil {
		t.Fatal(err)
	}
	b.put("c", "mine\n")
	if result, err := plan.Apply(t.Context()); err == nil || !strings.Contains(err.Error(), "2 of 3 files done (a, b)") || len(result.Diffs) != 2 {
		t.Errorf("it gave %v, %v", result.Diffs, err)
	}
}
