package search

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode"

	"alcove/internal/document/phrase"
	"alcove/internal/index/search/trigram"
	"alcove/internal/platform/pace"
)

const (
	maxQuerySize = 4096
	// maxNeedles is where looking for each of some literals becomes slower than the regexp.
	maxNeedles = 100
)

// notLetters matches the parts of a regexp in which a capital is syntax.
var notLetters = regexp.MustCompile(`\\[pPx]\{[^}]*\}|\\[pP].|\\x..|\\.|\(\?P?<\w+>|\(\?[a-zA-Z-]+`)

func newMatcher(query string, isRegex bool, letterCase Case) (*matcher, error) {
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
	if letterCase == AnyCase || letterCase != ExactCase && !strings.ContainsFunc(letters, unicode.IsUpper) {
		flags |= syntax.FoldCase
	}
	tree, err := syntax.Parse(source, flags)
	if err != nil {
		return nil, fmt.Errorf("%w; mend the query, or search again without regex", err)
	}
	if flags&syntax.FoldCase != 0 {
		source = "(?i)" + source
	}
	m := &matcher{pacer: new(pace.Pacer)}
	if m.pattern, err = regexp.Compile(source); err != nil {
		return nil, fmt.Errorf("%w; search for something simpler", err)
	}
	m.plan, m.blind = trigram.Required(tree)
	m.takeNeedles()
	m.plain = tree.Op == syntax.OpLiteral && m.plan != nil && !m.foldsWide && !strings.ContainsAny(string(tree.Rune), "\r\n")
	marked, tagged := *m, *m
	if m.marked, m.tagged = &marked, &tagged; !isRegex && isWording(query) {
		ignoreCase := flags&syntax.FoldCase != 0
		m.loose = newLoose(query, phrase.Options{IgnoreCase: ignoreCase})
		marked.loose = newLoose(query, phrase.Options{IgnoreCase: ignoreCase, Markup: true})
	}
	if m.loose != nil {
		tagged.loose = new(*m.loose)
		tagged.loose.untags = true
	}
	return m, nil
}

func (m *matcher) takeNeedles() {
	for _, set := range m.plan.Needles() {
		if len(set) > maxNeedles {
			continue
		}
		needles := make([][]byte, len(set))
		for i, literal := range set {
			if needles[i] = []byte(literal); m.blind {
				_, ascii := trigram.Measure(needles[i])
				needles[i], m.foldsWide = trigram.Fold(nil, needles[i]), m.foldsWide || !ascii
			}
		}
		m.needles = append(m.needles, needles)
	}
}
