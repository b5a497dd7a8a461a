//go:build !js

package workspace

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"sync"
	"syscall"
	"time"
)

const readAttempts = 4

// Disk is a directory on this machine. Like a browser it follows no link, not even one that stays inside,
// since a link would give a guarded file a second, unguarded name.
type Disk struct {
	root    *os.Root
	writing [64]sync.Mutex // by the hash of a path, since swap files have fixed names
}

// OpenDisk opens dir as a project.
func OpenDisk(dir string) (*Disk, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, translate(err)
	}
	return &Disk{root: root}, nil
}

// Location is the directory as it was opened.
func (d *Disk) Location() string { return d.root.Name() }

// Close releases the directory.
func (d *Disk) Close() error { return d.root.Close() }

func translate(err error) error {
	for _, known := range [][2]error{
		{syscall.ENOTDIR, ErrNotDir}, {syscall.EISDIR, ErrIsDir}, {syscall.ENOTEMPTY, ErrNotEmpty},
		{fs.ErrNotExist, ErrNotFound}, {fs.ErrExist, ErrNotEmpty},
		{syscall.EROFS, ErrReadOnly}, {syscall.ENOSPC, ErrFull}, {syscall.EDQUOT, ErrFull},
		{syscall.ENAMETOOLONG, ErrNameRefused}, {syscall.EINVAL, ErrNameRefused},
	} {
		if errors.Is(err, known[0]) {
			return known[1]
		}
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		return inner.Err // the caller names the path
	}
	return err
}

func translateWrite(err error) error {
	if errors.Is(err, fs.ErrPermission) {
		return ErrReadOnly
	}
	return translate(err)
}

// KindOf counts all that is neither a file nor a directory as a Link.
func KindOf(mode fs.FileMode) Kind {
	switch {
	case mode.IsRegular():
		return File
	case mode.IsDir():
		return Dir
	}
	return Link
}

// look describes name after making sure that no part of it is a link.
func (d *Disk) look(name string) (fs.FileInfo, error) {
	if !fs.ValidPath(name) {
		return nil, ErrOutside
	}
	if parent := path.Dir(name); parent != "." {
		if _, err := d.look(parent); err != nil {
			return nil, err
		}
	}
	info, err := d.root.Lstat(name)
	if err == nil && KindOf(info.Mode()) == Link {
		return nil, ErrLink
	}
	return info, translate(err)
}

// List implements FS.
func (d *Disk) List(_ context.Context, dir string) ([]Entry, error) {
	if _, err := d.look(dir); err != nil {
		return nil, err
	}
	found, err := fs.ReadDir(d.root.FS(), dir)
	if err != nil {
		return nil, translate(err)
	}
	found = slices.DeleteFunc(found, func(entry fs.DirEntry) bool { return IsSwap(entry.Name()) })
	entries := make([]Entry, len(found))
	for i, entry := range found {
		entries[i] = Entry{entry.Name(), KindOf(entry.Type())}
	}
	return entries, nil
}

// Stat implements FS.
func (d *Disk) Stat(_ context.Context, name string) (Info, error) {
	info, err := d.look(name)
	if err != nil {
		return Info{}, err
	}
	return Info{Kind: KindOf(info.Mode()), Size: info.Size(), ModTime: info.ModTime(), Mode: info.Mode().Perm()}, nil
}

// Read implements FS.
func (d *Disk) Read(_ context.Context, name string) ([]byte, error) {
	for range readAttempts {
		before, err := d.look(name)
		if err != nil {
			return nil, err
		}
		if before.IsDir() {
			return nil, ErrIsDir
		}
		data, after, err := d.readOnce(name, before.Size())
		if err != nil {
			return nil, translate(err)
		}
		if after.Size() == int64(len(data)) && after.ModTime().Equal(before.ModTime()) {
			return data, nil
		}
	}
	return nil, ErrUnsettled
}

func (d *Disk) readOnce(name string, size int64) ([]byte, fs.FileInfo, error) {
	file, err := d.root.Open(name)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = file.Close() }()
	data := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := data.ReadFrom(file); err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	return data.Bytes(), info, err
}

