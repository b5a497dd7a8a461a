// Package indexfile parses git's index file, versions 2 to 4. It is pure.
package indexfile

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"sort"
	"strings"
)

var (
	// ErrDamaged is wrapped by every complaint about the bytes of an index.
	ErrDamaged = errors.New("git's index is damaged")
	// ErrUnsupported is wrapped when a sound index uses what this package cannot read.
	ErrUnsupported = errors.New("git's index uses a feature that Alcove cannot read")
)

// The modes of an entry. Only a sparse index holds directories, whose paths end in a slash.
const (
	ModeFile       = 0o100644
	ModeExecutable = 0o100755
	ModeLink       = 0o120000
	ModeSubmodule  = 0o160000
	ModeDirectory  = 0o040000
	// TypeMask leaves the kind of a mode.
	TypeMask = 0o170000
)

// Entry is one staged version of a path.
type Entry struct {
	Path string
	// ID holds the raw bytes of the object's name.
	ID   string
	Mode uint32
	// Size, Seconds and Nanos are the low 32 bits of what git saw of the file when it last matched ID.
	Size, Seconds, Nanos uint32
	// Stage is 0, or in a conflict 1 for the base, 2 for ours and 3 for theirs.
	Stage                                      uint8
	AssumeUnchanged, SkipWorktree, IntentToAdd bool
}

// Index is the staging area.
type Index struct {
	// Entries is sorted by path, then stage.
	Entries []Entry
	// Trees maps a directory ("" or "a/b/") to the raw name of the tree that its entries make, where git recorded it.
	Trees map[string]string
}

// Parse reads an index whose object names take hashSize bytes. For a split index it calls readShared with the
// name of the file, in the git directory, that holds the other part.
func Parse(data []byte, hashSize int, readShared func(name string) ([]byte, error)) (*Index, error) {
	parsed, err := parseFile(data, hashSize)
	if err == nil && parsed.link != "" {
		err = parsed.join(readShared)
	}
	if err == nil {
		err = check(parsed.Entries)
	}
	if err != nil {
		return nil, err
	}
	return &parsed.Index, nil
}

// Below gives the entries whose paths start with prefix.
func Below(entries []Entry, prefix string) []Entry {
	entries = entries[sort.Search(len(entries), func(i int) bool { return entries[i].Path >= prefix }):]
	return entries[:sort.Search(len(entries), func(i int) bool { return !strings.HasPrefix(entries[i].Path, prefix) })]
}

// At gives the stages of one path.
func At(entries []Entry, path string) []Entry {
	entries = entries[sort.Search(len(entries), func(i int) bool { return entries[i].Path >= path }):]
	n := 0
	for n < len(entries) && entries[n].Path == path {
		n++
	}
	return entries[:n]
}

// file is one index file, which may be half of a split index.
type file struct {
	Index
	hashSize int
	link     string
}

func damaged(what string) error { return fmt.Errorf("%w: %s", ErrDamaged, what) }

const headerSize = 12

func parseFile(data []byte, hashSize int) (*file, error) {
	if len(data) < headerSize+hashSize || string(data[:4]) != "DIRC" {
		return nil, damaged("it does not start like an index")
	}
	version, count := binary.BigEndian.Uint32(data[4:]), binary.BigEndian.Uint32(data[8:])
	if version < 2 || version > 4 {
		return nil, fmt.Errorf("%w: version %d", ErrUnsupported, version)
	}
	body, sum := data[:len(data)-hashSize], data[len(data)-hashSize:]
	// With index.skipHash, git writes zeros.
	if len(bytes.Trim(sum, "\x00")) > 0 && !bytes.Equal(sum, checksum(body, hashSize)) {
		return nil, damaged("its checksum is wrong")
	}
	// Paths and object names are slices of this one string.
	in := &reader{rest: string(body[headerSize:])}
	if int64(count) > int64(len(in.rest)/(statSize+hashSize)) {
		return nil, damaged("it counts more entries than it holds")
	}
	parsed := &file{Index: Index{Entries: make([]Entry, count)}, hashSize: hashSize}
	previous, pathBytes := "", 0
	for i := range parsed.Entries {
		if err := in.entry(&parsed.Entries[i], version, hashSize, previous); err != nil {
			return nil, err
		}
		previous = parsed.Entries[i].Path
		if pathBytes += len(previous); pathBytes/maxExpansion > len(data) {
			return nil, damaged("its paths are impossibly long")
		}
	}
	return parsed, parsed.readExtensions(in)
}

// maxExpansion bounds what version 4's shared prefixes may grow to. It allows 4,096 bytes for every path.
const maxExpansion = 64

func checksum(body []byte, hashSize int) []byte {
	if hashSize == sha256.Size {
		sum := sha256.Sum256(body)
		return sum[:]
	}
	sum := sha1.Sum(body)
	return sum[:]
}

const (
	statSize = 40

	flagAssumeUnchanged = 0x8000
	flagExtended        = 0x4000
	flagSkipWorktree    = 0x4000
	flagIntentToAdd     = 0x2000
)

func (r *reader) entry(entry *Entry, version uint32, hashSize int, previous string) error {
	before := len(r.rest)
	r.take(8) // when the inode changed
	entry.Seconds, entry.Nanos = r.number(4), r.number(4)
	r.take(8) // device and inode
	entry.Mode = r.number(4)
	r.take(8) // owner and group
	entry.Size, entry.ID = r.number(4), r.take(hashSize)
	flags := r.number(2)
	entry.AssumeUnchanged, entry.Stage = flags&flagAssumeUnchanged != 0, uint8(flags>>12&3)
	if flags&flagExtended != 0 {
		more := r.number(2)
		if more&^(flagSkipWorktree|flagIntentToAdd) != 0 {
			return fmt.Errorf("%w: entry flags %#x", ErrUnsupported, more)
		}
		entry.SkipWorktree, entry.IntentToAdd = more&flagSkipWorktree != 0, more&flagIntentToAdd != 0
	}
	if version == 4 {
		drop := r.varint()
		if drop > len(previous) {
			return damaged("a path shares more than the one before it has")
		}
		entry.Path = previous[:len(previous)-drop] + r.until(0)
	} else {
		entry.Path = r.until(0)
		r.take((len(r.rest) - before) & 7)
	}
	if r.failed {
		return damaged("an entry is cut short")
	}
	return nil
}

func check(entries []Entry) error {
	for i := range entries {
		entry := &entries[i]
		if i > 0 && !entries[i-1].before(entry) {
			return damaged("its entries are out of order")
		}
		path := entry.Path
		switch entry.Mode & TypeMask {
		case ModeFile & TypeMask, ModeLink, ModeSubmodule:
		case ModeDirectory:
			var slashed bool
			if path, slashed = strings.CutSuffix(path, "/"); !slashed {
				return damaged("a sparse directory lacks its slash")
			}
		default:
			return damaged(fmt.Sprintf("an entry has the mode %o", entry.Mode))
		}
		for part := range strings.SplitSeq(path, "/") {
			if part == "" || part == "." || part == ".." || part == ".git" {
				return damaged(fmt.Sprintf("it holds the path %.200q", entry.Path))
			}
		}
	}
	return nil
}

func (e *Entry) before(other *Entry) bool {
	return e.Path < other.Path || e.Path == other.Path && e.Stage < other.Stage
}
