package bridgeclient

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/index/search"
	"alcove/internal/platform/rpc"
	"alcove/internal/workspace"
)

// Mount is where the bridge's copy of the virtual workspace can be read, with what commands have added to it.
const Mount = "sandbox:"

const (
	largestFile = 512 << 20
	mostListed  = 20_000
)

// ErrReadOnly refuses a change to Mount.
var ErrReadOnly = fmt.Errorf("%w: only commands change %s, so copy the file from there to the workspace", workspace.ErrReadOnly, Mount)

var (
	errTooLarge = errors.New("it is larger than 512 MB")
	// installed directories are listed only when they are named.
	installed = []string{"node_modules", ".git", ".venv", "venv", "__pycache__"}
)

// Sandbox is the back end of Mount.
type Sandbox struct{ Call Call }

// Unlisted keeps searches and listings of the project out of it.
func (Sandbox) Unlisted() {}

func (s Sandbox) ask(ctx context.Context, method string, place bridgeapi.Place, result any) error {
	err := s.Call(ctx, method, place, result, nil)
	if failure, ok := errors.AsType[*rpc.Error](err); ok {
		data, _ := failure.Data.(map[string]any)
		if cause, _ := data["cause"].(string); bridgeapi.FileErrors[cause] != nil {
			return bridgeapi.FileErrors[cause]
		}
	}
	return err
}

// List implements workspace.FS.
func (s Sandbox) List(ctx context.Context, dir string) (entries []workspace.Entry, err error) {
	err = s.ask(ctx, bridgeapi.MethodList, bridgeapi.Place{Path: dir}, &entries)
	return entries, err
}

// Stat implements workspace.FS. It gives no mode, since the workspace could not keep it.
func (s Sandbox) Stat(ctx context.Context, path string) (info workspace.Info, err error) {
	err = s.ask(ctx, bridgeapi.MethodStat, bridgeapi.Place{Path: path}, &info)
	info.Mode = 0
	return info, err
}

// Read implements workspace.FS.
func (s Sandbox) Read(ctx context.Context, path string) ([]byte, error) {
	data, stamp := []byte{}, ""
	for len(data) <= largestFile {
		var chunk bridgeapi.Chunk
		if err := s.ask(ctx, bridgeapi.MethodRead, bridgeapi.Place{Path: path, Offset: int64(len(data))}, &chunk); err != nil {
			return nil, err
		}
		if len(data) > 0 && chunk.Stamp != stamp || len(chunk.Data) == 0 && !chunk.Last {
			return nil, workspace.ErrUnsettled
		}
		if data, stamp = append(data, chunk.Data...), chunk.Stamp; chunk.Last {
			return data, nil
		}
	}
	return nil, errTooLarge
}

// Write implements workspace.FS.
func (Sandbox) Write(context.Context, string, []byte, fs.FileMode) error { return ErrReadOnly }

// Mkdir implements workspace.FS.
func (Sandbox) Mkdir(context.Context, string, fs.FileMode) error { return ErrReadOnly }

// Remove implements workspace.FS.
func (Sandbox) Remove(context.Context, string) error { return ErrReadOnly }

// Rename implements workspace.FS.
func (Sandbox) Rename(context.Context, string, string) error { return ErrReadOnly }

// SetTime implements workspace.FS.
func (Sandbox) SetTime(context.Context, string, time.Time) error { return ErrReadOnly }

// Walk lists a directory of Mount, as the index would.
func Walk(ctx context.Context, files workspace.FS, dir string) (listing search.Listing, err error) {
	listing.Files, listing.Dirs, err = walk(ctx, files, dir, mostListed, func(name string) bool {
		skipped := slices.Contains(installed, name)
		if skipped {
			listing.Ignored++
		}
		return skipped
	})
	return listing, err
}
