package mirror

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"

	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/workspace"
)

// Stat refuses a path with a link or a special file in it.
func (m *Mirror) Stat(ctx context.Context, place bridgeapi.Place) (workspace.Info, error) {
	return m.disk.Stat(ctx, place.Path)
}

// List is sorted by name.
func (m *Mirror) List(ctx context.Context, place bridgeapi.Place) ([]workspace.Entry, error) {
	if err := m.expect(ctx, place.Path, workspace.Dir, workspace.ErrNotDir); err != nil {
		return nil, err
	}
	found, err := m.entries(place.Path)
	if err != nil {
		return nil, err
	}
	entries := make([]workspace.Entry, len(found))
	for i, entry := range found {
		entries[i] = workspace.Entry{Name: entry.Name(), Kind: workspace.KindOf(entry.Type())}
	}
	slices.SortFunc(entries, func(a, b workspace.Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries, nil
}

// Read gives the piece of a file that starts at the offset.
func (m *Mirror) Read(ctx context.Context, place bridgeapi.Place) (bridgeapi.Chunk, error) {
	if place.Offset < 0 {
		return bridgeapi.Chunk{}, workspace.ErrRange
	}
	file, info, err := m.openFile(ctx, place.Path, os.O_RDONLY)
	if err != nil {
		return bridgeapi.Chunk{}, err
	}
	defer file.Close()
	data := make([]byte, max(0, min(bridgeapi.MaxChunk, info.Size()-place.Offset)))
	_, err = file.ReadAt(data, place.Offset)
	if err != nil && !errors.Is(err, io.EOF) {
		return bridgeapi.Chunk{}, err
	}
	if after, statErr := file.Stat(); err != nil || statErr != nil || !looksSame(info, after) {
		return bridgeapi.Chunk{}, workspace.ErrUnsettled
	}
	stamped := bridgeapi.Stamped{Path: place.Path, Stamp: fmt.Sprintf("%d-%d", info.Size(), info.ModTime().UnixNano())}
	return bridgeapi.Chunk{Stamped: stamped, Offset: place.Offset, Data: data, Last: place.Offset+int64(len(data)) >= info.Size()}, nil
}

func (m *Mirror) expect(ctx context.Context, name string, kind workspace.Kind, otherwise error) error {
	info, err := m.disk.Stat(ctx, name)
	if err == nil && info.Kind != kind {
		return otherwise
	}
	return err
}

// openFile looks again once the file is open, since a running command can swap it for a pipe in between.
func (m *Mirror) openFile(ctx context.Context, name string, access int) (*os.File, fs.FileInfo, error) {
	if err := m.expect(ctx, name, workspace.File, workspace.ErrIsDir); err != nil {
		return nil, nil, err
	}
	file, err := m.root.OpenFile(name, access|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = workspace.ErrLink
	}
	if err != nil {
		return nil, nil, errors.Join(err, file.Close())
	}
	return file, info, nil
}

func (m *Mirror) entries(name string) ([]fs.DirEntry, error) {
	dir, err := m.root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	return dir.ReadDir(-1)
}

func looksSame(a, b fs.FileInfo) bool {
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}
