package search

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"unicode/utf8"

	"alcove/internal/workspace/text/charset"
)

func beyondASCII(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

// minds reports whether the query's answer depends on what the bytes that are not UTF-8 stand for.
func (q Query) minds() bool {
	return q.Encoding != "" || beyondASCII(q.Text) || q.Regex && (strings.Contains(q.Text, `\p`) || strings.Contains(q.Text, `\x`))
}

// reading gives the text in which the query is to look, and whether it is sure that this is what the file says.
// Without an encoding, a file that is not UTF-8 and has no match as it stands is tried as Western text, in which a match
// speaks for itself.
func (q Query) reading(ctx context.Context, match *matcher, file *content) (_ *content, sure bool) {
	if !q.minds() || file.isUTF8() {
		return file, true
	}
	matches := false
	if q.Encoding == "" {
		match.scan(ctx, file.data, nil, func(hit) { matches = true })
	}
	if matches {
		return file, false
	}
	data, loss, _ := charset.Decode(file.data, cmp.Or(q.Encoding, charset.Western)) // Find has checked the label
	return newContent(data, nil), q.Encoding != "" && loss == nil
}

// checkEncoding refuses UTF-16, which is known by its byte order mark, and in which other files would show unmasked.
func (q Query) checkEncoding() error {
	_, name, err := charset.Lookup(q.Encoding)
	if strings.HasPrefix(name, "utf-16") {
		return errors.New("UTF-16 is searched without being named; leave out encoding")
	}
	return err
}
