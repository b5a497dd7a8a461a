package search

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxQuerySize = 4096

// notLetters matches the parts of a regexp in which a capital is syntax.
var notLetters = regexp.MustCompile(`\\[pPx]\{[^}]*\}|\\[pP].|\\x..|\\.|\(\?P?<\w+>|\(\?[a-zA-Z-]+`)

func newMatcher(query string, isRegex bool) (*matcher, error) {
	query = strings.Trim(query, "\r\n")
	switch {
	case query == "":
		return nil, errors.New("the query is empty; give the text to look for")
	case strings.Contains(query, "\n"):
		return nil, errors.New("a match cannot span lines; search for one line of the query")
	case len(query) > maxQuerySize:
		return nil, fmt.Errorf("the query is longer than %d bytes; search for a part of it", maxQuerySize)
	}
	source, letters := regexp.QuoteMeta(query), query
	if isRegex {
		source, letters = query, notLetters.ReplaceAllString(query, "")
	}
	flags := syntax.Perl
	if !strings.ContainsFunc(letters, unicode.IsUpper) {
		flags |= syntax.FoldCase
	}
	tree, err := syntax.Parse(source, flags)
	if err != nil {
		return nil, fmt.Errorf("%w; mend the query, or search again without regex", err)
	}
	if flags&syntax.FoldCase != 0 {
		source = "(?i)" + source
	}
	m := &matcher{pace: newPacer()}
	if m.pattern, err = regexp.Compile(source); err != nil {
		return nil, fmt.Errorf("%w; search for something simpler", err)
	}
	if required := requiredLiteral(tree); required != nil {
		m.literal, m.folds, m.plain = []byte(string(required.Rune)), required.Flags&syntax.FoldCase != 0, required == tree
	}
	if m.folds {
		m.literal = appendFolded(nil, m.literal)
	}
	return m, nil
}

// requiredLiteral is the longest literal that every match holds, or nil.
func requiredLiteral(tree *syntax.Regexp) *syntax.Regexp {
	if tree.Op == syntax.OpLiteral && !slices.Contains(tree.Rune, utf8.RuneError) { // that rune also matches bad bytes
		return tree
	}
	allRequired := tree.Op == syntax.OpConcat || tree.Op == syntax.OpCapture || tree.Op == syntax.OpPlus ||
		tree.Op == syntax.OpRepeat && tree.Min > 0
	if !allRequired {
		return nil
	}
	var longest *syntax.Regexp
	for _, part := range tree.Sub {
		if found := requiredLiteral(part); found != nil && (longest == nil || len(found.Rune) > len(longest.Rune)) {
			longest = found
		}
	}
	return longest
}
