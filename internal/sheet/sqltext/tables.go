package sqltext

import (
	"path"
	"slices"
	"strings"
)

// Table is a place where a statement names a table.
type Table struct {
	Name, Alias string
	// First and Last are the tokens that spell the name.
	First, Last int
	// Bare is set for a single word without quotes.
	Bare bool
	// Common is set for a name that the statement's own WITH defines.
	Common bool
}

const (
	clauseWords = " select values where group having order limit window union intersect except "
	joinWords   = " on using join left right full inner cross natural indexed not , ) ; "
	// readers are DuckDB's functions, which say no more than the name alone when it is their only argument.
	readers    = " read_csv read_csv_auto read_xlsx read_json read_json_auto read_ndjson "
	extensions = " .csv .tsv .txt .xlsx .xlsm .xls .ods .json .jsonl .ndjson "
)

func among(word, list string) bool { return strings.Contains(list, " "+word+" ") }

// level is the state within one pair of brackets.
type level struct{ selects, inFrom, inWith bool }

type scanner struct {
	tokens []string
	places []int
}

// word gives a significant token in lower case, or nothing past either end.
func (s scanner) word(at int) string {
	if at < 0 || at >= len(s.places) {
		return ""
	}
	return strings.ToLower(s.tokens[s.places[at]])
}

// Tables finds the names after FROM and JOIN, at any depth. The statement need not be valid.
func Tables(tokens []string) (tables []Table) {
	s := scanner{tokens, Significant(tokens)}
	levels, expected := []level{{}}, false
	var common []string
	for at := 0; at < len(s.places); at++ {
		word, now, opens := s.word(at), &levels[len(levels)-1], expected
		switch expected = false; {
		case word == "(":
			levels, expected = append(levels, level{inFrom: opens}), opens
		case word == ")":
			levels = levels[:max(len(levels)-1, 1)]
		case word == "with":
			*now = level{inWith: true}
		case among(word, clauseWords):
			*now = level{selects: word == "select"}
		case now.inWith:
			if among(s.word(at-1), " with recursive , ") {
				common = append(common, NameOf(word))
			}
		case word == "from" && now.selects && s.word(at-1) != "distinct", now.inFrom && (word == "join" || word == ","):
			now.inFrom, expected = true, true
		case opens:
			if table, last, ok := s.table(at); ok {
				tables, at = append(tables, table), last
			}
		}
	}
	for i, table := range tables {
		tables[i].Common = slices.Contains(common, strings.ToLower(table.Name))
	}
	return tables
}

// table reads the name that starts at a word, and gives its last word.
func (s scanner) table(at int) (table Table, last int, ok bool) {
	first := s.tokens[s.places[at]]
	table.Name, last = NameOf(first), at
	switch name, end := s.unquotedFile(at); {
	case among(s.word(at), readers) && s.word(at+1) == "(" && s.word(at+3) == ")":
		table.Name, last = NameOf(s.tokens[s.places[at+2]]), at+3
	case name != "":
		table.Name, last = name, end
	case s.word(at+1) == "(" || s.word(at+1) == ".": // a function that gives rows, or the name of the database
		return table, at, false
	default:
		table.Bare = table.Name == first
	}
	table.First, table.Last = s.places[at], s.places[last]
	if next := s.word(last + 1); next == "as" {
		table.Alias = NameOf(s.word(last + 2))
	} else if !among(next, clauseWords) && !among(next, joinWords) {
		table.Alias = NameOf(next)
	}
	return table, last, true
}

// unquotedFile knows sales/jan.csv without quotes by its extension.
func (s scanner) unquotedFile(at int) (name string, last int) {
	for last = at; ; last++ {
		token := s.tokens[s.places[last]]
		if NameOf(token) != token {
			return "", at
		}
		name += token
		if last+1 == len(s.places) || s.places[last+1] > s.places[last]+1 || among(s.word(last+1), " , ( ) ; ") {
			break
		}
	}
	if !among(strings.ToLower(path.Ext(name)), extensions) {
		return "", at
	}
	return name, last
}

// Qualifies tells whether a statement has a name before a dot, as in name.column.
func Qualifies(tokens []string, name string) bool {
	s := scanner{tokens, Significant(tokens)}
	for at := range s.places {
		if s.word(at+1) == "." && strings.EqualFold(NameOf(s.word(at)), name) {
			return true
		}
	}
	return false
}
