package worktree

import (
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"hash"
	"slices"
	"strconv"
	"time"

	"alcove/internal/index/statcache"
	"alcove/internal/platform/pace"
	"alcove/internal/workspace"
)

const (
	// pieceSize is the most of a file that is read, and hashed without a pause, at once.
	pieceSize = 2 << 20
	// settleTime is the coarsest tick of a disk's clock. Until it has passed, a file can change and keep its time.
	settleTime = 2 * time.Second
)

type likeness uint8

const (
	different likeness = iota
	identical
	identicalAsLF
	unreadable
)

// A verdict is the outcome of hashing one version of a file against one blob.
type verdict struct {
	question
	likeness likeness
}

type question struct {
	id         string
	size, time int64
	conversion conversion
}

func (s *suspect) question() question {
	return question{s.entry.ID, s.info.Size, s.info.ModTime.UnixNano(), s.conversion}
}

// hasher settles suspects by their content.
type hasher struct {
	snap     *statcache.Snapshot
	pacer    *pace.Pacer
	verdicts map[string]verdict
}

// settle turns every suspect below root into a finding, or clears it.
func (h *hasher) settle(ctx context.Context, root *folder) error {
	var unknown []*suspect
	var paths []string
	root.each(func(one *folder) {
		for i := range one.suspects {
			if open := &one.suspects[i]; h.verdicts[open.path].question != open.question() {
				unknown, paths = append(unknown, open), append(paths, open.onDisk)
			}
		}
	})
	fresh, started := map[string]likeness{}, time.Now()
	err := h.snap.ReadEach(ctx, paths, pieceSize, func(i int, file statcache.File) error {
		open := unknown[i]
		like := h.compare(ctx, open, file)
		if err := h.pacer.Breathe(ctx); err != nil {
			return err
		}
		fresh[open.path] = like
		if like != unreadable && file.Info.ModTime.Equal(open.info.ModTime) && started.Sub(open.info.ModTime).Abs() > settleTime {
			h.verdicts[open.path] = verdict{open.question(), like}
		}
		return nil
	})
	if err != nil {
		return err
	}
	root.each(func(one *folder) {
		for _, open := range one.suspects {
			like, isFresh := fresh[open.path]
			if !isFresh {
				like = h.verdicts[open.path].likeness
			}
			if found, matters := open.conclude(like); matters {
				one.findings = append(one.findings, found)
			}
		}
		one.suspects = nil
	})
	return nil
}

func (s *suspect) conclude(like likeness) (found finding, matters bool) {
	switch found = s.finding; {
	case like == different:
		found.code = modified
	case like == unreadable:
		found.doubt = doubtUnreadable
	case like == identicalAsLF && s.conversion == perhapsAuto && s.entry.Size == 0:
		// Without a size from the last look, git compares the content, as settings outside the folder tell it to.
		found.doubt = doubtEndings
	default:
		return found, false
	}
	return found, true
}

func (h *hasher) compare(ctx context.Context, open *suspect, file statcache.File) likeness {
	id := open.entry.ID
	switch {
	case isAbsent(file.Err):
		return different
	case file.Err != nil:
		return unreadable
	case file.Info.Size > pieceSize && file.Data == nil:
		return h.compareLarge(ctx, open, file.Info.Size)
	case blobID(file.Data, len(id)) == id:
		return identical
	case open.conversion.converts(file.Data) && blobID(toLF(file.Data), len(id)) == id:
		return identicalAsLF
	}
	return different
}

// compareLarge reads a file in pieces, and a second time if it has line endings to convert: the hash starts
// with the converted size.
func (h *hasher) compareLarge(ctx context.Context, open *suspect, size int64) likeness {
	id, pairs, convertible := open.entry.ID, int64(0), true
	raw := newBlobHash(size, len(id))
	err := h.eachPiece(ctx, open.onDisk, size, func(piece []byte) {
		raw.Write(piece)
		pairs += int64(bytes.Count(piece, crlf))
		// One more line ending lets a piece that has none be judged as text or not.
		convertible = convertible && open.conversion.converts(append(slices.Clip(piece), crlf...))
	})
	if err == nil && string(raw.Sum(nil)) == id {
		return identical
	}
	if err == nil && convertible && pairs > 0 {
		converted := newBlobHash(size-pairs, len(id))
		err = h.eachPiece(ctx, open.onDisk, size, func(piece []byte) { converted.Write(toLF(piece)) })
		if err == nil && string(converted.Sum(nil)) == id {
			return identicalAsLF
		}
	}
	if err != nil {
		return unreadable
	}
	return different
}

// eachPiece never cuts between CR and LF.
func (h *hasher) eachPiece(ctx context.Context, path string, size int64, visit func([]byte)) error {
	for offset := int64(0); offset < size; {
		piece, err := workspace.ReadRange(ctx, h.snap, path, offset, pieceSize)
		if err != nil || len(piece) == 0 {
			return err
		}
		if len(piece) == pieceSize {
			piece = bytes.TrimSuffix(piece, crlf[:1])
		}
		offset += int64(len(piece))
		visit(piece)
		if err := h.pacer.Breathe(ctx); err != nil {
			return err
		}
	}
	return nil
}

func newBlobHash(size int64, hashSize int) hash.Hash {
	sum := sha1.New()
	if hashSize == sha256.Size {
		sum = sha256.New()
	}
	sum.Write([]byte("blob " + strconv.FormatInt(size, 10) + "\x00"))
	return sum
}

func blobID(data []byte, hashSize int) string {
	sum := newBlobHash(int64(len(data)), hashSize)
	sum.Write(data)
	return string(sum.Sum(nil))
}
