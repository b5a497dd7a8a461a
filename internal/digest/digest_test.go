package digest

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"testing"
)

func TestHexIsSHA256(t *testing.T) {
	for _, data := range [][]byte{nil, []byte("abc"), bytes.Repeat([]byte{0, 0xff, 0x80}, 1<<20)} {
		if got, want := Hex(data), fmt.Sprintf("%x", sha256.Sum256(data)); got != want {
			t.Errorf("%d bytes gave %s, want %s", len(data), got, want)
		}
	}
}
