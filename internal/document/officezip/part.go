package officezip

import (
	"path"
	"strings"
)

// Part is one file of an Office archive, with what it refers to.
type Part struct {
	Name string
	// Size is the memory that its relationships take.
	Size    int
	targets map[string]string   // by id
	kinds   map[string][]string // ids, by the end of their type, which is the same in Strict files
}

const relationCost = 150

// Part reads a part's relationships. The empty name stands for the archive itself.
func (a *Archive) Part(name string) Part {
	part := Part{Name: name, targets: map[string]string{}, kinds: map[string][]string{}}
	directory, base := path.Split(name)
	list := directory + "_rels/" + base + ".rels"
	if !a.Has(list) {
		return part
	}
	a.Read(list, func(r *Reader, _ Element) {
		for range r.Children {
			id, kind, target := r.Attr("Id"), r.Attr("Type"), r.Attr("Target")
			if part.Size += relationCost + len(id) + len(kind) + len(target); part.Size > maxTree {
				a.Fail(ErrTooLarge)
			}
			kind = path.Base(kind)
			part.targets[id], part.kinds[kind] = target, append(part.kinds[kind], id)
		}
	})
	return part
}

// Main gives the part that an Office file starts from.
func (a *Archive) Main(format Format) Part {
	name := a.Part("").First("officeDocument")
	if name == "" {
		a.Fail(format.Foreign())
	}
	return a.Part(name)
}

// Target gives what a relationship points to as it is written, such as a link's address.
func (p Part) Target(id string) string { return p.targets[id] }

// Linked names the part that a relationship points to, or gives "".
func (p Part) Linked(id string) string {
	target := strings.ReplaceAll(p.targets[id], `\`, "/")
	if target == "" || path.IsAbs(target) {
		return target
	}
	return path.Join(path.Dir(p.Name), target)
}

// Related gives the ids of the relationships of one kind.
func (p Part) Related(kind string) []string { return p.kinds[kind] }

// First names the first related part of a kind, or gives "".
func (p Part) First(kind string) string {
	if ids := p.kinds[kind]; len(ids) > 0 {
		return p.Linked(ids[0])
	}
	return ""
}
