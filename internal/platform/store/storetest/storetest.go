// Package storetest is the suite that every store passes.
package storetest

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"alcove/internal/platform/store"
)

// Run checks a kind of store. open gives an empty one.
func Run(t *testing.T, open func(t *testing.T) store.Store) {
	t.Helper()
	t.Run("values come back byte for byte", func(t *testing.T) { roundTrip(t, open(t)) })
	t.Run("prefixes list in order", func(t *testing.T) { prefixes(t, open(t)) })
	t.Run("a lock has one holder", func(t *testing.T) { locks(t, open(t)) })
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func roundTrip(t *testing.T, s store.Store) {
	ctx := t.Context()
	for _, value := range [][]byte{{0, 0xff, 0xe9}, {}, bytes.Repeat([]byte{1, 2, 0x80}, 1<<20)} {
		must(t, s.Put(ctx, "a/b", value))
		if got, err := s.Get(ctx, "a/b"); err != nil || !bytes.Equal(got, value) {
			t.Fatalf("got %d bytes, %v; want %d", len(got), err, len(value))
		}
	}
	must(t, s.Delete(ctx, "a/b"))
	must(t, s.Delete(ctx, "a/b"))
	if _, err := s.Get(ctx, "a/b"); !errors.Is(err, store.ErrNotFound) {
		t.Fatalf("after Delete: %v", err)
	}
}

func prefixes(t *testing.T, s store.Store) {
	ctx := t.Context()
	for _, key := range []string{"p/z", "p/a/1", "p/a-b", "pq/1", "o"} {
		must(t, s.Put(ctx, key, []byte(key)))
	}
	for prefix, want := range map[string][]string{
		"p/": {"p/a-b", "p/a/1", "p/z"}, "none/": nil, "": {"o", "p/a-b", "p/a/1", "p/z", "pq/1"},
	} {
		keys, err := s.Keys(ctx, prefix)
		must(t, err)
		values, err := s.Values(ctx, prefix)
		must(t, err)
		same := func(value []byte, key string) bool { return string(value) == key }
		if !slices.Equal(keys, want) || !slices.EqualFunc(values, want, same) {
			t.Errorf("below %q: keys %q, values %q; want %q", prefix, keys, values, want)
		}
	}
}

func locks(t *testing.T, s store.Store) {
	ctx := t.Context()
	unlock, err := s.TryLock(ctx, "project/one")
	must(t, err)
	if _, err := s.TryLock(ctx, "project/one"); !errors.Is(err, store.ErrLocked) {
		t.Fatalf("second holder: %v", err)
	}
	unlock()
	unlock, err = s.TryLock(ctx, "project/one")
	must(t, err)
	defer unlock()
	other, err := s.TryLock(ctx, "project/two")
	must(t, err)
	other()
}
