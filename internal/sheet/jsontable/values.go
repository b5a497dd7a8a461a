package jsontable

import (
	"bytes"
	"encoding/json"
	"iter"
	"strings"

	"alcove/internal/sheet/cell"
)

// Values are cut out of the text and not decoded, which keeps the order of keys and every digit of a number.

func skipSpace(text string) string {
	for text != "" && (text[0] == ' ' || text[0] == '\n' || text[0] == '\t' || text[0] == '\r') {
		text = text[1:]
	}
	return text
}

// valueSize gives the length of the value with which a text starts. It checks nothing, and is at least 1.
func valueSize(text string) int {
	if first := text[0]; first != '"' && first != '{' && first != '[' {
		if end := strings.IndexAny(text, ",]} \n\t\r"); end >= 0 {
			return max(end, 1)
		}
		return len(text)
	}
	depth, quoted := 0, false
	for at := 0; at < len(text); at++ {
		switch c := text[at]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			at++
		case quoted:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		}
		if depth == 0 && !quoted {
			return at + 1
		}
	}
	return len(text)
}

// next cuts a value out of a valid array or object, and skips the comma or colon after it.
func next(text string) (value, rest string) {
	size := valueSize(text)
	if rest = skipSpace(text[size:]); rest[0] == ',' || rest[0] == ':' {
		rest = skipSpace(rest[1:])
	}
	return text[:size], rest
}

func elements(array string) (values []string) {
	for rest := skipSpace(array[1:]); rest[0] != ']'; {
		var value string
		value, rest = next(rest)
		values = append(values, value)
	}
	return values
}

func members(object string) iter.Seq2[string, string] {
	return func(yield func(key, value string) bool) {
		for rest := skipSpace(object[1:]); rest[0] != '}'; {
			var key, value string
			key, rest = next(rest)
			if value, rest = next(rest); !yield(key, value) {
				return
			}
		}
	}
}

func unquote(quoted string) string {
	if strings.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	var text string
	_ = json.Unmarshal([]byte(quoted), &text) // it is valid
	return text
}

// cellOf keeps a nested value as JSON, which SQLite's own functions can take apart.
func cellOf(value string) cell.Cell {
	switch value[0] {
	case 'n':
		return cell.Cell{}
	case 't', 'f':
		return cell.Boolean(value[0] == 't')
	case '"':
		if value == `""` {
			return cell.Cell{}
		}
		return cell.Cell{Kind: cell.Text, Text: unquote(value)}
	case '{', '[':
		var compact bytes.Buffer
		_ = json.Compact(&compact, []byte(value)) // it is valid
		return cell.Cell{Kind: cell.Text, Text: compact.String()}
	}
	return cell.Cell{Kind: cell.Number, Text: value}
}
