//go:build !js

package repo

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"alcove/internal/index/git/gittest"
)

func TestFindingTheRepository(t *testing.T) {
	const version1 = "git config core.repositoryformatversion 1; "
	for _, c := range []struct {
		script, dir string
		err         error
		words       string
	}{
		{"mkdir sub", "sub", ErrNone, "open the folder"},
		{"mv .git data; echo 'gitdir: data' > .git", ".", nil, ""},
		{`git worktree add -q w; printf 'gitdir: ..\\.git\\worktrees\\w\r\n' > w/.git`, "w", nil, ""},
		{"git worktree add -q w", "w", ErrUnsupported, "outside the folder"},
		{"rm -rf .git; echo 'gitdir: ../.git/modules/m' > .git", ".", ErrUnsupported, "outside the folder"},
		{"rm -rf .git; echo what > .git", ".", ErrDamaged, ".git"},
		{"mv .git data; ln -s data .git", ".", ErrUnsupported, "symbolic link"},
		{"rm .git/HEAD", ".", ErrDamaged, ".git/HEAD"},
		{"echo 'ref: ../../x' > .git/HEAD", ".", ErrDamaged, ".git/HEAD"},
		{"echo 'ref: refs/heads/main' > .git/refs/heads/main", ".", ErrDamaged, "circle"},
		{"git config include.path config", ".", ErrDamaged, "too many"},
		{version1 + "git config extensions.worktreeConfig true", ".", nil, ""},
		{version1 + "git config Extensions.refStorage reftable", ".", ErrUnsupported, "reftable"},
		{version1 + "git config extensions.novel yes", ".", ErrUnsupported, "novel"},
		{"git config extensions.novel yes", ".", nil, ""},
		{"git clone -q --shared . s", "s", ErrUnsupported, "alternates"},
		{"git config uploadpack.allowFilter true; git clone -qn --filter=blob:none file://$PWD p", "p", ErrMissing, "partial clone"},
		{"rm -rf .git/objects/??", ".", ErrMissing, ".git/objects/"},
	} {
		t.Run(c.script, func(t *testing.T) {
			g := gittest.New(t)
			g.Shell("echo a > a; git add a; git commit -qm one; " + c.script)
			r, err := Open(t.Context(), g.FS(), c.dir)
			if err == nil {
				_, err = r.Resolve(t.Context(), "HEAD:a")
			}
			if err == nil {
				_, err = r.Blob(t.Context(), r.Hash(KindBlob, []byte("a\n")))
			}
			wantError(t, err, c.err, c.words)
		})
	}
}

func TestConfigEqualsGits(t *testing.T) {
	g := gittest.New(t)
	g.Write(".git/more", "[core]\nautocrlf = input\n")
	g.Write(".git/config", "\ufeff# note\r\n[Core] AutoCRLF = true ; why\r\n\tflag\n\tempty =\n[include]\npath = more\n"+
		"[remote \"Or.\\\"g\"]\n url = \" a#b \" c\\\n  d\\t\\\\  \n[old.Style]\nk=1\nk=off")
	config, err := open(t, g.FS()).Config(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, key := range []string{"core.autoCRLF", "core.empty", `remote.Or."g.URL`, "old.style.k"} {
		if got, set := config.Get(key); !set || got+"\n" != g.Git("config", key) {
			t.Errorf("%s is %q, and git has %q", key, got, g.Git("config", key))
		}
	}
	if !config.Bool("core.flag", false) || config.Bool("core.empty", true) || config.Bool("old.style.k", true) || !config.Bool("no.such", true) {
		t.Error("a boolean is wrong")
	}
}

func TestHeadAndOperation(t *testing.T) {
	g := gittest.New(t)
	r := open(t, g.FS())
	const change = "echo %s > a; git add a; git commit -qm x; "
	for _, c := range []struct{ script, branch, operation string }{
		{"true", "main", ""},
		{fmt.Sprintf(change, "1") + "git gc -q", "main", ""},
		{fmt.Sprintf(change, "2"), "main", ""},
		{"git checkout -q HEAD~", "", ""},
		{"git checkout -qb t/x; " + fmt.Sprintf(change, "3") + "! git merge main", "t/x", "merging"},
		{"git merge --abort; ! git rebase main", "", "rebasing"},
		{"git rebase --abort; ! git cherry-pick main", "t/x", "cherry-picking"},
		{"git cherry-pick --abort; git format-patch -1 --stdout main > p; ! git am p", "t/x", "applying patches"},
	} {
		g.Shell(c.script)
		digits, _ := g.Try("rev-parse", "-q", "--verify", "HEAD")
		id, _ := parseID(strings.TrimSpace(digits), sha1Size)
		head, errHead := r.Head(t.Context())
		operation, err := r.Operation(t.Context())
		if err = errors.Join(errHead, err); err != nil || head != (Head{c.branch, id, id == "", c.branch == ""}) || operation != c.operation {
			t.Errorf("after %s: %+v, %q, %v", c.script, head, operation, err)
		}
	}
}

func TestRevisionsEqualGits(t *testing.T) {
	g := gittest.New(t)
	g.RandomHistory(5, 30, false)
	g.Shell(`git tag -am note v1 c20; git tag -am outer v2 v1; git branch c7 c9; git branch config c3
		git update-ref refs/remotes/origin/dev c11; git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/dev`)
	r := open(t, g.FS())
	id := g.Line("rev-parse", "c12")
	for _, script := range []string{"true", "git gc -q; git branch -f config c4"} {
		g.Shell(script)
		for rev := range strings.FieldsSeq(`HEAD @ main heads/main refs/heads/main c7 config v1 v2 v2^{} v2^0 v2~2 v1^{tree} origin origin/dev
			@~ HEAD^^ HEAD~3^ HEAD^2 HEAD~1^2 HEAD~2^2 HEAD^9 HEAD~999 HEAD~x HEAD:d HEAD:a.txt HEAD:none v1: none ../config index refs refs/heads ` +
			id + " " + id[:7] + " " + id[:6] + "~1 " + strings.ToUpper(id[:9])) {
			want, refused := g.Try("rev-parse", "-q", "--verify", rev)
			got, err := r.Resolve(t.Context(), rev)
			if refused != nil && !errors.Is(err, ErrRevision) || refused == nil && got.String()+"\n" != want {
				t.Errorf("%s is %s, %v, and git has %q", rev, got, err, want)
			}
		}
	}
}

func TestAnAmbiguousIDNamesItsCandidates(t *testing.T) {
	g := gittest.New(t)
	r := open(t, g.FS())
	seen := map[ID]string{}
	for i := 0; ; i++ {
		content := fmt.Sprint(i)
		id := r.Hash(KindBlob, []byte(content))
		if seen[id[:2]] == "" {
			seen[id[:2]] = content
			continue
		}
		g.Write("packed", seen[id[:2]])
		g.Shell("git add packed; git commit -qm x; git gc -q")
		g.Feed(content, "hash-object", "-w", "--stdin")
		_, err := r.Resolve(t.Context(), id[:2].String())
		wantError(t, err, ErrRevision, "ambiguous")
		wantError(t, err, ErrRevision, id[:6].String()+" (blob)")
		return
	}
}
