package recalc

import (
	"context"
	"slices"

	"alcove/internal/sheet/formula"
)

// Reach is what a formula's references leave unsaid.
type Reach struct {
	// ByText are the cells that it names in a text, with INDIRECT.
	ByText []Area
	// Computed is set if a value decides which cells it reads.
	Computed bool
	// positional is set if its value may change when rows move.
	positional bool
}

// Tracer tells what formulas read in one workbook.
type Tracer struct{ e *engine }

// NewTracer computes only what it needs to follow OFFSET and INDIRECT.
func NewTracer(ctx context.Context, book *Book) Tracer { return Tracer{newEngine(newWork(ctx), book)} }

// Reads gives the cells that a formula reads. If it is not sure, there may be any others.
func (t Tracer) Reads(f *Formula) (areas []Area, reach Reach, sure bool) {
	n := &node{Formula: f}
	t.e.trace(n)
	return n.reads, n.Reach, !n.readsAnything
}

func (e *engine) trace(n *node) {
	if n.reads = n.Inputs; n.Inputs == nil {
		e.siteOf(n).trace(e.tree(n.Text))
	}
}

func (s site) trace(n *formula.Node) {
	if n == nil {
		s.readsAnything = true
		return
	}
	for _, arg := range n.Args {
		s.trace(arg)
	}
	switch n.Kind {
	case formula.Reference, formula.Table:
		s.reads = append(s.reads, s.areasOf(n.Token)...)
	case formula.Operator:
		if n.Text == ":" {
			s.traceResult(n)
		}
	case formula.Function:
		s.traceCall(n)
		fallthrough // it may be a name for a LAMBDA
	case formula.Name:
		if root, inner, defined := s.definition(n.Token); defined {
			inner.trace(root)
		} else if n.Kind == formula.Name {
			s.reads = append(s.reads, s.areasOf(n.Token)...)
		}
	}
}

func (s site) traceCall(n *formula.Node) {
	switch n.Called() {
	case "INDIRECT":
		s.positional, s.ByText = true, append(s.ByText, s.traceResult(n)...)
	case "OFFSET":
		s.positional = true
		s.traceResult(n)
	case "ROW", "CELL", "FORMULATEXT":
		s.positional = true
	case "SUMIF", "AVERAGEIF":
		// The range that is added up takes the shape of the one that is tested.
		if len(n.Args) == 3 {
			if tested, added := s.settled(n.Args[0]), s.settled(n.Args[2]); len(tested.areas) == 1 && len(added.areas) == 1 {
				s.reads = append(s.reads, s.shaped(added, tested).areas...)
			}
		}
	}
}

// traceResult follows a reference that has to be computed.
func (s site) traceResult(n *formula.Node) []Area {
	result := s.settled(n)
	s.Computed = true
	s.reads, s.readsAnything = append(s.reads, result.areas...), s.readsAnything || result.areas == nil && result.Kind != Error
	return result.areas
}

// settled evaluates a part of a formula, after the formulas that it waits for.
func (s site) settled(n *formula.Node) operand {
	for {
		s.missing = nil
		result := s.eval(n)
		if len(s.missing) == 0 {
			return result
		}
		for _, other := range slices.Clone(s.missing) {
			s.solve(other)
		}
	}
}

func (e *engine) markDirty(edit Edit) {
	if len(e.all) == 0 {
		return
	}
	readers := readerIndex{byArea: map[Area]*readers{}, byZone: map[Address][]*readers{}}
	for _, n := range e.all {
		e.trace(n)
		for _, area := range n.reads {
			readers.add(area, n)
		}
		n.forced = edit.Was != nil && n.positional || overlap(n.reads, edit.Added)
		if edit.Removed != nil && !n.forced {
			if old := e.before.nodes[edit.Was(n.At)]; old != nil {
				e.before.trace(old)
				n.forced = overlap(old.reads, edit.Removed)
			}
		}
	}
	e.forget()
	e.set = map[Address]bool{}
	queue := slices.Clone(edit.Set)
	mark := func(n *node) {
		if !n.dirty {
			n.dirty, queue = true, slices.AppendSeq(queue, n.Fills.Each)
		}
	}
	for _, at := range edit.Set {
		if e.set[at] = true; e.nodes[at] != nil {
			e.nodes[at].typed = true
			mark(e.nodes[at])
		}
	}
	for _, n := range e.all {
		if n.forced || n.readsAnything {
			mark(n)
		}
	}
	for ; len(queue) > 0 && e.pacer.Step(e.ctx) == nil; queue = queue[1:] {
		readers.take(queue[0], mark)
	}
}

func overlap(some, others []Area) bool {
	return slices.ContainsFunc(others, func(other Area) bool { return slices.ContainsFunc(some, other.Overlaps) })
}

// readers are the formulas that read one area.
type readers struct {
	area  Area
	nodes []*node
}

// A readerIndex finds the areas that hold a cell. A zone is a block of rows in one column. Tall areas are listed under
// anyZone for their rows, and wide ones under anyZone for their columns.
type readerIndex struct {
	byArea map[Area]*readers
	byZone map[Address][]*readers
}

const zoneRows, maxZones, anyZone = 64, 32, -1

func (x readerIndex) add(area Area, n *node) {
	group := x.byArea[area]
	if group == nil {
		group = &readers{area: area}
		x.byArea[area] = group
		zones := area
		if zones.FirstRow, zones.LastRow = area.FirstRow/zoneRows, area.LastRow/zoneRows; zones.LastRow-zones.FirstRow > maxZones {
			zones.FirstRow, zones.LastRow = anyZone, anyZone
		}
		if zones.LastColumn-zones.FirstColumn > maxZones {
			zones.FirstColumn, zones.LastColumn = anyZone, anyZone
		}
		for zone := range zones.Each {
			x.byZone[zone] = append(x.byZone[zone], group)
		}
	}
	group.nodes = append(group.nodes, n)
}

// take visits the formulas that read a cell, and forgets them.
func (x readerIndex) take(at Address, visit func(*node)) {
	for _, row := range [...]int{at.Row / zoneRows, anyZone} {
		for _, column := range [...]int{at.Column, anyZone} {
			zone := Address{at.Sheet, row, column}
			if groups := x.byZone[zone]; len(groups) > 0 {
				x.byZone[zone] = slices.DeleteFunc(groups, func(group *readers) bool {
					if group.area.Overlaps(at.Area()) {
						for _, n := range group.nodes {
							visit(n)
						}
						group.nodes = nil
					}
					return group.nodes == nil
				})
			}
		}
	}
}
