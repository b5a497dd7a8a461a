package repo

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math/bits"
)

const (
	sha1Size   = sha1.Size
	sha256Size = sha256.Size
)

// ID names an object by the raw bytes of its hash. The empty ID is no object.
type ID string

// String gives the id in hexadecimal.
func (id ID) String() string { return hex.EncodeToString([]byte(id)) }

func parseID(digits string, hashSize int) (ID, bool) {
	raw, err := hex.DecodeString(digits)
	return ID(raw), err == nil && len(raw) == hashSize
}

// HashSize is the number of bytes in an id: 20, or 32 with SHA-256.
func (r *Repo) HashSize() int { return r.hashSize }

// Hash gives the id that data would have as an object.
func (r *Repo) Hash(kind Kind, data []byte) ID {
	hash := sha1.New()
	if r.hashSize == sha256Size {
		hash = sha256.New()
	}
	fmt.Fprintf(hash, "%s %d\x00", kind, len(data))
	hash.Write(data)
	return ID(hash.Sum(nil))
}

// Short abbreviates an id, to more digits in a larger repository, as git does.
func (r *Repo) Short(id ID) string {
	digits := id.String()
	return digits[:min(len(digits), max(7, (bits.Len64(r.packs.objects.Load())+1)/2))]
}
