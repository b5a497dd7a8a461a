package officepatch

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"alcove/internal/document/officexml"
)

const (
	contentTypes    = "[Content_Types].xml"
	noRelationships = xml.Header + `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"/>`
)

// Relationship leads from one part to another, or out of the file.
type Relationship struct {
	ID string
	// Kind is the last word of Type, such as "worksheet", which Strict files share.
	Kind, Type string
	// Target is a part's name from the root, without a leading slash. If External, it is an address.
	Target   string
	External bool
}

// Add is Set for a new part, whose content type it declares.
func (p *Package) Add(name, contentType string, content []byte) {
	p.forgetType(name)
	p.Set(name, content)
	p.addEntry(contentTypes, "Override", "PartName", path.Join("/", name), "ContentType", contentType)
}

// Remove deletes a part with its content type, its own relationships and those that lead to it.
func (p *Package) Remove(name string) {
	p.drop(name)
	p.drop(relationshipsOf(name))
	p.forgetType(name)
	for _, listName := range p.Names() {
		if dir := path.Dir(officexml.PartKey(listName)); path.Base(dir) == "_rels" {
			p.removeEntries(listName, func(tag xml.StartElement) bool {
				link := relationship(path.Dir(dir), tag)
				return !link.External && officexml.PartKey(link.Target) == officexml.PartKey(name)
			})
		}
	}
}

func (p *Package) forgetType(name string) {
	p.removeEntries(contentTypes, func(tag xml.StartElement) bool {
		return officexml.PartKey(officexml.Attr(tag, "PartName")) == officexml.PartKey(name)
	})
}

// Relationships gives those of a part, or of the whole file for "".
func (p *Package) Relationships(from string) (links []Relationship, err error) {
	if !p.Has(relationshipsOf(from)) {
		return nil, nil
	}
	found, err := p.list(relationshipsOf(from))
	for _, one := range found.entries {
		links = append(links, relationship(path.Dir(from), one.tag))
	}
	return links, err
}

// Relate adds a relationship between two parts, both named from the root, and gives its id. The kind is a whole type, or
// its last word, which is then spelled as the file's other types are.
func (p *Package) Relate(from, kind, target string) (id string) {
	links, err := p.Relationships(from)
	roots, rootErr := p.Relationships("")
	p.err = cmp.Or(p.err, err, rootErr)
	for n := len(links) + 1; id == "" || slices.ContainsFunc(links, func(link Relationship) bool { return link.ID == id }); n++ {
		id = "rId" + strconv.Itoa(n)
	}
	if !strings.Contains(kind, "/") {
		prefix := "http://schemas.openxmlformats.org/officeDocument/2006/relationships/"
		if at := slices.IndexFunc(roots, func(link Relationship) bool { return link.Kind == "officeDocument" }); at >= 0 {
			prefix = strings.TrimSuffix(roots[at].Type, "officeDocument")
		}
		kind = prefix + kind
	}
	if !p.Has(relationshipsOf(from)) {
		p.Set(relationshipsOf(from), []byte(noRelationships))
	}
	relative, _ := strings.CutPrefix(path.Join("/", target), strings.TrimSuffix(path.Join("/", path.Dir(from)), "/")+"/")
	p.addEntry(relationshipsOf(from), "Relationship", "Id", id, "Type", kind, "Target", relative)
	return id
}

func relationshipsOf(name string) string {
	dir, base := path.Split(name)
	return dir + "_rels/" + base + ".rels"
}

func relationship(dir string, tag xml.StartElement) Relationship {
	link := Relationship{
		ID: officexml.Attr(tag, "Id"), Type: officexml.Attr(tag, "Type"), Target: officexml.Attr(tag, "Target"),
		External: officexml.Attr(tag, "TargetMode") == "External",
	}
	if link.Kind = path.Base(link.Type); !link.External {
		if link.Target = strings.ReplaceAll(link.Target, `\`, "/"); !path.IsAbs(link.Target) {
			link.Target = path.Join(dir, link.Target)
		}
		link.Target = path.Join("/", link.Target)[1:]
	}
	return link
}

// A list is a part whose root holds flat entries, with their places in its bytes.
type list struct {
	content []byte
	entries []entry
	root    xml.Name
	// end is where the root's end tag starts. If the root is an empty tag, it is where that ends, and isEmpty is set.
	end     int
	isEmpty bool
}

type entry struct {
	tag        xml.StartElement
	start, end int
}

func (p *Package) list(name string) (found list, err error) {
	if found.content, err = p.Read(name, smallPart); err != nil {
		return list{}, err
	}
	decoder := xml.NewDecoder(bytes.NewReader(found.content))
	for depth := 0; ; {
		start := int(decoder.InputOffset())
		token, err := decoder.RawToken()
		end := int(decoder.InputOffset())
		switch token := token.(type) {
		case xml.StartElement:
			if depth++; depth == 1 {
				found.root = token.Name
			} else if depth == 2 {
				found.entries = append(found.entries, entry{tag: token, start: start})
			}
		case xml.EndElement:
			switch depth--; depth {
			case 1:
				found.entries[len(found.entries)-1].end = end
			case 0:
				found.end, found.isEmpty = start, start == end
				return found, nil
			case -1:
				err = errors.New("it starts with an end tag")
			}
		}
		if err != nil {
			return list{}, fmt.Errorf("the part %.80s is damaged (%w)", name, err)
		}
	}
}

// addEntry takes names and values of attributes in turn.
func (p *Package) addEntry(name, element string, attributes ...string) {
	found, err := p.list(name)
	if p.err = cmp.Or(p.err, err); err != nil {
		return
	}
	prefix := strings.TrimPrefix(found.root.Space+":", ":")
	tag := bytes.NewBufferString("<" + prefix + element)
	for pair := range slices.Chunk(attributes, 2) {
		tag.WriteString(" " + pair[0] + `="`)
		_ = xml.EscapeText(tag, []byte(pair[1])) // a buffer cannot fail
		tag.WriteString(`"`)
	}
	tag.WriteString("/>")
	before, added := found.content[:found.end], tag.String()
	if found.isEmpty {
		before, added = bytes.TrimSuffix(before, []byte("/>")), ">"+added+"</"+prefix+found.root.Local+">"
	}
	p.Set(name, slices.Concat(before, []byte(added), found.content[found.end:]))
}

func (p *Package) removeEntries(name string, goes func(xml.StartElement) bool) {
	found, err := p.list(name)
	p.err = cmp.Or(p.err, err)
	var kept []byte
	next := 0
	for _, one := range found.entries {
		if goes(one.tag) {
			kept, next = append(kept, found.content[next:one.start]...), one.end
		}
	}
	if next > 0 {
		p.Set(name, append(kept, found.content[next:]...))
	}
}
