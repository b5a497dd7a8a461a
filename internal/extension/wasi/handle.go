package wasi

import (
	"io"
	"maps"
	"slices"

	wasi "github.com/tetratelabs/wazero/experimental/sys"
	"github.com/tetratelabs/wazero/sys"
)

// handle is an open file or directory.
type handle struct {
	wasi.UnimplementedFile
	files           *fileSystem
	node            *node
	offset          int64
	writes, appends bool
	closed          bool
	// names is a directory's listing, as it was when reading began.
	names []string
}

func (h *handle) Ino() (sys.Inode, wasi.Errno)   { return h.node.inode, 0 }
func (h *handle) IsDir() (bool, wasi.Errno)      { return h.node.isDir(), 0 }
func (h *handle) Stat() (sys.Stat_t, wasi.Errno) { return h.node.stat(), 0 }
func (h *handle) Utimens(_, _ int64) wasi.Errno  { return 0 }
func (h *handle) IsAppend() bool                 { return h.appends }

func (h *handle) SetAppend(enable bool) wasi.Errno {
	h.appends = enable
	return 0
}

func (h *handle) Close() wasi.Errno {
	if !h.closed {
		h.closed = true
		h.files.open--
	}
	return 0
}

func (h *handle) Read(buffer []byte) (int, wasi.Errno) {
	count, errno := h.Pread(buffer, h.offset)
	h.offset += int64(count)
	return count, errno
}

func (h *handle) Pread(buffer []byte, offset int64) (int, wasi.Errno) {
	switch {
	case h.node.isDir():
		return 0, wasi.EISDIR
	case offset < 0:
		return 0, wasi.EINVAL
	}
	return copy(buffer, h.node.data[min(offset, int64(len(h.node.data))):]), 0
}

// position keeps go vet from taking wazero's Seek for a mistyped io.Seeker.
type position = int64

func (h *handle) Seek(offset position, whence int) (position, wasi.Errno) {
	switch whence {
	case io.SeekStart:
	case io.SeekCurrent:
		offset += h.offset
	case io.SeekEnd:
		offset += int64(len(h.node.data))
	default:
		return 0, wasi.EINVAL
	}
	if offset < 0 {
		return 0, wasi.EINVAL
	}
	h.offset = offset
	return offset, 0
}

func (h *handle) Readdir(count int) (entries []wasi.Dirent, errno wasi.Errno) {
	if !h.node.isDir() {
		return nil, wasi.EBADF
	}
	if h.offset == 0 {
		h.names = slices.Sorted(maps.Keys(h.node.children))
	}
	for ; h.offset < int64(len(h.names)) && (count <= 0 || len(entries) < count); h.offset++ {
		if child := h.node.children[h.names[h.offset]]; child != nil {
			entries = append(entries, wasi.Dirent{Ino: child.inode, Name: h.names[h.offset], Type: child.stat().Mode.Type()})
		}
	}
	return entries, 0
}

func (h *handle) Write(data []byte) (int, wasi.Errno) {
	if h.appends {
		h.offset = int64(len(h.node.data))
	}
	count, errno := h.Pwrite(data, h.offset)
	h.offset += int64(count)
	return count, errno
}

func (h *handle) Pwrite(data []byte, offset int64) (int, wasi.Errno) {
	end := offset + int64(len(data))
	if offset < 0 || end < 0 {
		return 0, wasi.EINVAL
	}
	if len(data) == 0 {
		return 0, 0
	}
	if errno := h.Truncate(max(end, int64(len(h.node.data)))); errno != 0 {
		return 0, errno
	}
	return copy(h.node.data[offset:], data), 0
}

// Truncate also makes the node's bytes its own, so that they can be written to.
func (h *handle) Truncate(size int64) wasi.Errno {
	switch {
	case !h.writes:
		return wasi.EBADF
	case size < 0:
		return wasi.EINVAL
	}
	growth := max(size-int64(len(h.node.data)), 0)
	if growth > maxWritten-h.files.written {
		exceed("%d MB written to files", maxWritten>>20)
	}
	h.files.written += growth
	if h.node.borrowed {
		h.node.data, h.node.borrowed = slices.Clone(h.node.data), false
	}
	h.node.data = append(h.node.data, make([]byte, growth)...)[:size]
	return 0
}
