package ignore

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	gitignore "github.com/sabhiram/go-gitignore"
)

// pattern is one glob, run by go-gitignore. That library pastes a line into a regexp almost unescaped,
// so it is given only stars, slashes and escapes that it leaves alone.
type pattern struct {
	literal  string // every match holds this, so most patterns are never compiled
	compiled func() *gitignore.GitIgnore
}

// end closes both pattern and subject. Without it the library also matches all that lies below a match,
// and a negated directory would bring back its ignored files.
const end = 0

func (p *pattern) matches(subject string) bool {
	if !strings.Contains(subject, p.literal) {
		return false
	}
	runes := make([]rune, 0, len(subject)+1)
	for i := range len(subject) {
		runes = append(runes, standIn(subject[i]))
	}
	return p.compiled().MatchesPath(string(append(runes, end)))
}

// standIn gives each byte a rune, as git matches bytes and a regexp runes. It also hides the newline,
// which a regexp's dot rejects, and the backslash, which the library rewrites on Windows.
func standIn(b byte) rune {
	if b == '\n' || b == '\\' {
		return 0x100 + rune(b)
	}
	return rune(b)
}

func escape(b byte) string { return fmt.Sprintf(`\x{%x}`, standIn(b)) }

// translate reports false for a malformed glob, which in git matches nothing.
func translate(glob string) (*pattern, bool) {
	var segments []string
	literal := ""
	for more := true; more; {
		next, ok := cutSegment(glob)
		if !ok {
			return nil, false
		}
		if len(next.literal) > len(literal) {
			literal = next.literal
		}
		segments = append(segments, next.expression)
		glob, more = next.rest, next.more
	}
	segments = slices.CompactFunc(segments, func(a, b string) bool { return a == "**" && b == "**" })
	if segments[len(segments)-1] == "**" {
		segments = append(segments, "*") // what is inside, but not the directory itself
	}
	if segments[0] == "" {
		return nil, false
	}
	line := "/" + strings.Join(segments, "/") + escape(end)
	return &pattern{literal, sync.OnceValue(func() *gitignore.GitIgnore { return gitignore.CompileIgnoreLines(line) })}, true
}

// segment is the part of a glob before its first slash.
type segment struct {
	expression string
	literal    string // its longest run of plain bytes
	rest       string
	more       bool
}

func cutSegment(glob string) (segment, bool) {
	if rest := strings.TrimLeft(glob, "*"); len(glob)-len(rest) > 1 && (rest == "" || rest[0] == '/') {
		return segment{expression: "**", rest: strings.TrimPrefix(rest, "/"), more: rest != ""}, true
	}
	var cut segment
	var expression, run strings.Builder
	for glob != "" && !cut.more {
		part, plain, rest, ok := cutToken(glob)
		if !ok {
			return cut, false
		}
		glob, cut.more = rest, plain == "/"
		if !cut.more {
			expression.WriteString(part)
			run.WriteString(plain)
		}
		if plain == "" {
			run.Reset()
		} else if run.Len() > len(cut.literal) {
			cut.literal = run.String()
		}
	}
	cut.expression, cut.rest = expression.String(), glob
	return cut, true
}

// cutToken translates one wildcard or one byte; plain is that byte.
func cutToken(glob string) (expression, plain, rest string, ok bool) {
	switch glob[0] {
	case '*':
		return "*", "", strings.TrimLeft(glob, "*"), true
	case '?':
		return "[^" + escape('/') + "]", "", glob[1:], true
	case '[':
		expression, rest, ok = cutClass(glob[1:])
		return expression, "", rest, ok
	}
	b, rest, ok := cutByte(glob)
	return escape(b), string([]byte{b}), rest, ok
}

// cutByte takes one byte, which a backslash may precede.
func cutByte(glob string) (b byte, rest string, ok bool) {
	glob = strings.TrimPrefix(glob, `\`)
	if glob == "" {
		return 0, "", false
	}
	return glob[0], glob[1:], true
}
