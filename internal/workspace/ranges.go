package workspace

import (
	"bytes"
	"context"
	"errors"
)

// ErrRange refuses a negative offset or length.
var ErrRange = errors.New("a part of a file cannot have a negative offset or length")

// RangeReader is a back end that reads part of a file without the rest. Call it through ReadRange.
type RangeReader interface {
	ReadRange(ctx context.Context, path string, offset int64, length int) ([]byte, error)
}

// ReadRange reads length bytes at offset, or fewer where the file ends first. Two calls may see two versions.
func ReadRange(ctx context.Context, files FS, path string, offset int64, length int) ([]byte, error) {
	if offset < 0 || length < 0 {
		return nil, ErrRange
	}
	if ranged, ok := files.(RangeReader); ok {
		return ranged.ReadRange(ctx, path, offset, length)
	}
	data, err := files.Read(ctx, path)
	return copyRange(data, offset, length), err
}

func copyRange(data []byte, offset int64, length int) []byte {
	rest := data[min(offset, int64(len(data))):]
	return bytes.Clone(rest[:min(length, len(rest))])
}

// ReadRange implements RangeReader.
func (m *Memory) ReadRange(_ context.Context, name string, offset int64, length int) (data []byte, err error) {
	err = m.existing(name, func(_, entry *node) error {
		if entry.info.Kind == Dir {
			return ErrIsDir
		}
		data = copyRange(entry.data, offset, length)
		return nil
	})
	return data, err
}

// ReadRange implements RangeReader.
func (m *Mounts) ReadRange(ctx context.Context, name string, offset int64, length int) ([]byte, error) {
	files, name, err := m.route(name)
	if err != nil {
		return nil, err
	}
	return ReadRange(ctx, files, name, offset, length)
}
