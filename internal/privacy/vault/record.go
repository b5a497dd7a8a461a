// Package vault keeps secrets under a password: the encrypted record, and the service that holds its key.
package vault

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"

	"golang.org/x/crypto/pbkdf2"
	"golang.org/x/text/unicode/norm"

	"alcove/internal/privacy/vault/vaultapi"
)

const (
	version    = 1
	cipherName = "AES-256-GCM"
	kdfName    = "PBKDF2-SHA256"
	iterations = 310_000
	// maxIterations keeps a file from anywhere from occupying the module for long.
	maxIterations = 10 * iterations
	saltSize      = 16
	nonceSize     = 12
	// padding is the step in which the plaintext grows, so that the record's size tells little about a secret's.
	padding = 256
)

// envelope is a record as it is stored and exported.
type envelope[T any] struct {
	Version int `json:"v"`
	Data    T   `json:"data"`
}

// header says how the key comes from the password.
type header struct {
	Cipher     string `json:"cipher"`
	KDF        string `json:"kdf"`
	Iterations int    `json:"iterations"`
	Salt       []byte `json:"salt"`
}

type record struct {
	header
	Nonce      []byte `json:"nonce"`
	Ciphertext []byte `json:"ciphertext"`
	// Checksum needs no key, and so tells damage from a wrong password. It is no defence; the cipher's tag is.
	Checksum []byte `json:"checksum"`
}

type plaintext struct {
	Secrets secrets `json:"secrets"`
}

// key opens and seals the records that have its header.
type key struct {
	header header
	aead   cipher.AEAD
}

func random(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.Read(data) // it never fails
	return data
}

func newHeader() header {
	return header{Cipher: cipherName, KDF: kdfName, Iterations: iterations, Salt: random(saltSize)}
}

// associated is the text that the cipher authenticates along with the secrets.
func (h header) associated() []byte {
	salt := base64.StdEncoding.EncodeToString(h.Salt)
	return fmt.Appendf(nil, "alcove-vault|%d|%s|%s|%d|%s", version, h.Cipher, h.KDF, h.Iterations, salt)
}

// derive composes the password's accents first, because keyboards differ in how they send them.
func (h header) derive(password string) (key, error) {
	raw := pbkdf2.Key(norm.NFC.Bytes([]byte(password)), h.Salt, h.Iterations, 32, sha256.New)
	defer clear(raw)
	block, err := aes.NewCipher(raw)
	if err != nil {
		return key{}, err
	}
	aead, err := cipher.NewGCM(block)
	return key{h, aead}, err
}

func (r record) sum() []byte {
	sum := sha256.Sum256(slices.Concat(r.associated(), r.Nonce, r.Ciphertext))
	return sum[:]
}

func (r record) encode() ([]byte, error) { return json.Marshal(envelope[record]{version, r}) }

// parse checks all that can be checked without the password. What names the source in messages.
func parse(text []byte, what string) (record, error) {
	var (
		outer envelope[json.RawMessage]
		r     record
	)
	if len(text) > vaultapi.MaxRecord {
		return r, damaged(what, "it is larger than any vault")
	}
	if json.Unmarshal(text, &outer) != nil || outer.Version < 1 {
		return r, damaged(what, "it is cut short or is something else")
	}
	if outer.Version > version {
		return r, refuse(vaultapi.CauseNewer, "%s was saved by a newer version of Alcove. Update Alcove to open it.", what)
	}
	switch {
	case json.Unmarshal(outer.Data, &r) != nil || !bytes.Equal(r.Checksum, r.sum()):
		return r, damaged(what, "it does not match its checksum")
	case r.Cipher != cipherName || r.KDF != kdfName || len(r.Salt) != saltSize || len(r.Nonce) != nonceSize:
		return r, damaged(what, "it is not encrypted as a vault is")
	case r.Iterations < iterations || r.Iterations > maxIterations:
		return r, damaged(what, fmt.Sprintf("its iterations are not between %d and %d", iterations, maxIterations))
	}
	return r, nil
}

func (k key) fits(r record) bool { return bytes.Equal(k.header.associated(), r.associated()) }

func (k key) seal(all secrets) (record, error) {
	plain, err := json.Marshal(plaintext{all})
	if err != nil {
		return record{}, err
	}
	plain = append(plain, bytes.Repeat([]byte(" "), padding-len(plain)%padding)...)
	defer clear(plain)
	r := record{header: k.header, Nonce: random(nonceSize)}
	r.Ciphertext = k.aead.Seal(nil, r.Nonce, plain, r.associated())
	r.Checksum = r.sum()
	return r, nil
}

func (k key) open(r record, what string) (secrets, error) {
	plain, err := k.aead.Open(nil, r.Nonce, r.Ciphertext, r.associated())
	if err != nil {
		return nil, errPassword
	}
	defer clear(plain)
	var content plaintext
	if json.Unmarshal(plain, &content) != nil || !content.Secrets.sound() {
		return nil, damaged(what, "it does not hold a list of secrets")
	}
	return content.Secrets, nil
}
