package squeeze

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

const (
	window             = 1 << 15
	minMatch, maxMatch = 3, 258
	searchDepth        = 64
)

// matches holds, for each position of a chunk, the nearest match of each length, shortest first.
type matches struct {
	data  []byte
	found []token
	first []int32 // where each position's matches start in found
}

// findMatches keeps the window's positions in binary trees, one for each hash of three bytes, ordered by
// the text that follows. Each position becomes its tree's root, and meets its matches on the way down.
func findMatches(data []byte, start, end int) matches {
	const none = math.MinInt32 / 2
	all := matches{data: data[start:end], first: make([]int32, end-start+1)}
	roots := slices.Repeat([]int32{none}, 1<<16)
	var children [2 * window][2]int32
	for at := max(start-window, 0); at < end; at++ {
		if text := data[at:min(at+maxMatch, end)]; len(text) >= minMatch {
			hash := (uint32(text[0]) | uint32(text[1])<<8 | uint32(text[2])<<16) * 0x9e3779b1 >> 16
			node, longest := int(roots[hash]), minMatch-1
			roots[hash] = int32(at)
			own := &children[at%len(children)]
			links, rest := [2]*int32{&own[0], &own[1]}, [2]int32{none, none}
			for depth := 0; depth < searchDepth && at-node <= window; depth++ {
				length, below := commonPrefix(text, data[node:]), &children[node%len(children)]
				if length > longest && at >= start {
					longest = length
					all.found = append(all.found, token{uint16(length), uint16(at - node)})
				}
				if length == len(text) {
					rest = *below
					break
				}
				side := 0
				if data[node+length] > text[length] {
					side = 1
				}
				*links[side], links[side] = int32(node), &below[1-side]
				node = int(below[1-side])
			}
			*links[0], *links[1] = rest[0], rest[1]
		}
		if at >= start {
			all.first[at-start+1] = int32(len(all.found))
		}
	}
	return all
}

func commonPrefix(text, earlier []byte) (n int) {
	for ; n+8 <= len(text); n += 8 {
		if differ := binary.LittleEndian.Uint64(text[n:]) ^ binary.LittleEndian.Uint64(earlier[n:]); differ != 0 {
			return n + bits.TrailingZeros64(differ)/8
		}
	}
	for n < len(text) && text[n] == earlier[n] {
		n++
	}
	return n
}

// cheapest gives the tokens that spell the chunk's bytes between from and to at the least price.
func (m matches) cheapest(from, to int, price *prices) []token {
	var byLength [maxMatch + 1]int32
	for length := minMatch; length <= maxMatch; length++ {
		symbol := lengthSymbol(length)
		byLength[length] = price[symbol.index] + int32(symbol.extraBits)*bitPrice
	}
	toEnd, choice := make([]int32, to-from+1), make([]token, to-from)
	for at := to - 1; at >= from; at-- {
		ahead := toEnd[at-from:]
		best, least := token{1, uint16(m.data[at])}, price[m.data[at]]+ahead[1]
		length := minMatch
		for _, match := range m.found[m.first[at]:m.first[at+1]] {
			symbol := distanceSymbol(int(match.value))
			distance := price[symbol.index] + int32(symbol.extraBits)*bitPrice
			for longest := min(int(match.length), to-at); length <= longest; length++ {
				if total := distance + byLength[length] + ahead[length]; total < least {
					best, least = token{uint16(length), match.value}, total
				}
			}
		}
		ahead[0], choice[at-from] = least, best
	}
	var tokens []token
	for at := 0; at < len(choice); at += int(choice[at].length) {
		tokens = append(tokens, choice[at])
	}
	return tokens
}
