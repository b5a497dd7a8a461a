package recalc

import (
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"alcove/internal/sheet/formula"
)

// fillTime spares a reader on a slow machine the wait for all of maxWork.
const fillTime = 20 * time.Second

// Fill computes the formulas that store no value, or all of them if the stored values may be stale. It leaves out those
// that it cannot compute, whose stored values then feed the others. It gives Unknown where a stored and a computed value
// differ and either could be wrong, and for all that rests on such a cell.
func Fill(ctx context.Context, book *Book, stale bool) (map[Address]Value, error) {
	limited, cancel := context.WithTimeout(ctx, fillTime)
	defer cancel()
	e := newEngine(newWork(limited), book)
	e.stale, e.computed = stale, make(map[Address]Value, len(e.nodes))
	for _, n := range e.all {
		if e.isOpen(n) {
			e.solve(n)
		}
	}
	var disputed []Address
	for at, value := range e.computed {
		if value.Kind == Unknown {
			disputed = append(disputed, at)
		}
	}
	if disputed != nil {
		e.work = newWork(ctx)
		e.markDirty(Edit{Set: disputed})
		for at, n := range e.nodes {
			if n.dirty {
				e.computed[at] = unknown
			}
		}
	}
	return e.computed, ctx.Err()
}

// weigh chooses between a formula's computed and stored values.
func (e *engine) weigh(n *node) {
	var values []Value
	for at := range n.Fills.Each {
		value, stored := n.valueAt(at), e.Stored(at)
		isFiller := stored.Kind == Unknown || stored.Kind <= Text && stored.Number == 0 && stored.Text == ""
		switch {
		case value.Kind == Unknown:
			values = append(values, stored)
			continue
		case agree(value, stored, n.isRough) && (n.isRough || math.Abs(value.Number-stored.Number) <= 1e-12*max(math.Abs(value.Number), 1)):
			value = stored
		case !isFiller && !e.siteOf(n).isArithmetic(e.tree(n.Text)):
			value = unknown
		}
		e.computed[at], values = value, append(values, value)
	}
	n.values = values
}

var plainFunctions = strings.Fields("SUM AVERAGE MIN MAX COUNT ABS ROUND TODAY NOW")

// isArithmetic reports whether a formula is so plain that its computed value outranks a stored one.
func (s site) isArithmetic(n *formula.Node) bool {
	switch {
	case n == nil, n.Kind == formula.String,
		n.Kind == formula.Operator && strings.ContainsAny(n.Text, "=<>&"),
		n.Kind == formula.Function && !slices.Contains(plainFunctions, n.Called()):
		return false
	case n.Kind == formula.Name:
		if root, inner, defined := s.definition(n.Token); defined {
			return inner.isArithmetic(root)
		}
	}
	return !slices.ContainsFunc(n.Args, func(arg *formula.Node) bool { return !s.isArithmetic(arg) })
}
