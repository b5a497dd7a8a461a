package search

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"alcove/internal/document/phrase"
	"alcove/internal/workspace/text/charset"
)

// legacy are the encodings in which a word is looked for when Western text does not have it.
var legacy = []string{
	"windows-1250", "windows-1251", "shift_jis", "gbk", "big5", "euc-kr", "euc-jp", "windows-1253", "windows-1254", "windows-1255",
	"windows-1256", "windows-1257", "windows-874", "iso-8859-2", "iso-8859-15", "koi8-r", "ibm866", "macintosh",
}

func beyondASCII(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

// minds reports whether the query's answer depends on what the bytes that are not UTF-8 stand for.
func (q Query) minds() bool {
	return q.Encoding != "" || beyondASCII(q.Text) || q.Regex && (strings.Contains(q.Text, `\p`) || strings.Contains(q.Text, `\x`))
}

// reading gives the text in which the query is to look, and whether it is sure that this is what the file says.
// Without an encoding, a file that is not UTF-8 and has no match as it stands is tried as Western text, and then in the other
// encodings that have the query's letters. A match speaks for itself, and other names the encoding if it is one of those.
func (q Query) reading(ctx context.Context, match *matcher, file *content) (_ *content, other string, sure bool) {
	// Between words there may be a quote or a space that is not ASCII.
	if !q.minds() && (match.loose == nil || match.loose.oneWord) || file.isUTF8() {
		return file, "", true
	}
	matches := func(file *content) (found bool) {
		match.scan(ctx, file.data, nil, func(hit) { found = true })
		return found
	}
	if q.Encoding == "" && matches(file) {
		return file, "", !q.minds()
	}
	western, whole := decoded(file, cmp.Or(q.Encoding, charset.Western))
	if q.Encoding != "" || q.Regex || !q.minds() || matches(western) {
		return western, "", q.Encoding != "" && whole || !q.minds()
	}
	for _, label := range spelledIn(q.Text, file.data) {
		if tried, whole := decoded(file, label); whole && matches(tried) {
			return tried, label, false
		}
	}
	return western, "", false
}

// inLikelyEncoding is reading for a question, of which any word may match.
func (q Query) inLikelyEncoding(file *content) *content {
	if file.isUTF8() {
		return file
	}
	label := cmp.Or(q.Encoding, charset.Western)
	if spelled := spelledIn(q.Text, file.data); q.Encoding == "" && len(spelled) > 0 && !spells(charset.Western, wideWords(q.Text), file.data) {
		label = spelled[0]
	}
	file, _ = decoded(file, label)
	return file
}

func decoded(file *content, label string) (_ *content, whole bool) {
	data, loss, _ := charset.Decode(file.data, label) // Find has checked the label
	return newContent(data, nil), loss == nil
}

// wideWords gives a query's words that have letters beyond ASCII. One letter alone would be found by chance in any encoding.
func wideWords(query string) (words []string) {
	all := phrase.Words(query, false)
	for i, word := range all {
		if first, _ := utf8.DecodeRuneInString(word); phrase.Unspaced(first) && i > 0 {
			word = all[i-1] + word
		}
		if beyondASCII(word) && utf8.RuneCountInString(word) > 1 {
			words = append(words, word)
		}
	}
	return words
}

// spelledIn gives the legacy encodings in which some bytes hold one of a query's words. That is far quicker than decoding them.
func spelledIn(query string, data []byte) []string {
	words := wideWords(query)
	return slices.DeleteFunc(slices.Clone(legacy), func(label string) bool { return !spells(label, words, data) })
}

func spells(label string, words []string, data []byte) bool {
	encoding, _, _ := charset.Lookup(label)
	for _, word := range words {
		first, size := utf8.DecodeRuneInString(word)
		for _, form := range slices.Compact([]string{word, string(unicode.ToUpper(first)) + word[size:], strings.ToUpper(word), strings.ToLower(word)}) {
			if spelled, err := encoding.NewEncoder().Bytes([]byte(form)); err == nil && bytes.Contains(data, spelled) {
				return true
			}
		}
	}
	return false
}

// checkEncoding refuses UTF-16, which is known by its byte order mark, and in which other files would show unmasked.
func (q Query) checkEncoding() error {
	_, name, err := charset.Lookup(q.Encoding)
	if strings.HasPrefix(name, "utf-16") {
		return errors.New("UTF-16 is searched without being named; leave out encoding")
	}
	return err
}
