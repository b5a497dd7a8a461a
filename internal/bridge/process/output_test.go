package process

import (
	"io"
	"testing"

	"pgregory.net/rapid"
)

func TestPiecesNeverSplitACharacter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want, got := rapid.String().Draw(t, "text"), ""
		text := pieces{output: func(piece string) { got += piece }}
		for rest := []byte(want); len(rest) > 0; {
			n := rapid.IntRange(1, min(5, len(rest))).Draw(t, "size")
			text.add(rest[:n])
			text.flush()
			rest = rest[n:]
		}
		if got != want {
			t.Fatalf("got %q", got)
		}
	})
}

func TestAHeldPipeDoesNotHang(t *testing.T) {
	reader, writer := io.Pipe()
	defer writer.Close()
	done, got := make(chan struct{}), ""
	go func() {
		_, _ = io.WriteString(writer, "last words")
		close(done)
	}()
	if overflowed := relay(reader, done, nil, func(text string) { got += text }); overflowed || got != "last words" {
		t.Errorf("got %q, %v", got, overflowed)
	}
}
