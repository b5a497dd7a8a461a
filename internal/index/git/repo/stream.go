package repo

import (
	"compress/zlib"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"alcove/internal/platform/pace"
	"alcove/internal/workspace"
)

const (
	packBlock = 64 << 10
	bigRead   = 1 << 20
)

// stream reads a file onward from an offset. It begins with blocks, which neighbouring objects share, and goes on
// in large reads once the object proves large.
type stream struct {
	ctx    context.Context
	files  workspace.FS
	file   string
	pacer  *pace.Pacer
	blocks *blocks // nil for a loose object

	next   int64
	buffer []byte
	fills  int
	ended  bool
	failed error // the folder's or the context's error, as opposed to bad data
}

func (s *stream) fill() error {
	if s.ended {
		return io.ErrUnexpectedEOF
	}
	if s.failed = s.pacer.Breathe(s.ctx); s.failed != nil {
		return s.failed
	}
	s.fills++
	if s.blocks != nil && s.fills <= 4 {
		s.buffer, s.failed = s.blocks.from(s.ctx, s.file, s.next, packBlock)
	} else {
		s.buffer, s.failed = workspace.ReadRange(s.ctx, s.files, s.file, s.next, bigRead)
	}
	if s.failed != nil {
		return s.failed
	}
	s.next += int64(len(s.buffer))
	if s.ended = len(s.buffer) == 0; s.ended {
		return io.ErrUnexpectedEOF
	}
	return nil
}

// ReadByte keeps the inflater from reading ahead through a buffer of its own.
func (s *stream) ReadByte() (byte, error) {
	if len(s.buffer) == 0 {
		if err := s.fill(); err != nil {
			return 0, err
		}
	}
	b := s.buffer[0]
	s.buffer = s.buffer[1:]
	return b, nil
}

func (s *stream) Read(p []byte) (int, error) {
	if len(s.buffer) == 0 {
		if err := s.fill(); err != nil {
			return 0, err
		}
	}
	n := copy(p, s.buffer)
	s.buffer = s.buffer[n:]
	return n, nil
}

func (s *stream) offset() int64 { return s.next - int64(len(s.buffer)) }

// blame tells a failure to read from damage to what was read.
func (s *stream) blame(err error) error {
	switch {
	case s.failed != nil:
		return s.failed
	case err == nil:
		return nil
	case errors.Is(err, ErrTooLarge):
		return fmt.Errorf("%s: %w", s.file, err)
	}
	return damaged(s.file, err)
}

// An inflater's tables are many times the size of a commit.
var inflaters sync.Pool

func (s *stream) inflate(use func(plain io.Reader) error) (err error) {
	plain, reused := inflaters.Get().(io.ReadCloser)
	if reused {
		err = plain.(zlib.Resetter).Reset(s, nil)
	} else {
		plain, err = zlib.NewReader(s)
	}
	if err == nil {
		err = use(plain)
		inflaters.Put(plain)
	}
	return s.blame(err)
}

var errSize = errors.New("an object is not of its stated size")

// readSized reads all of plain, and takes memory only as data arrives, since size may be a lie.
func readSized(plain io.Reader, size uint64) ([]byte, error) {
	if size > MaxObjectSize {
		return nil, tooLarge(size)
	}
	var data []byte
	for len(data) < int(size) {
		have, more := len(data), min(int(size)-len(data), max(bigRead, 3*len(data)))
		data = slices.Grow(data, more)[:have+more]
		if _, err := io.ReadFull(plain, data[have:]); err != nil {
			return nil, err
		}
	}
	if _, err := io.ReadFull(plain, make([]byte, 1)); err == nil {
		return nil, errSize
	} else if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return data, nil
}

func tooLarge(size uint64) error {
	return fmt.Errorf("%w, and this one has %d bytes", ErrTooLarge, size)
}
