package search_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"alcove/internal/index/search"
	"alcove/internal/index/statcache"
	"alcove/internal/platform/store"
	"alcove/internal/workspace"
)

// aged is a folder whose files were written an hour ago, or all at one time. It notes what is read.
type aged struct {
	workspace.FS
	frozen time.Time
	mu     sync.Mutex
	read   []string
}

func (a *aged) Stat(ctx context.Context, path string) (workspace.Info, error) {
	info, err := a.FS.Stat(ctx, path)
	if info.ModTime = info.ModTime.Add(-time.Hour); !a.frozen.IsZero() {
		info.ModTime = a.frozen
	}
	return info, err
}

func (a *aged) Read(ctx context.Context, path string) ([]byte, error) {
	a.mu.Lock()
	a.read = append(a.read, path)
	a.mu.Unlock()
	return a.FS.Read(ctx, path)
}

// reads gives the files read since the last call.
func (a *aged) reads() string {
	a.mu.Lock()
	defer a.mu.Unlock()
	read := slices.Sorted(slices.Values(a.read))
	a.read = nil
	return strings.Join(read, " ")
}

func agedFolder(t *testing.T, files map[string]string) *aged {
	t.Helper()
	return &aged{FS: fill(t, workspace.NewMemory(), files)}
}

func where(t *testing.T, p *search.Project, text string) string {
	t.Helper()
	found, err := p.Find(t.Context(), search.Query{Text: text})
	check(t, err)
	return places(found)
}

var fruit = map[string]string{"a": "apple", "b": "banana", "d/c": "cherry", "bin": "\x00"}

func TestOnlyChangesAndCandidatesAreReadAgain(t *testing.T) {
	folder, kept := agedFolder(t, fruit), store.NewMemory()
	snap := statcache.New(folder)
	p := search.New(snap, search.Options{Store: kept, Key: "index"})
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() { equal(t, "first", where(t, p, "apple"), "a:1") })
	}
	group.Wait()
	equal(t, "read by four searches at once", folder.reads(), "a b bin d/c")
	snap.Changed(nil)
	equal(t, "later", where(t, p, "cherry"), "d/c:1")
	equal(t, "read later", folder.reads(), "")
	check(t, p.Flush(t.Context()))

	fill(t, folder, map[string]string{"b": "cherry"})
	p = search.New(statcache.New(folder), search.Options{Store: kept, Key: "index"})
	equal(t, "return visit", where(t, p, "cherry"), "b:1 d/c:1")
	equal(t, "read on return", folder.reads(), "b d/c")
}

func TestPastTheBudgetOnlyTextIsDropped(t *testing.T) {
	folder := agedFolder(t, fruit)
	p := search.New(statcache.New(folder), search.Options{Budget: 1})
	where(t, p, "apple")
	folder.reads()
	equal(t, "matches", where(t, p, "banana"), "b:1")
	equal(t, "read, to count and to show", folder.reads(), "b b")
}

func scratchFile(t *testing.T) *os.File {
	t.Helper()
	file, err := os.CreateTemp(t.TempDir(), "")
	check(t, err)
	t.Cleanup(func() { _ = file.Close() }) // a test may have closed it
	return file
}

func TestDroppedTextComesFromTheScratchFileWhileThatWorks(t *testing.T) {
	folder, scratch := agedFolder(t, map[string]string{"a": "apple", "b": "banana", ".env": "K=banana"}), scratchFile(t)
	p := search.New(statcache.New(folder), search.Options{Budget: 1, Scratch: scratch})
	equal(t, "first", where(t, p, "banana"), ".env:1 b:1")
	folder.reads()
	equal(t, "later", where(t, p, "apple"), "a:1")
	equal(t, "read later", folder.reads(), ".env")
	held, err := os.ReadFile(scratch.Name())
	check(t, err)
	equal(t, "the scratch file, which takes no secret", len(held), len("applebanana"))

	check(t, scratch.Close())
	equal(t, "once it fails", where(t, p, "apple"), "a:1")
	equal(t, "read then", folder.reads(), ".env a a")
}

func TestASearchReadsAheadOnlyWhatItAsksFor(t *testing.T) {
	folder := agedFolder(t, map[string]string{"a.go": "x", "b.txt": "x", "d/c.go": "x", "d/.env.go": "x"})
	p := search.New(statcache.New(folder), search.Options{})
	found, err := p.Find(t.Context(), search.Query{Text: "x", Glob: "*.go", Guarded: true})
	check(t, err)
	equal(t, "matches", places(found), "a.go:1 d/c.go:1")
	equal(t, "read", folder.reads(), "a.go d/c.go")
}

func TestAChangeThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	for name, c := range map[string]struct {
		age     time.Duration
		changed []string
	}{
		"racy": {-time.Hour, nil}, "named": {time.Hour, []string{"d/c"}},
		"below a named directory": {time.Hour, []string{"d"}}, "in another case": {time.Hour, []string{"D/C"}},
	} {
		folder, kept := agedFolder(t, fruit), store.NewMemory()
		folder.frozen = time.Now().Add(-c.age)
		snap := statcache.New(folder)
		p := search.New(snap, search.Options{Store: kept, Key: "index"})
		where(t, p, "cherry")
		check(t, p.Flush(t.Context()))
		fill(t, folder, map[string]string{"d/c": "damson"})
		snap.Changed(c.changed)
		snap.Changed(nil) // as before each question in a folder that is not observed
		check(t, p.Flush(t.Context()))
		equal(t, name, where(t, p, "damson"), "d/c:1")
		equal(t, name+", on return", where(t, search.New(statcache.New(folder), search.Options{Store: kept, Key: "index"}), "damson"), "d/c:1")
	}
}

func storedText(t *testing.T, p *search.Project, kept store.Store) string {
	t.Helper()
	check(t, p.Flush(t.Context()))
	shards, err := kept.Values(t.Context(), "")
	check(t, err)
	return string(slices.Concat(shards...))
}

func TestSecretAndDeletedFilesAreNotStored(t *testing.T) {
	folder, kept := agedFolder(t, map[string]string{".env": "K=1", "id_rsa": "K=2", "plain": "K=3", "going": ""}), store.NewMemory()
	snap := statcache.New(folder)
	p := search.New(snap, search.Options{Store: kept, Key: "index"})
	found, err := p.Find(t.Context(), search.Query{Text: "K=", Guarded: true, Allowed: []string{".env"}})
	check(t, err)
	equal(t, "matches", places(found), ".env:1 plain:1")
	equal(t, "skipped", found.Skipped, search.Skipped{search.Secret: {"id_rsa"}})
	equal(t, "stored before it went", strings.Contains(storedText(t, p, kept), "going"), true)
	check(t, folder.Remove(t.Context(), "going"))
	snap.Changed(nil)
	where(t, p, "K=")
	stored := storedText(t, p, kept)
	for name, want := range map[string]bool{".env": false, "id_rsa": false, "going": false, "K=3": false, "plain": true} {
		equal(t, name+" is stored", strings.Contains(stored, name), want)
	}
}

type fullStore struct{ store.Store }

func (fullStore) Put(context.Context, string, []byte) error { return store.ErrFull }

func TestADamagedOrFullStoreCostsOnlyTime(t *testing.T) {
	folder, kept := agedFolder(t, fruit), store.NewMemory()
	visit := func(in store.Store, wantRead string) error {
		p := search.New(statcache.New(folder), search.Options{Store: in, Key: "index"})
		equal(t, "matches", where(t, p, "apple"), "a:1")
		equal(t, "read", folder.reads(), wantRead)
		return p.Flush(t.Context())
	}
	equal(t, "told of a full store", errors.Is(visit(fullStore{kept}, "a b bin d/c"), store.ErrFull), true)
	check(t, visit(kept, "a b bin d/c"))
	keys, err := kept.Keys(t.Context(), "index/")
	check(t, err)
	for _, key := range keys {
		shard, err := kept.Get(t.Context(), key)
		check(t, err)
		shard[len(shard)-5]++
		check(t, kept.Put(t.Context(), key, shard))
	}
	check(t, visit(kept, "a b bin d/c"))
	check(t, visit(kept, "a"))
}

func TestACancelledPassKeepsWhatItHas(t *testing.T) {
	files := map[string]string{}
	for i := range 300 {
		files[fmt.Sprint(i)] = "x"
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var reports [][2]int
	p := search.New(statcache.New(agedFolder(t, files)), search.Options{Progress: func(done, total int) {
		if reports = append(reports, [2]int{done, total}); done > 0 {
			cancel()
		}
	}})
	_, err := p.Find(ctx, search.Query{Text: "x"})
	equal(t, "cancelled", errors.Is(err, context.Canceled), true)
	found, err := p.Find(t.Context(), search.Query{Text: "x"})
	check(t, err)
	equal(t, "total", found.Total, 300)
	equal(t, "progress", reports, [][2]int{{0, 300}, {128, 300}, {300, 300}, {0, 172}, {128, 172}, {172, 172}})
}

func TestHolding(t *testing.T) {
	folder := agedFolder(t, map[string]string{
		"a": "listenPort", "b": "import İstanbul", "c": "ÄPFEL\r\nHTTP_PORT", "large": strings.Repeat("port\n", 20),
	})
	p := search.New(statcache.New(folder), search.Options{})
	probe := search.Probe{Paths: []string{"a", "b", "c", "large"}, Words: []string{"port", "istanbul", "äpfel"}, MaxSize: 50}
	held, err := p.Holding(t.Context(), probe)
	check(t, err)
	equal(t, "words", held, search.Holdings{
		Files: []search.Holder{{Path: "a", Words: 1, Size: 10}, {Path: "b", Words: 2, Size: 16}, {Path: "c", Words: 5, Size: 17}}, Skipped: search.Skipped{search.TooLarge: {"large"}},
	})
	held, err = p.Holding(t.Context(), search.Probe{Paths: probe.Paths, Words: []string{"port", "L\r\nHTTP"}, Exact: true})
	check(t, err)
	equal(t, "exact", held.Files, []search.Holder{{Path: "b", Words: 1, Size: 16}, {Path: "c", Words: 2, Size: 17}, {Path: "large", Words: 1, Size: 100}})
}
