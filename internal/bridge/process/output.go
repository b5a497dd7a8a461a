package process

import (
	"io"
	"strings"
	"time"
	"unicode/utf8"
)

// Output is passed on when this much has gathered, and at least this often.
const (
	pieceSize  = 64 << 10
	pieceEvery = 40 * time.Millisecond
)

// relay passes on what is read until its end, or until it has run dry after the command is done. Past MaxOutput it
// calls stop and reports true.
func relay(from io.Reader, done <-chan struct{}, stop func(), output func(string)) (overflowed bool) {
	quit := make(chan struct{})
	defer close(quit)
	chunks := readChunks(from, quit)
	text := pieces{output: output}
	defer text.finish()
	tick := time.NewTicker(pieceEvery)
	defer tick.Stop()
	// The grace is counted in ticks, which pass only while we wait, so a slow receiver loses nothing.
	room, graceTicks, ended := MaxOutput, pipeGrace/pieceEvery, false
	for graceTicks > 0 {
		select {
		case chunk, open := <-chunks:
			if !open {
				return false
			}
			if len(chunk) > room {
				stop()
				text.add(chunk[:room])
				return true
			}
			room -= len(chunk)
			text.add(chunk)
		case <-done:
			done, ended = nil, true
		case <-tick.C:
			text.flush()
			if ended {
				graceTicks--
			}
		}
	}
	return false
}

func readChunks(from io.Reader, quit <-chan struct{}) <-chan []byte {
	chunks := make(chan []byte)
	go func() {
		defer close(chunks)
		buffer := make([]byte, pieceSize)
		for {
			n, err := from.Read(buffer)
			select {
			case chunks <- append([]byte(nil), buffer[:n]...):
			case <-quit:
				return
			}
			if err != nil {
				return
			}
		}
	}()
	return chunks
}

// pieces gathers bytes and hands them on as whole characters.
type pieces struct {
	output  func(string)
	pending []byte
}

func (p *pieces) add(chunk []byte) {
	if p.pending = append(p.pending, chunk...); len(p.pending) >= pieceSize {
		p.flush()
	}
}

// flush keeps back a character whose last bytes are still to come.
func (p *pieces) flush() {
	end := len(p.pending)
	for i := max(0, end-utf8.UTFMax+1); i < end; i++ {
		if !utf8.FullRune(p.pending[i:]) {
			end = i
		}
	}
	p.send(end)
}

func (p *pieces) finish() { p.send(len(p.pending)) }

func (p *pieces) send(end int) {
	if end > 0 && p.output != nil {
		p.output(asText(p.pending[:end]))
	}
	p.pending = append(p.pending[:0], p.pending[end:]...)
}

func asText(data []byte) string { return strings.ToValidUTF8(string(data), "\uFFFD") }
