package mcpclient

import "bytes"

// plainJSON blanks comments and trailing commas. Every byte keeps its place, so errors name the right line.
func plainJSON(source string) []byte {
	out := []byte(source)
	comma, previous := -1, byte('{')
	for i := 0; i < len(out); i++ {
		length := commentLength(out[i:])
		if length < 0 {
			break // the JSON parser refuses it
		}
		blank(out[i : i+length])
		c := out[i]
		if c == ' ' || c == '\t' || c == '\r' || c == '\n' {
			continue
		}
		if comma >= 0 && (c == '}' || c == ']') {
			out[comma] = ' '
		}
		if comma = -1; c == ',' && previous != '{' && previous != '[' {
			comma = i
		}
		if previous = c; c == '"' {
			i = closingQuote(out, i)
		}
	}
	return out
}

// commentLength is 0 if rest starts with no comment, and -1 if it starts with one that never ends.
func commentLength(rest []byte) int {
	switch {
	case bytes.HasPrefix(rest, []byte("//")):
		line, _, _ := bytes.Cut(rest, []byte("\n"))
		return len(line)
	case bytes.HasPrefix(rest, []byte("/*")):
		if inside, _, closed := bytes.Cut(rest[2:], []byte("*/")); closed {
			return len(inside) + len("/**/")
		}
		return -1
	}
	return 0
}

func closingQuote(source []byte, opening int) int {
	i := opening + 1
	for ; i < len(source) && source[i] != '"'; i++ {
		if source[i] == '\\' {
			i++
		}
	}
	return i
}

func blank(part []byte) {
	for i, c := range part {
		if c != '\n' {
			part[i] = ' '
		}
	}
}
