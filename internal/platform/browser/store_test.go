//go:build js && wasm

package browser

import (
	"crypto/rand"
	"testing"

	"alcove/internal/platform/store"
	"alcove/internal/platform/store/storetest"
)

func TestStorePassesTheSuite(t *testing.T) {
	storetest.Run(t, func(*testing.T) store.Store { return OpenStore(rand.Text()) })
}

func TestStoreLockDiesWithItsHolder(t *testing.T) {
	s := OpenStore("shared")
	holder := fixture(t, "holdLock", "shared:project")
	want(t, "while held", failure(s.TryLock(t.Context(), "project")), store.ErrLocked)
	holder.Call("terminate")
	want(t, "once the holder is gone", failure(s.TryLock(t.Context(), "project")), nil)
}

func TestStoreOutlivesItsDatabase(t *testing.T) {
	s := OpenStore("cleared")
	want(t, "put", s.Put(t.Context(), "key", nil), nil)
	fixture(t, "deleteDatabase", "cleared")
	want(t, "get", failure(s.Get(t.Context(), "key")), store.ErrNotFound)
}

func TestOverQuotaKeepsTheOldValue(t *testing.T) {
	s, ctx := OpenStore("full"), t.Context()
	want(t, "put", s.Put(ctx, "key", []byte("kept")), nil)
	incompressible := make([]byte, 4<<20)
	want(t, "fill", failure(rand.Read(incompressible)), nil)
	want(t, "put too much", s.Put(ctx, "key", incompressible), store.ErrFull)
	if got, err := s.Get(ctx, "key"); err != nil || string(got) != "kept" {
		t.Errorf("the key holds %d bytes, %v", len(got), err)
	}
}
