package app_test

import (
	"context"
	"errors"
	"testing"

	"alcove/internal/workspace"
)

func into(directory string, paths ...string) object {
	return object{"paths": paths, "directory": directory}
}

func TestSeveralAreMovedAsOneTurnOrNotAtAll(t *testing.T) {
	before := files{"a.txt": "a", "[b].txt": "b", "dir/c.txt": "c", "dir/a.txt": "twin", "old/A.TXT": "old", "old/d.txt": "d", ".git/HEAD": "x"}
	w := newWorld(t, before)
	c := w.open("read-only")
	c.refused("files.moveInto", into("old", "[b].txt", "a.txt"), "nothing was moved", "old/A.TXT exists")
	c.refused("files.moveInto", into("new", "a.txt", "dir/a.txt"), "would share the name")
	c.refused("files.moveInto", into("dir/deep", "a.txt", "dir"), "inside itself")
	c.refused("files.moveInto", into("a.txt", "dir"), "no directory")
	c.refused("files.moveInto", into("dir", "[b].txt", "gone.txt"), "gone.txt")
	c.refused("files.moveInto", into("dir", "[b].txt", ".git"), ".git")
	c.refused("files.moveInto", into(".git", "a.txt"), ".git")
	c.refused("files.moveInto", into("..", "a.txt"), "outside")
	c.refused("files.moveInto", into("dir", ""), "inside itself")
	c.gives("files.moveInto", into("", "a.txt"), `"moves":[]`)
	w.holdsAll(before)

	turn := c.gives("files.moveInto", into("old", "dir/c.txt", "dir", "[b].txt", "[b].txt", "old/d.txt"),
		`"moves":[{"from":"[b].txt","to":"old/[b].txt"},{"from":"dir","to":"old/dir"}]`)["turn"]
	w.holdsAll(files{"old/[b].txt": "b", "old/dir/c.txt": "c", "old/d.txt": "d", "[b].txt": absent, "dir/c.txt": absent})
	c.do("undo", object{"turn": turn}, nil)
	w.holdsAll(before)
	w.holds("old/dir/c.txt", absent)
}

// lockedDisk cannot move one path, as when another program has it open.
type lockedDisk struct {
	workspace.FS
	locked string
}

func (d lockedDisk) Rename(ctx context.Context, from, to string) error {
	if from == d.locked {
		return errors.New("it is in use")
	}
	return d.FS.Rename(ctx, from, to)
}

func TestAMoveThatStopsPartWayCanBeUndone(t *testing.T) {
	before := files{"a.txt": "a", "dir/b.txt": "b"}
	w := newWorld(t, before)
	w.wrap = func(disk workspace.FS) workspace.FS { return lockedDisk{disk, "dir"} }
	c := w.open("ask")
	turn := c.gives("files.moveInto", into("new", "a.txt", "dir"), "it is in use", `"moves":[{"from":"a.txt","to":"new/a.txt"}]`)["turn"]
	c.do("undo", object{"turn": turn}, nil)
	w.holdsAll(before)
}

func TestTheSearchFilterTakesADirectory(t *testing.T) {
	w := newWorld(t, files{"src/a.md": "x", "src/lib/b.go": "x", "other/src/c.md": "x", "src.md": "x", "Bills [2026]/d.txt": "x"})
	c := w.open("ask")
	for filter, want := range map[string][]string{
		"src": {`"total":2`, "src/a.md", "src/lib/b.go"}, " ./src/ ": {`"total":2`}, "/src": {`"total":2`}, `src\lib`: {`"total":1`},
		"lib": {`"total":1`, "b.go"}, "lib/": {`"total":1`}, "c.md": {`"total":1`}, "Bills [2026]": {`"total":1`, "d.txt"},
		"*.md": {`"total":3`}, "src/*.md": {`"total":1`}, "sr": {`"total":0`}, "": {`"total":5`},
	} {
		c.gives("files.search", object{"query": "x", "glob": filter}, want...)
	}
}

func TestAnAttachmentIsSentWithItsUnsavedTyping(t *testing.T) {
	w := newWorld(t, files{"a.py": "stale = 1\n", "b.md": "Saved words\n", "c.md": "", ".env": "A=1\n"}, finished)
	c := w.open("ask")
	c.do("prompt", object{"text": "Look", "attachments": []string{"./a.py", "a.py", "b.md", ".env"}, "unsaved": []object{
		{"path": "a.py", "text": "fresh = 2\ntoken = \"Hq7Lm3Vb9Tz2Xw5\"\n"}, {"path": "c.md", "text": "Not attached"}, {"path": ".env", "text": "MODE=canary\n"},
	}}, nil)
	w.told(1, "fresh = 2", "Saved words", "!stale", "!Hq7L", "!canary", "!Not attached")
	wantText(t, c.attachments(), "b.md whole \na.py with unsaved changes whole \n.env with unsaved changes none")
}
