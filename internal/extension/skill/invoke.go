package skill

import (
	"path"
	"strconv"
	"strings"
	"unicode"

	"alcove/internal/platform/lazyregexp"
)

var (
	// An amount such as $1.50 is matched whole, and so is no argument's number.
	placeholder = lazyregexp.New(`\\?\$(?:ARGUMENTS\[\d+\]|ARGUMENTS\b|\d+(?:[.,]\d+)?|\{CLAUDE_SKILL_DIR\})`)
	argument    = lazyregexp.New(`"([^"]*)"|'([^']*)'|(\S+)`)
)

// Invoked gives the skill that a message such as "/name arguments" starts. Any other message, even with a slash, starts none.
func (s Skills) Invoked(message string) (one Skill, arguments string, found bool) {
	name, slashed := strings.CutPrefix(strings.TrimSpace(message), "/")
	if end := strings.IndexFunc(name, unicode.IsSpace); end >= 0 {
		name, arguments = name[:end], strings.TrimSpace(name[end:])
	}
	one, found = s.Lookup(name)
	return one, arguments, slashed && found && one.ByUser
}

// Instructions puts the arguments into the skill's placeholders, or after its text if it has none.
func (s Skill) Instructions(arguments string) string {
	var words []string
	for _, match := range argument.FindAllStringSubmatch(arguments, -1) {
		words = append(words, match[1]+match[2]+match[3])
	}
	placed := false
	filled := placeholder.ReplaceAllStringFunc(s.Body, func(found string) string {
		index, err := strconv.Atoi(strings.Trim(found, "$ARGUMENTS[]"))
		switch {
		case found[0] == '\\':
			return found[1:]
		case found == dirPlaceholder:
			return path.Dir(s.Path)
		case found == "$ARGUMENTS":
			placed = true
			return arguments
		case err == nil && index < len(words):
			placed = true
			return words[index]
		}
		return found
	})
	if !placed && arguments != "" {
		filled += "\n\nThis time: " + arguments
	}
	return filled
}

// WithoutExample leaves out the calls that were saved with a turn, which a guided model would take for further tasks.
func (s Skill) WithoutExample() Skill {
	s.Body, _, _ = strings.Cut(s.Body, "\n\n"+exampleHeading+"\n")
	return s
}
