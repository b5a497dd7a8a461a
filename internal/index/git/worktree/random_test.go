package worktree

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var (
	randomDirs  = []string{"", "", "a/", "a/b/", "a-b/", "node_modules/", "build/", "sp ace/", "é/"}
	randomNames = []string{"a", "b", "a.txt", "a0", "k.tmp", "x.tmp", "build", "q\"t", "ü.md", "w.txt"}
	randomRules = []string{"*.tmp", "!k.tmp", "build/", "/a", "a/b", "!*.txt", "*", "!*/", "node_modules", "**/b", "a?"}
	randomTexts = []string{"", "one\n", "two\n", "one\r\n", "two\r\n", "one\ntwo\n", "\x00one\r\n"}
	randomGit   = []string{
		"add -A", "add -A", "add -f PATH", "add -N .", "rm -q --cached PATH", "rm -qf PATH", "commit -qm step", "commit -qam step",
		"reset -q PATH", "reset -q --soft HEAD~1", "checkout -q -- PATH", "stash -q", "stash pop -q", "gc -q",
		"update-index --index-version 4", "update-index --index-version 2", "update-index --split-index",
		"update-index --assume-unchanged PATH", "update-index --skip-worktree PATH", "update-index --chmod=+x PATH",
		"sparse-checkout set --sparse-index a", "sparse-checkout set --no-sparse-index build", "sparse-checkout disable",
		"config core.filemode false", "checkout -q --detach", "status",
	}
)

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

// act does something that a user might. Git may refuse it, which is as good a step as any.
func (l *lab) act(random *rand.Rand) {
	name := pick(random, randomDirs) + pick(random, randomNames)
	if tracked := strings.Split(l.try("ls-files", "-z"), "\x00"); len(tracked) > 1 && random.IntN(3) > 0 {
		name = pick(random, tracked[:len(tracked)-1])
	}
	switch random.IntN(16) {
	case 0, 1, 2, 3:
		l.write(name, pick(random, randomTexts))
	case 4:
		l.remove(pick(random, []string{name, strings.Split(name, "/")[0]}))
	case 5:
		l.write(name+"/inner", "file to directory\n")
	case 6:
		file := pick(random, []string{path.Join(path.Dir(name), ".gitignore"), ".gitignore", ".git/info/exclude"})
		l.write(file, pick(random, randomRules)+"\n"+pick(random, randomRules)+"\n")
	case 7:
		_ = os.Chmod(l.path(name), 0o755)
	case 8:
		l.diverge(random, name)
	default:
		args := strings.Fields(pick(random, randomGit))
		// Git itself can crash on an index that is both split and sparse.
		if args[0] == "sparse-checkout" && l.splits || slices.Contains(args, "--split-index") && !l.splits {
			return
		}
		if last := len(args) - 1; args[last] == "PATH" {
			args[last] = name
		}
		l.try(args...)
	}
}

// diverge changes a path on two branches and merges them.
func (l *lab) diverge(random *rand.Rand, name string) {
	commit := func() {
		l.try("add", "-A")
		l.try("commit", "-qm", "side")
	}
	commit()
	side := fmt.Sprint("side", random.Uint32())
	for _, checkout := range [][]string{{"checkout", "-qb", side}, {"checkout", "-q", "-"}} {
		l.try(checkout...)
		if random.IntN(3) == 0 {
			l.remove(name)
		} else {
			l.write(name, fmt.Sprintln(random.Uint32()))
		}
		commit()
	}
	l.try("merge", side)
}

// STATUS_SEEDS raises the number of repositories for a longer run.
func TestStatusEqualsGitsAfterRandomSteps(t *testing.T) {
	seeds, _ := strconv.Atoi(os.Getenv("STATUS_SEEDS"))
	for seed := range max(seeds, 6) {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(uint64(seed), 1))
			l := newLab(t, "--object-format="+[]string{"sha1", "sha1", "sha256"}[seed%3])
			l.Git("config", "core.autocrlf", []string{"false", "true"}[seed%2])
			l.splits = seed%5 < 2
			for range 12 {
				l.write(pick(random, randomDirs)+pick(random, randomNames), pick(random, randomTexts))
			}
			l.agrees()
			l.Commit("first")
			for range 30 {
				l.act(random)
				l.agrees()
			}
		})
	}
}
