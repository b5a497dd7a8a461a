package detect

import (
	"slices"
	"strings"
)

// makeup counts the sorts of byte in a value.
type makeup struct {
	lower, upper, digits, symbols, joiners, spaces, foreign int
	// turns are the changes of sort between neighbours, apart from a word's capital.
	turns int
}

func makeupOf(value string) (m makeup) {
	var last *int
	for i := range len(value) {
		sort := &m.symbols
		switch b := value[i]; {
		case isLower(b):
			sort = &m.lower
		case isUpper(b):
			sort = &m.upper
		case isDigit(b):
			sort = &m.digits
		case b == ' ' || b == '\t':
			sort = &m.spaces
		case b == '_' || b == '-' || b == '.' || b == '/' || b == ':' || b == ',' || b == '\'':
			sort = &m.joiners
		case b >= 0x80:
			sort = &m.foreign
		}
		if last != nil && sort != last && sort != &m.joiners && last != &m.joiners && (last != &m.upper || sort != &m.lower) {
			m.turns++
		}
		*sort++
		last = sort
	}
	return m
}

func (m makeup) letters() int { return m.lower + m.upper + m.foreign }

// isMixed is true of one word that no language has: it holds letters, and a digit or a sign.
func isMixed(value string) bool {
	m := makeupOf(strings.TrimRight(value, "?)*"))
	return m.spaces == 0 && m.letters() > 0 && m.digits+m.symbols > 0 || isRandom(value)
}

// isRandom tells generated text from names, which change between small letters, capitals and digits less often.
func isRandom(value string) bool {
	m := makeupOf(value)
	often := m.turns*5 >= len(value) && (m.digits > 0 || m.upper*3 >= len(value))
	return len(value) >= 12 && m.spaces+m.foreign == 0 && m.letters() > 0 && often
}

// Distinctive reports whether a secret is unlikely to turn up as anything else, so that it can be masked wherever it does.
func Distinctive(value string) bool { return len(value) >= 8 && isMixed(value) }

var (
	// keywords stand where a value would, in settings and in declarations.
	keywords = setOf(`true false yes no on off null nil none undefined empty required optional string str text bytes bool boolean
		int integer number any object unknown varchar char secretstr auto default prompt ask hidden masked redacted omitted
		include omit inherit enabled disabled n/a na tbd todo fixme unset read write files compat`)
	// blanks are the words of which a placeholder is made.
	blanks = setOf(`your my the a an some here goes insert enter put replace change me changeme changeit with this to it set
		example sample dummy fake placeholder test password passwd pass pwd pw secret token key api apikey access auth client value
		user username db database new old current confirm foo bar baz xyz abc x-oauth-basic oauth basic x mypassword yourpassword`)
	// invitations make a placeholder of any phrase.
	invitations = setOf("your example placeholder changeme redacted dummy")
)

// isPlaceholder is true of what stands for a secret: a variable, a template, a path, a blank to fill in or a hash.
func isPlaceholder(value string) bool {
	lower := strings.ToLower(value)
	if value == "" || keywords[lower] || isReference(value) || isPath(value) || isHash(value) || strings.Trim(value, value[:1]+"-") == "" {
		return true
	}
	for _, filler := range []string{"xxxx", "****", "...", "…", "••", Marker} {
		if strings.Contains(lower, filler) {
			return true
		}
	}
	words := strings.FieldsFunc(lower, func(r rune) bool { return strings.ContainsRune(" _-.:", r) })
	return strings.HasSuffix(value, "EXAMPLE") || strings.HasSuffix(value, "EXAMPLEKEY") ||
		slices.ContainsFunc(words, func(word string) bool { return invitations[word] }) ||
		!slices.ContainsFunc(words, func(word string) bool { return !blanks[word] })
}

func isReference(value string) bool {
	last := value[len(value)-1]
	switch first := value[0]; {
	case strings.Contains(value, "${") && strings.Contains(value, "}"), strings.Contains(value, "{{"), strings.Contains(value, "#{"),
		hasAnyPrefix(value, "${", "$(", "%(", "<%", "<?", "ENC[", "ENC(", "!vault", "!secret", "!Ref", "!Sub", "!ENV", "env:", "$env:", "vault:", "op://", "arn:", `\u`):
		return true
	case first == '$' || first == '@' || first == ':' || first == '*' || first == '&':
		m := makeupOf(value[1:])
		return m.symbols == 0 && (m.digits == 0 || m.lower == 0)
	case first == '%':
		return last == '%' || len(value) <= 3
	}
	return slices.Contains([]string{"<>", "{}", "[]", "()"}, value[:1]+string(last)) ||
		len(value) > 4 && strings.HasPrefix(value, "__") && strings.HasSuffix(value, "__")
}

