package splice

import (
	"html"
	"slices"
	"strconv"
	"strings"
)

// find gives where an attribute starts with the space before it, where its value starts, and where that ends. If there
// is none, all three are where one could be added. A name that starts with a colon stands for any prefix.
func (e Element) find(name string) (start, value, end int) {
	for start = e.nameEnd(); ; start = end + 1 {
		i := start
		for i < len(e) && isSpace(e[i]) {
			i++
		}
		nameStart := i
		for i < len(e) && e[i] != '=' && e[i] != '>' && !isSpace(e[i]) {
			i++
		}
		found := e[nameStart:i]
		for i < len(e) && e[i] != '"' && e[i] != '\'' && e[i] != '>' {
			i++
		}
		if i == len(e) || e[i] == '>' {
			return start, start, start
		}
		for end = i + 1; end < len(e) && e[end] != e[i]; {
			end++
		}
		if end == len(e) {
			return start, start, start
		}
		if string(found) == name || name[0] == ':' && strings.HasSuffix(string(found), name) {
			return start, i + 1, end
		}
	}
}

// Raw gives an attribute's value without decoding it.
func (e Element) Raw(name string) []byte {
	_, value, end := e.find(name)
	return e[value:end]
}

// Attr gives an attribute's value, or "".
func (e Element) Attr(name string) string { return html.UnescapeString(string(e.Raw(name))) }

// Int gives an attribute's value if it is a whole number, and otherwise the fallback.
func (e Element) Int(name string, fallback int) int {
	if raw := e.Raw(name); len(raw) > 0 {
		if number, err := strconv.ParseInt(string(raw), 10, 32); err == nil {
			return int(number)
		}
	}
	return fallback
}

// Flag gives a true-or-false attribute, or the fallback if there is none.
func (e Element) Flag(name string, fallback bool) bool {
	if raw := e.Raw(name); len(raw) > 0 {
		return string(raw) == "1" || strings.EqualFold(string(raw), "true")
	}
	return fallback
}

// Set gives the element with an attribute changed or added. An empty value takes it away.
func (e Element) Set(name, value string) Element {
	start, valueStart, end := e.find(name)
	switch {
	case len(e) == 0 || value == e.Attr(name):
		return e
	case value == "":
		return slices.Concat(e[:start], e[end+1:])
	case start < end:
		end++
	}
	if escaped := attributeEscapes.Replace(value); start == valueStart || strings.Contains(escaped, "'") {
		return slices.Concat(e[:start], []byte(" "+name+`="`+escaped+`"`), e[end:])
	}
	return slices.Concat(e[:valueStart], []byte(attributeEscapes.Replace(value)), e[end-1:])
}

// AppendSet is a quick Set for a value that needs no escapes. It appends the changed element to out.
func (e Element) AppendSet(out []byte, name string, value []byte) []byte {
	start, valueStart, end := e.find(name)
	if start == valueStart {
		return append(out, e.Set(name, string(value))...)
	}
	return append(append(append(out, e[:valueStart]...), value...), e[end:]...)
}

// SetInt is Set for a number.
func (e Element) SetInt(name string, value int) Element { return e.Set(name, strconv.Itoa(value)) }

// Counted makes the element's count true, if it has one.
func (e Element) Counted() Element {
	if e.Attr("count") == "" {
		return e
	}
	count := 0
	for range e.Children() {
		count++
	}
	return e.SetInt("count", count)
}
