package passage

import (
	"bytes"
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"alcove/internal/document/documentapi"
)

const (
	// saturation and lengthWeight are BM25's usual k1 and b.
	saturation   = 1.2
	lengthWeight = 0.75
	// maxTerms is the number of bits in a termSet.
	maxTerms = 32
	// maxWord spares the stemmers hashes and encoded data.
	maxWord = 64
	// maxKnown bounds the memory for words that have been met.
	maxKnown = 1 << 17
)

// stopWords make up a question without saying what it is about. Since answers seldom hold them, they would count as rare.
const stopWords = " a about an and any are as at be by can could did do does for from had has have how i if in is it its many me much my " +
	"of on or our s should that the their there these this to us was we were what when where which who whom whose why will with would you your "

// termSet has a bit for each of a question's terms.
type termSet uint32

type term struct {
	// head is how every form of it starts.
	head  string
	stems stems
}

// Ranking orders the passages of any number of texts for one question. It serves one goroutine.
type Ranking struct {
	terms []term
	// heads has, for the first two letters of an ASCII word, whether it can be a term.
	heads [32][32]bool
	known map[string]termSet

	passages, bytes int
	holders         [maxTerms]int
	candidates      []candidate
	counts          []uint8 // for each candidate, how often it holds each term
}

type candidate struct {
	Hit
	titled termSet
}

// Hit is a passage of the text that was added under a number.
type Hit struct {
	Passage
	Text int
}

// Rank gives the passages of one text that share a word with a question, best first.
func Rank(text documentapi.Text, question string, size int) []Passage {
	ranking := NewRanking(question)
	ranking.Add(0, "", text.Lines, Split(text, size))
	var ranked []Passage
	for _, hit := range ranking.Best() {
		ranked = append(ranked, hit.Passage)
	}
	return ranked
}

// NewRanking starts with no passages.
func NewRanking(question string) *Ranking {
	r := &Ranking{known: map[string]termSet{}}
	var words, stopped []string
	eachWord([]byte(question), func(raw []byte, part bool) {
		if word := normal(raw); strings.Contains(stopWords, " "+word+" ") {
			stopped = append(stopped, word)
		} else if !part && word != "" && len(word) <= maxWord {
			words = append(words, word)
		}
	})
	if len(words) == 0 {
		words = stopped
	}
	for _, word := range words {
		one := term{headOf(word), stemsOf(word)}
		if len(r.terms) < maxTerms && !slices.ContainsFunc(r.terms, one.is) {
			r.terms = append(r.terms, one)
			first, second := headIndex([]byte(one.head))
			r.heads[first][second] = true
		}
	}
	return r
}

func (t term) is(other term) bool { return t.head == other.head && t.stems.meet(other.stems) }

func headOf(word string) string {
	letters := []rune(unaccented(word))
	return string(letters[:min(len(letters), 3)])
}

func headIndex(word []byte) (first, second byte) {
	var head [2]byte
	copy(head[:], word)
	return head[0] % 32, head[1] % 32
}

// Add takes in the passages of a text. The words of its title, such as its file's name, count as if each passage held them.
func (r *Ranking) Add(number int, title string, lines []byte, passages []Passage) {
	var titled termSet
	eachWord([]byte(title), func(word []byte, _ bool) { titled |= r.termsOf(word) })
	for _, one := range passages {
		var counts [maxTerms]uint8
		var held termSet
		eachWord(lines[one.Start:one.End], func(word []byte, _ bool) {
			for set := r.termsOf(word); set != 0; set &= set - 1 {
				at := bits.TrailingZeros32(uint32(set))
				counts[at], held = min(counts[at], math.MaxUint8-1)+1, held|1<<at
			}
		})
		r.passages, r.bytes = r.passages+1, r.bytes+one.End-one.Start
		for set := held | titled; set != 0; set &= set - 1 {
			r.holders[bits.TrailingZeros32(uint32(set))]++
		}
		if held != 0 || titled != 0 && one.Start == 0 {
			r.candidates = append(r.candidates, candidate{Hit{one, number}, titled})
			r.counts = append(r.counts, counts[:len(r.terms)]...)
		}
	}
}

// Correct puts other passages in the place of a text's, such as the same ones with a few words hidden.
func (r *Ranking) Correct(number int, title string, lines []byte, passages []Passage) {
	var titled termSet
	eachWord([]byte(title), func(word []byte, _ bool) { titled |= r.termsOf(word) })
	kept, width := 0, len(r.terms)
	for i, one := range r.candidates {
		counts := r.counts[i*width:][:width]
		if one.Text != number {
			r.candidates[kept] = one
			copy(r.counts[kept*width:], counts)
			kept++
			continue
		}
		for at, count := range counts {
			if count > 0 && titled>>at&1 == 0 {
				r.holders[at]--
			}
		}
	}
	r.candidates, r.counts = r.candidates[:kept], r.counts[:kept*width]
	// The text has been counted once already, both in the totals and as a holder of its title's words.
	count, size := r.passages, r.bytes
	r.Add(number, title, lines, passages)
	r.passages, r.bytes = count, size
	for set := titled; set != 0; set &= set - 1 {
		r.holders[bits.TrailingZeros32(uint32(set))] -= len(passages)
	}
}

// FirstTerm gives about where a text has its first word of the question, or 0.
func (r *Ranking) FirstTerm(text []byte) (at int) {
	found := false
	eachWord(text, func(word []byte, _ bool) {
		if !found && r.termsOf(word) != 0 {
			at, found = max(bytes.Index(text, word), 0), true
		}
	})
	return at
}

func (r *Ranking) termsOf(raw []byte) termSet {
	if first, second := headIndex(raw); len(raw) > maxWord || !r.heads[first][second] && startsInASCII(raw) {
		return 0
	}
	set, known := r.known[string(raw)]
	if known {
		return set
	}
	word := normal(raw)
	if head := headOf(word); slices.ContainsFunc(r.terms, func(one term) bool { return one.head == head }) {
		met := term{head, stemsOf(word)}
		for i, one := range r.terms {
			if one.is(met) {
				set |= 1 << i
			}
		}
	}
	if len(r.known) == maxKnown {
		clear(r.known)
	}
	r.known[string(raw)] = set
	return set
}

func startsInASCII(word []byte) bool {
	return word[0] < utf8.RuneSelf && (len(word) == 1 || word[1] < utf8.RuneSelf)
}

// Best gives the passages that share a word with the question, best first, and among equals in the order of their texts.
func (r *Ranking) Best() []Hit {
	var rarity [maxTerms]float64
	for at := range r.terms {
		holders := float64(r.holders[at])
		rarity[at] = math.Log(1 + (float64(r.passages)-holders+0.5)/(holders+0.5))
	}
	hits := make([]Hit, len(r.candidates))
	for i, one := range r.candidates {
		length := float64(one.End-one.Start) * float64(r.passages) / float64(r.bytes)
		hits[i] = one.Hit
		for at, held := range r.counts[i*len(r.terms):][:len(r.terms)] {
			count := float64(held) / (1 - lengthWeight + lengthWeight*length)
			count += float64(one.titled >> at & 1)
			hits[i].Score += rarity[at] * count * (saturation + 1) / (count + saturation)
		}
	}
	slices.SortFunc(hits, func(a, b Hit) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Text, b.Text), cmp.Compare(a.First, b.First))
	})
	return hits
}
