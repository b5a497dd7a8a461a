package tool

import (
	"context"
	"slices"
	"strings"
	"testing"

	"alcove/internal/platform/store"
	"alcove/internal/policy"
	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
	"alcove/internal/workspace/photo/phototest"
)

func (b *bench) undoes(files map[string]string) {
	b.t.Helper()
	if outcome, err := b.env.Journal.Undo(b.t.Context(), journal.Selection{}); err != nil || len(outcome.Left) > 0 {
		b.t.Fatal(outcome, err)
	}
	b.holdsAll(files)
}

func TestPhotosAreSortedByTheYearTheyWereTaken(t *testing.T) {
	files := map[string]string{"a.JPG": phototest.JPEG("2012:12:31 23:59:00"), "b.jpg": "no date", ".c.jpg": "c", "site/d.jpg": "d", "Photos/2012/e.jpg": "e"}
	b := datedBench(t, files, map[string]string{"b.jpg": "2019-12-31 23:00:00"})
	b.says("file", `{"action": "move", "path": "*.jpg", "to": "photos/{year}/{name}"}`, true,
		"Moved 2 files into Photos/2012/ (1), Photos/2020/ (1).", "1 by when the photo was taken, 1 by", `"**/*.jpg"`, "dot takes them: .c.jpg")
	b.holdsAll(map[string]string{"Photos/2012/a.JPG": files["a.JPG"], "Photos/2020/b.jpg": "no date", "site/d.jpg": "d", ".c.jpg": "c"})
	b.holds("a.JPG", absent)
	b.says("file", `{"action": "move", "path": "Photos/20??/[ab].jpg", "to": "photos/{year}"}`, false, "already at")
	b.undoes(files)
	b.holds("Photos/2020", absent)
}

func TestWhatToMeansForManyFiles(t *testing.T) {
	for to, want := range map[string]string{
		"out/": "out/a.b.TXT out/c", "out": "out/a.b.TXT out/c", ".": "a.b.TXT c", `out\\{path}`: "out/a.b.TXT out/sub/c",
		"{ext}": "txt/a.b.TXT no extension/c", "{stem}.md": "a.b.md c.md", "{name}.bak": "a.b.TXT.bak c.bak",
		"{name}-old.{ext}": "a.b-old.TXT c-old", "{stem}{ext}": "a.b.TXT c", "{name}-old.txt": "a.b-old.txt c-old.txt",
		"{folder}-{filename}": "in-a.b.TXT sub-c", "{date}/{n}.{ext}": "2019-05-04/1.TXT 2020-06-07/2", "{YYYY}.{month}": "2019.05/a.b.TXT 2020.06/c",
		"{year}/real/": "{year}/real/a.b.TXT {year}/real/c",
	} {
		files := map[string]string{"in/a.b.TXT": "a", "in/sub/c": "c"}
		if strings.Contains(want, "real") {
			files["{year}/x"] = ""
		}
		b := datedBench(t, files, map[string]string{"in/a.b.TXT": "2019-05-04 10:00:00", "in/sub/c": "2020-06-07 10:00:00"})
		b.says("file", `{"action": "copy", "path": "in/**", "to": "`+to+`"}`, true, "Copied 2 files")
		first, second, _ := strings.Cut(want, " ")
		b.holdsAll(map[string]string{first: "a", second: "c"})
		b.undoes(files)
	}
}

func TestEveryClashIsNamedAndNothingMoves(t *testing.T) {
	files := map[string]string{"a/r.txt": "1", "b/R.txt": "2", "a/s.txt": "3", "all/S.TXT": "4", "a/t.txt": "5", "a/u.txt": "6", "all/u.txt/x": "7", "t": "8"}
	b := newBench(t, files)
	b.says("file", `{"action": "move", "path": "[ab]/*.txt", "to": "all/"}`, false,
		"a/r.txt, b/R.txt would share the name all/r.txt", "a/s.txt cannot go to all/s.txt, since all/S.TXT exists", "since all/u.txt exists", "!a/t.txt")
	for args, why := range map[string]string{
		`"path": "a/*", "to": "{stem}/"`: "since t is no directory", `"path": "a/*", "to": "one.txt"`: "would share", `"path": "a/*", "to": "t"`: "is a file",
		`"path": "a/*", "to": "{size}/"`: "{year}", `"path": "a/*", "to": "*.md"`: "{stem}", `"path": "a/*", "to": "../"`: "outside",
		`"path": "a/*", "to": ".git/{name}"`: ".git", `"path": "a/*", "to": "{name}.crswap"`: "does not allow", `"path": "a/*"`: "to is missing",
		`"path": "a", "to": "x/{year}/"`: `"a/*"`, `"path": "*.txt", "to": "x/"`: `"**/*.txt"`, `"path": "a*", "to": "x/"`: "Folders that match",
		`"path": "a/*.text", "to": "x/"`: "Nearest",
	} {
		b.says("file", `{"action": "move", `+args+`}`, false, why)
	}
	b.holdsAll(files)
}

