//go:build js && wasm

package browser

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync/atomic"
	"syscall/js"
	"time"

	"alcove/internal/platform/store"
	"alcove/internal/workspace"
)

const (
	readAttempts = 4
	retryPause   = 15 * time.Millisecond
)

var (
	errUnreadable = errors.New("the browser could not read the file; check its permissions, or close the program that has it open")
	errDeclined   = errors.New("the browser did not allow the move; it asks before a program is moved, and needs the answer Save")
	errTooLarge   = errors.New("the file is larger than the 512 MiB that Alcove reads in a browser")
)

// The names that do not end in Error are those of static/host/files.js.
var fileErrors = meanings{
	"NotFoundError":              workspace.ErrNotFound,
	"IsDirectory":                workspace.ErrIsDir,
	"NotDirectory":               workspace.ErrNotDir,
	"InvalidModificationError":   workspace.ErrNotEmpty,
	"Link":                       workspace.ErrLink,
	"NoModificationAllowedError": workspace.ErrReadOnly,
	"Exists":                     workspace.ErrExists,
	"CannotRename":               workspace.ErrCannotRename,
	"Declined":                   errDeclined,
	"Outside":                    workspace.ErrOutside,
	"NameRefused":                workspace.ErrNameRefused,
	"NotAllowedError":            workspace.ErrNoAccess,
	"SecurityError":              workspace.ErrNoAccess,
	"QuotaExceededError":         workspace.ErrFull,
	"InvalidStateError":          workspace.ErrUnsettled,
	"Changed":                    workspace.ErrUnsettled,
	"NotReadableError":           errUnreadable,
	"VersionError":               store.ErrNewer,
	"TooLarge":                   errTooLarge,
}

// Folder is a workspace.FS over File System Access.
type Folder struct {
	shim js.Value
	// watches counts those that are working now.
	watches atomic.Int32
}

// OpenFolder opens the directory whose handle the page has sent under id.
func OpenFolder(id string) (*Folder, error) {
	shim := host.Call("folder", id)
	if shim.IsUndefined() {
		return nil, workspace.ErrNoAccess
	}
	return &Folder{shim: shim}, nil
}

func mayPass(err error) bool {
	return errors.Is(err, workspace.ErrUnsettled) || errors.Is(err, errUnreadable)
}

// look tries again when another program gets in the way.
func (f *Folder) look(ctx context.Context, method, path string, args ...any) (js.Value, error) {
	if !fs.ValidPath(path) {
		return js.Value{}, workspace.ErrOutside
	}
	for attempt := 1; ; attempt++ {
		value, err := fileErrors.call(ctx, f.shim, method, append([]any{path}, args...)...)
		if !mayPass(err) || attempt == readAttempts {
			return value, err
		}
		time.Sleep(retryPause)
	}
}

// change sees the work through despite a cancel, so that the caller always learns what is on disk. It
// makes one attempt: a second would overwrite whatever disturbed the first, unseen by the version check.
func (f *Folder) change(ctx context.Context, method, path string, args ...any) error {
	if !fs.ValidPath(path) {
		return workspace.ErrOutside
	}
	_, err := fileErrors.call(context.WithoutCancel(ctx), f.shim, method, append([]any{path}, args...)...)
	return err
}

// List implements workspace.FS.
func (f *Folder) List(ctx context.Context, dir string) ([]workspace.Entry, error) {
	listing, err := f.look(ctx, "list", dir)
	if err != nil {
		return nil, err
	}
	var entries []workspace.Entry
	for item := range strings.SplitSeq(listing.String(), "/") {
		if item == "" || workspace.IsSwap(item[1:]) {
			continue
		}
		entry := workspace.Entry{Name: item[1:]}
		if item[0] == 'd' {
			entry.Kind = workspace.Dir
		}
		entries = append(entries, entry)
	}
	slices.SortFunc(entries, func(a, b workspace.Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries, nil
}

// Stat implements workspace.FS. A browser shows no modes, and no times for directories.
func (f *Folder) Stat(ctx context.Context, path string) (workspace.Info, error) {
	file, err := f.look(ctx, "stat", path)
	switch {
	case err != nil:
		return workspace.Info{}, err
	case file.IsNull():
		return workspace.Info{Kind: workspace.Dir}, nil
	}
	modified := time.UnixMilli(int64(file.Get("lastModified").Float()))
	return workspace.Info{Kind: workspace.File, Size: int64(file.Get("size").Float()), ModTime: modified}, nil
}

// Read implements workspace.FS.
func (f *Folder) Read(ctx context.Context, path string) ([]byte, error) {
	data, err := f.look(ctx, "read", path)
	if err != nil {
		return nil, err
	}
	return takeBytes(data), nil
}

// ReadRange implements workspace.RangeReader.
func (f *Folder) ReadRange(ctx context.Context, path string, offset int64, length int) ([]byte, error) {
	data, err := f.look(ctx, "readRange", path, offset, length)
	if err != nil {
		return nil, err
	}
	return bytesFromJS(data), nil
}

// Write implements workspace.FS. A browser cannot set a mode.
func (f *Folder) Write(ctx context.Context, path string, data []byte, _ fs.FileMode) error {
	array := bytesToJS(data)
	defer discard(array)
	return f.change(ctx, "write", path, array)
}

// Mkdir implements workspace.FS.
func (f *Folder) Mkdir(ctx context.Context, path string, _ fs.FileMode) error {
	return f.change(ctx, "mkdir", path)
}

// Remove implements workspace.FS.
func (f *Folder) Remove(ctx context.Context, path string) error {
	if path == "." {
		return workspace.ErrOutside
	}
	return f.change(ctx, "remove", path)
}

// Rename implements workspace.FS, for files. A browser cannot rename a directory.
func (f *Folder) Rename(ctx context.Context, from, to string) error {
	if from == "." || to == "." || !fs.ValidPath(to) {
		return workspace.ErrOutside
	}
	return f.change(ctx, "rename", from, to)
}

// SetTime implements workspace.FS. A browser cannot set the time of a file on disk.
func (f *Folder) SetTime(context.Context, string, time.Time) error { return errors.ErrUnsupported }

// Watch calls changed with the paths that anyone changes, or with none if anything may have, until ctx ends.
func (f *Folder) Watch(ctx context.Context, changed func(paths []string)) error {
	listener := js.FuncOf(func(_ js.Value, args []js.Value) any {
		if args[0].IsNull() {
			changed(nil)
		} else if args[0].Length() > 0 {
			changed(strings.Split(args[0].Call("join", pathSeparator).String(), pathSeparator))
		}
		return nil
	})
	var working bool
	setWorking := func(now bool) {
		if now && !working {
			f.watches.Add(1)
		} else if working && !now {
			f.watches.Add(-1)
		}
		working = now
	}
	report := js.FuncOf(func(_ js.Value, args []js.Value) any {
		setWorking(args[0].Bool())
		return nil
	})
	// A watch that is still starting cannot be stopped, so this waits for it whatever becomes of ctx.
	stop, err := fileErrors.call(context.WithoutCancel(ctx), f.shim, "watch", listener, report)
	if err != nil {
		listener.Release()
		report.Release()
		return err
	}
	setWorking(true)
	context.AfterFunc(ctx, func() {
		stop.Invoke()
		setWorking(false)
		listener.Release()
		report.Release()
	})
	return nil
}

// Watching says whether a Watch has started and not broken off. If not, changes go unreported.
func (f *Folder) Watching() bool { return f.watches.Load() > 0 }
