//go:build js && wasm

package browser

import (
	"context"
	"crypto/rand"
	"errors"
	"strconv"
	"sync"
	"testing"
	"time"

	"alcove/internal/index/statcache"
	"alcove/internal/workspace"
	"alcove/internal/workspace/fstest"
)

func TestFolderUnderASnapshotPassesTheSuite(t *testing.T) {
	fstest.Run(t, func(t *testing.T) workspace.FS { return statcache.New(folderNamed(t, rand.Text())) })
}

func TestFolderHandlesSurviveAChangeOfKind(t *testing.T) {
	folder, ctx := folderNamed(t, rand.Text()), t.Context()
	put := func(path, text string) error { return folder.Write(ctx, path, []byte(text), 0) }
	want(t, "fill", errors.Join(folder.Mkdir(ctx, "d", 0), put("d/f", ""), put("f", ""), put("again", "old")), nil)
	snap := statcache.New(folder)
	want(t, "list", errors.Join(failure(snap.List(ctx, ".")), failure(snap.List(ctx, "d"))), nil)
	for _, path := range []string{"d/f", "d", "f", "again"} {
		want(t, "remove "+path, folder.Remove(ctx, path), nil)
	}
	want(t, "refill", errors.Join(put("d", "file"), folder.Mkdir(ctx, "f", 0), put("again", "new")), nil)
	if data, err := snap.Read(ctx, "again"); string(data) != "new" {
		t.Errorf("a file made again holds %q, %v", data, err)
	}
	snap.Changed([]string{"d", "f"})
	stamps, err := snap.StatAll(ctx, []string{"d", "f", "d/f"})
	want(t, "stat all", err, nil)
	if stamps[0].Info.Size != 4 || stamps[1].Info.Kind != workspace.Dir || !errors.Is(stamps[2].Err, workspace.ErrNotDir) {
		t.Errorf("got %+v", stamps)
	}
}

func TestFolderBatchMeetsFailures(t *testing.T) {
	folder, ctx := folderNamed(t, rand.Text()), t.Context()
	want(t, "write", folder.Write(ctx, "f", []byte("whole"), 0), nil)
	var got workspace.Content
	keep := func(_ int, file workspace.Content) error { got = file; return nil }
	fixture(t, "failNext", "Blob", "arrayBuffer", "NotReadableError", 1)
	if err := folder.ReadEach(ctx, []string{"f"}, 9, keep); err != nil || string(got.Data) != "whole" {
		t.Errorf("a disturbed read gave %+v, %v", got, err)
	}
	fixture(t, "failNext", "FileSystemFileHandle", "getFile", "NotAllowedError", 1)
	want(t, "a lapsed grant", folder.ReadEach(ctx, []string{"f"}, 9, keep), workspace.ErrNoAccess)

	existing := folderNamed(t, "existing")
	want(t, "read each", existing.ReadEach(ctx, []string{"huge"}, 1<<40, keep), nil)
	want(t, "a huge file", got.Err, errTooLarge)
	if end, err := existing.ReadRange(ctx, "huge", 1<<29, 9); len(end) != 1 {
		t.Errorf("the end of a huge file is %q, %v", end, err)
	}
}

func TestFolderSaysWhetherItIsWatching(t *testing.T) {
	folder := folderNamed(t, rand.Text())
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	fixture(t, "failNext", "FileSystemObserver", "observe", "QuotaExceededError", 1)
	if err := folder.Watch(ctx, func([]string) {}); err == nil || folder.Watching() {
		t.Errorf("a refused watch gave %v, and Watching is %v", err, folder.Watching())
	}
	if err := folder.Watch(ctx, func([]string) {}); err != nil || !folder.Watching() {
		t.Errorf("a watch gave %v, and Watching is %v", err, folder.Watching())
	}
}

func TestFolderReportsEachChangeOfABurst(t *testing.T) {
	const count = 200
	folder := folderNamed(t, rand.Text())
	unheard, done := map[string]bool{}, make(chan struct{})
	for i := range count {
		unheard[strconv.Itoa(i)] = true
	}
	finish := sync.OnceFunc(func() { close(done) })
	err := folder.Watch(t.Context(), func(paths []string) {
		for _, path := range paths {
			delete(unheard, path)
		}
		if len(unheard) == 0 {
			finish()
		}
	})
	for i := 0; i < count && err == nil; i++ {
		err = folder.Mkdir(t.Context(), strconv.Itoa(i), 0)
	}
	if err != nil {
		t.Fatal(err)
	}
	select {
	case <-done:
	case <-time.After(20 * time.Second):
		t.Errorf("%d changes were not reported", len(unheard))
	}
}
