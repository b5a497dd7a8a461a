// Package fstest is the suite that every file back end passes.
package fstest

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"time"

	"alcove/internal/workspace"
)

type folder struct {
	*testing.T
	workspace.FS
	ctx context.Context
}

// Run checks a kind of back end. open gives an empty folder.
func Run(t *testing.T, open func(t *testing.T) workspace.FS) {
	t.Helper()
	for _, one := range []struct {
		name  string
		check func(folder)
	}{
		{"bytes come back unchanged", roundTrip},
		{"listings are sorted and hide swap files", listing},
		{"missing entries are not found", missing},
		{"files and directories are not confused", kinds},
		{"only empty directories are removed", removal},
		{"a rename keeps the file and replaces nothing", renaming},
		{"no path leaves the folder", outside},
		{"concurrent writes leave one whole version", racing},
		{"ranges are cut at the end of the file", ranges},
		{"batches agree with single calls", batches},
		{"a batch ends when told to", batchEnds},
	} {
		t.Run(one.name, func(t *testing.T) { one.check(folder{t, open(t), t.Context()}) })
	}
}

func (f folder) want(what string, err, wanted error) {
	f.Helper()
	if !errors.Is(err, wanted) {
		f.Fatalf("%s: got %v, want %v", what, err, wanted)
	}
}

func (f folder) put(name string, data []byte) {
	f.Helper()
	f.want("write "+name, f.Write(f.ctx, name, data, 0), nil)
}

func failure[T any](_ T, err error) error { return err }

func roundTrip(f folder) {
	const name = "Zoë [1] 漢.txt"
	for _, data := range [][]byte{bytes.Repeat([]byte("long\r\n"), 500_000), {0, 0xff, 0xe9, '\r'}, {}} {
		f.put(name, data)
		got, err := f.Read(f.ctx, name)
		if err != nil || !bytes.Equal(got, data) {
			f.Fatalf("read %d bytes, %v; want %d", len(got), err, len(data))
		}
		info, err := f.Stat(f.ctx, name)
		if err != nil || info.Kind != workspace.File || info.Size != int64(len(data)) || info.ModTime.IsZero() {
			f.Fatalf("stat gave %+v, %v", info, err)
		}
	}
}

func listing(f folder) {
	f.want("mkdir", f.Mkdir(f.ctx, "d", 0), nil)
	for _, name := range []string{"z", "B", ".a", "d/inner", "z2.crswap"} {
		f.put(name, nil)
	}
	f.want("mkdir again", f.Mkdir(f.ctx, "d", 0), nil)
	for dir, want := range map[string][]workspace.Entry{
		".": {{Name: ".a"}, {Name: "B"}, {Name: "d", Kind: workspace.Dir}, {Name: "z"}},
		"d": {{Name: "inner"}},
	} {
		if got, err := f.List(f.ctx, dir); err != nil || !slices.Equal(got, want) {
			f.Errorf("%s lists %v, %v; want %v", dir, got, err, want)
		}
		if info, err := f.Stat(f.ctx, dir); err != nil || info.Kind != workspace.Dir {
			f.Errorf("stat %s gave %+v, %v", dir, info, err)
		}
	}
}

func (f folder) lookupsFail(name string, wanted error) {
	f.Helper()
	f.want("read "+name, failure(f.Read(f.ctx, name)), wanted)
	f.want("stat "+name, failure(f.Stat(f.ctx, name)), wanted)
	f.want("list "+name, failure(f.List(f.ctx, name)), wanted)
	f.want("remove "+name, f.Remove(f.ctx, name), wanted)
}

func (f folder) everythingFails(name string, wanted error) {
	f.Helper()
	f.lookupsFail(name, wanted)
	f.want("write "+name, f.Write(f.ctx, name, []byte("x"), 0), wanted)
	f.want("mkdir "+name, f.Mkdir(f.ctx, name, 0), wanted)
}

func missing(f folder) {
	f.lookupsFail("none", workspace.ErrNotFound)
	f.everythingFails("none/below", workspace.ErrNotFound)
}

