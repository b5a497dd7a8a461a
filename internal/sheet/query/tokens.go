package query

import (
	"errors"
	"slices"
	"strings"

	"alcove/internal/sheet/sqltext"
)

// The rewriter speaks of tokens in nearly every line.
var significant, unquote, isText, textOf, nameOf = sqltext.Significant, sqltext.Unquote, sqltext.IsText, sqltext.TextOf, sqltext.NameOf

func isWhole(token string) bool { return token != "" && strings.Trim(token, "0123456789") == "" }

// oneSelect gives the tokens of a single statement, without its closing semicolon.
func oneSelect(sql string) ([]string, error) {
	if strings.ContainsRune(sql, 0) {
		return nil, errors.New("The query holds a NUL character. Remove it.")
	}
	tokens := sqltext.Split(sql)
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
