package docxedit

import (
	"bytes"
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"alcove/internal/document/officezip"
	"alcove/internal/document/xmlscan"
	"alcove/internal/platform/pace"
)

// maxMarkup bounds a part that is changed, whose tree takes about four times its size.
const maxMarkup = 64 << 20

const (
	usualSpace  = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
	strictSpace = "http://purl.oclc.org/ooxml/wordprocessingml/main"
)

// part is one XML file of a document, as a tree.
type part struct {
	name string
	// top holds the root element, and what comes after that.
	top, root *node
	// prefix is what new elements have. If the root binds none to space, each of them declares it.
	prefix, space string
	declares      bool
	// elements has the paragraphs, rows, cells and runs' children, by where their start tags end.
	elements map[int]*node
	// letters has the pieces of the text elements that were taken apart, one for each character.
	letters map[*node][]*node
	// spent has the nodes that may have to go, together with whatever is empty without them.
	spent []*node
	// changed has the nodes at which something was changed.
	changed []*node
	fields  []*field
}

func parse(ctx context.Context, name string, raw []byte) (*part, error) {
	p := &part{name: name, top: &node{}, elements: map[int]*node{}, letters: map[*node][]*node{}}
	source, scanner := string(raw), xmlscan.New(ctx, new(pace.Pacer), bytes.NewReader(raw), len(raw)+1)
	scanner.MaxDepth = officezip.MaxDepth
	// Each open element has the prefixes that stand for Word's namespace in it. One that nobody declares is taken at its word.
	scopes, current, done := [][]string{{"w"}}, p.top, 0
	for {
		token, err := scanner.Next()
		switch at := scanner.Offset(); {
		case err != nil:
			return nil, err
		case token == xmlscan.StartTag:
			scope := p.declare(scopes[len(scopes)-1], scanner.Attributes)
			next := &node{open: source[done:at]}
			qualified := next.qualified()
			if next.name = qualified[len(qualified)-len(scanner.Name):]; !slices.Contains(scope, string(scanner.Prefix)) {
				next.name = "x:" + next.name
			}
			if current.add(next); next.is("p", "tr", "tc") || next.within("r") != nil && !current.isFormat() {
				p.elements[at] = next
			}
			scopes, current, done = append(scopes, scope), next, at
			if p.root == nil {
				p.adopt(next, scope)
			}
		case token == xmlscan.EndTag:
			if at > done {
				tag := done + strings.LastIndexByte(source[done:at], '<')
				current.text, current.close = source[done:tag], source[tag:at]
			}
			scopes, current, done = scopes[:len(scopes)-1], current.parent, at
		case token == xmlscan.End:
			p.top.text = source[done:]
			p.findFields(p.root)
			return p, nil
		}
	}
}

func (p *part) declare(scope []string, attributes []xmlscan.Attribute) []string {
	for _, one := range attributes {
		if rest, declares := bytes.CutPrefix(one.Name, []byte("xmlns")); declares {
			prefix, space := string(bytes.TrimPrefix(rest, []byte(":"))), string(one.Value)
			scope = slices.DeleteFunc(slices.Clone(scope), func(known string) bool { return known == prefix })
			if space == usualSpace || space == strictSpace {
				scope, p.space = append(scope, prefix), cmp.Or(p.space, space)
			}
		}
	}
	return scope
}

// adopt takes the root's prefix. The default namespace will not do, since it does not reach attributes.
func (p *part) adopt(root *node, scope []string) {
	p.root, p.space = root, cmp.Or(p.space, usualSpace)
	for _, prefix := range scope {
		if prefix != "" && strings.Contains(root.declarations(), "xmlns:"+prefix) {
			p.prefix = prefix
		}
	}
	if p.prefix == "" {
		p.prefix, p.declares = "w", true
	}
}

// element makes one of Word's, from the names and values of its attributes in turn.
func (p *part) element(name string, attributes ...string) *node {
	tag := []string{"<" + p.prefix + ":" + name}
	if p.declares {
		tag = append(tag, `xmlns:w="`+p.space+`"`)
	}
	for pair := range slices.Chunk(attributes, 2) {
		tag = append(tag, p.prefix+":"+pair[0]+`="`+attributeEscaper.Replace(pair[1])+`"`)
	}
	return &node{name: name, open: strings.Join(tag, " ") + "/>"}
}

func (p *part) textElement(name, text string) *node {
	element := p.element(name).add(&node{text: textEscaper.Replace(text)})
	element.keepSpaces()
	return element
}

// A character is written as itself, as an entity, or as a line's end of two bytes.
var characterPattern = regexp.MustCompile(`(?s)&[^;]*;|\r\n|.`)

// letter gives the piece of a text element that holds one character, or nil.
func (p *part) letter(element *node, index int) *node {
	letters, known := p.letters[element]
	if !known && element.first == nil {
		for _, written := range characterPattern.FindAllString(withoutSections(element.text), -1) {
			letters = append(letters, &node{text: written, field: element.field})
		}
		element.text, p.letters[element] = "", letters
		element.add(letters...)
	}
	if index >= len(letters) {
		return nil
	}
	return letters[index]
}

var sectionPattern = regexp.MustCompile(`(?s)<!\[CDATA\[(.*?)]]>|<!--.*?-->|<\?.*?\?>`)

// withoutSections spells a text without CDATA and comments, which cannot be cut apart.
func withoutSections(written string) string {
	return sectionPattern.ReplaceAllStringFunc(written, func(section string) string {
		return textEscaper.Replace(sectionPattern.FindStringSubmatch(section)[1])
	})
}

// tidy removes what changes have left empty, and keeps the spaces that they have brought to the edge of a text.
func (p *part) tidy() {
	for _, n := range p.spent {
		for n.parent != nil && (n.isBlank() || n.content() == nil && n.is("t", "r", "ins", "moveTo", "hyperlink", "smartTag", "fldSimple")) {
			parent := n.parent
			n.remove()
			if n = parent; n.is("t") {
				p.changed = append(p.changed, n)
			}
		}
	}
	texts := map[*node]bool{}
	for _, n := range p.changed {
		if element := n.within("t", "delText"); element != nil && element.first != nil && !texts[element] {
			texts[element] = true
			if edges := element.first.text + element.last.text; strings.ContainsAny(edges, " \t\n") {
				element.keepSpaces()
			}
		}
	}
}
