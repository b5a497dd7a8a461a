//go:build !js

package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/gofrs/flock"
)

// Disk is a Store with a file for each key. Only its owner can read it, since it holds copies of files.
type Disk struct{ dir string }

// OpenDisk uses dir, creating it if needed.
func OpenDisk(dir string) (*Disk, error) {
	if err := os.MkdirAll(filepath.Join(dir, ".locks"), 0o700); err != nil {
		return nil, fmt.Errorf("cannot keep Alcove's state in %s; set ALCOVE_HOME to a writable directory: %w", dir, err)
	}
	return &Disk{dir}, nil
}

func (d *Disk) file(key string) (string, error) {
	if strings.Trim(key, nameChars+"/") != "" {
		return "", fmt.Errorf("%q is not a valid key", key)
	}
	return filepath.Join(d.dir, filepath.FromSlash(key)), nil
}

// Get implements Store.
func (d *Disk) Get(_ context.Context, key string) ([]byte, error) {
	name, err := d.file(key)
	if err != nil {
		return nil, err
	}
	value, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNotFound
	}
	return value, err
}

// Put implements Store.
func (d *Disk) Put(_ context.Context, key string, value []byte) error {
	name, err := d.file(key)
	if err == nil {
		err = replace(name, value)
	}
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		return ErrFull
	}
	return err
}

func replace(name string, value []byte) error {
	dir := filepath.Dir(name)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	temp, err := os.CreateTemp(dir, ".put-")
	if err != nil {
		return err
	}
	_, err = temp.Write(value)
	if err = errors.Join(err, temp.Sync(), temp.Close()); err == nil {
		err = os.Rename(temp.Name(), name)
	}
	if err != nil {
		return errors.Join(err, os.Remove(temp.Name()))
	}
	if parent, err := os.Open(dir); err == nil {
		_, _ = parent.Sync(), parent.Close() // Windows cannot sync a directory, and does not need to
	}
	return nil
}

// Delete implements Store.
func (d *Disk) Delete(_ context.Context, key string) error {
	name, err := d.file(key)
	if err == nil {
		err = os.Remove(name)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// Keys implements Store.
func (d *Disk) Keys(_ context.Context, prefix string) ([]string, error) {
	top, err := d.file(prefix)
	if err != nil {
		return nil, err
	}
	var keys []string
	err = fs.WalkDir(os.DirFS(top), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.Contains(name, ".") {
			keys = append(keys, prefix+name)
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
	slices.Sort(keys)
	return keys, err
}

// Values implements Store.
func (d *Disk) Values(ctx context.Context, prefix string) ([][]byte, error) {
	return getEach(ctx, d, prefix)
}

// TryLock implements Store.
func (d *Disk) TryLock(_ context.Context, name string) (func(), error) {
	lock := flock.New(filepath.Join(d.dir, ".locks", strings.ReplaceAll(name, "/", "-")))
	held, err := lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !held {
		return nil, ErrLocked
	}
	return func() { _ = lock.Unlock() }, nil
}
