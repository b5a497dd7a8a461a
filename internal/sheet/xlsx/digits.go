package xlsx

import (
	"encoding/binary"
	"math/bits"
)

// These take eight bytes at a time, because on wasm each turn of a Go loop is a jump through a table.

const wordSize, everyByte = 8, 0x0101010101010101

// wordAt needs eight bytes from i on.
func wordAt(in []byte, i int) uint64 { return binary.LittleEndian.Uint64(in[i : i+wordSize]) }

// runOf counts the bytes at a word's start that lie between two ASCII characters.
func runOf(word, low, high uint64) int {
	outside := word | ^(word + (0x80-low)*everyByte) | (word + (0x7f-high)*everyByte)
	return bits.TrailingZeros64(outside&(0x80*everyByte)) / 8
}

// numberOf gives the value of a word's first digits, by adding up pairs, then fours, then all eight.
func numberOf(word uint64, digits int) int {
	word = word << (uint(wordSize-digits) * 8) & (0x0f * everyByte)
	word = (word*10 + word>>8) & 0x00ff00ff00ff00ff
	word = (word*100 + word>>16) & 0x0000ffff0000ffff
	return int((word*10000 + word>>32) & 0xffffffff)
}
