package query

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

var numberOrOperator = regexp.MustCompile(`^(?i:0x[\da-f_]+|(?:\d[\d_]*\.?[\d_]*|\.\d+)(?:e[+-]?\d+)?|x'[\da-f]*'|\|\||->>?|<[=><]|>[=>]|[=!]=)`)

// split cuts SQL into words, numbers, quoted texts, comments, operators and single characters, which together are the SQL again.
func split(sql string) (tokens []string) {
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

// significant gives the places of the tokens that are neither space nor comment.
func significant(tokens []string) (places []int) {
	for i, token := range tokens {
		if strings.TrimSpace(token) != "" && !strings.HasPrefix(token, "--") && !strings.HasPrefix(token, "/*") {
			places = append(places, i)
		}
	}
	return places
}

func unquote(token string) string {
	if len(token) > 1 && strings.ContainsAny(token[:1], "\"`[") {
		return strings.ReplaceAll(token[1:len(token)-1], `""`, `"`)
	}
	return token
}

func isText(token string) bool { return len(token) > 1 && token[0] == '\'' }

func textOf(token string) string { return strings.ReplaceAll(token[1:len(token)-1], "''", "'") }

func isWhole(token string) bool { return token != "" && strings.Trim(token, "0123456789") == "" }

// oneSelect gives the tokens of a single statement, without its closing semicolon.
func oneSelect(sql string) ([]string, error) {
	if strings.ContainsRune(sql, 0) {
		return nil, errors.New("The query holds a NUL character. Remove it.")
	}
	tokens := split(sql)
	words := significant(tokens)
	for len(words) > 0 && tokens[words[len(words)-1]] == ";" {
		words = words[:len(words)-1]
	}
	if len(words) == 0 {
		return nil, errors.New("The query is empty. Try: SELECT * FROM data LIMIT 5")
	}
	tokens = tokens[words[0] : words[len(words)-1]+1]
	if slices.Contains(tokens, ";") {
		return nil, errors.New("Only one statement can be run at a time. Send each SELECT in a call of its own.")
	}
	// Some of these would fail on a table that is not loaded yet, or reach the authorizer only when they run.
	if slices.Contains(strings.Fields("alter analyze attach begin create delete detach drop explain insert pragma reindex replace update vacuum"), strings.ToLower(tokens[0])) {
		return nil, errReadOnly
	}
	return tokens, nil
}
