package repo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"alcove/internal/workspace"
)

const (
	packHeaderSize = 12
	maxChain       = 10_000 // git writes at most 4,095

	offsetDelta Kind = 6
	refDelta    Kind = 7
)

// pack is one .pack file with its index. Its methods run under the set's lock.
type pack struct {
	set   *packSet
	file  string
	index packIndex
}

// packEntry is what precedes an object's compressed bytes.
type packEntry struct {
	kind        Kind
	size        uint64
	start, data int64
	base        int64
	baseID      ID
}

func (p *pack) read(ctx context.Context, id ID) (Object, error) {
	offset, found, err := p.index.find(ctx, id)
	if err != nil {
		return Object{}, err
	} else if !found {
		return Object{}, workspace.ErrNotFound
	}
	return p.readAt(ctx, offset)
}

// readAt goes down a chain of deltas by their headers alone, and then applies them one at a time on the way back.
func (p *pack) readAt(ctx context.Context, offset int64) (Object, error) {
	var chain []packEntry
	object, cached := p.set.bases.get(place{p.file, offset})
	for !cached {
		entry, err := p.entry(ctx, offset)
		if err != nil {
			return Object{}, err
		}
		if chain = append(chain, entry); len(chain) > maxChain {
			return Object{}, damaged(p.file, fmt.Sprintf("a chain of deltas is longer than %d", maxChain))
		}
		if entry.kind <= KindTag {
			break
		}
		offset = entry.base
		object, cached = p.set.bases.get(place{p.file, offset})
	}
	for _, entry := range slices.Backward(chain) {
		err := p.stream(ctx, entry.data).inflate(func(plain io.Reader) error {
			data, err := readSized(plain, entry.size)
			if err != nil || entry.kind <= KindTag {
				object = Object{entry.kind, data}
				return err
			}
			object.Data, err = applyDelta(object.Data, data)
			return err
		})
		if err != nil {
			return Object{}, err
		}
		p.set.bases.put(place{p.file, entry.start}, object)
	}
	return object, nil
}

func (p *pack) stream(ctx context.Context, offset int64) *stream {
	return &stream{ctx: ctx, files: p.set.blocks.files, file: p.file, pacer: p.set.pacer, blocks: &p.set.blocks, next: offset}
}

var errBase = errors.New("a delta's base is not in the pack")

func (p *pack) entry(ctx context.Context, offset int64) (packEntry, error) {
	in := p.stream(ctx, offset)
	entry, err := parseEntry(in, p.set.hashSize)
	if err != nil || entry.kind != refDelta {
		return entry, in.blame(err)
	}
	var found bool
	if entry.base, found, err = p.index.find(ctx, entry.baseID); err == nil && !found {
		err = damaged(p.file, errBase)
	}
	return entry, err
}

func parseEntry(in *stream, hashSize int) (packEntry, error) {
	entry := packEntry{start: in.offset()}
	b, err := in.ReadByte()
	entry.kind, entry.size = Kind(b>>4&7), uint64(b&15)
	for shift := 4; err == nil && b >= 0x80; shift += 7 {
		if shift > 56 {
			return entry, errHeader
		}
		b, err = in.ReadByte()
		entry.size |= uint64(b&0x7f) << shift
	}
	switch {
	case err != nil:
	case entry.kind == offsetDelta:
		entry.base, err = parseBase(in, entry.start)
	case entry.kind == refDelta:
		id := make([]byte, hashSize)
		_, err = io.ReadFull(in, id)
		entry.baseID = ID(id)
	case entry.kind < KindCommit || entry.kind > KindTag:
		err = errHeader
	}
	entry.data = in.offset()
	return entry, err
}

// parseBase reads how far before start a delta's base lies.
func parseBase(in *stream, start int64) (int64, error) {
	for distance := int64(-1); distance < start; {
		b, err := in.ReadByte()
		if err != nil {
			return 0, err
		}
		if distance = (distance+1)<<7 | int64(b&0x7f); b >= 0x80 {
			continue
		}
		if distance > 0 && start-distance >= packHeaderSize {
			return start - distance, nil
		}
		break
	}
	return 0, errBase
}
