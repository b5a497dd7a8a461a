//go:build !js

package store_test

import (
	"errors"
	"testing"

	"alcove/internal/platform/store"
	"alcove/internal/platform/store/storetest"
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
}

func TestARecordCutAnywhereIsSetAside(t *testing.T) {
	ctx, whole := t.Context(), `{"v":1,"data":{"Name":"b","Size":2}}`
	type record struct {
		Name string
		Size int
	}
	damages := []string{`{"v":1,"data":{"Name":"b","Size":"2"}}`, `{"data":{}}`, `{"v":1}`, "\x00\x00"}
	for end := range len(whole) {
		damages = append(damages, whole[:end])
	}
	for _, damaged := range damages {
		var told []store.Damage
		s := store.Reporting{Store: store.NewMemory(), Report: func(one store.Damage) { told = append(told, one) }}
		err := errors.Join(s.Put(ctx, "one", []byte(damaged)), s.Put(ctx, "all/a", []byte(damaged)), s.Put(ctx, "all/b", []byte(whole)))
		got := record{Name: "default"}
		err = errors.Join(err, store.Format(1).Load(ctx, s, "one", &got))
		all, listErr := store.LoadAll[record](ctx, 1, s, "all/")
		if err != nil || listErr != nil || got != (record{Name: "default"}) || len(all) != 1 || all[0].Size != 2 || len(told) != 2 {
			t.Fatalf("%q gave %v, %v, %v, %v and told of %v", damaged, got, all, err, listErr, told)
		}
		for _, one := range told {
			if kept, err := s.Get(ctx, one.KeptAs); err != nil || string(kept) != damaged {
				t.Fatalf("%q was kept as %q, %v", damaged, kept, err)
			}
		}
	}
}

func TestANewerRecordIsLeftEvenIfItIsCut(t *testing.T) {
	ctx, s := t.Context(), store.NewMemory()
	for _, newer := range []string{`{"v":2,"data":[]}`, `{"v":2,"da`} {
		_ = s.Put(ctx, "all/a", []byte(newer))
		_, err := store.LoadAll[string](ctx, 1, s, "all/")
		if kept, _ := s.Get(ctx, "all/a"); !errors.Is(err, store.ErrNewer) || string(kept) != newer {
			t.Errorf("%q gave %v, and is now %q", newer, err, kept)
		}
	}
}
