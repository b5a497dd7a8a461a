package squeeze

import (
	"math"
	"math/bits"
)

// A token of length 1 is the byte in value. Any other repeats the bytes that are value back.
type token struct{ length, value uint16 }

// Deflate's two alphabets are numbered as one here: bytes, the end of a block, lengths, then distances.
const (
	endOfBlock    = 256
	firstDistance = 286
	symbolCount   = firstDistance + 30
	bitPrice      = 32 // prices are whole numbers, and finer than a bit
)

type symbol struct{ index, extra, extraBits int }

func lengthSymbol(length int) symbol {
	if length == maxMatch {
		return symbol{index: firstDistance - 1}
	}
	return bucket(endOfBlock+1, length-minMatch, 2)
}

func distanceSymbol(distance int) symbol { return bucket(firstDistance, distance-1, 1) }

// bucket gives n's symbol in a range where each doubling has 1<<precision symbols.
func bucket(first, n, precision int) symbol {
	extraBits := max(bits.Len(uint(n))-precision-1, 0)
	return symbol{first + extraBits<<precision + n>>extraBits, n & (1<<extraBits - 1), extraBits}
}

type (
	histogram [symbolCount]int
	prices    [symbolCount]int32
)

func count(tokens []token) *histogram {
	counts := histogram{endOfBlock: 1}
	for _, t := range tokens {
		if t.length == 1 {
			counts[t.value]++
		} else {
			counts[lengthSymbol(int(t.length)).index]++
			counts[distanceSymbol(int(t.value)).index]++
		}
	}
	return &counts
}

// bits is the length of each symbol in an ideal code. One that is unused counts as half used.
func (h *histogram) bits() (lengths [symbolCount]float64) {
	for _, span := range [][2]int{{0, firstDistance}, {firstDistance, symbolCount}} {
		total := 1
		for _, n := range h[span[0]:span[1]] {
			total += n
		}
		whole := math.Log2(float64(total))
		for i := span[0]; i < span[1]; i++ {
			lengths[i] = whole + 1
			if h[i] > 0 {
				lengths[i] = whole - math.Log2(float64(h[i]))
			}
		}
	}
	return lengths
}

func (h *histogram) entropy() (total float64) {
	for i, length := range h.bits() {
		total += length * float64(h[i])
	}
	return total
}

func (h *histogram) prices() *prices {
	var price prices
	for i, length := range h.bits() {
		price[i] = int32(max(length, 1) * bitPrice)
	}
	return &price
}

// roughPrices serve for the first path, before anything has been counted.
func roughPrices() *prices {
	var price prices
	for i := range price {
		price[i] = 5 * bitPrice
		if i < endOfBlock {
			price[i] = 7 * bitPrice
		}
	}
	return &price
}
