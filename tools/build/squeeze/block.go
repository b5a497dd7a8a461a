package squeeze

import (
	"math/bits"
	"slices"
)

type bitWriter struct {
	bytes   []byte
	pending uint64
	count   int
}

func (w *bitWriter) put(value, width int) {
	w.pending |= uint64(value) << w.count
	for w.count += width; w.count >= 8; w.count -= 8 {
		w.bytes = append(w.bytes, byte(w.pending))
		w.pending >>= 8
	}
}

// A code is a Huffman code, with each word reversed as deflate writes it.
type code struct{ words, lengths []int }

func (w *bitWriter) symbol(c code, s symbol) {
	w.put(c.words[s.index], c.lengths[s.index])
	w.put(s.extra, s.extraBits)
}

// block writes tokens with codes of their own (RFC 1951, 3.2.7).
func (w *bitWriter) block(tokens []token, last bool) {
	const dynamic = 2
	counts := count(tokens)
	first, second := newCode(counts[:firstDistance], 15), newCode(counts[firstDistance:], 15)
	kind := dynamic << 1
	if last {
		kind |= 1
	}
	w.put(kind, 3)
	w.header(trimZeros(first.lengths, endOfBlock+1), trimZeros(second.lengths, 1))
	both := code{slices.Concat(first.words, second.words), slices.Concat(first.lengths, second.lengths)}
	for _, t := range tokens {
		if t.length == 1 {
			w.symbol(both, symbol{index: int(t.value)})
		} else {
			w.symbol(both, lengthSymbol(int(t.length)))
			w.symbol(both, distanceSymbol(int(t.value)))
		}
	}
	w.symbol(both, symbol{index: endOfBlock})
}

func (w *bitWriter) header(first, second []int) {
	order := []int{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}
	runs, counts := encodeRuns(slices.Concat(first, second)), make([]int, len(order))
	for _, run := range runs {
		counts[run.index]++
	}
	runCode := newCode(counts, 7)
	var ordered []int
	for _, index := range order {
		ordered = append(ordered, runCode.lengths[index])
	}
	ordered = trimZeros(ordered, 4)
	w.put(len(first)-endOfBlock-1, 5)
	w.put(len(second)-1, 5)
	w.put(len(ordered)-4, 4)
	for _, length := range ordered {
		w.put(length, 3)
	}
	for _, run := range runs {
		w.symbol(runCode, run)
	}
}

func trimZeros(lengths []int, least int) []int {
	for len(lengths) > least && lengths[len(lengths)-1] == 0 {
		lengths = lengths[:len(lengths)-1]
	}
	return lengths
}

func encodeRuns(lengths []int) (runs []symbol) {
	for at := 0; at < len(lengths); {
		length, n := lengths[at], 1
		for at+n < len(lengths) && lengths[at+n] == length && n < 138 {
			n++
		}
		switch {
		case length == 0 && n >= 11:
			runs = append(runs, symbol{18, n - 11, 7})
		case length == 0 && n >= 3:
			runs = append(runs, symbol{17, n - 3, 3})
		case at > 0 && lengths[at-1] == length && n >= 3:
			n = min(n, 6)
			runs = append(runs, symbol{16, n - 3, 2})
		default:
			n = 1
			runs = append(runs, symbol{index: length})
		}
		at += n
	}
	return runs
}

func newCode(counts []int, limit int) code {
	c := code{make([]int, len(counts)), codeLengths(counts, limit)}
	word := 0
	for length := 1; length <= limit; length++ {
		for index := range counts {
			if c.lengths[index] == length {
				c.words[index] = int(bits.Reverse16(uint16(word)) >> (16 - length))
				word++
			}
		}
		word <<= 1
	}
	return c
}

// codeLengths gives the best lengths of at most limit bits, by package-merge.
func codeLengths(counts []int, limit int) []int {
	type bundle struct {
		weight  int
		symbols []int
	}
	var leaves, row []bundle
	for index, n := range counts {
		if n > 0 {
			leaves = append(leaves, bundle{n, []int{index}})
		}
	}
	// Decoders want a complete code, which has two words at least.
	for index := 0; len(leaves) < 2; index++ {
		if counts[index] == 0 {
			leaves = append(leaves, bundle{0, []int{index}})
		}
	}
	for range limit {
		next := slices.Clone(leaves)
		for i := 1; i < len(row); i += 2 {
			next = append(next, bundle{row[i-1].weight + row[i].weight, slices.Concat(row[i-1].symbols, row[i].symbols)})
		}
		slices.SortStableFunc(next, func(a, b bundle) int { return a.weight - b.weight })
		row = next
	}
	lengths := make([]int, len(counts))
	for _, taken := range row[:2*len(leaves)-2] {
		for _, index := range taken.symbols {
			lengths[index]++
		}
	}
	return lengths
}
