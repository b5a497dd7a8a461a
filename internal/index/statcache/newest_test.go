//go:build !js

package statcache_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"alcove/internal/index/statcache"
	"alcove/internal/workspace"
)

func TestAGrowingLogIsSeenUnreported(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	var paths []string
	for age := range 100 {
		name, then := fmt.Sprintf("%d.log", age), time.Now().Add(-time.Duration(age)*time.Minute)
		check(os.WriteFile(filepath.Join(dir, name), nil, 0o644))
		check(os.Chtimes(filepath.Join(dir, name), then, then))
		paths = append(paths, name)
	}
	slices.Sort(paths)
	disk, err := workspace.OpenDisk(dir)
	check(err)
	snap := statcache.New(disk)
	for _, content := range []string{"one\n", "one\ntwo\n"} {
		_, err = snap.StatAll(ctx, paths)
		check(err)
		version := snap.Version()
		check(os.WriteFile(filepath.Join(dir, "7.log"), []byte(content), 0o644))
		if content != "one\n" { // a reader that sees the growth first must not hide it from the others
			check(snap.ReadEach(ctx, []string{"7.log"}, 100, func(int, statcache.File) error { return nil }))
		}
		check(snap.CheckNewest(ctx))
		if changed, _ := snap.Since(version); !slices.Equal(changed, []string{"7.log"}) {
			t.Errorf("changed: %q", changed)
		}
	}
}
