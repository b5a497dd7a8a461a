package toolcall

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
	"unicode/utf16"
)

const maxDepth = 64

var constants = map[string]string{"True": "true", "False": "false", "None": "null"}

// members reads Python's keyword arguments or dictionary, or Gemma's object, as a JSON object.
func (c *cursor) members(end, separator string, depth int) (json.RawMessage, bool) {
	var members object
	ok := c.list(end, func() bool {
		key, ok := c.key()
		if !ok || !c.token(separator) {
			return false
		}
		c.begun = true
		value, ok := c.literal(depth)
		members.add(key, value)
		return ok
	})
	return members.json(), ok
}

func (c *cursor) key() (string, bool) {
	if word := c.word(); word != "" {
		return word, true
	}
	return c.quoted()
}

// literal reads a value in Python's or Gemma's notation as JSON.
func (c *cursor) literal(depth int) ([]byte, bool) {
	switch {
	case depth > maxDepth:
		return nil, false
	case c.token("{"):
		return c.members("}", ":", depth+1)
	case c.token("["):
		var items [][]byte
		ok := c.list("]", func() bool {
			item, ok := c.literal(depth + 1)
			items = append(items, item)
			return ok
		})
		return []byte("[" + string(bytes.Join(items, []byte(","))) + "]"), ok
	}
	word := c.word()
	if word == "" {
		text, ok := c.quoted()
		return jsonString(text), ok
	}
	if constant, known := constants[word]; known {
		word = constant
	}
	return []byte(word), json.Valid([]byte(word))
}

func (c *cursor) quoted() (string, bool) {
	for _, raw := range []string{`<|"|>`, "<escape>"} {
		if c.take(raw) {
			return c.through(raw)
		}
	}
	for _, quote := range []string{`"""`, "'''", `"`, "'"} {
		if c.take(quote) {
			return c.escapedUntil(quote)
		}
	}
	return "", false
}

func (c *cursor) escapedUntil(quote string) (string, bool) {
	var text strings.Builder
	for !c.take(quote) {
		switch {
		case c.atEnd():
			return "", false
		case c.take(`\`):
			text.WriteString(c.escape())
		default:
			text.WriteByte(c.text[c.at])
			c.at++
		}
	}
	return text.String(), true
}

// escape reads what follows a backslash. As in Python, one that starts no escape stands for itself.
func (c *cursor) escape() string {
	if c.take(`\`, `"`, "'") {
		return c.text[c.at-1 : c.at]
	}
	if c.take("\n") {
		return ""
	}
	const longest = len(`ud83d\ude00`)
	c.starved = c.starved || len(c.rest()) < longest
	ahead := `\` + c.rest()[:min(longest, len(c.rest()))]
	var pair string
	if len(ahead) > longest && json.Unmarshal([]byte(`"`+ahead+`"`), &pair) == nil {
		if runes := []rune(pair); len(runes) == 1 && utf16.RuneLen(runes[0]) == 2 {
			c.at += longest
			return pair
		}
	}
	char, _, tail, err := strconv.UnquoteChar(ahead, 0)
	if err != nil {
		return `\`
	}
	c.at += len(ahead) - len(tail) - 1
	return string(char)
}
