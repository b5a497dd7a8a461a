package journal

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"alcove/internal/digest"
	"alcove/internal/workspace"
)

// MaxFileSize is the largest file that can be moved, copied or deleted, since its bytes are kept for undo.
const MaxFileSize = 256 << 20

// ErrTooLarge refuses a change that could not be undone.
var ErrTooLarge = fmt.Errorf("it is larger than %d MB, the most that Alcove can keep for undo", MaxFileSize>>20)

// Version identifies what is at a path. The zero value is nothing.
type Version struct {
	Hash string      `json:"hash,omitempty"`
	Size int64       `json:"size,omitempty"`
	Mode fs.FileMode `json:"mode,omitempty"`
}

const directoryHash = "directory"

// Directory is the version of a directory, whatever it holds.
func Directory(mode fs.FileMode) Version { return Version{Hash: directoryHash, Mode: mode} }

// VersionOf identifies a file's content.
func VersionOf(data []byte, mode fs.FileMode) Version {
	return Version{Hash: digest.Hex(data), Size: int64(len(data)), Mode: mode}
}

// IsFile is false for nothing and for a directory.
func (v Version) IsFile() bool { return v.Hash != "" && v.Hash != directoryHash }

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
	return VersionOf(data, info.Mode), data, err
}
