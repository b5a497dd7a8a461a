package duplicates

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"alcove/internal/workspace"
)

// metered counts the bytes that are read of each file.
type metered struct {
	*workspace.Memory
	sync.Mutex
	read map[string]int
}

func (m *metered) ReadRange(ctx context.Context, name string, offset int64, length int) ([]byte, error) {
	m.Lock()
	defer m.Unlock()
	m.read[name] += length
	return m.Memory.ReadRange(ctx, name, offset, length)
}

func TestOnlyFilesThatMayBeEqualAreRead(t *testing.T) {
	long := strings.Repeat("x", partSize+10)
	contents := map[string]string{
		"a": "same", "b": "diff", "c": "same", "d": "of its own size", "e": "", "f": "",
		"g": long + "1", "h": long + "2", "i": long + "1", "j": "y" + long,
	}
	files := &metered{Memory: workspace.NewMemory(), read: map[string]int{}}
	var all []File
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		if err := files.Write(t.Context(), name, []byte(contents[name]), 0); err != nil {
			t.Fatal(err)
		}
		all = append(all, File{name, int64(len(contents[name]))})
	}
	sets, unreadable, err := Find(t.Context(), files, append(all, File{"gone", 4}))
	if got := fmt.Sprint(sets, unreadable, err); got != "[[0 2] [6 8]] [gone] <nil>" {
		t.Errorf("it gave %s", got)
	}
	if files.read["d"] != 0 || files.read["j"] != startSize {
		t.Errorf("it read %v", files.read)
	}
}
