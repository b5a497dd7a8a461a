package ignore

import "strings"

// namedClasses lists each POSIX class as pairs of first and last byte.
var namedClasses = map[string]string{
	"alnum": "09AZaz", "alpha": "AZaz", "blank": "\t\t  ", "cntrl": "\x00\x1f\x7f\x7f",
	"digit": "09", "graph": "!~", "lower": "az", "print": " ~",
	"punct": "!/:@[`{~", "space": "\t\n\r\r  ", "upper": "AZ", "xdigit": "09AFaf",
}

type byteSet [256]bool

// cutClass translates a bracket expression, given the text after its opening bracket.
func cutClass(glob string) (expression, rest string, ok bool) {
	negated := strings.HasPrefix(glob, "!") || strings.HasPrefix(glob, "^")
	if negated {
		glob = glob[1:]
	}
	var members byteSet
	for first := true; first || !strings.HasPrefix(glob, "]"); first = false {
		if glob, ok = members.cutMember(glob); !ok {
			return "", "", false
		}
	}
	var listed strings.Builder
	for b, member := range members {
		if member != negated && b != '/' && b != end {
			listed.WriteString(escape(byte(b)))
		}
	}
	return "[" + listed.String() + "]", glob[1:], listed.Len() > 0
}

// cutMember adds one named class, range or byte.
func (s *byteSet) cutMember(glob string) (rest string, ok bool) {
	if inner, opens := strings.CutPrefix(glob, "[:"); opens {
		name, after, closed := strings.Cut(inner, "]")
		if name, named := strings.CutSuffix(name, ":"); named && closed {
			pairs, known := namedClasses[name]
			for i := 0; i < len(pairs); i += 2 {
				s.add(pairs[i], pairs[i+1])
			}
			return after, known
		}
	}
	low, rest, ok := cutByte(glob)
	high := low
	if len(rest) > 1 && rest[0] == '-' && rest[1] != ']' {
		high, rest, ok = cutByte(rest[1:])
	}
	s.add(low, max(low, high)) // git keeps the first byte of a reversed range
	return rest, ok
}

func (s *byteSet) add(low, high byte) {
	for b := int(low); b <= int(high); b++ {
		s[b] = true
	}
}
