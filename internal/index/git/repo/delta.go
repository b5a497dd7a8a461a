package repo

import (
	"encoding/binary"
	"errors"
)

var errDelta = errors.New("a delta does not fit its base")

// applyDelta builds an object from base. It checks the whole delta before it takes memory for the result.
func applyDelta(base, delta []byte) ([]byte, error) {
	baseSize, n := binary.Uvarint(delta)
	if n <= 0 || baseSize != uint64(len(base)) {
		return nil, errDelta
	}
	size, m := binary.Uvarint(delta[n:])
	if m <= 0 {
		return nil, errDelta
	}
	steps := delta[n+m:]
	var total uint64
	if !eachPiece(base, steps, func(piece []byte) { total += uint64(len(piece)) }) || total != size {
		return nil, errDelta
	}
	if size > MaxObjectSize {
		return nil, tooLarge(size)
	}
	result := make([]byte, 0, size)
	eachPiece(base, steps, func(piece []byte) { result = append(result, piece...) })
	return result, nil
}

// eachPiece visits the runs of bytes that a delta inserts or copies, and reports whether all were valid.
func eachPiece(base, steps []byte, visit func(piece []byte)) bool {
	for len(steps) > 0 {
		op := int(steps[0])
		steps = steps[1:]
		if op < 0x80 {
			if op == 0 || op > len(steps) {
				return false
			}
			visit(steps[:op])
			steps = steps[op:]
			continue
		}
		// The low bits say which of four bytes of offset and three of length are present.
		var fields uint64
		for i := range 7 {
			if op&(1<<i) == 0 {
				continue
			}
			if len(steps) == 0 {
				return false
			}
			fields |= uint64(steps[0]) << (8 * i)
			steps = steps[1:]
		}
		offset, length := fields&0xffffffff, fields>>32
		if length == 0 {
			length = 0x10000
		}
		if offset+length > uint64(len(base)) {
			return false
		}
		visit(base[offset : offset+length])
	}
	return true
}
