package automation

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"alcove/internal/platform/store"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
)

// world is a real directory, a store and a clock, which its tabs share.
type world struct {
	*testing.T
	dir  string
	disk *faulty
	// during is called in the middle of each conversion and prompt.
	during   func()
	store    store.Store
	now      atomic.Int64
	offline  atomic.Bool
	readOnly atomic.Bool
	prompts  atomic.Int64
	tabs     []*Service
	mu       sync.Mutex
	notices  []Notice
}

func newWorld(t *testing.T, orders ...Order) *world {
	w := &world{T: t, dir: t.TempDir()}
	w.now.Store(friday.Now())
	disk, err := workspace.OpenDisk(w.dir)
	w.must(err)
	t.Cleanup(func() { _ = disk.Close() })
	w.disk, w.during = &faulty{FS: disk}, func() {}
	w.store = mortalStore{store.NewMemory(), &w.disk.dead}
	w.openTab()
	w.openTab()
	for _, order := range orders {
		w.add(order)
	}
	return w
}

func (w *world) draft(order Order) Automation {
	w.Helper()
	draft, err := Draft(w.Context(), order, w.disk, w.tabs[1].Clock)
	w.must(err)
	w.now.Add(1)
	return draft
}

func (w *world) add(order Order) {
	_, err := w.tabs[1].Add(w.Context(), "p", w.draft(order))
	w.must(err)
}

func (w *world) firstID() string {
	items, err := w.tabs[1].List(w.Context(), "p")
	w.must(err)
	return items[0].ID
}

func (w *world) edit(order Order) {
	w.must(w.tabs[1].Edit(w.Context(), "p", w.firstID(), w.draft(order)))
}

func (w *world) remove() { w.must(w.tabs[1].Delete(w.Context(), "p", w.firstID())) }

func (w *world) must(err error) {
	if w.Helper(); err != nil {
		w.Fatal(err)
	}
}

// splitSheets stands in for the converter: a workbook is "name=csv;name=csv".
func splitSheets(_ context.Context, _ string, raw []byte) (sheets []sheetapi.CSV, err error) {
	for sheet := range strings.SplitSeq(string(raw), ";") {
		name, data, ok := strings.Cut(sheet, "=")
		if sheets = append(sheets, sheetapi.CSV{Sheet: name, Data: []byte(data), Empty: data == ""}); !ok {
			return nil, errors.New("damaged")
		}
	}
	return sheets, nil
}

func (w *world) openTab() {
	tab := &Service{Store: w.store, Clock: berlin(w.now.Load), Changed: func() {}, Notify: func(notice Notice) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.notices = append(w.notices, notice)
	}}
	changes := journal.New(w.disk, w.store, "p", journal.DefaultLimits)
	tab.Open(w.Context(), &Project{
		ID: "p", Files: w.disk, Journal: changes, Ready: context.Cause,
		Convert: func(ctx context.Context, path string, raw []byte) ([]sheetapi.CSV, error) {
			if w.during(); w.offline.Load() {
				return nil, context.DeadlineExceeded
			}
			return splitSheets(ctx, path, raw)
		},
		Allowed: func(context.Context, bool) error {
			return map[bool]error{true: errors.New("read-only")}[w.readOnly.Load()]
		},
		Prompt: func(ctx context.Context, id, _ string, _ ...string) (string, error) {
			w.prompts.Add(1)
			w.during()
			_, err := changes.Apply(ctx, id, []journal.Change{{Path: "in/" + id, After: journal.VersionOf([]byte(id), 0), Data: []byte(id)}})
			return "Done.", err
		},
	})
	w.tabs = append(w.tabs, tab)
}

// pass lets each tab look so many times, two seconds apart.
func (w *world) pass(looks int) {
	for range looks {
		w.now.Add(2 * second)
		for _, tab := range w.tabs {
			w.must(tab.Check(w.Context()))
			tab.runner.busy.Wait()
		}
	}
}

// reload closes the tab that leads, and opens another.
func (w *world) reload() {
	w.tabs[0].Open(w.Context(), nil)
	w.tabs = w.tabs[1:]
	for w.openTab(); !w.tabs[0].Leads() && !w.tabs[1].Leads() || w.tabs[0].Leads() && w.tabs[1].Leads(); {
		w.pass(1)
	}
}

func (w *world) put(files ...string) {
	for _, file := range files {
		name, content, _ := strings.Cut(file, ":")
		name = filepath.Join(w.dir, name)
		w.must(errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(content), 0o644)))
	}
}

func (w *world) holds(dir string, want ...string) {
	w.Helper()
	var got []string
	root := os.DirFS(filepath.Join(w.dir, dir))
	_ = fs.WalkDir(root, ".", func(name string, _ fs.DirEntry, _ error) error {
		if data, err := fs.ReadFile(root, name); err == nil {
			got = append(got, name+":"+string(data))
		}
		return nil
	})
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		w.Errorf("%s holds %q, want %q", dir, got, want)
	}
}

