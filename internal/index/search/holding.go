package search

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"alcove/internal/index/search/trigram"
	"alcove/internal/platform/pace"
	"alcove/internal/workspace/text"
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
	words, plans := make([]word, len(probe.Words)), make([]*trigram.Plan, len(probe.Words))
	for i, spelled := range probe.Words {
		words[i] = newWord(spelled)
		plans[i] = words[i].plan
	}
	found, pacer := make([]Holder, len(probe.Paths)), new(pace.Pacer)
	minds := probe.Exact && slices.ContainsFunc(probe.Words, beyondASCII)
	var unsure []string
	skipped, err := p.index.scan(ctx, scan{probe.Paths, min(probe.MaxSize, text.MaxSize), trigram.Any(plans), nil, minds, func(at int, file *content) {
		if minds && !file.isUTF8() {
			unsure = append(unsure, probe.Paths[at])
		}
		data := file.data
		found[at] = Holder{Path: probe.Paths[at], Size: len(data)}
		for i, one := range words {
			holds := false
			file.signature.Blocks(data, one.plan, func(block trigram.Block) bool {
				holds = probe.Exact || one.in(block)
				return !holds && pacer.Step(ctx) == nil
			})
			if holds && (!probe.Exact || trigram.Index(data, one.spelled, false) >= 0) {
				found[at].Words |= 1 << i
			}
		}
	}})
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return Holdings{}, err
	}
	if len(unsure) > 0 {
		skipped = merge(skipped, Skipped{NotUTF8: unsure})
	}
	return Holdings{slices.DeleteFunc(found, func(one Holder) bool { return one.Words == 0 }), skipped}, nil
}

// WordsIn has bit i set if content holds words[i], in the sense of a Probe that is not Exact.
func WordsIn(words []string, content []byte) (found uint32) {
	content, lower := lowered(content)
	for i, spelled := range words {
		if startsSomeWord(content, lower, []byte(spelled), false) {
			found |= 1 << i
		}
	}
	return found
}

type word struct {
	spelled, folded []byte
	ascii           bool
	plan            *trigram.Plan
}

func newWord(spelled string) word {
	longest := "" // a plan speaks of one line
	for line := range strings.SplitSeq(spelled, "\n") {
		if len(line) > len(longest) {
			longest = line
		}
	}
	_, ascii := trigram.Measure([]byte(spelled))
	return word{[]byte(spelled), trigram.Fold(nil, []byte(spelled)), ascii, trigram.Literal(longest)}
}

func (w word) in(block trigram.Block) bool {
	if !block.ASCII && (!w.ascii || trigram.HidesASCII(block.Text)) {
		return WordsIn([]string{string(w.spelled)}, block.Text) != 0
	}
	return w.ascii && startsSomeWord(block.Text, block.Text, w.folded, true)
}

// lowered gives a text and its lower case with their bytes in step. A capital whose small letter is longer or
// shorter gives way to another capital of that length.
func lowered(content []byte) (same, lower []byte) {
	if _, ascii := trigram.Measure(content); ascii {
		return content, bytes.ToLower(content)
	}
	capitals := [...]string{1: "A", 2: "Ä", 3: "Ḁ", 4: "𐐀"}
	same, lower = make([]byte, 0, len(content)), make([]byte, 0, len(content))
	for len(content) > 0 {
		r, size := utf8.DecodeRune(content)
		switch small := unicode.ToLower(r); {
		case small == r:
			same, lower = append(same, content[:size]...), append(lower, content[:size]...)
		case utf8.RuneLen(small) == size:
			same, lower = append(same, content[:size]...), utf8.AppendRune(lower, small)
		default:
			same, lower = append(same, capitals[utf8.RuneLen(small)]...), utf8.AppendRune(lower, small)
		}
		content = content[size:]
	}
	return same, lower
}

// startsSomeWord looks for needle in sieve, whose bytes lie where those of content do.
func startsSomeWord(content, sieve, needle []byte, blind bool) bool {
	for from := 0; from < len(sieve); from++ {
		at := trigram.Index(sieve[from:], needle, blind)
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
