package journal

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"alcove/internal/platform/xslices"
	"alcove/internal/workspace"
)

// MaxFileSize is the largest file that can be replaced, copied or deleted, since its bytes are kept for undo.
const MaxFileSize = 256 << 20

// ErrTooLarge refuses a change that could not be undone.
var ErrTooLarge = fmt.Errorf("it is larger than %d MB, the most that Alcove can keep for undo", MaxFileSize>>20)

// Version identifies what is at a path. The zero value is nothing.
type Version struct {
	Hash string      `json:"hash,omitempty"`
	Size int64       `json:"size,omitempty"`
	Mode fs.FileMode `json:"mode,omitempty"`
	// Time is the modification time in nanoseconds, which a file gets back when it is made anew.
	Time int64 `json:"time,omitempty"`
}

const (
	directoryHash = "directory"
	// movedHash, with the path that a file came from, stands in for the hash of one that was moved unread.
	movedHash = "moved:"
)

// Directory is the version of a directory, whatever it holds.
func Directory(mode fs.FileMode) Version { return Version{Hash: directoryHash, Mode: mode} }

// VersionOf identifies a file's content.
func VersionOf(data []byte, mode fs.FileMode) Version {
	return Version{Hash: fmt.Sprintf("%x", sha256.Sum256(data)), Size: int64(len(data)), Mode: mode}
}

// IsFile is false for nothing and for a directory.
func (v Version) IsFile() bool { return v.Hash != "" && v.Hash != directoryHash }

// Unread is true for a file that was only moved, so that the journal has neither its hash nor its bytes.
func (v Version) Unread() bool { return strings.HasPrefix(v.Hash, movedHash) }

// Inspect reads what is at a path now.
func Inspect(ctx context.Context, files workspace.FS, path string) (Version, []byte, error) {
	info, err := files.Stat(ctx, path)
	switch {
	case errors.Is(err, workspace.ErrNotFound), errors.Is(err, workspace.ErrNotDir):
		return Version{}, nil, nil
	case err != nil:
		return Version{}, nil, err
	case info.Kind == workspace.Dir:
		return Directory(info.Mode), nil, nil
	case info.Size > MaxFileSize:
		return Version{}, nil, ErrTooLarge
	}
	data, err := files.Read(ctx, path)
	return VersionRead(workspace.Content{Stamp: workspace.Stamp{Info: info}, Data: data}), data, err
}

// VersionRead is what Inspect gives for a file that has been read already.
func VersionRead(file workspace.Content) Version {
	version := VersionOf(file.Data, file.Info.Mode)
	version.Time = file.Info.ModTime.UnixNano()
	return version
}

// smallFile is the size up to which files are read together, which takes a browser half as many calls.
const smallFile = 1 << 20

// inspected is what Inspect gives for one path.
type inspected struct {
	Version
	data []byte
	err  error
}

func (i inspected) mismatch(wanted Version) error {
	if i.err == nil && i.Hash != wanted.Hash {
		return ErrChanged
	}
	return i.err
}

// inspectAll is Inspect for the paths of many steps. It gives only the bytes that a step expects, whose size is known.
func (j *Journal) inspectAll(ctx context.Context, steps []step) ([]inspected, error) {
	found := make([]inspected, len(steps))
	names := xslices.Map(steps, func(one step) string { return one.Path })
	err := workspace.ReadEach(ctx, j.files, names, smallFile, func(i int, file workspace.Content) error {
		one := &found[i]
		switch {
		case errors.Is(file.Err, workspace.ErrNotFound):
		case file.Err != nil || file.Data == nil:
			one.Version, one.data, one.err = Inspect(ctx, j.files, names[i])
		default:
			one.Version, one.data = VersionRead(file), file.Data
		}
		if one.Hash != steps[i].Before.Hash {
			one.data = nil
		}
		return nil
	})
	return found, err
}

// expect fails unless a path is still at the given version.
func (j *Journal) expect(ctx context.Context, name string, wanted Version) error {
	found, err := j.inspectAll(ctx, []step{{Path: name, Before: wanted}})
	if err != nil {
		return err
	}
	return found[0].mismatch(wanted)
}
