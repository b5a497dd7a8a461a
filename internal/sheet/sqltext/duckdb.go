package sqltext

import (
	"slices"
	"strings"
)

// FromDuckDB respells two of DuckDB's habits, which come with its way of naming files: a statement that starts with FROM, and ILIKE.
func FromDuckDB(sql string) string {
	tokens := Split(sql)
	s := scanner{tokens, Significant(tokens)}
	depth, selects := 0, false
	for at, place := range s.places {
		switch word := s.word(at); {
		case word == "(":
			depth++
		case word == ")":
			depth--
		case word == "select" && depth == 0:
			selects = true
		case word == "ilike" && IsText(s.word(at+1)):
			tokens[place] = "like" // which ignores case here
		}
	}
	if s.word(0) == "from" && !selects {
		tokens = slices.Insert(tokens, s.places[0], "select * ")
	}
	return strings.Join(tokens, "")
}
