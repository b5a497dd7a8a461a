// Package sqltext cuts SQL into tokens, and finds the tables that it names. It is light enough for the core.
package sqltext

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

var numberOrOperator = regexp.MustCompile(`^(?i:0x[\da-f_]+|(?:\d[\d_]*\.?[\d_]*|\.\d+)(?:e[+-]?\d+)?|x'[\da-f]*'|\|\||->>?|<[=><]|>[=>]|[=!]=)`)

// Split cuts SQL into words, numbers, quoted texts, comments, operators and single characters, which together are the SQL again.
func Split(sql string) (tokens []string) {
	for sql != "" {
		size := tokenSize(sql)
		tokens, sql = append(tokens, sql[:size]), sql[size:]
	}
	return tokens
}

func tokenSize(sql string) int {
	through := func(from int, end string) int {
		if at := strings.Index(sql[from:], end); at >= 0 {
			return from + at + len(end)
		}
		return len(sql)
	}
	switch {
	case strings.HasPrefix(sql, "--"):
		return through(2, "\n")
	case strings.HasPrefix(sql, "/*"):
		return through(2, "*/")
	case sql[0] == '[':
		return through(1, "]")
	case sql[0] == '\'' || sql[0] == '"' || sql[0] == '`':
		size := through(1, sql[:1])
		for size < len(sql) && sql[size] == sql[0] {
			size = through(size+1, sql[:1])
		}
		return size
	}
	if found := numberOrOperator.FindString(sql); found != "" {
		return len(found)
	}
	rest := strings.TrimLeftFunc(sql, func(r rune) bool {
		return r >= utf8.RuneSelf || r == '_' || '0' <= r && r <= '9' || 'a' <= r|0x20 && r|0x20 <= 'z'
	})
	return max(1, len(sql)-len(rest))
}

// Significant gives the places of the tokens that are neither space nor comment.
func Significant(tokens []string) (places []int) {
	for i, token := range tokens {
		if strings.TrimSpace(token) != "" && !strings.HasPrefix(token, "--") && !strings.HasPrefix(token, "/*") {
			places = append(places, i)
		}
	}
	return places
}

// Unquote gives the name that a word or a quoted name spells.
func Unquote(token string) string {
	if len(token) > 1 && token[0] == '[' {
		return token[1 : len(token)-1]
	}
	if len(token) > 1 && (token[0] == '"' || token[0] == '`') {
		return strings.ReplaceAll(token[1:len(token)-1], token[:1]+token[:1], token[:1])
	}
	return token
}

// IsText tells a literal in single quotes.
func IsText(token string) bool { return len(token) > 1 && token[0] == '\'' }

// TextOf gives what such a literal says.
func TextOf(token string) string { return strings.ReplaceAll(token[1:len(token)-1], "''", "'") }

// NameOf is Unquote for a place where SQLite takes single quotes for a name too.
func NameOf(token string) string {
	if IsText(token) {
		return TextOf(token)
	}
	return Unquote(token)
}
