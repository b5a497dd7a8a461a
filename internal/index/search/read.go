package search

import (
	"context"
	"errors"

	"alcove/internal/workspace"
	"alcove/internal/workspace/filetype"
	"alcove/internal/workspace/text"
)

var (
	errTooLarge = errors.New("the file is too large")
	errDocument = errors.New("the file is a document")
)

func decode(path string, raw []byte) (*text.Document, error) {
	if filetype.Of(path, raw) != "" {
		return nil, errDocument
	}
	return text.Decode(raw)
}

func (p *Project) readUpTo(ctx context.Context, path string, limit int64) ([]byte, error) {
	if filetype.Named(path) != "" {
		return nil, errDocument
	}
	info, err := p.files.Stat(ctx, path)
	if err != nil {
		return nil, err
	}
	if info.Size > limit {
		return nil, errTooLarge
	}
	return p.files.Read(ctx, path)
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
