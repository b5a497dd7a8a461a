package query

import (
	"slices"
	"strings"

	"alcove/internal/table"
)

// phrase is a statement's significant tokens, in lower case, over the tokens that will be run.
type phrase struct {
	words  []string
	places []int
	tokens []string
}

func phraseOf(tokens []string) phrase {
	s := phrase{places: significant(tokens), tokens: slices.Clone(tokens)}
	for _, at := range s.places {
		s.words = append(s.words, strings.ToLower(tokens[at]))
	}
	return s
}

func (s phrase) word(i int) string {
	if i < 0 || i >= len(s.words) {
		return ""
	}
	return s.words[i]
}

func (s phrase) is(i int, options ...string) bool { return slices.Contains(options, s.word(i)) }

func (s phrase) set(i int, text string) { s.tokens[s.places[i]] = text }

func isWhole(word string) bool { return word != "" && strings.Trim(word, "0123456789") == "" }

func isText(word string) bool { return len(word) > 1 && word[0] == '\'' }

// comparison reads the operator at i, and gives the places of the literals that it compares with.
func (s phrase) comparison(i int) (operator string, literals []int) {
	if s.is(i, "not") {
		i++
	}
	switch operator = s.word(i); {
	case operator == "between" && s.is(i+2, "and"):
		literals = []int{i + 1, i + 3}
	case operator == "between":
		literals = []int{i + 1}
	case operator == "in" && s.is(i+1, "("):
		for literals = []int{i + 2}; s.is(i+3, ","); i += 2 {
			literals = append(literals, i+4)
		}
	case s.is(i, "=", "!", "<", ">"):
		if s.is(i+1, "=", ">") {
			i++
			operator += s.word(i)
		}
		literals = []int{i + 1}
	}
	return operator, slices.DeleteFunc(literals, func(at int) bool {
		return !isText(s.word(at)) && !isWhole(s.word(at)) || s.is(at+1, "|")
	})
}

// callAround gives the function whose only argument is the column at i.
func (s phrase) callAround(i int) string {
	start := i
	if s.is(i-1, ".") {
		start -= 2
	}
	if s.is(start-1, "(") && s.is(i+1, ")") {
		return s.word(start - 2)
	}
	return ""
}

// onlyShows tells whether the statement is a plain SELECT * that does nothing else with the column.
func (s phrase) onlyShows(c *table.Column) bool {
	ordering := false
	for i, word := range s.words {
		ordering = word == "by" || ordering && word != "limit"
		if i > 0 && s.is(i, "select", "values", "natural", "group", "in") && !s.isList(i) || ordering && isWhole(word) ||
			strings.EqualFold(strings.Trim(unquote(word), "'"), c.Name) {
			return false
		}
	}
	return s.is(0, "select") && s.is(1, "*") && s.is(2, "from")
}

// isList tells IN (1, 2) from IN followed by a table's name.
func (s phrase) isList(i int) bool { return s.is(i, "in") && s.is(i+1, "(") }
