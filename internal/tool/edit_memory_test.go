package tool

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"alcove/internal/privacy/mask"
)

// Wasm never gives memory back, so each copy of a large file that is made in passing stays in the tab's size.
func TestPlanningAnEditMakesFewCopiesOfTheFile(t *testing.T) {
	for _, ending := range []string{"\n", "\r\n"} {
		var content strings.Builder
		for n := range 100_000 {
			fmt.Fprintf(&content, "%07d INFO served /orders in %d ms%s", n, n%97, ending)
		}
		b := newBench(t, map[string]string{"a.log": content.String()})
		b.env.Masks = new(mask.Set)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := b.plan("edit", `{"path": "a.log", "old_string": "0050000 INFO", "new_string": "0050000 WARN"}`)
		runtime.ReadMemStats(&after)
		if copies := float64(after.TotalAlloc-before.TotalAlloc) / float64(content.Len()); err != nil || copies > 3.5 {
			t.Errorf("with %q it took %.1f times the file: %v", ending, copies, err)
		}
	}
}
