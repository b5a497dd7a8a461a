//go:build !js

package history

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"alcove/internal/index/git"
	"alcove/internal/index/git/gittest"
	"alcove/internal/index/git/repo"
	"alcove/internal/workspace"
)

type action func(context.Context, *repo.Repo, git.Request) (string, error)

func ask(ctx context.Context, files workspace.FS, do action, request git.Request) (string, error) {
	r, err := repo.Open(ctx, files, ".")
	if err != nil {
		return "", err
	}
	return do(ctx, r, request)
}

// wantWords looks for each of words in the answer or its error. A word after "!" must not be there.
func wantWords(t *testing.T, g *gittest.Repo, do action, request git.Request, words ...string) {
	t.Helper()
	got, err := ask(t.Context(), g.FS(), do, request)
	if err != nil {
		got = "error: " + err.Error()
	}
	for _, word := range words {
		if bare, unwanted := strings.CutPrefix(word, "!"); strings.Contains(got, bare) == unwanted {
			t.Errorf("%+v: want %q in:\n%s", request, word, got)
		}
	}
}

func TestLogEqualsGits(t *testing.T) {
	for seed := range uint64(8) {
		g := gittest.New(t)
		g.RandomHistory(seed, 50, seed%2 == 1)
		g.Git("repack", "-qad")
		files := g.FS()
		for _, rev := range []string{"HEAD", "c40", "c20..HEAD", "c35..c44", "c47..", "HEAD..c30"} {
			for _, within := range []string{".", "a.txt", "d", "d/e/c.txt"} {
				args := []string{"log", "--format=%h %as %an: %s", rev}
				if within != "." {
					args = append(args, "--", within)
				}
				want := g.Line(args...)
				got, err := ask(t.Context(), files, Log, git.Request{Rev: rev, Path: within})
				if err != nil || got != want && (want != "" || !strings.HasPrefix(got, "No commits")) {
					t.Errorf("seed %d, %s, %s: %v\n%s\nbut git has\n%s", seed, rev, within, err, got, want)
				}
			}
		}
	}
}

func TestPagesFitAndAddUpToTheWhole(t *testing.T) {
	g := gittest.New(t)
	g.RandomHistory(1, 80, false)
	g.Write("long.txt", strings.Repeat("some line\n\n", 300))
	g.Commit("long")
	for rev, do := range map[string]action{"main": Log, "HEAD": Show, "HEAD:long.txt": Show} {
		whole, err := ask(t.Context(), g.FS(), do, git.Request{Rev: rev, Budget: 1 << 20})
		if err != nil {
			t.Fatal(err)
		}
		request, joined := git.Request{Rev: rev, Budget: 700}, ""
		for more := true; more; {
			page, err := ask(t.Context(), g.FS(), do, request)
			if err != nil || len(page) > request.Budget {
				t.Fatalf("%+v: %d bytes, %v", request, len(page), err)
			}
			if first, rest, _ := strings.Cut(page, "\n"); strings.HasSuffix(first, ", continued]") {
				page = rest
			}
			var call string
			page, call, more = strings.Cut(page, "[Cut here. For more, call git with ")
			if err := json.NewDecoder(strings.NewReader(call)).Decode(&request); more && err != nil {
				t.Fatal(err)
			}
			joined += page
		}
		if request.Page < 3 || joined != whole {
			t.Errorf("%s in %d pages:\n%s\nbut whole:\n%s", rev, request.Page, joined, whole)
		}
		request.Page++
		wantWords(t, g, do, request, "error: there is no page")
	}
}

