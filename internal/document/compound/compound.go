// Package compound reads the container of old Office files and Outlook messages, in bounded time and memory.
package compound

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/richardlehane/mscfb"
)

const (
	// maxIndexBytes allows some 4,000 embedded streams. The library's memory grows with the
	// square of their nesting.
	maxIndexBytes = 512 << 10
	smallSector   = 64
)

var errUnreadable = errors.New("its container cannot be read")

// Entry is a stream, or a storage that holds others.
type Entry = mscfb.File

// File is an open container. Each of its streams can be read once.
type File struct {
	Entries []*Entry
	guard   *guardedFile
}

// Open reads a container's index. Its errors, and those of Read, say how the file is damaged.
func Open(raw []byte) (file *File, err error) {
	defer catch(&err)
	guard := &guardedFile{raw: raw, indexBudget: maxIndexBytes}
	container, err := mscfb.New(guard)
	if err != nil {
		return nil, fmt.Errorf("%w (%w)", errUnreadable, err)
	}
	guard.taken = make([]bool, len(raw)/smallSector+1)
	return &File{container.File, guard}, nil
}

// Read gives a stream's bytes.
func (f *File) Read(entry *Entry) (stream []byte, err error) {
	defer catch(&err)
	if entry.Size > int64(len(f.guard.raw)) {
		return nil, errors.New("it is cut short")
	}
	stream = make([]byte, entry.Size)
	if _, err := io.ReadFull(entry, stream); err != nil {
		return nil, errors.New("it is cut short or its sectors are out of place")
	}
	return stream, nil
}

// catch turns the library's panics, at sector numbers that it does not check, into an error.
func catch(err *error) {
	if recover() != nil {
		*err = errUnreadable
	}
}

// guardedFile bounds what the library reads as index, and refuses a sector that comes twice in
// the stream, which a looped chain would otherwise pass off as data.
type guardedFile struct {
	raw         []byte
	indexBudget int
	taken       []bool // by small sector; nil while the index is read
}

func (f *guardedFile) ReadAt(p []byte, offset int64) (int, error) {
	n, err := bytes.NewReader(f.raw).ReadAt(p, offset)
	const linkSize = 4
	if err != nil || n <= linkSize {
		return n, err
	}
	if f.taken == nil {
		if f.indexBudget -= n; f.indexBudget < 0 {
			return 0, errors.New("too many embedded streams")
		}
		return n, nil
	}
	for at := int(offset); at < int(offset)+n; at += smallSector {
		if f.taken[at/smallSector] {
			return 0, errors.New("a sector is used twice")
		}
		f.taken[at/smallSector] = true
	}
	return n, nil
}
