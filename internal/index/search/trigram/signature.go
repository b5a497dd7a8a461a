// Package trigram tells which parts of a text cannot hold a match, and scans the rest quickly. It is pure.
package trigram

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

const (
	blockSize = 8 << 10
	// maxSigned is the longest line that gets a filter. Hashing one is a step that cannot be stopped.
	maxSigned = 1 << 20
	// maxFill is the percentage of set bits up to which a filter is halved.
	maxFill = 40

	headerSize = 10
	multiplier = 0x9E3779B97F4A7C15
)

// Signature describes a text as blocks of whole lines. Each block is its length and its count of newlines
// (4 bytes each), whether it is ASCII, the log of its filter's size in bytes (0 for none), and the filter: one
// bit for the hash of each case-folded trigram. A last block of no length may have the trigrams of words that the text
// spells in an unusual way. It is stored as it is, so a change here needs a new format version.
type Signature []byte

// Block is a run of whole lines.
type Block struct {
	Text  []byte
	Line  int // the number of the first
	ASCII bool
}

// hash takes a trigram from the low three bytes of word. The multiplication carries only upward.
func hash(word uint64) uint64 { return (word & 0xffffff) * multiplier >> 40 }

// cut gives the length of the first block of text.
func cut(text []byte) int {
	if len(text) <= blockSize {
		return len(text)
	}
	if end := bytes.LastIndexByte(text[:blockSize], '\n'); end >= 0 {
		return end + 1
	}
	if rest := Index(text[blockSize:], []byte("\n"), false); rest >= 0 {
		return blockSize + rest + 1
	}
	return len(text)
}

// Signer makes signatures, and keeps its buffers between them. It serves one goroutine.
type Signer struct {
	seen, folded, out []byte
}

// Sign calls pause between blocks, and ends with its error. respelled is for the last block, and may be empty.
func (s *Signer) Sign(text, respelled []byte, pause func() error) (Signature, error) {
	out := s.out[:0]
	for len(text) > 0 {
		if err := pause(); err != nil {
			return nil, err
		}
		size := cut(text)
		out, text = s.appendBlock(out, text[:size]), text[size:]
	}
	if start := len(out); len(respelled) > 0 {
		out = s.appendBlock(out, respelled)
		clear(out[start : start+8])
	}
	s.out = out
	return append(Signature{}, out...), nil
}

func (s *Signer) appendBlock(out, block []byte) []byte {
	newlines, ascii := Measure(block)
	out = binary.LittleEndian.AppendUint32(out, uint32(len(block)))
	out = binary.LittleEndian.AppendUint32(out, uint32(newlines))
	out = append(out, 0, 0)
	start := len(out)
	if ascii {
		out[start-2] = 1
	}
	if len(block) > maxSigned {
		return out
	}
	slots := 1 << bits.Len(uint(max(64, len(block), min(2*len(block), blockSize))-1))
	if len(s.seen) < slots {
		s.seen = make([]byte, slots)
	}
	if !ascii {
		s.folded = Fold(s.folded[:0], block)
		block = s.folded
	}
	mark(s.seen[:slots], block)
	out = pack(out, s.seen[:slots])
	size := shrink(out[start:])
	out[start-1] = byte(bits.TrailingZeros(uint(size)))
	return out[:start+size]
}

// mark uses a byte for each slot, as storing one is quicker than changing a bit.
func mark(seen, text []byte) {
	mask := uint64(len(seen) - 1)
	for ; len(text) >= 14; text = text[12:] {
		a, b := binary.LittleEndian.Uint64(text)|caseBits, binary.LittleEndian.Uint64(text[6:])|caseBits
		seen[hash(a)&mask], seen[hash(a>>8)&mask], seen[hash(a>>16)&mask] = 1, 1, 1
		seen[hash(a>>24)&mask], seen[hash(a>>32)&mask], seen[hash(a>>40)&mask] = 1, 1, 1
		seen[hash(b)&mask], seen[hash(b>>8)&mask], seen[hash(b>>16)&mask] = 1, 1, 1
		seen[hash(b>>24)&mask], seen[hash(b>>32)&mask], seen[hash(b>>40)&mask] = 1, 1, 1
	}
	for ; len(text) >= 3; text = text[1:] {
		seen[hashFirst(text)&mask] = 1
	}
}

