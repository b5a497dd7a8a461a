// Package ignore decides which paths git's ignore files exclude. It is pure.
package ignore

import (
	"path"
	"strings"
)

// Verdict is what the rules say of one path.
type Verdict int

// Kept means that a negated rule names the path.
const (
	Unmentioned Verdict = iota
	Ignored
	Kept
)

// Rules is a stack of ignore files, innermost first. It is immutable, and nil holds no rules.
type Rules struct {
	outer  *Rules
	prefix string // the file's directory with a final slash, or "" at the root

	// Most rules are found by one look-up; a regexp per rule per path is too slow on wasm.
	names      map[string][]rule
	extensions map[string][]rule
	paths      map[string][]rule
	patterns   []patternRule
}

type rule struct {
	line    int // from 1; the last rule that matches decides
	negated bool
	dirOnly bool
}

type patternRule struct {
	rule
	anchored bool
	pattern  *pattern
}

// With adds the ignore file of dir ("." for the root), which overrides the files added before it.
func (r *Rules) With(dir string, content []byte) *Rules {
	inner := &Rules{outer: r, names: map[string][]rule{}, extensions: map[string][]rule{}, paths: map[string][]rule{}}
	if dir != "." {
		inner.prefix = dir + "/"
	}
	for i, line := range strings.Split(strings.TrimPrefix(string(content), "\uFEFF"), "\n") {
		inner.add(i+1, line)
	}
	return inner
}

func (r *Rules) add(number int, line string) {
	line, _, _ = strings.Cut(strings.TrimSuffix(line, "\r"), "\x00")
	if strings.HasPrefix(line, "#") {
		return
	}
	added := rule{line: number}
	line, added.negated = strings.CutPrefix(trimSpaces(line), "!")
	line, added.dirOnly = strings.CutSuffix(line, "/")
	anchored := strings.Contains(line, "/")
	line = strings.TrimPrefix(line, "/")
	switch {
	case line == "":
	case isPlain(line) && anchored:
		r.paths[line] = append(r.paths[line], added)
	case isPlain(line):
		r.names[line] = append(r.names[line], added)
	case !anchored && line == "*"+path.Ext(line) && isPlain(line[1:]) && line != "*":
		r.extensions[line[1:]] = append(r.extensions[line[1:]], added)
	default:
		if translated, ok := translate(line); ok {
			r.patterns = append(r.patterns, patternRule{added, anchored, translated})
		}
	}
}

// Match judges a path that lies below the directories of all the files. It judges the last name only:
// the caller walks downward and, like git, does not enter an ignored directory.
func (r *Rules) Match(file string, isDir bool) Verdict {
	for ; r != nil; r = r.outer {
		switch last := r.lastMatch(strings.TrimPrefix(file, r.prefix), isDir); {
		case last.negated:
			return Kept
		case last.line > 0:
			return Ignored
		}
	}
	return Unmentioned
}

func (r *Rules) lastMatch(file string, isDir bool) rule {
	name := file[strings.LastIndexByte(file, '/')+1:]
	var last rule
	for _, candidates := range [...][]rule{r.names[name], r.extensions[path.Ext(name)], r.paths[file]} {
		for _, candidate := range candidates {
			if candidate.line > last.line && (isDir || !candidate.dirOnly) {
				last = candidate
			}
		}
	}
	for i := len(r.patterns) - 1; i >= 0 && r.patterns[i].line > last.line; i-- {
		candidate, subject := r.patterns[i], name
		if candidate.anchored {
			subject = file
		}
		if (isDir || !candidate.dirOnly) && candidate.pattern.matches(subject) {
			return candidate.rule
		}
	}
	return last
}

// trimSpaces drops final spaces, except one that a backslash protects.
func trimSpaces(line string) string {
	trimmed := strings.TrimRight(line, " ")
	backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`))
	if backslashes%2 == 1 && trimmed != line {
		return trimmed + " "
	}
	return trimmed
}

func isPlain(glob string) bool { return !strings.ContainsAny(glob, `*?[\`) }
