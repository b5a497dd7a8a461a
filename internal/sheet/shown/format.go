package shown

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A format has a section for positive numbers, and perhaps for negative ones and zero, unless conditions say otherwise.
type format []*section

type section struct {
	code               string
	tokens             []token
	operator           string // of its condition, if it has one
	operand            float64
	isTime, isFraction bool
	grouped            bool
	shift              int // the power of ten by which % and trailing commas scale the value
}

// A token is a literal, or else one of the symbols 0 # ? . , with E for an exponent and G for General.
type token struct {
	symbol  byte
	literal string
}

func (t token) isDigit() bool { return t.symbol == '0' || t.symbol == '#' || t.symbol == '?' }

var (
	tokenPattern     = regexp.MustCompile(`(?is)"[^"]*"?|\[[^\]]*\]?|[\\_*].|general|e[-+]|.`)
	conditionPattern = regexp.MustCompile(`^\[(<[=>]?|>=?|=) *(-?[\d.]+)\]$`)
)

func parse(code string) format {
	f := format{{}}
	for _, word := range tokenPattern.FindAllString(code, -1) {
		if word == ";" {
			f = append(f, &section{})
		} else {
			f[len(f)-1].add(word)
		}
	}
	if last := len(f) - 1; last > 0 && strings.Contains(f[last].code, "@") {
		f = f[:last]
	}
	for _, s := range f {
		s.settle()
	}
	return f[:min(len(f), 3)]
}

func (s *section) add(word string) {
	s.code += word
	next := token{literal: word}
	switch first := word[0]; {
	case first == '"':
		next.literal = strings.Trim(word, `"`)
	case first == '\\':
		next.literal = word[1:]
	case first == '_':
		return
	case first == '*':
		next.literal = " "
	case strings.HasPrefix(word, "[$"):
		next.literal, _, _ = strings.Cut(strings.TrimSuffix(word[2:], "]"), "-")
	case first == '[':
		if parts := conditionPattern.FindStringSubmatch(word); parts != nil {
			s.operator = parts[1]
			s.operand, _ = strconv.ParseFloat(parts[2], 64)
		}
		return
	case first == '@', strings.EqualFold(word, "general"):
		next = token{symbol: 'G'}
	case len(word) == 2 && first|0x20 == 'e':
		next.symbol = 'E'
	case len(word) == 1 && strings.ContainsAny(word, "0#?.,"):
		next.symbol = first
	case first == '%':
		s.shift += 2
	case first == '/':
		s.isFraction = s.isFraction || len(s.tokens) > 0 && s.tokens[len(s.tokens)-1].isDigit()
	case len(word) == 1 && strings.ContainsAny(word, "ydhmsYDHMS"):
		s.isTime = true
	}
	s.tokens = append(s.tokens, next)
}

// settle gives each comma its meaning: between digits it groups them, and after them it counts in thousands.
func (s *section) settle() {
	if slices.ContainsFunc(s.tokens, token.isDigit) {
		s.isTime = false // the letters are a unit that was not quoted
	}
	afterDigit := false
	for i, t := range s.tokens {
		switch {
		case t.symbol != ',':
			afterDigit = t.isDigit()
		case !afterDigit:
			s.tokens[i].symbol = 0
		case i+1 < len(s.tokens) && s.tokens[i+1].isDigit():
			s.grouped, s.tokens[i] = true, token{}
		default:
			s.shift, s.tokens[i] = s.shift-3, token{}
		}
	}
}

// sectionFor gives nil if no section takes the value. One that is for negative numbers alone has its own sign.
func (f format) sectionFor(value float64) (_ *section, signed bool) {
	if f[0].operator == "" && (len(f) == 1 || f[1].operator == "") {
		switch {
		case value < 0 && len(f) > 1:
			return f[1], false
		case value == 0 && len(f) > 2:
			return f[2], false
		}
		return f[0], true
	}
	for i, s := range f {
		switch {
		case s.operator != "":
			if s.holds(value) {
				return s, s.operand > 0 || s.holds(1)
			}
		case i == 0:
			if value > 0 {
				return s, true
			}
		case i == 1 && len(f) > 2:
			if value < 0 {
				return s, false
			}
		default:
			return s, true
		}
	}
	return nil, false
}

func (s *section) holds(value float64) bool {
	switch {
	case value < s.operand:
		return strings.Contains(s.operator, "<")
	case value > s.operand:
		return strings.Contains(s.operator, ">")
	}
	return strings.Contains(s.operator, "=")
}
