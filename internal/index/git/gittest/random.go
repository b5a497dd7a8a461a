//go:build !js

package gittest

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// RandomPaths are the files that RandomHistory changes. Their order in a tree differs from that of their names.
var RandomPaths = []string{"a.txt", "d.txt", "d/b.txt", "d/e/c.txt", "d0", "z/é.txt"}

// RandomHistory puts commits with merges and equal times on main, and leaves the working tree alone. With skew
// some commits are older than their parents. Commit i has the subject and the tag "c<i>".
func (r *Repo) RandomHistory(seed uint64, commits int, skew bool) {
	r.t.Helper()
	random := rand.New(rand.NewPCG(seed, 0))
	var script strings.Builder
	var states []map[string]string
	clock := 1_600_000_000
	for i := range commits {
		clock += 40_000 * random.IntN(3)
		when := clock
		if skew && random.IntN(5) == 0 {
			when -= 200_000
		}
		subject := fmt.Sprint("c", i)
		fmt.Fprintf(&script, "commit refs/tags/%s\nmark :%d\ncommitter Tester <tester@example.com> %d -0930\ndata %d\n%[1]s\n",
			subject, i+1, when, len(subject))
		files := map[string]string{}
		for n, parent := range randomParents(random, i) {
			fmt.Fprintf(&script, "%s :%d\n", []string{"from", "merge"}[min(n, 1)], parent+1)
			for _, name := range RandomPaths {
				if content, ok := states[parent][name]; ok && (n == 0 || random.IntN(2) == 0) {
					files[name] = content
				}
			}
		}
		changeOne(random, files)
		script.WriteString("deleteall\n")
		for _, name := range slices.Sorted(maps.Keys(files)) {
			fmt.Fprintf(&script, "M 100644 inline %s\ndata %d\n%s\n", name, len(files[name]), files[name])
		}
		states = append(states, files)
	}
	fmt.Fprintf(&script, "reset refs/heads/main\nfrom :%d\n", commits)
	r.Feed(script.String(), "-c", "fastimport.unpackLimit=100000", "fast-import", "--quiet")
}

func randomParents(random *rand.Rand, commit int) (parents []int) {
	for commit > 0 && (parents == nil || random.IntN(5) < 2) {
		if parent := commit - 1 - random.IntN(min(commit, 5)); !slices.Contains(parents, parent) {
			parents = append(parents, parent)
		}
	}
	return parents
}

func changeOne(random *rand.Rand, files map[string]string) {
	switch name := RandomPaths[random.IntN(len(RandomPaths))]; random.IntN(10) {
	case 0:
		delete(files, name)
	case 1, 2:
	default:
		for range 1 + random.IntN(20) {
			files[name] += fmt.Sprintf("line %x\n", random.Uint64())
		}
	}
}
