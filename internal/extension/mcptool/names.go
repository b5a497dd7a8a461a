package mcptool

import (
	"fmt"
	"hash/crc32"
	"strings"
)

// maxName is the shortest limit among providers, for tools and their arguments.
const maxName = 64

// Names hands out names that every provider takes, and that differ in more than case and punctuation,
// which models get wrong.
type Names map[string]bool

func (taken Names) claim(wanted string) string {
	name := strings.Map(func(r rune) rune {
		if isLetter(r) || r >= '0' && r <= '9' || r == '-' {
			return r
		}
		return '_'
	}, wanted)
	if name == "" || !isLetter(rune(name[0])) && name[0] != '_' {
		name = "_" + name
	}
	// A checksum, unlike a count, stays with its tool when others come and go, and so does a permission.
	for stem, sum := name, crc32.ChecksumIEEE([]byte(wanted)); len(name) > maxName || taken[fold(name)]; sum++ {
		name = fmt.Sprintf("%.*s_%04x", maxName-len("_0000"), stem, uint16(sum))
	}
	taken[fold(name)] = true
	return name
}

func isLetter(r rune) bool { return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' }

var punctuation = strings.NewReplacer("_", "", "-", "")

func fold(name string) string { return punctuation.Replace(strings.ToLower(name)) }
