package search

import (
	"io"
	"slices"
)

// maxOverflow bounds the scratch file. Once it is full, further texts are read from the folder when needed.
const maxOverflow = 4 << 30

// Scratch is a file that goes with the searcher, and is much quicker to read than the folder.
type Scratch interface {
	io.ReaderAt
	io.WriterAt
}

// overflow holds the texts that the memory budget has no room for, one after another.
type overflow struct {
	file   Scratch
	end    int64
	full   bool
	buffer []byte
}

func (o *overflow) inUse() bool { return o.end > 0 }

func (o *overflow) put(one *entry, data []byte) {
	if o.file == nil || o.full || one.spilled {
		return
	}
	if o.full = o.end+int64(len(data)) > maxOverflow; o.full {
		return
	}
	_, err := o.file.WriteAt(data, o.end)
	if o.full = err != nil; !o.full {
		one.spilled, one.offset = true, o.end
		o.end += int64(len(data))
	}
}

// get gives a text that lasts until the next call, or nil if the file must be read from the folder.
func (o *overflow) get(one *entry) *content {
	if !one.spilled {
		return nil
	}
	o.buffer = slices.Grow(o.buffer[:0], one.textSize)[:one.textSize]
	if size, _ := o.file.ReadAt(o.buffer, one.offset); size < one.textSize {
		return nil
	}
	return one.holding(o.buffer)
}
