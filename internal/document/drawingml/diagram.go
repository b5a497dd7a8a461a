package drawingml

import (
	"cmp"
	"slices"

	"alcove/internal/document/officezip"
	"alcove/internal/document/prose"
)

// WriteDiagram writes the text of a SmartArt graphic as the nested list that it is drawn from.
func WriteDiagram(to *prose.Story, archive *officezip.Archive, name string) {
	var model *node
	if !archive.Try(func() { model = archive.Tree(name) }) {
		to.Add("[diagram, not read]")
		return
	}
	links := slices.Collect(model.Child("cxnLst").All("cxn"))
	order := func(link *node) int { return officezip.Number(link.Attr("srcOrd"), 0, prose.MaxStart) }
	slices.SortStableFunc(links, func(a, b *node) int { return cmp.Compare(order(a), order(b)) })
	below, isBelow := map[string][]string{}, map[string]bool{}
	for _, link := range links {
		if cmp.Or(link.Attr("type"), "parOf") == "parOf" {
			below[link.Attr("srcId")], isBelow[link.Attr("destId")] = append(below[link.Attr("srcId")], link.Attr("destId")), true
		}
	}
	unwritten := map[string]*node{}
	for point := range model.Child("ptLst").All("pt") {
		unwritten[point.Attr("modelId")] = point
	}
	var write func(id string, depth, calls int)
	write = func(id string, depth, calls int) {
		point := unwritten[id]
		if point == nil || calls > officezip.MaxDepth {
			return
		}
		delete(unwritten, id)
		if text := (Text{}).Line(to, point.Child("t")); text != "" {
			to.Add(prose.Indent(depth) + "- " + text)
			depth++
		}
		for _, child := range below[id] {
			write(child, depth, calls+1)
		}
	}
	to.Add("[Diagram]")
	// The second pass finds any that no root leads to.
	for _, rootsOnly := range []bool{true, false} {
		for point := range model.Child("ptLst").All("pt") {
			if id := point.Attr("modelId"); !rootsOnly || !isBelow[id] {
				write(id, 0, 0)
			}
		}
	}
}
