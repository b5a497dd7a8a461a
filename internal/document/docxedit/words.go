package docxedit

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff/lcs"

	"alcove/internal/document/prose"
)

// A change puts text in the place of the characters from start to end.
type change struct {
	start, end int
	text       string
	// link is set when they are a whole link. It has the address that the text gets, or "" for plain text.
	link *string
}

const noteMark = `\[\^[ec]?\d+\]`

// markPattern finds the reader's marks that hold words of their own: a note's, a link's address and a prompt. Bold stays whole too.
var markPattern = regexp.MustCompile(`^(?:` + noteMark + `|` + boldMark + `|\]\([^)\n]*\)|` + regexp.QuoteMeta(prose.PromptStart) + `[^\]\n]*\])`)

// inWord leaves out the scripts that put no spaces between words, where each character stands alone.
func inWord(r rune) bool {
	return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

// tokens cuts text into marks, words, numbers such as 1,250.00, and single other characters.
func tokens(text string) (found []string) {
	for text != "" {
		first, size := utf8.DecodeRuneInString(text)
		if inWord(first) {
			size = wordSize(text)
		} else if strings.ContainsRune("[]*", first) {
			size = max(size, len(markPattern.FindString(text)))
		}
		found, text = append(found, text[:size]), text[size:]
	}
	return found
}

func wordSize(text string) int {
	var last rune
	for at, r := range text {
		next, _ := utf8.DecodeRuneInString(text[min(at+utf8.RuneLen(r), len(text)):])
		switch {
		case inWord(r):
		case strings.ContainsRune(".,'’", r) && unicode.IsDigit(last) && unicode.IsDigit(next):
		case strings.ContainsRune("'’", r) && unicode.IsLetter(next):
		default:
			return at
		}
		last = r
	}
	return len(text)
}

func isSpace(token string) bool { return token == " " || token == "\u00A0" }

// solid gives the tokens that are not spaces, with their places among all.
func solid(all []string) (kept []string, places []int) {
	for i, token := range all {
		if !isSpace(token) {
			kept, places = append(kept, token), append(places, i)
		}
	}
	return kept, places
}

// compareWords gives the changes of whole words from old to wanted, counted in characters. Spaces alone tie nothing
// together, but where as many words replace some others, each takes the place of one unless alike says that they look the same.
func compareWords(old, wanted string, alike func(start, end int) bool) (changes []change) {
	from, to := tokens(old), tokens(wanted)
	if strings.Contains(wanted, "](") && !strings.Contains(old, "](") {
		to = tokensWithLinks(wanted)
	}
	starts := make([]int, len(from)+1)
	for i, token := range from {
		starts[i+1] = starts[i] + utf8.RuneCountInString(token)
	}
	emit := func(a, endA, b, endB int) {
		for a < endA && b < endB && from[a] == to[b] {
			a, b = a+1, b+1
		}
		for a < endA && b < endB && from[endA-1] == to[endB-1] {
			endA, endB = endA-1, endB-1
		}
		switch {
		case a == endA && b == endB:
		case sameSpacing(from[a:endA], to[b:endB]) && !alike(starts[a], starts[endA]):
			for ; a < endA; a, b = a+1, b+1 {
				if from[a] != to[b] {
					changes = append(changes, change{start: starts[a], end: starts[a+1], text: to[b]})
				}
			}
		default:
			changes = append(changes, change{start: starts[a], end: starts[endA], text: strings.Join(to[b:endB], "")})
		}
	}
	wordsA, placesA := solid(from)
	wordsB, placesB := solid(to)
	a, b := 0, 0
	for i, j := range matches(wordsA, wordsB) {
		emit(a, placesA[i], b, placesB[j])
		a, b = placesA[i]+1, placesB[j]+1
	}
	emit(a, len(from), b, len(to))
	return changes
}

// sameSpacing reports whether two phrases have their spaces at the same places, and no tokens side by side.
func sameSpacing(a, b []string) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range a {
		if isSpace(a[i]) != isSpace(b[i]) || i > 0 && !isSpace(a[i]) && !isSpace(a[i-1]) {
			return false
		}
	}
	return true
}

// matches yields the places of what two lists have in common, in order.
func matches(a, b []string) func(yield func(int, int) bool) {
	return func(yield func(int, int) bool) {
		i, j := 0, 0
		for _, differs := range append(lcs.DiffLines(a, b), lcs.Diff{Start: len(a)}) {
			for ; i < differs.Start; i, j = i+1, j+1 {
				if !yield(i, j) {
					return
				}
			}
			i, j = differs.End, differs.ReplEnd
		}
	}
}

// bag counts the letters of each word in a text.
type bag struct {
	words map[string]int
	size  int
}

func bagOf(texts ...string) bag {
	b := bag{words: map[string]int{}}
	for _, token := range tokens(strings.Join(texts, " ")) {
		if first, _ := utf8.DecodeRuneInString(token); unicode.IsLetter(first) || unicode.IsDigit(first) || markPattern.MatchString(token) {
			b.words[token] += len(token)
			b.size += len(token)
		}
	}
	return b
}

func (b bag) shared(other bag) (size int) {
	for word, weight := range b.words {
		size += min(weight, other.words[word])
	}
	return size
}

// likeness is from 0, for no word in common, to 1.
func (b bag) likeness(other bag) float64 {
	return 2 * float64(b.shared(other)) / float64(max(b.size+other.size, 1))
}
