package squeeze

import (
	"bytes"
	"compress/gzip"
	"io"
	"math/rand/v2"
	"os"
	"testing"

	"pgregory.net/rapid"
)

func roundTrip(t rapid.TB, data []byte) (size int) {
	packed := Gzip(data)
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		t.Fatalf("%d bytes: %v", len(data), err)
	}
	if got, err := io.ReadAll(reader); err != nil || !bytes.Equal(got, data) {
		t.Fatalf("%d bytes came back as %d, %v", len(data), len(got), err)
	}
	return len(packed)
}

func TestAnythingComesBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var data []byte
		for range rapid.IntRange(0, 20).Draw(t, "pieces") {
			piece := rapid.SliceOfN(rapid.Byte(), 0, 40).Draw(t, "piece")
			data = append(data, bytes.Repeat(piece, rapid.IntRange(1, 300).Draw(t, "times"))...)
		}
		roundTrip(t, data)
	})
}

func TestMatchesReachAcrossChunksToTheWindowsEdge(t *testing.T) {
	noise := make([]byte, window+1)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	if size := roundTrip(t, bytes.Repeat(noise[:window], 2*chunkSize/window)); size > 2*window {
		t.Errorf("repeats at the window's edge took %d bytes", size)
	}
	roundTrip(t, bytes.Repeat(noise, 3))
	roundTrip(t, nil)
}

func TestBeatsTheStandardLibraryOnAProgram(t *testing.T) {
	program, err := os.ReadFile(os.Args[0])
	if err != nil {
		t.Fatal(err)
	}
	program = program[:chunkSize+window]
	var standard bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&standard, gzip.BestCompression)
	_, _ = writer.Write(program)
	_ = writer.Close()
	if size := roundTrip(t, program); size > standard.Len()*98/100 {
		t.Errorf("%d bytes, against %d", size, standard.Len())
	}
}