func (w *world) first(state string, runs, notices int) Automation {
	w.Helper()
	items, err := w.tabs[0].List(w.Context(), "p")
	if w.must(err); items[0].State() != state || len(items[0].History) != runs || len(w.notices) != notices {
		w.Errorf("got %+v and %+v, want it %s with %d runs and %d notices", items[0], w.notices, state, runs, notices)
	}
	return items[0]
}

func TestWatchConvertsCopiesAndSkips(t *testing.T) {
	w := newWorld(t, Order{Kind: Watch, Source: "in", Destination: "in/out"})
	w.pass(2)
	w.put("in/a.xls:s=1", "in/a.xlsx:s=2;empty=", "in/a.csv:3", "in/sub/b.xlsx:x/y=4;x|y=5", "in/bad.xlsx:?",
		"in/~$a.xlsx:s=6", "in/c.crdownload:7", "in/.DS_Store:8", "in/id_rsa:9", "in/Jenkinsfile:10")
	w.pass(4)
	w.reload()
	w.pass(4)
	w.holds("in/out", "a-xls.csv:1", "a-xlsx.csv:2", "a.csv:3", "sub/b-x_y.csv:4", "sub/b-x_y-xlsx.csv:5")
	w.first("active", 7, 3)
}

func TestWatchOutlastsAConverterThatIsAway(t *testing.T) {
	w := newWorld(t, Order{Kind: Watch, Source: "in", Destination: "out"})
	w.offline.Store(true)
	w.put("in/a.xlsx:s=1")
	w.pass(4)
	w.first("blocked", 0, 0)
	w.offline.Store(false)
	w.pass(4)
	w.holds("out", "a.csv:1")
	w.first("active", 1, 0)
}

func TestWatchWaitsRedoesAndSparesEdits(t *testing.T) {
	w := newWorld(t, Order{Kind: Watch, Source: "in", Destination: "out", Pattern: "XLSX, csv"})
	for _, grown := range []string{"in/a.xlsx:s", "in/a.xlsx:s=", "in/a.xlsx:s=1"} {
		w.put(grown, "in/other.txt:0")
		w.pass(1)
		w.holds("out")
	}
	w.pass(1)
	w.readOnly.Store(true)
	w.put("in/a.xlsx:s=22")
	w.pass(3)
	w.holds("out", "a.csv:1")
	w.first("blocked", 1, 0)
	w.readOnly.Store(false)
	w.pass(3)
	w.holds("out", "a.csv:22")
	if undone, err := w.tabs[0].runner.Journal.Undo(t.Context(), journal.Selection{}); err != nil || undone.Turn != "" {
		t.Errorf("a plain undo took %+v, %v", undone, err)
	}
	w.put("out/a.csv:mine", "in/a.xlsx:s=333")
	w.pass(4)
	w.holds("out", "a.csv:mine")
	w.first("active", 3, 1)
}

func TestWatchSetsTheCSVOfARenamedSheetAside(t *testing.T) {
	w := newWorld(t, Order{Kind: Watch, Source: "in", Destination: "out"})
	w.put("in/a.xlsx:x=1;y=2;z=3", "out/a-x.csv.old:theirs")
	w.pass(4)
	w.put("out/a-z.csv:mine", "in/a.xlsx:w=11;y=2")
	w.pass(4)
	w.put("in/a.xlsx:w=111;y=2")
	w.pass(4)
	w.holds("out", "a-w.csv:111", "a-x.csv.old2:1", "a-x.csv.old:theirs", "a-y.csv:2", "a-z.csv:mine")
}

func TestRingsComeToRest(t *testing.T) {
	there, back := Order{Kind: Watch, Source: "in", Destination: "out"}, Order{Kind: Watch, Source: "out", Destination: "in"}
	w := newWorld(t, there, back, Order{Kind: Watch, Source: "in", Prompt: "Summarise it"})
	w.put("in/a.txt:1")
	w.pass(10)
	if w.first("active", 2, 0); w.prompts.Load() != 1 {
		t.Errorf("the prompt ran %d times", w.prompts.Load())
	}
}

func TestMissedReminderFiresOnceAndLate(t *testing.T) {
	w := newWorld(t, Order{Kind: Schedule, When: "every 20 minutes", Reminder: "Stretch"})
	w.pass(2)
	w.first("active", 0, 0)
	w.now.Add(3 * hour)
	w.reload()
	w.pass(2)
	w.now.Add(-2 * hour)
	w.pass(2)
	if item := w.first("active", 1, 1); !item.History[0].Late || item.Next != friday.Now()+200*minute {
		t.Errorf("got %+v", item)
	}
}