func TestShow(t *testing.T) {
	g := gittest.New(t)
	wantWords(t, g, Log, git.Request{}, "main has no commits yet", "!error")
	wantWords(t, g, Show, git.Request{}, "main has no commits yet", "!error")
	g.Shell("mkdir d; seq 20 > d/a; echo old > gone; echo x > run; echo K=canary1 > .env")
	g.Commit("first")
	g.Shell(`seq 21 > d/a; rm gone; chmod +x run; echo K=canary2 > .env; printf '\0\1' > bin; echo K=sample > .env.example`)
	id := g.Commit("second\x1b[2J\n\nThe body.")
	g.Git("tag", "-am", "Released.", "v1")

	wantWords(t, g, Show, git.Request{Rev: "v1"}, "tag v1", "Released.", "commit "+id, "Author: Tester <tester@example.com>",
		"Date: "+g.Line("log", "-1", "--format=%ai"), "    The body.", "Files changed: 6\nM .env\nA .env.example\nA bin\nM d/a\nD gone\nM run",
		"--- a/d/a\n+++ b/d/a\n@@ -18,3 +18,4 @@\n 18\n 19\n 20\n+21", "+++ /dev/null\n@@ -1 +0,0 @@\n-old",
		"Binary file", "from 100644 to 100755", "Withheld", "+K=sample", "!canary", "!\x1b")
	wantWords(t, g, Show, git.Request{Path: "d"}, "+21", "!gone")
	wantWords(t, g, Show, git.Request{Path: "none"}, "did not change none")
	wantWords(t, g, Show, git.Request{Rev: "HEAD~:gone"}, "old", "!commit")
	wantWords(t, g, Show, git.Request{Rev: "HEAD:"}, "bin\nd/\nrun")
	wantWords(t, g, Show, git.Request{Rev: "HEAD:gone"}, "error: gone is not in commit")
	wantWords(t, g, Show, git.Request{Rev: "HEAD:bin"}, "binary")
	wantWords(t, g, Show, git.Request{Allowed: []string{".env"}}, "-K=canary1\n+K=canary2")
	for _, rev := range []string{"HEAD:.env", "HEAD:d/../.env", "HEAD:.env/", "HEAD:./.env/."} {
		wantWords(t, g, Show, git.Request{Rev: rev}, "Withheld", "!canary")
	}
	wantWords(t, g, Show, git.Request{Rev: g.Line("rev-parse", "HEAD:.env")}, "is a blob, not a commit", "!canary")

	shallow := gittest.Empty(t)
	shallow.Git("clone", "-q", "--depth=1", "file://"+g.Dir, ".")
	wantWords(t, shallow, Log, git.Request{}, "second", "shallow clone: the history before "+id[:7], "!first")
	wantWords(t, shallow, Show, git.Request{}, "shallow clone", "A d/a")
	wantWords(t, shallow, Show, git.Request{Rev: "HEAD~1"}, "where this shallow clone ends")

	stopped, stop := context.WithCancel(t.Context())
	stop()
	if _, err := ask(stopped, g.FS(), Log, git.Request{}); !errors.Is(err, context.Canceled) {
		t.Errorf("a stopped log gave %v", err)
	}
}

// inMemory copies a directory, and names its files.
func inMemory(t *testing.T, dir string) (files *workspace.Memory, names []string) {
	t.Helper()
	files = workspace.NewMemory()
	err := fs.WalkDir(os.DirFS(dir), ".git", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return errors.Join(err, files.Mkdir(t.Context(), name, 0))
		}
		data, err := os.ReadFile(path.Join(dir, name))
		names = append(names, name)
		return errors.Join(err, files.Write(t.Context(), name, data, 0))
	})
	if err != nil {
		t.Fatal(err)
	}
	return files, names
}

func TestDamageGivesAnErrorOrTheRightAnswer(t *testing.T) {
	g := gittest.New(t)
	g.RandomHistory(2, 25, false)
	g.Shell("git -c repack.writeBitmaps=false gc -q; git reset -q --hard; echo more >> a.txt; git add -A; git commit -qm loose")
	files, names := inMemory(t, g.Dir)
	answers := func() (string, error) {
		log, errLog := ask(t.Context(), files, Log, git.Request{Rev: "c2..HEAD", Path: "d"})
		show, errShow := ask(t.Context(), files, Show, git.Request{Rev: "HEAD~2"})
		last, errLast := ask(t.Context(), files, Show, git.Request{})
		return log + show + last, errors.Join(errLog, errShow, errLast)
	}
	want, err := answers()
	if err != nil {
		t.Fatal(err)
	}
	random, refused := rand.New(rand.NewPCG(1, 1)), 0
	for _, name := range names {
		sound, _ := files.Read(t.Context(), name)
		for round := range min(len(sound), 150) / 2 {
			data := slices.Clone(sound)
			if data[random.IntN(len(data))] ^= byte(1 + random.IntN(255)); round%10 == 0 {
				data = data[:random.IntN(len(data))]
			}
			_ = files.Write(t.Context(), name, data, 0)
			got, err := answers()
			if err != nil {
				refused++
			}
			// Refs have no checksum, so a damaged one may read as another, or as none.
			if !strings.HasPrefix(name, ".git/objects/") {
				continue
			}
			if said := fmt.Sprint(err, got); (err != nil || got != want) && !strings.Contains(said, ".git/objects/") {
				t.Fatalf("damage to %s gave %s", name, said)
			}
		}
		_ = files.Write(t.Context(), name, sound, 0)
	}
	if refused < 100 {
		t.Errorf("only %d kinds of damage were noticed", refused)
	}
}
