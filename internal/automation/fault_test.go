package automation

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"alcove/internal/platform/store"
	"alcove/internal/workspace"
)

// faulty is a folder whose grant can lapse, and whose tab can die in a write.
type faulty struct {
	workspace.FS
	lapsed atomic.Bool
	reads  atomic.Int64
	// remains gives what the next write leaves as the tab dies, or nil for nothing.
	remains func(data []byte) []byte
	dead    atomic.Bool
	// refused is a path that cannot be written.
	refused string
}

var errDead = errors.New("the tab has died")

// mortalStore keeps nothing more once the tab has died.
type mortalStore struct {
	store.Store
	dead *atomic.Bool
}

func (s mortalStore) Put(ctx context.Context, key string, value []byte) error {
	if s.dead.Load() {
		return errDead
	}
	return s.Store.Put(ctx, key, value)
}

func (s mortalStore) Delete(ctx context.Context, key string) error {
	if s.dead.Load() {
		return errDead
	}
	return s.Store.Delete(ctx, key)
}

func (f *faulty) List(ctx context.Context, dir string) ([]workspace.Entry, error) {
	if f.lapsed.Load() {
		return nil, workspace.ErrNoAccess
	}
	return f.FS.List(ctx, dir)
}

func (f *faulty) Stat(ctx context.Context, name string) (workspace.Info, error) {
	if f.lapsed.Load() {
		return workspace.Info{}, workspace.ErrNoAccess
	}
	return f.FS.Stat(ctx, name)
}

func (f *faulty) Read(ctx context.Context, name string) ([]byte, error) {
	f.reads.Add(1)
	return f.FS.Read(ctx, name)
}

func (f *faulty) Write(ctx context.Context, name string, data []byte, mode fs.FileMode) error {
	if name == f.refused {
		return workspace.ErrReadOnly
	}
	if f.remains == nil {
		return f.FS.Write(ctx, name, data, mode)
	}
	if !f.dead.Swap(true) && f.remains(data) != nil {
		_ = f.FS.Write(ctx, name, f.remains(data), mode)
	}
	return errDead
}

func (f *faulty) Remove(ctx context.Context, name string) error {
	if f.dead.Load() {
		return errDead
	}
	return f.FS.Remove(ctx, name)
}

var inToOut = Order{Kind: Watch, Source: "in", Destination: "out"}

// awaitNoLeader waits for closed tabs to let go of the project, which they do in the background.
func (w *world) awaitNoLeader() {
	for ; ; runtime.Gosched() {
		if unlock, err := w.store.TryLock(w.Context(), "automations/runner/p"); err == nil {
			unlock()
			return
		}
	}
}

func TestWatchFinishesAWriteThatACrashCutShort(t *testing.T) {
	for name, remains := range map[string]func([]byte) []byte{
		"nothing": func([]byte) []byte { return nil }, "empty": func([]byte) []byte { return []byte{} }, "all": func(data []byte) []byte { return data },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, inToOut)
			w.disk.remains = remains
			w.put("in/a.xlsx:x=1;y=2")
			for !w.disk.dead.Load() {
				w.now.Add(2 * second)
				for _, tab := range w.tabs {
					_ = tab.Check(t.Context()) // it fails once the tab has died
					tab.runner.busy.Wait()
				}
			}
			for _, tab := range w.tabs {
				tab.Open(t.Context(), nil)
			}
			w.awaitNoLeader()
			w.tabs, w.disk.remains = nil, nil
			w.disk.dead.Store(false)
			w.openTab()
			w.pass(4)
			w.holds("out", "a-x.csv:1", "a-y.csv:2")
			w.put("in/a.xlsx:x=33;y=2")
			w.pass(4)
			w.holds("out", "a-x.csv:33", "a-y.csv:2")
			w.first("active", 2, 0)
		})
	}
}

func TestAGrantThatLapsesDuringARunLosesNoFile(t *testing.T) {
	w := newWorld(t, inToOut)
	w.during = func() { w.disk.lapsed.Store(true) }
	w.put("in/a.xlsx:s=1")
	w.pass(5)
	w.first("blocked", 0, 0)
	w.during = func() {}
	w.disk.lapsed.Store(false)
	w.pass(4)
	w.holds("out", "a.csv:1")
	w.first("active", 1, 0)
}

// duringRun has the tab that leads act on the first automation in the middle of its next run.
func (w *world) duringRun(act func(tab *Service, id string) error) (id string) {
	id = w.first("active", 0, 0).ID
	w.during = func() {
		w.during = func() {}
		for _, tab := range w.tabs {
			if tab.Leads() {
				w.must(act(tab, id))
			}
		}
	}
	return id
}

func TestPauseDuringARunPutsItOff(t *testing.T) {
	w := newWorld(t, inToOut)
	id := w.duringRun(func(tab *Service, id string) error { return tab.Pause(t.Context(), "p", id, true) })
	w.put("in/a.xlsx:s=1", "in/b.txt:2")
	w.pass(4)
	w.holds("out")
	w.first("paused", 0, 0)
	w.must(w.tabs[1].Pause(t.Context(), "p", id, false))
	w.pass(4)
	w.holds("out", "a.csv:1", "b.txt:2")
	w.first("active", 2, 0)
}

func TestDeleteDuringAPromptEndsItQuietly(t *testing.T) {
	w := newWorld(t, Order{Kind: Watch, Source: "in", Prompt: "Summarise it"})
	w.duringRun(func(tab *Service, id string) error { return tab.Delete(t.Context(), "p", id) })
	w.put("in/a.txt:1", "in/b.txt:2")
	w.pass(5)
	w.holds("in", "a.txt:1", "b.txt:2")
	if len(w.notices) > 0 || w.prompts.Load() != 1 {
		t.Errorf("%d prompts left %+v", w.prompts.Load(), w.notices)
	}
}

func TestOneWriteThatFailsCostsNoOther(t *testing.T) {
	w := newWorld(t, inToOut)
	w.disk.refused = "out/17.txt"
	var want []string
	for i := range 40 {
		if w.put(fmt.Sprintf("in/%d.txt:%d", i, i)); i != 17 {
			want = append(want, fmt.Sprintf("%d.txt:%d", i, i))
		}
	}
	w.pass(4)
	w.holds("out", want...)
	w.first("active", 40, 1)
	w.disk.refused = ""
	w.edit(inToOut)
	w.pass(4)
	w.holds("out", append(want, "17.txt:17")...)
	w.first("active", 41, 1)
}

func TestTenThousandDoneFilesAreNotReadAgain(t *testing.T) {
	w := newWorld(t, inToOut)
	id, pages := w.first("active", 0, 0).ID, map[string][]memo{}
	for i := range 10_000 {
		name := fmt.Sprintf("in/%d.txt", i)
		w.put(name + ":")
		info, err := w.disk.Stat(t.Context(), name)
		w.must(err)
		made := output{Path: strings.Replace(name, "in", "out", 1), Hash: "gone", Via: []string{id}}
		pages[pageKey(id, name)] = append(pages[pageKey(id, name)], memo{Path: name, Done: stampOf(info), Outputs: []output{made}})
	}
	for key, page := range pages {
		w.must(format.Save(t.Context(), w.store, key, page))
	}
	w.put("in/new.txt:1")
	w.pass(2)
	w.now.Add(emptySettleTime)
	w.pass(1)
	w.holds("out", "new.txt:1")
	if w.first("active", 1, 0); w.disk.reads.Load() > 10 {
		t.Errorf("%d files were read", w.disk.reads.Load())
	}
}
