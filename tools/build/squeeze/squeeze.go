// Package squeeze writes gzip files that are a few percent smaller than compress/gzip's best. It takes the cheapest
// path through all of the input's matches, and repeats that with the codes that the last path gave.
package squeeze

import (
	"encoding/binary"
	"hash/crc32"
	"runtime"
	"sync"
)

const (
	// chunkSize is what one goroutine takes. It is fixed, so that the output is the same on every machine.
	chunkSize = 1 << 20
	rounds    = 3
)

// Gzip compresses data.
func Gzip(data []byte) []byte {
	chunks := make([][][]token, len(data)/chunkSize+1)
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	var group sync.WaitGroup
	for i := range chunks {
		cores <- struct{}{}
		group.Go(func() {
			chunks[i] = planBlocks(data, i*chunkSize, min((i+1)*chunkSize, len(data)))
			<-cores
		})
	}
	group.Wait()

	out := bitWriter{bytes: []byte{0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 2, 0xff}}
	for i, blocks := range chunks {
		for j, block := range blocks {
			out.block(block, i == len(chunks)-1 && j == len(blocks)-1)
		}
	}
	out.put(0, 7) // fills the last byte
	packed := binary.LittleEndian.AppendUint32(out.bytes, crc32.ChecksumIEEE(data))
	return binary.LittleEndian.AppendUint32(packed, uint32(len(data)))
}

// planBlocks gives the tokens of data[start:end], in at least one block.
func planBlocks(data []byte, start, end int) [][]token {
	all := findMatches(data, start, end)
	blocks := split(all.cheapest(0, end-start, roughPrices()))
	from := 0
	for i, block := range blocks {
		to := from
		for _, t := range block {
			to += int(t.length)
		}
		for range rounds {
			block = all.cheapest(from, to, count(block).prices())
		}
		blocks[i], from = block, to
	}
	return blocks
}

// split cuts tokens into the blocks that cost least, when each has codes of its own.
func split(tokens []token) [][]token {
	const step, mostSteps, headerBits = 512, 64, 600
	steps := max((len(tokens)+step-1)/step, 1)
	between := func(from, to int) []token { return tokens[from*step : min(to*step, len(tokens))] }
	counts := make([]*histogram, steps)
	cost, starts := make([]float64, steps+1), make([]int, steps+1)
	for end := 1; end <= steps; end++ {
		counts[end-1] = count(between(end-1, end))
		var sum histogram
		for start := end - 1; start >= max(end-mostSteps, 0); start-- {
			for symbol, n := range counts[start] {
				sum[symbol] += n
			}
			if bits := cost[start] + headerBits + sum.entropy(); start == end-1 || bits < cost[end] {
				cost[end], starts[end] = bits, start
			}
		}
	}
	var blocks [][]token
	for end := steps; end > 0; end = starts[end] {
		blocks = append([][]token{between(starts[end], end)}, blocks...)
	}
	return blocks
}
