// Package workspace is the project's files: the back-end interface, path rules and guards.
package workspace

import (
	"context"
	"errors"
	"io/fs"
	"time"
)

// Back ends wrap these, so that every one of them fails in the same words.
var (
	ErrNotFound    = errors.New("no such file or directory")
	ErrIsDir       = errors.New("it is a directory, not a file")
	ErrNotDir      = errors.New("a part of the path is a file, not a directory")
	ErrNotEmpty    = errors.New("the directory is not empty")
	ErrOutside     = errors.New("the path is outside the project; use a path relative to its root")
	ErrLink        = errors.New("it is a symbolic link or a special file, which Alcove does not open")
	ErrReadOnly    = errors.New("the file or its directory is read-only")
	ErrNameRefused = errors.New("the browser or the system does not allow this name; choose another")
	ErrNoAccess    = errors.New("access to the folder has lapsed or was denied; reconnect the folder")
	ErrFull        = errors.New("the disk is full; free some space and try again")
	ErrUnsettled   = errors.New("the file kept changing while it was read; try again when it has settled")
	ErrExists      = errors.New("that name is taken, and nothing is ever overwritten")
	// ErrCannotRename means that nothing has happened, and that only a copy can take the entry there.
	ErrCannotRename = errors.New("it cannot be renamed to there, only copied")
)

// Kind says what a directory entry is.
type Kind int

// Links and special files are listed natively and never opened. A browser does not list them.
const (
	File Kind = iota
	Dir
	Link
)

// Entry is one name in a directory.
type Entry struct {
	Name string
	Kind Kind
}

// Info describes a file or directory.
type Info struct {
	Kind    Kind
	Size    int64
	ModTime time.Time
	// Mode holds the permission bits, or 0 where the back end cannot see them.
	Mode fs.FileMode
}

// FS is one folder. Paths satisfy fs.ValidPath, with "." for the root; any other path is ErrOutside.
// Methods are safe for concurrent use.
type FS interface {
	// List is sorted by name and leaves out swap files (see IsSwap).
	List(ctx context.Context, dir string) ([]Entry, error)
	Stat(ctx context.Context, path string) (Info, error)
	// Read gives the bytes of one version of the file, never a mix of two.
	Read(ctx context.Context, path string) ([]byte, error)
	// Write replaces or creates the file as a whole: after a failure it is as it was. The parent must
	// exist. An existing file keeps its mode; a new one takes mode unless that is 0 or cannot be set.
	Write(ctx context.Context, path string, data []byte, mode fs.FileMode) error
	// Mkdir makes one directory, and succeeds if it is already there. mode is as for Write.
	Mkdir(ctx context.Context, path string, mode fs.FileMode) error
	// Remove deletes a file or an empty directory.
	Remove(ctx context.Context, path string) error
	// Rename gives a file or directory another path, whose parent must exist, and keeps all else about it.
	// It fails with ErrExists if anything answers to that path, even the entry itself on a case-blind disk.
	Rename(ctx context.Context, from, to string) error
	// SetTime sets a file's modification time, or fails with errors.ErrUnsupported.
	SetTime(ctx context.Context, path string, modified time.Time) error
}