func TestARealNameWinsOverAPattern(t *testing.T) {
	b := newBench(t, map[string]string{"a[1].txt": "real", "a1.txt": "1", "*.txt": "star", "[id]/p.tsx": "p", "i/q.tsx": "q", "{name}.md": "n"})
	b.says("file", `{"action": "delete", "path": "a[1].txt"}`, true, "Deleted a[1].txt.")
	b.says("file", `{"action": "delete", "path": "a[1].txt"}`, false, "does not exist")
	b.says("file", `{"action": "delete", "path": "*.txt"}`, true, "Deleted *.txt.")
	b.says("file", `{"action": "delete", "path": "[id]/*.tsx"}`, true, "Deleted 1 file: [id]/p.tsx.")
	b.says("file", `{"action": "move", "path": "{name}.md", "to": "old/{name}.md"}`, true)
	b.says("file", `{"action": "copy", "path": "a1.txt", "to": "{guid}.txt"}`, true)
	b.says("file", `{"action": "copy", "path": "a1.txt", "to": "{ext}/{name}"}`, true)
	b.holdsAll(map[string]string{"a1.txt": "1", "i/q.tsx": "q", "old/{name}.md": "n", "{guid}.txt": "1", "txt/a1.txt": "1"})
}

// caseBlind finds a file under its name in capitals, and so will not rename it to the same name in small letters.
type caseBlind struct{ workspace.FS }

func (c caseBlind) Stat(ctx context.Context, name string) (workspace.Info, error) {
	if info, err := c.FS.Stat(ctx, strings.ToUpper(name)); err == nil {
		return info, nil
	}
	return c.FS.Stat(ctx, name)
}

func (c caseBlind) Rename(ctx context.Context, from, to string) error {
	if workspace.Exists(ctx, c, to) {
		return workspace.ErrExists
	}
	return c.FS.Rename(ctx, from, to)
}

func TestManyFilesAreRespelledOnADiskThatIgnoresCase(t *testing.T) {
	files := map[string]string{"1.JPG": "1", "2.JPG": "2"}
	b := newBench(t, files)
	b.env.Files = caseBlind{b.env.Files}
	b.env.Journal = journal.New(b.env.Files, store.NewMemory(), "project", journal.DefaultLimits)
	b.says("file", `{"action": "move", "path": "*.JPG", "to": "{stem}.jpg"}`, true, "Moved 2 files")
	b.holdsAll(map[string]string{"1.jpg": "1", "2.jpg": "2"})
	b.holds("1.JPG", absent)
	b.undoes(files)
}

func TestAGlobMeetsTheGuards(t *testing.T) {
	b := newBench(t, map[string]string{"a.pem": "key", "b.sh": "echo", ".git/config": "c"})
	plan, err := b.plan("file", `{"action": "move", "path": "*", "to": ".husky/{stem}"}`)
	for _, need := range []policy.Need{secretNeed("a.pem"), {Scope: policy.RunsLater, Target: ".husky/b"}} {
		if err != nil || !slices.Contains(plan.Needs, need) {
			t.Fatalf("the plan needs %v, %v", plan.Needs, err)
		}
	}
	b.put("b.sh", "rm")
	if _, err := plan.Apply(t.Context()); err == nil {
		t.Error("a script was moved that the user had not seen")
	}
	b.says("file", `{"action": "delete", "path": ".g*/*"}`, false, "no file matches")
	b.says("file", `{"action": "delete", "path": ".git/*"}`, false, ".git")
}
