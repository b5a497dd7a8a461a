//go:build !js

package store_test

import (
	"errors"
	"strings"
	"testing"

	"alcove/internal/store"
	"alcove/internal/store/storetest"
)

func openDisk(t *testing.T) store.Store {
	t.Helper()
	disk, err := store.OpenDisk(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return disk
}

func TestDisk(t *testing.T) { storetest.Run(t, openDisk) }

func TestMemory(t *testing.T) {
	storetest.Run(t, func(*testing.T) store.Store { return store.NewMemory() })
}

func TestKeysCannotLeaveTheDirectory(t *testing.T) {
	if err := openDisk(t).Put(t.Context(), "a/../../b", nil); err == nil {
		t.Fatal("a key with dots was stored")
	}
}

func TestRecordsCarryTheirVersion(t *testing.T) {
	ctx, s := t.Context(), store.NewMemory()
	if err := store.Format(2).Save(ctx, s, "k", "hello"); err != nil {
		t.Fatal(err)
	}
	var got string
	if err := store.Format(2).Load(ctx, s, "k", &got); err != nil || got != "hello" {
		t.Fatalf("got %q, %v", got, err)
	}
	if err := store.Format(1).Load(ctx, s, "k", &got); !errors.Is(err, store.ErrNewer) {
		t.Fatalf("an older release read a newer record: %v", err)
	}
	_ = s.Put(ctx, "k", []byte(`{"v":1,"da`))
	if err := store.Format(1).Load(ctx, s, "k", &got); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Fatalf("a damaged record gave %v", err)
	}
}
