package search

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"alcove/internal/text"
)

// MaxWords is how many words one Probe may ask for.
const MaxWords = 32

// Probe asks which of some files hold which words.
type Probe struct {
	// Paths are all read, so the caller leaves out what is withheld.
	Paths []string
	// Words are in lower case, and are found in any case where a word or a part of an identifier starts.
	Words []string
	// Exact finds each of Words byte for byte instead, anywhere, and across lines too.
	Exact bool
	// MaxSize skips larger files. 0 means text.MaxSize.
	MaxSize int64
}

// Holder is a file that holds a word. Words has bit i set for the probe's word i; Size is that of the text.
type Holder struct {
	Path  string
	Words uint32
	Size  int
}

// Holdings answers a Probe. Files keeps the order of its paths.
type Holdings struct {
	Files   []Holder
	Skipped Skipped
}

// Holding finds the files that hold any of a probe's words.
func (p *Project) Holding(ctx context.Context, probe Probe) (Holdings, error) {
	if len(probe.Words) > MaxWords {
		return Holdings{}, fmt.Errorf("ask for at most %d words at once", MaxWords)
	}
	if probe.MaxSize == 0 {
		probe.MaxSize = text.MaxSize
	}
	var found []Holder
	skipped, err := p.Each(ctx, probe.Paths, probe.MaxSize, func(path string, doc *text.Document) {
		one := Holder{Path: path, Size: len(doc.Bytes())}
		for i, word := range probe.Words {
			if probe.Exact && bytes.Contains(doc.Bytes(), []byte(word)) || !probe.Exact && holdsWord(doc.Bytes(), word) {
				one.Words |= 1 << i
			}
		}
		found = append(found, one)
	})
	return Holdings{slices.DeleteFunc(found, func(one Holder) bool { return one.Words == 0 }), skipped}, err
}

// WordsIn has bit i set if content holds words[i], in the sense of a Probe that is not Exact.
func WordsIn(words []string, content []byte) (found uint32) {
	for i, word := range words {
		if holdsWord(content, word) {
			found |= 1 << i
		}
	}
	return found
}

func holdsWord(content []byte, word string) bool {
	lower := strings.ToLower(string(content))
	if len(lower) != len(content) {
		content = []byte(lower)
	}
	for from := 0; from < len(lower); from++ {
		at := strings.Index(lower[from:], word)
		if at < 0 {
			break
		}
		if from += at; startsWord(content, from) {
			return true
		}
	}
	return false
}

// startsWord finds "port" in "listenPort" and "HTTP_PORT", but not in "import".
func startsWord(content []byte, at int) bool {
	before, _ := utf8.DecodeLastRune(content[:at])
	first, _ := utf8.DecodeRune(content[at:])
	if unicode.IsDigit(first) {
		return !unicode.IsDigit(before)
	}
	return !unicode.IsLower(before) && !unicode.IsUpper(before) || unicode.IsUpper(first) && unicode.IsLower(before)
}
