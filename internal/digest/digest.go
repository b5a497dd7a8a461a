// Package digest gives SHA-256 hashes: from the browser in a tab, and from the standard library elsewhere.
package digest

import "encoding/hex"

// Hex is the SHA-256 of data in 64 hexadecimal digits. In a tab other goroutines run meanwhile.
func Hex(data []byte) string {
	hash := sum(data)
	return hex.EncodeToString(hash[:])
}
