// Package formula reads Excel's formulas: their tokens, their syntax and the cells that they name.
package formula

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// Kind is what a token is.
type Kind uint8

// Mark is a bracket, a brace, a comma or a semicolon. Omitted and Array are kinds of Node alone.
const (
	Space Kind = iota
	Number
	String
	Bool
	Error
	Reference
	Name
	Table
	Function
	Operator
	Mark
	Omitted
	Array
)

// Token is a piece of a formula. The Prefix and the Text of all of them, joined, are the formula.
type Token struct {
	Kind Kind
	// Prefix names a sheet, several sheets or another workbook, up to and including the exclamation mark.
	Prefix, Text string
	Ref          Ref
}

// Errors are the values that a formula may spell.
var Errors = []string{"#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A", "#SPILL!", "#CALC!", "#GETTING_DATA"}

// Sheets gives the first and the last sheet that the token names, which are empty for the formula's own.
func (t *Token) Sheets() (first, last string) {
	name := strings.TrimSuffix(t.Prefix, "!")
	if strings.HasPrefix(name, "'") {
		name = strings.ReplaceAll(name[1:len(name)-1], "''", "'")
	}
	first, last, several := strings.Cut(strings.TrimPrefix(name, thisWorkbook), ":")
	if !several {
		last = first
	}
	return first, last
}

const thisWorkbook = "[0]"

// IsExternal reports whether the token leads into another workbook.
func (t *Token) IsExternal() bool {
	return strings.Contains(t.Prefix, "[") && !strings.HasPrefix(t.Prefix, thisWorkbook)
}

// Called gives a function's name in capitals, without the prefix that marks a newer one.
func (t *Token) Called() string {
	return strings.TrimPrefix(strings.TrimPrefix(strings.ToUpper(t.Text), "_XLFN."), "_XLWS.")
}

// Join spells tokens as a formula.
func Join(tokens []Token) string {
	var out strings.Builder
	for i := range tokens {
		out.WriteString(tokens[i].Prefix)
		out.WriteString(tokens[i].Text)
	}
	return out.String()
}

// Tokens splits a formula that has no equals sign before it.
func Tokens(text string) ([]Token, error) {
	tokens := make([]Token, 0, min(len(text)/2+1, 8))
	for text != "" {
		token := Token{Prefix: text[:prefixSize(text)]}
		text = text[len(token.Prefix):]
		size := token.read(text)
		isPlace := token.Kind == Reference || token.Kind == Name || token.Kind == Table || token.Kind == Error || token.Kind == Function
		switch {
		case token.Prefix != "" && (size == 0 || !isPlace):
			return nil, fmt.Errorf("a cell must follow %.40s", token.Prefix)
		case size > 0:
		case text[0] == '"' || text[0] == '\'':
			return nil, errors.New("a quotation mark is not closed; text goes in double ones")
		default:
			return nil, fmt.Errorf("it cannot be read from %.20q on", text)
		}
		token.Text, text = text[:size], text[size:]
		tokens = append(tokens, token)
	}
	return tokens, nil
}

// read sets the token's kind and gives its size, or 0.
func (t *Token) read(text string) (size int) {
	if text == "" {
		return 0
	}
	if t.Ref, size = refPrefix(text); size > 0 && wordSize(text[size:]) == 0 && !strings.HasPrefix(text[size:], "(") && !strings.HasPrefix(text[size:], "[") {
		t.Kind = Reference
		return size
	}
	switch c := text[0]; {
	case c <= ' ':
		t.Kind, size = Space, len(text)-len(strings.TrimLeft(text, " \r\n\t"))
	case c == '"':
		t.Kind, size = String, quotedSize(text)
	case c == '#':
		t.Kind, size = Error, errorSize(text)
	case strings.HasPrefix(text, "<>") || strings.HasPrefix(text, "<=") || strings.HasPrefix(text, ">="):
		t.Kind, size = Operator, 2
	case strings.IndexByte("+-*/^&=<>%:", c) >= 0:
		t.Kind, size = Operator, 1
	case strings.IndexByte("(){},;", c) >= 0:
		t.Kind, size = Mark, 1
	case isDigit(c) || c == '.':
		t.Kind, size = Number, numberSize(text)
	default:
		return t.readWord(text)
	}
	return size
}

func (t *Token) readWord(text string) int {
	size := wordSize(text)
	word, rest := text[:size], text[size:]
	switch {
	case strings.HasPrefix(rest, "["):
		if t.Kind = Table; bracketSize(rest) == 0 {
			return 0
		}
		return size + bracketSize(rest)
	case strings.HasPrefix(rest, "("):
		t.Kind = Function
	case strings.EqualFold(word, "TRUE") || strings.EqualFold(word, "FALSE"):
		t.Kind = Bool
	default:
		t.Kind = Name
	}
	return size
}

func isDigit(c byte) bool  { return c-'0' <= 9 }
func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

func digitsSize(text string) (size int) {
	for size < len(text) && isDigit(text[size]) {
		size++
	}
	return size
}

func wordSize(text string) (size int) {
	for ; size < len(text); size++ {
		if c := text[size]; !isLetter(c) && !isDigit(c) && c != '_' && c != '.' && c != '\\' && c != '?' && c < utf8.RuneSelf {
			break
		}
	}
	return size
}

func numberSize(text string) int {
	size := digitsSize(text)
	if strings.HasPrefix(text[size:], ".") {
		size += 1 + digitsSize(text[size+1:])
	}
	if text[:size] == "." {
		return 0
	}
	if rest := text[size:]; len(rest) > 1 && rest[0]|0x20 == 'e' {
		start := 1
		if rest[1] == '+' || rest[1] == '-' {
			start++
		}
		if digits := digitsSize(rest[start:]); digits > 0 {
			size += start + digits
		}
	}
	return size
}

func errorSize(text string) int {
	for _, name := range Errors {
		if len(text) >= len(name) && strings.EqualFold(text[:len(name)], name) {
			return len(name)
		}
	}
	return 0
}

// quotedSize measures a text in the quotation marks that it starts with. Two of them stand for one.
func quotedSize(text string) int {
	for i := 1; i < len(text); i++ {
		if text[i] == text[0] {
			if i++; i == len(text) || text[i] != text[0] {
				return i
			}
		}
	}
	return 0
}

// bracketSize measures nested square brackets, in which an apostrophe escapes the next character.
func bracketSize(text string) int {
	for i, depth := 0, 0; i < len(text); i++ {
		switch text[i] {
		case '\'':
			i++
		case '[':
			depth++
		case ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}

func prefixSize(text string) (size int) {
	if text[0] == '\'' {
		size = quotedSize(text)
	} else {
		if text[0] == '[' {
			size = bracketSize(text)
		}
		size += wordSize(text[size:])
		// In A1:Plan!B2 the colon joins two cells, and in Jan:Dec!B2 two sheets.
		if size > 0 && strings.HasPrefix(text[size:], ":") && wordSize(text[size+1:]) > 0 {
			if _, cellSize := refPrefix(text[:size]); cellSize != size {
				size += 1 + wordSize(text[size+1:])
			}
		}
	}
	if size > 0 && strings.HasPrefix(text[size:], "!") {
		return size + 1
	}
	return 0
}

// SheetPrefix spells a sheet's name as it stands before a cell.
func SheetPrefix(sheet string) string {
	if _, size := refPrefix(sheet); sheet == "" || size == len(sheet) || wordSize(sheet) < len(sheet) || isDigit(sheet[0]) {
		return "'" + strings.ReplaceAll(sheet, "'", "''") + "'!"
	}
	return sheet + "!"
}