func isPath(value string) bool {
	if strings.Contains(value, "://") {
		return true // an address has its own rule
	}
	rooted := hasAnyPrefix(value, "/", "./", "../", "~/") || len(value) > 3 && value[1:3] == `:\`
	dot := strings.LastIndexByte(value, '.')
	return rooted && (!isRandom(value) || strings.Count(value, "/")*10 > len(value)) || dot > 0 && fileTypes[value[dot+1:]]
}

var fileTypes = setOf("pem key json txt p12 pfx crt yml yaml js ts html")

func isHash(value string) bool {
	return hasAnyPrefix(value, "$2a$", "$2b$", "$2y$", "$argon2", "$1$", "$5$", "$6$", "$y$", "$apr1$", "pbkdf2", "{SSHA}", "{SHA}",
		"sha1-", "sha256-", "sha256:", "sha384-", "sha512-")
}

// isName is true of a value that names a secret, as a constant, a header or a field does: DB_PASSWORD, x-api-key, userToken.
func isName(value string) bool {
	if m := makeupOf(value); m.symbols > 0 || m.digits > 0 && m.lower > 0 || isRandom(value) {
		return false
	} else if m.lower == 0 && strings.Contains(value, "_") {
		return true
	}
	for rest, words := value, 0; trimNumber(rest) != ""; words++ {
		var last string
		if rest, last = cutLastWord(rest); kindOf(last) != ordinary && (words > 0 || rest != "") {
			return true
		}
	}
	return false
}

// evidence is how firmly the syntax ties a value to a name.
type evidence int

const (
	beside   evidence = iota // it follows the name, as in prose or a call
	literal                  // it is assigned in code
	assigned                 // it is assigned in settings, or stands in the name's column
)

// isSecret judges a value by its name's kind and its own looks.
func isSecret(value string, named kind, tie evidence) bool {
	if len(value) < 4 || isPlaceholder(value) {
		return false
	}
	m := makeupOf(value)
	if m.spaces > 0 {
		return named >= secret && tie > beside && isPassphrase(value, m)
	}
	switch {
	case named == anyKey:
		hex := strings.Trim(value, "0123456789abcdefABCDEF-") == ""
		return tie > beside && len(value) >= 24 && m.digits > 0 && m.lower > 0 && m.upper > 0 && m.symbols*8 < len(value) && isRandom(value) && !hex
	case named == token && m.digits == len(value):
		return len(value) >= 16 && tie > beside
	case named == token && tie != assigned:
		return len(value) >= 8 && (m.digits > 1 && m.letters() > 1 || isRandom(value)) && !isName(value) && !strings.ContainsAny(value, `()[]{}\`)
	case named == token:
		return len(value) >= 8 && m.foreign == 0 && isMixed(value) && !isName(value) && !strings.HasPrefix(value, "0x")
	case tie == beside:
		return len(value) >= 6 && isMixed(value) && !isName(value) && !strings.ContainsAny(value, `()[]{}<>\"`+"`")
	case m.letters()+m.digits == 0, m.foreign > 0 && m.digits+m.symbols == 0:
		return false // signs alone, or a label in another language
	case named == secret && len(value) < 6:
		return false
	}
	return tie == assigned && !strings.Contains(value, "_") && m.upper == 0 || !isName(value) && !isLabel(value)
}

// isLabel is true of the word for a password in a table of translations.
func isLabel(value string) bool {
	return kindOfLabel(value) != ordinary && makeupOf(value).digits+makeupOf(value).symbols == 0 && isUpper(value[0])
}

// isPassphrase tells several words that are a secret from a message or a label.
func isPassphrase(value string, m makeup) bool {
	words := strings.Fields(value)
	if len(words) > 8 || strings.ContainsAny(value, "(){}<>=|`") || slices.ContainsFunc(words, func(word string) bool {
		return kindOfLabel(word) == password && !isMixed(word) || grammar[strings.ToLower(word)]
	}) {
		return false
	}
	return m.upper+m.foreign+m.joiners == 0 && m.lower > 0 || slices.ContainsFunc(words, func(word string) bool { return len(word) > 3 && isMixed(word) })
}

// grammar are words by which a sentence is known.
var grammar = setOf("the a an of to be must not or for in if at see required")

// MayBeSecret judges a value in a file of secrets, whatever its name. It is false of a host, a path and a version.
func MayBeSecret(value string) bool {
	return Distinctive(value) && !isPlaceholder(value) && (isRandom(value) || !strings.ContainsAny(value, ".:/"))
}
