// Package charset turns bytes into text, for every reader: by their byte order mark, else in the encoding that was
// named, else as UTF-8. It never chooses another, and says where bytes did not decode.
package charset

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// UTF8 is the name of the default encoding, and Western that of the one in which Excel saves CSV in Western countries.
const UTF8, Western = "utf-8", "windows-1252"

// Examples are some names for a message that asks for one.
const Examples = "windows-1252, windows-1250 (Central European), windows-1251 (Cyrillic), shift_jis, gbk, big5, euc-kr"

// Lookup gives the encoding that a WHATWG label stands for, and its usual name. "" stands for UTF-8.
func Lookup(label string) (found encoding.Encoding, name string, err error) {
	if label == "" {
		return unicode.UTF8, UTF8, nil
	}
	if found, err = htmlindex.Get(label); err != nil || found == encoding.Replacement {
		return nil, "", fmt.Errorf("there is no encoding %.40q; give one such as utf-8, %s", label, Examples)
	}
	name, err = htmlindex.Name(found)
	return found, name, err
}

// Loss tells of bytes that did not decode, each of which reads as U+FFFD.
type Loss struct {
	Encoding    string
	Count, Line int // Line is that of the first
	// Widespread is set when they are so large a share of the letters beyond ASCII that the encoding must be
	// wrong. Otherwise the file is damaged in places.
	Widespread bool
	// Likely is an encoding to try, and Sample is how some of the letters read in it. Package guess sets them.
	Likely, Sample string
}

var replacement = []byte(string(utf8.RuneError))

// Decode gives raw as UTF-8, without its byte order mark. The loss is nil if every byte decoded.
func Decode(raw []byte, label string) (text []byte, loss *Loss, err error) {
	named, name, err := Lookup(label)
	if err != nil {
		return nil, nil, err
	}
	// The second decoder is for bad bytes after a UTF-8 mark, which the first passes on as they are.
	decoder := transform.Chain(unicode.BOMOverride(named.NewDecoder()), unicode.UTF8.NewDecoder())
	if text, _, err = transform.Bytes(decoder, raw); err != nil {
		return nil, nil, err
	}
	count := bytes.Count(text, replacement) - bytes.Count(raw, replacement)
	if count <= 0 {
		return text, nil, nil
	}
	wide := 0
	for _, b := range text {
		if b >= 0xC0 {
			wide++
		}
	}
	share := 2
	if name != UTF8 {
		share = 20 // most bytes of any file mean something in these
	}
	before, _, _ := bytes.Cut(text, replacement)
	line := 1 + max(bytes.Count(before, []byte("\n")), bytes.Count(before, []byte("\r")))
	return text, &Loss{Encoding: name, Count: count, Line: line, Widespread: share*count >= wide && !IsMarked(raw)}, nil
}

// IsMarked reports whether raw starts with a byte order mark, which outranks any label.
func IsMarked(raw []byte) bool {
	return bytes.HasPrefix(raw, []byte("\uFEFF")) || bytes.HasPrefix(raw, []byte("\xFF\xFE")) || bytes.HasPrefix(raw, []byte("\xFE\xFF"))
}

// String names the cause, in words that follow a file's name.
func (l *Loss) String() string {
	name := strings.Replace(l.Encoding, UTF8, "UTF-8", 1)
	if !l.Widespread {
		return fmt.Sprintf("has bytes that are not text in the encoding %s, and read as \uFFFD: %d, the first on line %d.", name, l.Count, l.Line)
	}
	cause := fmt.Sprintf("is not in the encoding %s, so some letters cannot be read, the first on line %d.", name, l.Line)
	if l.Likely != "" {
		cause += fmt.Sprintf(" In %s they would be %q.", l.Likely, l.Sample)
	}
	return cause
}

// Forbids reports whether the text may not be written to another file. Only damage to a file that was said to be
// UTF-8 may pass, since no other encoding would mend it.
func (l *Loss) Forbids(label string) bool {
	_, name, _ := Lookup(label)
	return l != nil && (l.Widespread || label == "" || name != UTF8)
}

// Advice words the way out, around a call or a flag that spell makes from a label.
func (l *Loss) Advice(spell func(label string) string) string {
	switch {
	case !l.Widespread && l.Encoding == UTF8:
		return "Mend that line, or accept \uFFFD in their place with " + spell(UTF8)
	case l.Likely == l.Encoding:
		return "Mend that line, or give another encoding: " + Examples
	}
	return fmt.Sprintf("Use %s\nIf letters then look wrong, give another encoding: %s", spell(cmp.Or(l.Likely, Western)), Examples)
}
