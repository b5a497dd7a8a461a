package toolcall

import (
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/tailscale/hujson"
)

// cursor reads text that may be incomplete. Any look past the end sets starved; whatever was concluded is
// then thrown away until more has come. That is why the split of the stream never changes the result.
type cursor struct {
	text    string
	at      int
	starved bool
	cutOff  bool // the text ends at the token limit

	knows func(name string) bool // nil where any name will do
	name  string                 // of the call being read
	begun bool                   // a name and the start of its arguments have been read
}

func (c *cursor) rest() string { return c.text[c.at:] }

func (c *cursor) atEnd() bool {
	end := c.at == len(c.text)
	c.starved = c.starved || end
	return end
}

// sees reports whether one of the words comes next.
func (c *cursor) sees(words ...string) bool {
	at := c.at
	found := c.take(words...)
	c.at = at
	return found
}

// take moves past the first of the words that comes next.
func (c *cursor) take(words ...string) bool {
	rest := c.rest()
	for _, word := range words {
		if strings.HasPrefix(rest, word) {
			c.at += len(word)
			return true
		}
		c.starved = c.starved || strings.HasPrefix(word, rest)
	}
	return false
}

// token is take after white space. It does not move unless it finds one of the words.
func (c *cursor) token(words ...string) bool {
	at := c.at
	c.skipSpace()
	if c.take(words...) {
		return true
	}
	c.at = at
	return false
}

func (c *cursor) span(chars string) string {
	start := c.at
	for !c.atEnd() && strings.IndexByte(chars, c.text[c.at]) >= 0 {
		c.at++
	}
	return c.text[start:c.at]
}

const (
	spaceChars = " \t\r\n"
	nameChars  = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"
)

func (c *cursor) skipSpace() { c.span(spaceChars) }

func (c *cursor) word() string {
	c.skipSpace()
	return c.span(nameChars)
}

// through moves past the next occurrence of end, or else to the end of the text.
func (c *cursor) through(end string) (before string, found bool) {
	before, after, found := strings.Cut(c.rest(), end)
	c.at, c.starved = len(c.text)-len(after), c.starved || !found
	return before, found
}

// named records the name of the call being read, and reports whether it can be one.
func (c *cursor) named(name string) bool {
	c.name = name
	return name != "" && (c.knows == nil || c.knows(name))
}

// jsonValue reads one JSON value. An object may have the trailing commas and comments that models add.
func (c *cursor) jsonValue() (value json.RawMessage, ok bool) {
	decoder := json.NewDecoder(strings.NewReader(c.rest()))
	err := decoder.Decode(&value)
	syntax, broken := errors.AsType[*json.SyntaxError](err)
	if broken {
		lenient, lenientErr := hujson.Parse([]byte(c.rest()))
		if _, isObject := lenient.Value.(*hujson.Object); isObject && lenient.EndOffset > 0 { // an error is about what follows it
			c.at, lenient.AfterExtra = c.at+lenient.EndOffset, nil
			lenient.Minimize()
			return lenient.Pack(), true
		}
		// What has come so far may be the start of a word or a comment.
		c.starved = c.starved || errors.Is(lenientErr, io.ErrUnexpectedEOF) || strings.TrimRight(c.rest(), nameChars+"+/") != c.rest()
		c.at += max(int(syntax.Offset)-1, 0)
		return nil, false
	}
	if err != nil {
		c.at, c.starved = len(c.text), true
		return nil, false
	}
	c.at += int(decoder.InputOffset())
	return value, true
}

// list reads items with commas between them, up to and including end.
func (c *cursor) list(end string, item func() bool) bool {
	for !c.token(end) {
		if !item() {
			return false
		}
		if !c.token(",") {
			return c.token(end)
		}
	}
	return true
}
