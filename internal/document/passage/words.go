package passage

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/dutch"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/french"
	"github.com/blevesearch/snowballstem/german"
	"github.com/blevesearch/snowballstem/italian"
	"github.com/blevesearch/snowballstem/portuguese"
	"github.com/blevesearch/snowballstem/russian"
	"github.com/blevesearch/snowballstem/spanish"
	"golang.org/x/text/unicode/norm"

	"alcove/internal/document/phrase"
)

// Two words are forms of one if any of these gives them the same stem, so no text's language has to be guessed.
var stemmers = [...]func(*snowballstem.Env) bool{
	english.Stem, german.Stem, french.Stem, spanish.Stem, italian.Stem, portuguese.Stem, dutch.Stem, russian.Stem,
}

type stems [len(stemmers)]string

func stemsOf(word string) (all stems) {
	for i, stem := range stemmers {
		env := snowballstem.NewEnv(word)
		stem(env)
		all[i] = unaccented(env.Current())
	}
	return all
}

func (s stems) meet(other stems) bool {
	for i := range s {
		if s[i] == other[i] {
			return true
		}
	}
	return false
}

// normal gives a word in lower case, without ligatures and soft hyphens.
func normal(word []byte) string {
	return strings.ToLower(strings.ReplaceAll(string(norm.NFKC.Bytes(word)), "\u00AD", ""))
}

func unaccented(word string) string {
	return strings.Map(func(r rune) rune {
		if 0x300 <= r && r <= 0x36F {
			return -1
		}
		return r
	}, norm.NFD.String(word))
}

// eachWord visits the words of a text. A script without spaces gives each pair of letters, and each letter as a part.
// The halves of a word that a line's end breaks are followed by the whole.
func eachWord(text []byte, visit func(word []byte, part bool)) {
	var half []byte
	previous := -1
	for at := 0; at < len(text); {
		if b := text[at]; b < utf8.RuneSelf && !isAlphanumeric(b) {
			at, previous = at+1, -1
			continue
		}
		start := at
		if at = wordEnd(text, at); at > start {
			if visit(text[start:at], false); half != nil {
				visit(append(half, text[start:at]...), false)
			}
			if half, previous = nil, -1; bytes.HasPrefix(text[at:], []byte("-\n")) {
				half = text[start:at:at]
			}
			continue
		}
		r, size := utf8.DecodeRune(text[at:])
		if at += size; !unicode.In(r, unicode.L, unicode.M, unicode.N) {
			previous = -1
			continue
		}
		if previous >= 0 {
			visit(text[previous:at], false)
		}
		next, _ := utf8.DecodeRune(text[at:])
		visit(text[start:at], previous >= 0 || phrase.Unspaced(next) && unicode.IsLetter(next))
		previous = start
	}
}

func wordEnd(text []byte, at int) int {
	for at < len(text) {
		if isAlphanumeric(text[at]) {
			at++
			continue
		}
		if text[at] < utf8.RuneSelf {
			break
		}
		r, size := utf8.DecodeRune(text[at:])
		if r != '\u00AD' && !unicode.In(r, unicode.L, unicode.M, unicode.N) || phrase.Unspaced(r) {
			break
		}
		at += size
	}
	return at
}

func isAlphanumeric(b byte) bool { return b|0x20-'a' < 26 || b-'0' < 10 }
