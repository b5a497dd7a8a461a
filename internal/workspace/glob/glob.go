// Package glob says which files a pattern such as photos/**/*.{jpg,png} means, alike for every tool.
package glob

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"alcove/internal/workspace"
)

const (
	anyFolders = "**"
	// These bound the time that one path can take.
	maxAlternatives = 256
	maxAnyFolders   = 4
)

// Reach is how much a pattern takes that does not say.
type Reach int

const (
	// Wide is for finding things. A pattern without a slash looks in every folder, and a wildcard matches hidden names.
	Wide Reach = iota
	// Narrow is for moving files or adding them up, where one too many does harm. It is how a shell reads a pattern.
	Narrow
)

// Pattern matches paths, without regard to case or to the form of accents.
type Pattern struct {
	alternatives [][]string // each is the segments of a pattern without braces
	reach        Reach
}

// HasSigns reports whether a text could be a pattern.
func HasSigns(typed string) bool { return strings.ContainsAny(typed, "*?[{") }

// Slashed turns the backslashes of a Windows path into slashes. One before a bracket or a brace stays, as an escape.
func Slashed(typed string) string {
	return strings.NewReplacer(`\[`, `\[`, `\]`, `\]`, `\{`, `\{`, `\}`, `\}`, `\`, "/").Replace(typed)
}

// Compile reads a pattern. An empty one, or one that ends in a slash, takes everything below.
func Compile(typed string, reach Reach) (Pattern, error) {
	text := workspace.Fold(Slashed(typed))
	if reach == Wide && text != "" && !strings.Contains(text, "/") {
		text = anyFolders + "/" + text
	}
	pattern, malformed := Pattern{reach: reach}, !doublestar.ValidatePattern(text)
	for pending := []string{text}; len(pending) > 0 && !malformed; {
		next := pending[0]
		if choices := openBraces(next); choices != nil {
			pending = append(choices, pending[1:]...)
		} else {
			pending, pattern.alternatives = pending[1:], append(pattern.alternatives, segmentsOf(next))
			malformed = strings.Count(next, anyFolders) > maxAnyFolders
		}
		malformed = malformed || len(pending)+len(pattern.alternatives) > maxAlternatives
	}
	if malformed {
		return Pattern{}, fmt.Errorf("the glob %.200q is malformed or too intricate; use one like *.pdf or photos/**/*.{jpg,png}", typed)
	}
	return pattern, nil
}

// openBraces gives a text for each choice in the first braces that offer any, or nil.
func openBraces(text string) (texts []string) {
	var open []int
	commas := map[int][]int{}
	for i := 0; i < len(text); i++ {
		switch last := len(open) - 1; {
		case text[i] == '\\':
			i++
		case text[i] == '{':
			open = append(open, i)
		case last < 0:
		case text[i] == ',':
			commas[open[last]] = append(commas[open[last]], i)
		case text[i] == '}' && commas[open[last]] == nil:
			open = open[:last]
		case text[i] == '}':
			start := open[last]
			for _, end := range append(commas[start], i) {
				texts, start = append(texts, text[:open[last]]+text[start+1:end]+text[i+1:]), end
			}
			return texts
		}
	}
	return nil
}

func segmentsOf(text string) []string {
	segments := slices.DeleteFunc(strings.Split(text, "/"), func(segment string) bool { return segment == "" || segment == "." })
	if len(segments) == 0 || strings.HasSuffix(text, "/") {
		segments = append(segments, anyFolders)
	}
	if segments[len(segments)-1] == anyFolders {
		segments = append(segments, "*")
	}
	return slices.CompactFunc(segments, func(a, b string) bool { return a == anyFolders && b == anyFolders })
}

// Match reports whether the pattern means the file at a path below the pattern's start.
func (p Pattern) Match(name string) bool { return p.fits(name, whole) }

// A question is what is asked of a path.
type question int

const (
	whole   question = iota
	mayHold          // whether anything below it could match
)

func (p Pattern) fits(name string, asked question) bool {
	parts := strings.Split(workspace.Fold(name), "/")
	return slices.ContainsFunc(p.alternatives, func(segments []string) bool { return p.fit(segments, parts, asked) })
}

func (p Pattern) fit(segments, parts []string, asked question) bool {
	switch {
	case len(parts) == 0:
		return len(segments) > 0 == (asked == mayHold)
	case len(segments) == 0:
		return false
	case segments[0] == anyFolders:
		return p.fit(segments[1:], parts, asked) || p.fitsName("*", parts[0]) && p.fit(segments, parts[1:], asked)
	case len(segments) == 1 && len(parts) > 1:
		return false
	}
	return p.fitsName(segments[0], parts[0]) && p.fit(segments[1:], parts[1:], asked)
}

func (p Pattern) fitsName(segment, name string) bool {
	if segment == name { // a real name such as [id].tsx
		return true
	}
	if p.reach == Narrow && strings.HasPrefix(name, ".") && segment[0] != '.' {
		return false
	}
	return segment == "*" || doublestar.MatchUnvalidated(segment, name)
}