func kinds(f folder) {
	f.put("file", []byte("x"))
	f.want("mkdir", f.Mkdir(f.ctx, "dir", 0), nil)
	for _, dir := range []string{"dir", "."} {
		f.want("read "+dir, failure(f.Read(f.ctx, dir)), workspace.ErrIsDir)
		f.want("write "+dir, f.Write(f.ctx, dir, nil, 0), workspace.ErrIsDir)
	}
	f.want("list a file", failure(f.List(f.ctx, "file")), workspace.ErrNotDir)
	f.want("mkdir over a file", f.Mkdir(f.ctx, "file", 0), workspace.ErrNotDir)
	f.everythingFails("file/below", workspace.ErrNotDir)
}

func removal(f folder) {
	f.want("mkdir", f.Mkdir(f.ctx, "d", 0), nil)
	f.put("d/f", []byte("x"))
	f.want("remove a full directory", f.Remove(f.ctx, "d"), workspace.ErrNotEmpty)
	f.want("remove its file", f.Remove(f.ctx, "d/f"), nil)
	f.want("remove it empty", f.Remove(f.ctx, "d"), nil)
	f.lookupsFail("d", workspace.ErrNotFound)
	f.want("remove the root", f.Remove(f.ctx, "."), workspace.ErrOutside)
}

func renaming(f folder) {
	f.want("mkdir", f.Mkdir(f.ctx, "d", 0), nil)
	f.put("a.txt", []byte("a"))
	f.put("b.txt", []byte("b"))
	date := time.UnixMilli(1_556_928_000_000)
	err := f.SetTime(f.ctx, "a.txt", date)
	before, _ := f.Stat(f.ctx, "a.txt")
	if !errors.Is(err, errors.ErrUnsupported) && !before.ModTime.Equal(date) {
		f.Fatalf("setting the time gave %v, %v", before.ModTime, err)
	}
	for to, wanted := range map[string]error{
		"b.txt": workspace.ErrExists, "d": workspace.ErrExists, "a.txt": workspace.ErrExists,
		"none/a.txt": workspace.ErrNotFound, "b.txt/a.txt": workspace.ErrNotDir, "../a.txt": workspace.ErrOutside,
	} {
		f.want("rename to "+to, f.Rename(f.ctx, "a.txt", to), wanted)
	}
	f.want("rename nothing", f.Rename(f.ctx, "none", "other"), workspace.ErrNotFound)
	f.want("rename", f.Rename(f.ctx, "a.txt", "d/c.txt"), nil)
	f.lookupsFail("a.txt", workspace.ErrNotFound)
	moved := "e/c.txt"
	if err := f.Rename(f.ctx, "d", "e"); err != nil {
		f.want("rename a directory", err, workspace.ErrCannotRename)
		moved = "d/c.txt"
	}
	if after, err := f.Stat(f.ctx, moved); err != nil || !after.ModTime.Equal(before.ModTime) || after.Mode != before.Mode {
		f.Fatalf("%+v became %+v, %v", before, after, err)
	}
	for name, wanted := range map[string]string{moved: "a", "b.txt": "b"} {
		if got, err := f.Read(f.ctx, name); err != nil || string(got) != wanted {
			f.Fatalf("%s holds %q, %v", name, got, err)
		}
	}
}

func outside(f folder) {
	for _, name := range []string{"..", "../x", "a/../../x", "/x", "", "a//b"} {
		f.everythingFails(name, workspace.ErrOutside)
	}
}

func racing(f folder) {
	const size = 100_000
	var writers sync.WaitGroup
	for letter := range byte(6) {
		writers.Go(func() {
			if err := f.Write(f.ctx, "f", bytes.Repeat([]byte{letter}, size), 0); err != nil {
				f.Error(err)
			}
		})
	}
	writers.Wait()
	got, err := f.Read(f.ctx, "f")
	if err != nil || len(got) != size || bytes.Count(got, got[:1]) != size {
		f.Fatalf("read %d mixed bytes, %v", len(got), err)
	}
}
