package worktree

import (
	"os"
	"testing"

	"alcove/internal/index/statcache"
	"alcove/internal/workspace"
)

// BenchmarkStatus measures the work beyond asking the disk, on the repository in STATUS_REPO or else this one.
func BenchmarkStatus(b *testing.B) {
	dir := os.Getenv("STATUS_REPO")
	if dir == "" {
		dir = "../../../.."
	}
	disk, err := workspace.OpenDisk(dir)
	if err != nil {
		b.Fatal(err)
	}
	defer disk.Close()
	snap := statcache.New(disk)
	g := New(snap)
	summarize := func(b *testing.B) {
		if summary, err := g.Summary(b.Context()); err != nil || !summary.Repository || summary.Problem != "" {
			b.Fatal(summary.Problem, err)
		}
	}
	summarize(b)
	for name, prepare := range map[string]func(){
		"first":         func() { g = New(snap) },
		"unchanged":     func() {},
		"one-file":      func() { snap.Changed([]string{"go.mod"}) },
		"git-directory": func() { snap.Changed([]string{".git/HEAD"}) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				prepare()
				summarize(b)
			}
		})
	}
}
