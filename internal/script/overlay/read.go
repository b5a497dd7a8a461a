package overlay

import (
	"context"
	"fmt"
	"io/fs"
	"time"

	"alcove/internal/workspace"
)

// headSize is how much of a file tells whether it is text.
const headSize = 8 << 10

// ErrTooLarge refuses a read that cannot be screened, or held.
var ErrTooLarge = fmt.Errorf("a script reads at most %d MB at once, and no text file that is larger", MaxRead>>20)

// Screen stands between the project's files and a script. It is given a file's path in the project.
type Screen interface {
	// Mask gives what the script may see of a whole file.
	Mask(ctx context.Context, path string, raw []byte) ([]byte, error)
	// Suspects reports whether a binary file that starts with head needs Mask before a part of it is given.
	Suspects(path string, head []byte) bool
}

// IsBinary reports whether bytes are no text in any encoding, UTF-16 included.
func IsBinary(raw []byte) bool {
	for i := 1; i < len(raw); i += 2 {
		if raw[i-1]|raw[i] == 0 {
			return true
		}
	}
	return false
}

// Read gives length bytes at offset, or all from there if length is 0, and the size of the whole.
func (o *Overlay) Read(ctx context.Context, name string, offset, length int64) (data []byte, size int64, err error) {
	if offset < 0 || length < 0 {
		return nil, 0, workspace.ErrRange
	}
	at, err := o.file(ctx, name)
	if err != nil {
		return nil, 0, err
	}
	if length > 0 && o.readsInParts(ctx, at.node) {
		if length > MaxRead {
			return nil, 0, ErrTooLarge
		}
		data, err = workspace.ReadRange(ctx, o.files, at.origin, offset, int(length))
		return data, at.stamp.Size, err
	}
	data, err = o.content(ctx, at.node)
	size = int64(len(data))
	if data = data[min(offset, size):]; length > 0 {
		data = data[:min(length, int64(len(data)))]
	}
	return data, size, err
}

// readsInParts is true of a binary file that need not or cannot be screened. A failure is left for the whole read to report.
func (o *Overlay) readsInParts(ctx context.Context, n *node) bool {
	if n.written || n.size != nil || o.look(ctx, n) != nil || n.stamp.Size <= headSize {
		return false
	}
	head, err := workspace.ReadRange(ctx, o.files, n.origin, 0, headSize)
	return err == nil && IsBinary(head) && (!o.screen.Suspects(n.origin, head) || n.stamp.Size > MaxRead)
}

func (o *Overlay) content(ctx context.Context, n *node) ([]byte, error) {
	if n.written {
		return n.data, nil
	}
	data, known := o.screened[n.origin]
	if !known {
		raw, err := o.original(ctx, n)
		if err == nil {
			data, err = o.screen.Mask(ctx, n.origin, raw)
		}
		if err != nil {
			return nil, err
		}
		if o.screenedBytes += len(data); o.screenedBytes > MaxRead/4 {
			clear(o.screened)
			o.screenedBytes = len(data)
		}
		o.screened[n.origin] = data
	}
	n.size = new(int64(len(data)))
	return data, nil
}

func (o *Overlay) original(ctx context.Context, n *node) ([]byte, error) {
	if err := o.look(ctx, n); err != nil {
		return nil, err
	}
	if n.stamp.Size > MaxRead {
		return nil, ErrTooLarge
	}
	return o.files.Read(ctx, n.origin)
}

// Unscreened is for a reader that masks the text which it extracts. It also gives the path that the bytes have in the
// project, or "" if the script wrote them.
func (o *Overlay) Unscreened(ctx context.Context, name string) (raw []byte, origin string, err error) {
	at, err := o.file(ctx, name)
	if err != nil {
		return nil, "", err
	}
	if at.written {
		return at.data, "", nil
	}
	raw, err = o.original(ctx, at.node)
	return raw, at.origin, err
}

// View is the overlay as a folder that cannot be changed.
func (o *Overlay) View() workspace.FS { return view{o} }

type view struct{ overlay *Overlay }

func (v view) List(ctx context.Context, dir string) ([]workspace.Entry, error) {
	return v.overlay.List(ctx, dir)
}

func (v view) Stat(ctx context.Context, name string) (workspace.Info, error) {
	return v.overlay.Stat(ctx, name)
}

func (v view) Read(ctx context.Context, name string) ([]byte, error) {
	data, _, err := v.overlay.Read(ctx, name, 0, 0)
	return data, err
}

func (view) Write(context.Context, string, []byte, fs.FileMode) error { return workspace.ErrReadOnly }
func (view) Mkdir(context.Context, string, fs.FileMode) error         { return workspace.ErrReadOnly }
func (view) Remove(context.Context, string) error                     { return workspace.ErrReadOnly }
func (view) Rename(context.Context, string, string) error             { return workspace.ErrReadOnly }
func (view) SetTime(context.Context, string, time.Time) error         { return workspace.ErrReadOnly }