// ReadRange implements RangeReader.
func (d *Disk) ReadRange(_ context.Context, name string, offset int64, length int) ([]byte, error) {
	info, err := d.look(name)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return nil, ErrIsDir
	}
	file, err := d.root.Open(name)
	if err != nil {
		return nil, translate(err)
	}
	defer func() { _ = file.Close() }()
	data := make([]byte, max(0, min(int64(length), info.Size()-offset)))
	n, err := file.ReadAt(data, offset)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, translate(err)
	}
	return data[:n], nil
}

// Write implements FS.
func (d *Disk) Write(_ context.Context, name string, data []byte, mode fs.FileMode) error {
	writing := &d.writing[crc32.ChecksumIEEE([]byte(Fold(name)))%uint32(len(d.writing))]
	writing.Lock()
	defer writing.Unlock()
	old, err := d.look(name)
	switch {
	case errors.Is(err, ErrNotFound):
	case err != nil:
		return err
	case old.IsDir():
		return ErrIsDir
	case old.Mode()&0o200 == 0:
		return ErrReadOnly // a rename would go through, but the user has said no
	default:
		mode = old.Mode()
	}
	swap := SwapPath(name)
	_ = d.root.Remove(swap)
	if err = d.stage(swap, name, data, mode, old); err == nil {
		err = d.root.Rename(swap, name)
	}
	if err != nil {
		_ = d.root.Remove(swap)
		return translateWrite(err)
	}
	// A move by copying removes the source next, so the new name must be on disk first. Windows cannot sync a directory.
	if parent, err := d.root.Open(path.Dir(name)); err == nil {
		_, _ = parent.Sync(), parent.Close()
	}
	return nil
}

func (d *Disk) stage(swap, name string, data []byte, mode fs.FileMode, old fs.FileInfo) error {
	file, err := d.root.OpenFile(swap, os.O_WRONLY|os.O_CREATE|os.O_EXCL, cmp.Or(mode.Perm(), 0o666))
	if err != nil {
		return err
	}
	if old != nil {
		keepOwner(file, old)
		if original, err := d.root.Open(name); err == nil {
			keepAttributes(file, original)
			_ = original.Close()
		}
	}
	_, err = file.Write(data)
	if mode != 0 {
		_ = file.Chmod(mode) // undoes the umask; FAT and some network disks have no modes
	}
	return errors.Join(err, file.Sync(), file.Close())
}

// Mkdir implements FS.
func (d *Disk) Mkdir(_ context.Context, name string, mode fs.FileMode) error {
	info, err := d.look(name)
	switch {
	case errors.Is(err, ErrNotFound):
		return translateWrite(d.root.Mkdir(name, cmp.Or(mode, 0o777)|0o700))
	case err == nil && !info.IsDir():
		return ErrNotDir
	}
	return err
}

// Remove implements FS.
func (d *Disk) Remove(_ context.Context, name string) error {
	if name == "." {
		return ErrOutside
	}
	if _, err := d.look(name); err != nil {
		return err
	}
	return translateWrite(d.root.Remove(name))
}

// Rename implements FS.
func (d *Disk) Rename(_ context.Context, from, to string) error {
	if from == "." || to == "." {
		return ErrOutside
	}
	if _, err := d.look(from); err != nil {
		return err
	}
	if _, err := d.look(to); !errors.Is(err, ErrNotFound) {
		return cmp.Or(err, ErrExists)
	}
	err := renameExclusive(d.root, from, to)
	if errors.Is(err, errors.ErrUnsupported) {
		err = d.root.Rename(from, to) // the look above is then the only guard
	}
	switch {
	case errors.Is(err, fs.ErrExist):
		return ErrExists
	case errors.Is(err, errCrossDevice):
		return ErrCannotRename
	}
	return translateWrite(err)
}

// SetTime implements FS.
func (d *Disk) SetTime(_ context.Context, name string, modified time.Time) error {
	if _, err := d.look(name); err != nil {
		return err
	}
	return translateWrite(d.root.Chtimes(name, time.Time{}, modified))
}
