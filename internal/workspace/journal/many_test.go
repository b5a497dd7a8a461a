package journal

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"alcove/internal/module"
	"alcove/internal/platform/store"
	"alcove/internal/platform/xslices"
	"alcove/internal/workspace"
)

// largePlan renames, moves by copying, edits, creates, copies and deletes so many files each. No two files are alike.
func largePlan(t *testing.T, each int) (rig, []Change) {
	t.Helper()
	r := newRig(t, workspace.NewMemory(), nil)
	var changes []Change
	for _, kind := range []string{"renamed", "copied", "edited", "new", "twice", "deleted"} {
		for i := range each {
			name, target := fmt.Sprint(kind, "/", i), fmt.Sprintf("to/%d/%s-%d", i%3, kind, i)
			if kind != "new" {
				r.userSaves(name, name)
			}
			changes = append(changes, map[string][]Change{
				"renamed": r.moving(name, target), "copied": r.moving(name, target), "edited": r.writing(name, name+" again"),
				"new": r.writing(target, name), "twice": {{Path: target, After: r.version(name), Source: name}}, "deleted": r.deleting(name),
			}[kind]...)
		}
	}
	return r, append(changes, r.deleting("deleted")...)
}

// wantEachFileOnce checks a folder that is somewhere between two snapshots.
func (r rig) wantEachFileOnce(when string, before, after map[string]string) {
	r.t.Helper()
	places := map[string]int{}
	for name, content := range r.snapshot() {
		if places[content]++; content != before[name] && content != after[name] {
			r.t.Fatalf("%s %s holds %s", when, name, content)
		}
	}
	for name, content := range before {
		kind, _, isFile := strings.Cut(name, "/")
		if isFile && (kind == "renamed" || kind == "copied") && places[content] != 1 ||
			isFile && kind == "edited" && places[content]+places[after[name]] != 1 {
			r.t.Fatalf("%s %s is in %d places", when, name, places[content])
		}
	}
}

// A small plan is killed at each of its effects on the disk and the store. One of 1,000 files, which takes several runs
// of each kind, is killed at places spread over all of them.
func TestAKilledPlanLeavesEachFileInOnePlace(t *testing.T) {
	for _, size := range []struct{ each, stride int }{{3, 1}, {167, 397}} {
		for _, during := range []string{"plan", "undo"} {
			t.Run(fmt.Sprint(6*size.each, " files ", during), func(t *testing.T) {
				t.Parallel()
				clean, changes := largePlan(t, size.each)
				before := clean.snapshot()
				_, err := clean.with(&fault{}).Apply(t.Context(), "t", changes)
				clean.must(err)
				after := clean.snapshot()
				for step, struck := 1, true; struck; step += size.stride {
					r, _ := largePlan(t, size.each)
					kill, when := &fault{countdown: step, kill: true}, fmt.Sprint("killed at step ", step)
					if during == "plan" {
						_, _ = r.with(kill).Apply(t.Context(), "t", changes)
					} else {
						_, _ = r.with(&fault{}).Apply(t.Context(), "t", changes)
						_, _ = r.with(kill).Undo(t.Context(), Selection{})
					}
					release, err := r.Hold(t.Context()) // as on the next start
					r.must(err)
					release()
					r.wantEachFileOnce(when, before, after)
					wantLeft(t, r.undo(Selection{}))
					r.wantSnapshot(when+", and undone", before)
					struck = kill.struck
				}
			})
		}
	}
}

// hooked calls a function before each write and rename.
type hooked struct {
	workspace.FS
	before func(name string) error
}

func (h hooked) Write(ctx context.Context, name string, data []byte, mode fs.FileMode) error {
	if err := h.before(name); err != nil {
		return err
	}
	return h.FS.Write(ctx, name, data, mode)
}

func (h hooked) Rename(ctx context.Context, from, to string) error {
	if err := h.before(from); err != nil {
		return err
	}
	return h.FS.Rename(ctx, from, to)
}

func TestALongPlanAndItsUndoReportProgressAndStop(t *testing.T) {
	r, changes := largePlan(t, 100)
	plain, before := r.files, r.snapshot()
	// stoppingAt gives a context that ends with the first report after a slow file.
	stoppingAt := func(slow string) context.Context {
		r.files = hooked{plain, func(name string) error {
			if name == slow {
				time.Sleep(progressEvery)
			}
			return nil
		}}
		ctx, stop := context.WithCancel(t.Context())
		return module.WithProgress(ctx, func(done, total int) {
			if done < 1 || done > total || total < len(changes) {
				t.Errorf("it reported %d of %d", done, total)
			}
			if done > 200 {
				stop()
			}
		})
	}
	made, err := r.Apply(stoppingAt("edited/10"), "t", changes)
	if !errors.Is(err, context.Canceled) || made <= 200 || made >= 300 {
		t.Fatalf("%d changes were made, and then: %v", made, err)
	}
	r.do("t", changes[made:])
	after := r.snapshot()
	outcome, err := r.Undo(stoppingAt("edited/90"), Selection{})
	if err != nil || !outcome.Stopped || maps.Equal(r.snapshot(), before) {
		t.Fatalf("undo gave %+v, %v", outcome, err)
	}
	r.wantEachFileOnce("after a stop", before, after)
	wantLeft(t, r.undo(Selection{}))
	r.wantSnapshot("after the second undo", before)
}

func TestMadeNamesTheChangesThatOvertookAFailure(t *testing.T) {
	r := newRig(t, hooked{workspace.NewMemory(), func(name string) error {
		return map[string]error{"b": workspace.ErrReadOnly}[name]
	}}, nil)
	changes := creating("a", "b", "c")
	made, err := r.Apply(t.Context(), "t", changes)
	names := xslices.Map(Made(changes, made, err), func(change Change) string { return change.Path })
	if !errors.Is(err, workspace.ErrReadOnly) || made != 2 || !slices.Equal(names, []string{"a", "c"}) {
		t.Fatalf("it made %d: %v, %v", made, names, err)
	}
	r.undo(Selection{})
	r.wantSnapshot("after undo", nil)
}

// countingIntents counts the waits for the store that a job cannot share.
type countingIntents struct {
	store.Store
	count *int
}

func (c countingIntents) Put(ctx context.Context, key string, value []byte) error {
	if strings.HasSuffix(key, "/intent") {
		*c.count++
	}
	return c.Store.Put(ctx, key, value)
}

func TestManyWritesAndTheirUndoShareTheirIntents(t *testing.T) {
	r, changes := largePlan(t, 100)
	var intents int
	r.store = countingIntents{r.store, &intents}
	r.do("t", changes)
	wantLeft(t, r.undo(Selection{}))
	if intents > 10 {
		t.Errorf("%d changes and their undo took %d intents", len(changes), intents)
	}
}

func TestChangesThatDependOnEachOtherKeepTheirOrder(t *testing.T) {
	r := newRig(t, workspace.NewMemory(), map[string]string{"f": "0", "d/a": "a", "x": "x"})
	before, one, two := r.snapshot(), VersionOf([]byte("1"), 0), VersionOf([]byte("2"), 0)
	r.do("t", slices.Concat(
		r.writing("f", "1"), []Change{{Path: "g", After: one, Source: "f"}, {Path: "f", Before: one, After: two, Data: []byte("2")}},
		r.deleting("x"), creating("x/in"), r.deleting("d/a"), r.deleting("d"), creating("d")))
	r.want("f", "2", "g", "1", "x/in", "x/in", "d", "d")
	wantLeft(t, r.undo(Selection{}))
	r.wantSnapshot("after undo", before)
}
