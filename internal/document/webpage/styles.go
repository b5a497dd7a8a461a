package webpage

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// style has the properties that change what a page says, by name.
type style map[string]string

// A declaration that is important outranks those that are not.
type declaration struct {
	name, value string
	important   bool
}

func parseDeclarations(block string) (found []declaration) {
	for one := range strings.SplitSeq(strings.ToLower(block), ";") {
		name, value, _ := strings.Cut(one, ":")
		value, _, important := strings.Cut(value, "!")
		switch name = strings.TrimSuffix(strings.TrimSpace(name), "-line"); name {
		case "display", "visibility", "font-size", "font-family", "text-decoration", "vertical-align", "white-space", "list-style-type":
			found = append(found, declaration{name, strings.TrimSpace(value), important})
		}
	}
	return found
}

// A rule has a selector of names, classes and ids: a list of them for the element, and for each of some ancestors.
type rule struct {
	steps        [][]string
	rank, order  int
	declarations []declaration
}

// sheet has the rules of a page's style elements, by the last name, ".class" or "#id" of their selectors.
type sheet map[string][]*rule

const maxRules = 100_000

var (
	comment = regexp.MustCompile(`(?s)/\*.*?\*/|<!--|-->`)
	// plainSelector leaves out what depends on a state, such as :hover, on attributes or on siblings.
	plainSelector = regexp.MustCompile(`^[\w\s.#>-]{1,300}$`)
	selectorPart  = regexp.MustCompile(`[.#]?[\w-]+`)
)

func parseSheet(source string) sheet {
	rules, count := sheet{}, 0
	source = comment.ReplaceAllString(source, "")
	for count < maxRules {
		head, rest, found := strings.Cut(source, "{")
		if !found {
			break
		}
		head = strings.TrimSpace(head[strings.LastIndexAny(head, ";}")+1:])
		if media, ok := strings.CutPrefix(head, "@media"); ok && isForScreen(media) || strings.HasPrefix(head, "@layer") {
			source = rest
			continue
		}
		block := rest[:blockLength(rest)]
		source = rest[len(block):]
		declarations := parseDeclarations(block)
		for selector := range strings.SplitSeq(head, ",") {
			if len(declarations) > 0 && count < maxRules && plainSelector.MatchString(selector) && !strings.Contains(head, "(") {
				count++
				rules.add(selector, &rule{order: count, declarations: declarations})
			}
		}
	}
	return rules
}

// isForScreen reports whether a media query holds in a wide window.
func isForScreen(media string) bool {
	media = strings.ToLower(media)
	return !strings.Contains(media, "max-") && !strings.Contains(media, "prefers-") && (!strings.Contains(media, "print") || strings.Contains(media, "screen"))
}

// blockLength counts the bytes before the brace that closes a block.
func blockLength(rest string) int {
	depth := 1
	for i := range len(rest) {
		switch rest[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return len(rest)
}

func (s sheet) add(selector string, one *rule) {
	key := ""
	for step := range strings.FieldsSeq(strings.ReplaceAll(selector, ">", " > ")) {
		parts := selectorPart.FindAllString(step, -1)
		for i, part := range parts {
			switch part[0] {
			case '#':
				one.rank += 1 << 20
			case '.':
				one.rank += 1 << 10
			default:
				one.rank, parts[i] = one.rank+1, strings.ToLower(part)
			}
			key = parts[i]
		}
		one.steps = append(one.steps, parts) // empty for ">"
	}
	s[key] = append(s[key], one)
}

// keysOf gives an element's name, classes and id, as a selector spells them.
func keysOf(n *html.Node) []string {
	const maxKeys = 100
	keys := []string{strings.TrimSuffix(n.Data, ordinary)}
	if id := valueOf(n.Attr, "id"); id != "" {
		keys = append(keys, "#"+id)
	}
	for class := range strings.FieldsSeq(valueOf(n.Attr, "class")) {
		if keys = append(keys, "."+class); len(keys) == maxKeys {
			break
		}
	}
	return keys
}

// matches tests a selector from its end, against the keys of an element and its ancestors. It counts its work.
func matches(steps, path [][]string, work *int) bool {
	direct := true
	for _, step := range slices.Backward(steps) {
		if len(step) == 0 {
			direct = true
			continue
		}
		for {
			if *work++; len(path) == 0 {
				return false
			}
			keys := path[len(path)-1]
			if path = path[:len(path)-1]; !slices.ContainsFunc(step, func(part string) bool { return !slices.Contains(keys, part) }) {
				break
			}
			if direct {
				return false
			}
		}
		direct = false
	}
	return true
}

// of gives the style of the element at the end of a path.
func (s sheet) of(n *html.Node, path [][]string, work *int) (found style) {
	var matched []*rule
	for _, key := range path[len(path)-1] {
		for _, one := range s[key] {
			if matches(one.steps, path, work) {
				matched = append(matched, one)
			}
		}
	}
	slices.SortFunc(matched, func(a, b *rule) int { return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.order, b.order)) })
	if own := valueOf(n.Attr, "style"); own != "" {
		matched, *work = append(matched, &rule{declarations: parseDeclarations(own)}), *work+len(own)/16
	}
	if len(matched) > 0 {
		found = style{}
	}
	for _, important := range []bool{false, true} {
		for _, one := range matched {
			*work += len(one.declarations)
			for _, given := range one.declarations {
				if given.important == important {
					found[given.name] = given.value
				}
			}
		}
	}
	return found
}
