//go:build js && wasm

package browser

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"alcove/internal/workspace"
)

// Virtual is a Folder whose files are in the browser's own storage.
type Virtual struct{ *Folder }

// OpenVirtual opens the shim of static/host/virtual.js that the worker keeps under id.
func OpenVirtual(id string) (Virtual, error) {
	folder, err := OpenFolder(id)
	return Virtual{folder}, err
}

// Write implements workspace.FS.
func (v Virtual) Write(ctx context.Context, path string, data []byte, mode fs.FileMode) error {
	err := v.Folder.Write(ctx, path, data, mode)
	if errors.Is(err, workspace.ErrFull) {
		return fmt.Errorf("the browser gives the workspace no more room: %w, or download and clear the workspace", err)
	}
	return err
}

// SetTime implements workspace.FS.
func (v Virtual) SetTime(ctx context.Context, path string, modified time.Time) error {
	return v.change(ctx, "setTime", path, modified.UnixMilli())
}

// Usage counts the files and their bytes.
func (v Virtual) Usage(ctx context.Context) (files int, bytes int64, err error) {
	used, err := fileErrors.call(ctx, v.shim, "usage")
	if err != nil {
		return 0, 0, err
	}
	return used.Get("files").Int(), int64(used.Get("bytes").Float()), nil
}

// Clear erases everything at once.
func (v Virtual) Clear(ctx context.Context) error {
	_, err := fileErrors.call(context.WithoutCancel(ctx), v.shim, "clear")
	return err
}
