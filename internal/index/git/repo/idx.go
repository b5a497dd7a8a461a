package repo

import (
	"context"
	"encoding/binary"
	"encoding/hex"
	"strings"
)

const (
	idxBlock      = 32 << 10
	idxMagic      = "\xfftOc\x00\x00\x00\x02"
	idxNamesStart = 8 + 256*4
	maxOffset     = 1 << 50
	maxCandidates = 10
)

// packIndex finds objects in a version 2 .idx file: counts by first byte, then sorted ids, checksums, 32-bit
// offsets and 64-bit offsets.
type packIndex struct {
	blocks   *blocks
	file     string
	hashSize int
	fanout   []int64 // fanout[b] ids start with a byte below b; nil until loaded
}

func (x *packIndex) bytes(ctx context.Context, offset int64, length int) ([]byte, error) {
	var joined []byte
	for len(joined) < length {
		part, err := x.blocks.from(ctx, x.file, offset+int64(len(joined)), idxBlock)
		switch {
		case err != nil:
			return nil, err
		case len(part) == 0:
			return nil, damaged(x.file, "the file is cut short")
		case joined == nil && len(part) >= length:
			return part[:length], nil
		}
		joined = append(joined, part[:min(len(part), length-len(joined))]...)
	}
	return joined, nil
}

func (x *packIndex) load(ctx context.Context) error {
	if x.fanout != nil {
		return nil
	}
	header, err := x.bytes(ctx, 0, idxNamesStart)
	if err != nil {
		return err
	}
	if string(header[:len(idxMagic)]) != idxMagic {
		return damaged(x.file, "it is not a version 2 pack index")
	}
	fanout := make([]int64, 257)
	for b := range 256 {
		if fanout[b+1] = int64(binary.BigEndian.Uint32(header[len(idxMagic)+4*b:])); fanout[b+1] < fanout[b] {
			return damaged(x.file, "its counts are out of order")
		}
	}
	x.fanout = fanout
	return nil
}

func (x *packIndex) count() int64 { return x.fanout[256] }

func (x *packIndex) name(ctx context.Context, row int64) ([]byte, error) {
	return x.bytes(ctx, idxNamesStart+row*int64(x.hashSize), x.hashSize)
}

// seek gives the first row whose id is not below prefix, and the end of the rows with the same first byte.
func (x *packIndex) seek(ctx context.Context, prefix string) (row, end int64, err error) {
	if err := x.load(ctx); err != nil {
		return 0, 0, err
	}
	row, end = x.fanout[prefix[0]], x.fanout[int(prefix[0])+1]
	for high := end; row < high; {
		middle := (row + high) / 2
		name, err := x.name(ctx, middle)
		if err != nil {
			return 0, 0, err
		}
		if string(name) < prefix {
			row = middle + 1
		} else {
			high = middle
		}
	}
	return row, end, nil
}

// find gives an object's offset in the pack.
func (x *packIndex) find(ctx context.Context, id ID) (offset int64, found bool, err error) {
	row, end, err := x.seek(ctx, string(id))
	if err != nil || row == end {
		return 0, false, err
	}
	if name, err := x.name(ctx, row); err != nil || ID(name) != id {
		return 0, false, err
	}
	offsets := idxNamesStart + x.count()*int64(x.hashSize+4)
	field, err := x.bytes(ctx, offsets+4*row, 4)
	if err != nil {
		return 0, false, err
	}
	const inLongTable = 1 << 31
	if offset = int64(binary.BigEndian.Uint32(field)); offset >= inLongTable {
		if field, err = x.bytes(ctx, offsets+4*x.count()+8*(offset-inLongTable), 8); err != nil {
			return 0, false, err
		}
		offset = int64(binary.BigEndian.Uint64(field))
	}
	if offset < packHeaderSize || offset > maxOffset {
		return 0, false, damaged(x.file, "an offset lies outside the pack")
	}
	return offset, true, nil
}

// withPrefix gives the first few ids that start with some hexadecimal digits.
func (x *packIndex) withPrefix(ctx context.Context, digits string) (ids []ID, err error) {
	lowest, err := hex.DecodeString(digits + "0"[:len(digits)%2])
	if err != nil {
		return nil, err
	}
	row, end, err := x.seek(ctx, string(lowest))
	for ; err == nil && row < end && len(ids) < maxCandidates; row++ {
		var name []byte
		if name, err = x.name(ctx, row); !strings.HasPrefix(ID(name).String(), digits) {
			break
		}
		ids = append(ids, ID(name))
	}
	return ids, err
}
