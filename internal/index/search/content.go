package search

import (
	"bytes"
	"sync"
	"unicode/utf8"

	"alcove/internal/index/search/trigram"
	"alcove/internal/workspace/text"
)

// scan asks to visit, one at a time and in any order, at least those text files that may meet a plan.
// Without visit, it only has the index take them in.
type scan struct {
	paths   []string
	maxSize int64
	plan    *trigram.Plan
	// loose also asks for the files that may hold a phrase in another form. It may be nil.
	loose *loose
	// notUTF8 also asks for every file with bytes that are not UTF-8, since the plan knows nothing of their letters.
	notUTF8 bool
	visit   func(i int, file *content)
}

func (s scan) wants(one *record) bool {
	return s.notUTF8 && one.notUTF8 || one.signature.Admits(s.plan) || s.loose.mayBeIn(one.signature)
}

// content is a text file. Its signature is nil if this text is not the one in the index.
type content struct {
	data      []byte // as text.Document.Bytes gives it
	signature trigram.Signature
	hasLoneCR func() bool
	verdict   *verdict
	isUTF8    func() bool
}

func newContent(data []byte, signature trigram.Signature) *content {
	return &content{data, signature, sync.OnceValue(func() bool {
		for data := data; ; {
			at := trigram.Index(data, []byte("\r"), false)
			if at < 0 || at+1 == len(data) || data[at+1] != '\n' {
				return at >= 0
			}
			data = data[at+2:]
		}
	}), new(verdict), sync.OnceValue(func() bool { return utf8.Valid(data) })}
}

// holding gives an entry's text. What is found out about it stays with the entry, which outlasts it.
func (e *entry) holding(data []byte) *content {
	file := newContent(data, e.signature)
	file.verdict = &e.verdict
	return file
}

// lines gives the text to scan. A lone CR ends a line for an editor, and in a file without any LF, but not for the
// signature.
func (c *content) lines(forEditor bool) ([]byte, trigram.Signature) {
	if (forEditor || !bytes.Contains(c.data, newline)) && c.hasLoneCR() {
		// The mark keeps a second one at the text's start from being taken for it.
		if doc, err := text.Decode(append([]byte("\uFEFF"), c.data...)); err == nil {
			return []byte(doc.ForEditor()), nil
		}
	}
	return c.data, c.signature
}