func hashFirst(text []byte) uint64 {
	return hash(uint64(text[0]) | uint64(text[1])<<8 | uint64(text[2])<<16 | caseBits)
}

// pack appends seen as bits, and clears it. The multiplication gathers the low bits of eight bytes.
func pack(out, seen []byte) []byte {
	gather := func(eight []byte) uint32 { return uint32(binary.LittleEndian.Uint64(eight) * 0x0102040810204080 >> 56) }
	for rest := seen; len(rest) >= 32; rest = rest[32:] {
		out = binary.LittleEndian.AppendUint32(out, gather(rest)|gather(rest[8:])<<8|gather(rest[16:])<<16|gather(rest[24:])<<24)
	}
	clear(seen)
	return out
}

// shrink lays a sparse filter's upper half over its lower, as often as it can, and gives the size that is left.
func shrink(filter []byte) int {
	for len(filter) > 8 {
		low, high := filter[:len(filter)/2], filter[len(filter)/2:]
		set := 0
		for i := 0; i < len(low); i += 8 {
			set += bits.OnesCount64(binary.LittleEndian.Uint64(low[i:]) | binary.LittleEndian.Uint64(high[i:]))
		}
		if set*100 > len(low)*8*maxFill {
			break
		}
		for i := 0; i < len(low); i += 8 {
			binary.LittleEndian.PutUint64(low[i:], binary.LittleEndian.Uint64(low[i:])|binary.LittleEndian.Uint64(high[i:]))
		}
		filter = low
	}
	return len(filter)
}

func (s Signature) filterEnd() int { return headerSize + (1<<s[9])&^1 }

// Describes reports whether s is well formed, and made for a text of this size. Its other methods rely on that.
func (s Signature) Describes(size int) bool {
	for len(s) > 0 {
		if len(s) < headerSize || s[9] > 20 || len(s) < s.filterEnd() {
			return false
		}
		size, s = size-int(binary.LittleEndian.Uint32(s)), s[s.filterEnd():]
	}
	return size == 0
}

// Admits reports whether the text may hold a line that meets the plan.
func (s Signature) Admits(plan *Plan) bool {
	for len(s) > 0 {
		end := s.filterEnd()
		if plan.passes(s[headerSize:end]) {
			return true
		}
		s = s[end:]
	}
	return false
}

// AdmitsRespelled reports whether the words that the text spells in an unusual way may meet the plan.
func (s Signature) AdmitsRespelled(plan *Plan) bool {
	for ; len(s) > 0; s = s[s.filterEnd():] {
		if binary.LittleEndian.Uint32(s) == 0 {
			return plan.passes(s[headerSize:s.filterEnd()])
		}
	}
	return false
}

// Blocks visits the blocks of text that may hold a line that meets the plan, until visit returns false.
// With a nil signature, that is all of them.
func (s Signature) Blocks(text []byte, plan *Plan, visit func(Block) bool) {
	for line := 1; len(text) > 0; {
		var size, newlines int
		var ascii, admitted bool
		if s == nil {
			size, admitted = cut(text), true
			newlines, ascii = Measure(text[:size])
		} else {
			size, newlines, ascii = int(binary.LittleEndian.Uint32(s)), int(binary.LittleEndian.Uint32(s[4:])), s[8] == 1
			admitted, s = plan.passes(s[headerSize:s.filterEnd()]), s[s.filterEnd():]
		}
		if admitted && !visit(Block{text[:size], line, ascii}) {
			return
		}
		text, line = text[size:], line+newlines
	}
}
