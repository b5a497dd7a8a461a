//go:build js && wasm

package browser

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"testing"

	"alcove/internal/workspace"
	"alcove/internal/workspace/fstest"
)

// folderNamed opens a directory inside the dropped one, making it if need be.
func folderNamed(t *testing.T, name string) *Folder {
	t.Helper()
	fixture(t, "shareFolder", name)
	folder, err := OpenFolder(name)
	want(t, "open", err, nil)
	return folder
}

func wantNames(t *testing.T, folder *Folder, wanted ...string) {
	t.Helper()
	entries, err := folder.List(t.Context(), ".")
	want(t, "list", err, nil)
	if !slices.EqualFunc(entries, wanted, func(entry workspace.Entry, name string) bool { return entry.Name == name }) {
		t.Errorf("listed %v, want %q", entries, wanted)
	}
}

func wantContent(t *testing.T, folder *Folder, path, wanted string) {
	t.Helper()
	if got, err := folder.Read(t.Context(), path); err != nil || string(got) != wanted {
		t.Errorf("%s holds %q, %v; want %q", path, got, err, wanted)
	}
}

func TestFolderPassesTheSuite(t *testing.T) {
	fstest.Run(t, func(t *testing.T) workspace.FS { return folderNamed(t, rand.Text()) })
}

func TestFolderMustBeSharedFirst(t *testing.T) {
	want(t, "open", failure(OpenFolder("unknown")), workspace.ErrNoAccess)
}

func TestFolderFollowsNoLink(t *testing.T) {
	folder, ctx := folderNamed(t, "links"), t.Context()
	wantNames(t, folder, "holder", "real.txt")
	for _, link := range []string{"to-sibling", "to-outside", "to-nothing", "to-parent"} {
		want(t, "read "+link, failure(folder.Read(ctx, link)), workspace.ErrNotFound)
		want(t, "list "+link, failure(folder.List(ctx, link)), workspace.ErrNotFound)
		want(t, "write "+link, folder.Write(ctx, link, []byte("x"), 0), workspace.ErrLink)
		want(t, "write below "+link, folder.Write(ctx, link+"/new", []byte("x"), 0), workspace.ErrNotFound)
		want(t, "mkdir "+link, folder.Mkdir(ctx, link, 0), workspace.ErrLink)
		want(t, "remove "+link, folder.Remove(ctx, link), workspace.ErrNotFound)
	}
	want(t, "remove a directory that only looks empty", folder.Remove(ctx, "holder"), workspace.ErrNotEmpty)
}

func TestFolderSaysWhenANameIsRefused(t *testing.T) {
	folder, ctx := folderNamed(t, rand.Text()), t.Context()
	for _, name := range []string{"con.txt", "a:b", "end.", "x.lnk", `a\b`, "zero\u200bwidth", "a:b/below"} {
		want(t, "read "+name, failure(folder.Read(ctx, name)), workspace.ErrNameRefused)
		want(t, "write "+name, folder.Write(ctx, name, nil, 0), workspace.ErrNameRefused)
		want(t, "mkdir "+name, folder.Mkdir(ctx, name, 0), workspace.ErrNameRefused)
		want(t, "remove "+name, folder.Remove(ctx, name), workspace.ErrNameRefused)
	}
	wantNames(t, folder)
}

func TestFolderKeepsWhatItFinds(t *testing.T) {
	folder, ctx := folderNamed(t, "existing"), t.Context()
	wantNames(t, folder, ".git", "huge", "locked.txt", "run.sh")
	want(t, "write beside a stale swap file", folder.Write(ctx, "run.sh", []byte("new\xff\r\n"), 0), nil)
	want(t, "mkdir .git", folder.Mkdir(ctx, ".git", 0), nil)
	want(t, "write a read-only file", folder.Write(ctx, "locked.txt", nil, 0), workspace.ErrReadOnly)
	want(t, "read a huge file", failure(folder.Read(ctx, "huge")), errTooLarge)
}

func TestFolderIsUnchangedByAFailedWrite(t *testing.T) {
	folder, ctx := folderNamed(t, rand.Text()), t.Context()
	want(t, "write", folder.Write(ctx, "old.failing", []byte("kept"), 0), nil)
	for thrown, wanted := range map[string]error{
		"QuotaExceededError": workspace.ErrFull, "NotAllowedError": workspace.ErrNoAccess, "InvalidStateError": workspace.ErrUnsettled,
	} {
		for _, path := range []string{"old.failing", "new.failing"} {
			fixture(t, "failNext", "FileSystemWritableFileStream", "close", thrown, 1)
			want(t, "write "+path, folder.Write(ctx, path, []byte("lost"), 0), wanted)
		}
	}
	// This name fits on the disk, but that of its swap file does not.
	if err := folder.Write(ctx, strings.Repeat("n", 252), []byte("x"), 0); err == nil {
		t.Error("wrote a file without a swap file")
	}
	wantNames(t, folder, "old.failing")
	wantContent(t, folder, "old.failing", "kept")
}

func TestFolderReadsAgainWhenDisturbed(t *testing.T) {
	folder, ctx := folderNamed(t, rand.Text()), t.Context()
	want(t, "write", folder.Write(ctx, "f", []byte("whole"), 0), nil)
	fixture(t, "failNext", "Blob", "arrayBuffer", "NotReadableError", readAttempts-1)
	wantContent(t, folder, "f", "whole")
	fixture(t, "failNext", "FileSystemFileHandle", "getFile", "InvalidStateError", readAttempts)
	want(t, "read", failure(folder.Read(ctx, "f")), workspace.ErrUnsettled)
}

func TestFolderCancelEndsReadsButNotWrites(t *testing.T) {
	folder := folderNamed(t, rand.Text())
	ctx, cancel := context.WithCancel(t.Context())
	go cancel() // with one thread, this runs when the write first waits
	want(t, "write", folder.Write(ctx, "f", []byte("whole"), 0), nil)
	wantContent(t, folder, "f", "whole")

	ctx, cancel = context.WithCancel(t.Context())
	go cancel()
	want(t, "read", failure(folder.Read(ctx, "f")), context.Canceled)
}
