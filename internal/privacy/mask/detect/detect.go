// Package detect finds secrets in text by what they look like and where they stand. Each rule is one pass over the
// bytes with a bounded look around, because Go's regexp is slow on wasm.
package detect

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// Marker starts what stands in for a secret. A marker is never itself found.
const Marker = "[secret:"

// Span is the place of a secret in a text. It holds no line break.
type Span struct{ Start, End int }

// syntax decides what a value without quotes can be.
type syntax int

const (
	unknown  syntax = iota // prose, or what a program printed
	settings               // a bare word is a value
	code                   // a bare word is a variable
	rows                   // delimited text
)

var syntaxes = func() map[string]syntax {
	all := map[string]syntax{}
	for kind, extensions := range map[syntax]string{
		settings: "yml yaml ini cfg conf cnf properties env toml sh bash zsh service",
		code: "go js mjs cjs jsx ts mts cts tsx py pyi rb php java kt kts scala cs c h cc cpp hpp m rs swift dart lua pl r ex exs " +
			"vue svelte tf gradle groovy s map css",
		rows: "csv tsv",
	} {
		for extension := range strings.FieldsSeq(extensions) {
			all["."+extension] = kind
		}
	}
	return all
}()

func syntaxOf(name string) syntax {
	if base := strings.ToLower(path.Base(name)); hasAnyPrefix(base, "dockerfile", "makefile", ".env") {
		return settings
	}
	return syntaxes[strings.ToLower(path.Ext(name))]
}

// scanner gathers the secrets of one text.
type scanner struct {
	text   string
	syntax syntax
	found  []Span
	listed int // where the last list of arguments ended
}

// Find gives the secrets in a text, in order and apart. The name of its file may be empty.
func Find(name, text string) []Span {
	s := scanner{text: text, syntax: syntaxOf(name)}
	s.words()
	s.addresses()
	s.privateKeys()
	s.tables()
	s.inserts()
	s.html(name)
	slices.SortFunc(s.found, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	var apart []Span
	for _, span := range s.found {
		if last := len(apart) - 1; last >= 0 && span.Start < apart[last].End {
			apart[last].End = max(apart[last].End, span.End)
		} else {
			apart = append(apart, span)
		}
	}
	return apart
}

// add notes a secret line by line, so that masking it keeps the numbers of the lines.
func (s *scanner) add(start, end int) {
	for start < end {
		stop := start + until(s.text[start:end], "\r\n")
		if piece := s.text[start:stop]; piece != "" && !strings.Contains(piece, Marker) {
			s.found = append(s.found, Span{start, stop})
		}
		start = stop + 1
	}
}

// reach bounds every look ahead, which keeps a scan linear whatever the text.
const reach = 4096

// ahead is the text from a place on, as far as a rule may look.
func (s *scanner) ahead(at int) string {
	return s.text[min(at, len(s.text)):min(at+reach, len(s.text))]
}

// before is the part of the line that leads up to a place, or the last bytes of that.
func (s *scanner) before(at int) string {
	lead := s.text[max(at-160, 0):at]
	return lead[strings.LastIndexAny(lead, "\r\n")+1:]
}

// skip gives the place after the bytes of a set.
func (s *scanner) skip(at int, set string) int {
	for limit := min(at+200, len(s.text)); at < limit && strings.IndexByte(set, s.text[at]) >= 0; {
		at++
	}
	return at
}

// until is the length of the start of text that has no byte of a set.
func until(text, set string) int {
	if at := strings.IndexAny(text, set); at >= 0 {
		return at
	}
	return len(text)
}

func isLower(b byte) bool        { return 'a' <= b && b <= 'z' }
func isUpper(b byte) bool        { return 'A' <= b && b <= 'Z' }
func isDigit(b byte) bool        { return '0' <= b && b <= '9' }
func isAlphanumeric(b byte) bool { return isLower(b) || isUpper(b) || isDigit(b) }
func isQuote(b byte) bool        { return b == '"' || b == '\'' || b == '`' }

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var wordBytes = func() (table [256]bool) {
	for b := range table {
		table[b] = isAlphanumeric(byte(b)) || b == '_' || b == '-'
	}
	return table
}()

// words tries each word as a provider's key, and as the name of a setting. A call is dear on wasm, so tables rule out
// most words here.
func (s *scanner) words() {
	text := s.text
	for at := 0; at < len(text); {
		if b := text[at]; !wordBytes[b] {
			if foreignStarts[b] {
				s.foreignName(at)
			}
			at++
			continue
		}
		start := at
		for at < len(text) && wordBytes[text[at]] {
			at++
		}
		if at-start < 2 {
			continue
		}
		first, last := text[start], text[at-1]
		dotted := at < len(text) && (text[at] == '.' && at-start <= 6 || text[at] == ':' && isDigit(last))
		if at-start >= shortestKey || dotted || first == 'e' && text[start+1] == 'y' {
			if end := s.providerKey(start, at); end > 0 {
				at = max(at, end)
				continue
			}
		}
		pair := int(text[at-2]&31)<<5 | int(last&31)
		if first == '-' || cuePairs[pair] {
			s.credentialWord(start, at)
			s.signIn(start, at)
		}
		if lastPairs[pair] || last < 'A' && first >= 'A' {
			s.name(start, at)
		}
	}
}

func (s *scanner) name(start, end int) {
	if named := kindOf(s.text[start:end]); named != ordinary && (start == 0 || !strings.HasPrefix(s.text[start-1:], Marker)) {
		s.setting(start, end, named)
	}
}

// cuePairs are the last two letters of the words that credentialWord and signIn look for.
var cuePairs = func() (table [32 * 32]bool) {
	for _, words := range []map[string]bool{schemes, signIns, setOf("identified ConvertTo-SecureString echo")} {
		for word := range words {
			table[pairOf(word)] = true
		}
	}
	return table
}()
