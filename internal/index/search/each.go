package search

import (
	"context"
	"errors"
	"fmt"

	"alcove/internal/platform/pace"
	"alcove/internal/workspace"
	"alcove/internal/workspace/filetype"
	"alcove/internal/workspace/text"
)

// readAheadSize is the largest file that is read before its turn. Memory thus holds at most
// inFlight files of this size, and one larger.
const readAheadSize = 1 << 20

var (
	errTooLarge = errors.New("the file is too large")
	errDocument = errors.New("the file is a document")
)

// Each calls visit for every text file of paths, one at a time and in order, while it reads ahead.
// Files above maxSize are not read.
func (p *Project) Each(ctx context.Context, paths []string, maxSize int64, visit func(path string, doc *text.Document)) (Skipped, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	maxSize = min(maxSize, text.MaxSize)
	skipped, pacer := Skipped{}, new(pace.Pacer)
	var ahead []<-chan fetched
	for i, path := range paths {
		for len(ahead) < inFlight && i+len(ahead) < len(paths) {
			ahead = append(ahead, p.fetch(ctx, paths[i+len(ahead)], min(maxSize, readAheadSize)))
		}
		doc, err := p.await(ctx, path, ahead[0], maxSize)
		ahead = ahead[1:]
		switch {
		case err == nil:
			visit(path, doc)
		case isFatal(err):
			return nil, fmt.Errorf("%s: %w", path, err)
		default:
			skipped.add(reasonFor(err), path)
		}
		if err := pacer.Breathe(ctx); err != nil {
			return nil, err
		}
	}
	return skipped, nil
}

type fetched struct {
	raw  []byte
	size int64
	err  error
}

func (p *Project) fetch(ctx context.Context, path string, limit int64) <-chan fetched {
	result := make(chan fetched, 1)
	go func() {
		raw, size, err := p.readUpTo(ctx, path, limit)
		result <- fetched{raw, size, err}
	}()
	return result
}

// await decodes a file that was read ahead, or reads it now if it was too large for that.
func (p *Project) await(ctx context.Context, path string, pending <-chan fetched, maxSize int64) (*text.Document, error) {
	file, err := receive(ctx, pending)
	if errors.Is(file.err, errTooLarge) && file.size <= maxSize {
		file, err = receive(ctx, p.fetch(ctx, path, maxSize))
	}
	if err = errors.Join(err, file.err); err != nil {
		return nil, err
	}
	return decode(path, file.raw)
}

func decode(path string, raw []byte) (*text.Document, error) {
	if filetype.Of(path, raw) != "" {
		return nil, errDocument
	}
	return text.Decode(raw)
}

func (p *Project) readUpTo(ctx context.Context, path string, limit int64) (raw []byte, size int64, err error) {
	if filetype.Named(path) != "" {
		return nil, 0, errDocument
	}
	info, err := p.files.Stat(ctx, path)
	if err != nil {
		return nil, 0, err
	}
	if info.Size > limit {
		return nil, info.Size, errTooLarge
	}
	raw, err = p.files.Read(ctx, path)
	return raw, info.Size, err
}

func reasonFor(err error) Reason {
	switch {
	case errors.Is(err, errTooLarge):
		return TooLarge
	case errors.Is(err, errDocument):
		return Document
	case errors.Is(err, text.ErrBinary):
		return Binary
	case errors.Is(err, workspace.ErrLink):
		return Link
	}
	return Unreadable
}
