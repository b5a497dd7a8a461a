//go:build !js

package search_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"alcove/internal/index/search"
	"alcove/internal/index/statcache"
	"alcove/internal/workspace"
)

func gitPaths(t *testing.T, dir string, args ...string) []string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "git", append([]string{"-c", "core.excludesFile="}, args...)...)
	command.Dir = dir
	out, err := command.Output()
	check(t, err)
	return slices.Sorted(strings.FieldsSeq(string(out)))
}

func TestWalkListsWhatGitDoes(t *testing.T) {
	rescued := 0
	for seed := range uint64(12) {
		random, root := rand.New(rand.NewPCG(seed, 2)), t.TempDir()
		gitPaths(t, root, "init", "-q")
		rules := func() string {
			return pick(random, "a/", "b", "*.o", "/a/*", "**/b/x") + "\n" + pick(random, "!x", "!b", "a.b", "y*", "!*.o") + "\n"
		}
		files := map[string]string{".git/info/exclude": rules(), ".gitignore": rules() + "node_modules", "a/.gitignore": rules()}
		add := []string{"add", "-f"}
		for i := range 30 {
			name := pick(random, "", "a/", "b/", "a.b/", "node_modules/") + pick(random, "", "a/", "b/") + pick(random, "x", "y", "x.o", "a-")
			if files[name] = ""; i%4 == 0 {
				add = append(add, name)
			}
		}
		disk, err := workspace.OpenDisk(root)
		check(t, err)
		snap := statcache.New(fill(t, disk, files))
		p := search.New(snap, search.Options{Tracked: func(context.Context, string) ([]string, error) { return gitPaths(t, root, "ls-files"), nil }})
		compare := func() int {
			listing, err := p.Walk(t.Context(), ".")
			check(t, err)
			equal(t, "files", listing.Files, gitPaths(t, root, "ls-files", "-co", "--exclude-standard"))
			return len(listing.Files)
		}
		rescued -= compare()
		gitPaths(t, root, add...)
		snap.Changed([]string{".git/index"})
		rescued += compare()
	}
	if rescued < 20 {
		t.Errorf("only %d ignored files were tracked, which tests little", rescued)
	}
}

func TestTrackedDependenciesAndAnUnreadableGitIndex(t *testing.T) {
	folder := agedFolder(t, map[string]string{".git/info/exclude": "out", "out": "", "node_modules/m/kept": "", "node_modules/m/other": ""})
	walk := func(tracked []string, failure error) search.Listing {
		options := search.Options{Tracked: func(context.Context, string) ([]string, error) { return tracked, failure }}
		listing, err := search.New(statcache.New(folder), options).Walk(t.Context(), ".")
		check(t, err)
		return listing
	}
	listing := walk([]string{"node_modules/m/kept"}, nil)
	equal(t, "files", listing.Files, []string{"node_modules/m/kept"})
	equal(t, "skipped", listing.Skipped, search.Skipped{search.Dependencies: {"node_modules"}})
	equal(t, "unreadable", walk(nil, errors.New("damaged")).Skipped[search.Unreadable], []string{".git/index"})
}
