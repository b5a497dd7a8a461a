package query

import (
	"slices"
	"strings"
)

// armResult is one arm of a query, once it is rewritten.
type armResult struct {
	scope   *scope
	outputs []output
	nodes   []*node  // of each output; nil for one that a star gave
	texts   []string // an expression for each output
}

// query rewrites a statement or a subquery, and gives the outputs of each arm and of the whole.
func (r *rewriter) query(q *query, outer *scope, window bool) (arms []armResult, whole []output) {
	with := &scope{outer: outer, common: map[string][]output{}}
	for _, common := range q.with {
		with.common[common.name] = nil // to a recursive arm its columns are unknown
		_, outputs := r.query(common.inner, with, false)
		for i := range min(len(outputs), len(common.names)) {
			outputs[i].name = common.names[i]
		}
		with.common[common.name] = outputs
	}
	for _, a := range q.arms {
		arms = append(arms, r.arm(a, with, outer == nil))
	}
	for i, a := range q.arms {
		if a.matched {
			r.matchArms(arms[0], arms[i])
		}
	}
	whole = slices.Clone(arms[0].outputs)
	for i := range whole {
		for _, other := range arms[1:] {
			if i < len(other.outputs) {
				whole[i].meaning = whole[i].either(other.outputs[i].meaning)
			} else {
				whole[i].meaning = whole[i].either(meaning{})
			}
		}
		if q.distinct {
			r.use(whole[i].meaning)
		}
	}
	for _, term := range q.order {
		if at := r.outputAt(term.node, whole); len(arms) > 1 && at >= 0 {
			r.use(whole[at].meaning)
		} else if len(arms) == 1 {
			r.orderBy(term, arms[0], window)
		}
	}
	return arms, whole
}

func (r *rewriter) arm(a *arm, outer *scope, top bool) armResult {
	s := &scope{outer: outer}
	shared := slices.Clone(a.using)
	for _, from := range a.sources {
		s.tables = append(s.tables, r.source(from, outer))
	}
	for i, t := range s.tables {
		for _, o := range t.outputs {
			earlier := (&scope{tables: s.tables[:i]}).resolve("", o.name)
			if earlier.kind != unknown && (a.natural || slices.Contains(a.using, o.name)) {
				shared = append(shared, o.name)
				r.use(earlier.either(o.meaning))
				r.joinShared(earlier, o, t)
			}
		}
	}
	result := armResult{scope: s}
	var aliases []output
	for _, it := range a.results {
		if it.op == starNode {
			r.star(it.node, &result, shared, top)
			continue
		}
		o := output{name: it.alias}
		if it.op == nameNode && a.selects && (r.options.AsWritten || !top) {
			o.meaning = s.resolve(it.qualifier, nameOf(r.words[it.at]))
			r.show(o.meaning)
			r.computes = true
		} else {
			o.meaning = r.expression(it.node, s)
		}
		result.texts = append(result.texts, r.current(it.node))
		switch typed := r.asTyped(it.node); {
		case it.alias != "":
			aliases = append(aliases, o)
		case it.op == nameNode:
			o.name = nameOf(r.words[it.at])
		case a.selects && !top: // its text is its name, and that may have changed
			r.wrap(it.node, "", " AS "+quoteName(typed))
			o.name = strings.ToLower(typed)
		}
		result.outputs, result.nodes = append(result.outputs, o), append(result.nodes, it.node)
	}
	s.aliases = aliases
	for _, it := range a.others {
		if at := r.outputAt(it.node, result.outputs); it.clause == "group" && it.op == literalNode && at >= 0 {
			r.use(result.outputs[at].meaning)
		} else {
			r.expression(it.node, s)
		}
	}
	return result
}

func (r *rewriter) source(from *source, outer *scope) *scopeTable {
	r.opened++
	t := &scopeTable{source: from, number: r.opened}
	if from.alias != "" {
		t.spelled = r.typed[r.places[from.aliasAt]]
		r.refuseForeignJoin(from.aliasAt)
	} else if from.name != "" {
		t.spelled = r.typed[r.places[from.at]]
	}
	common, isCommon := outer.commonTable(from.name)
	switch stored := r.db.tables[from.name]; {
	case from.inner != nil:
		arms, outputs := r.query(from.inner, outer, false)
		if t.outputs = outputs; !from.inner.arms[0].selects && from.name == "" { // joins in brackets
			for _, joined := range arms[0].scope.tables {
				t.outputs = append(t.outputs, joined.outputs...)
			}
		}
	case isCommon:
		t.outputs = slices.Clone(common)
	case stored != nil:
		t.stored = stored
		if !slices.Contains(r.tables, stored) {
			r.tables = append(r.tables, stored)
		}
		for _, c := range stored.columns {
			t.outputs = append(t.outputs, output{strings.ToLower(c.Name), meaningOf(c)})
		}
	}
	for i := range t.outputs {
		o := &t.outputs[i]
		if o.via = t; from.optional && o.blank == nil {
			o.blank = o.column
		}
	}
	return t
}

// star adds the columns that * stands for. One that a join shares comes once.
func (r *rewriter) star(n *node, result *armResult, shared []string, top bool) {
	for i, t := range result.scope.tables {
		for _, o := range t.outputs {
			repeated := i > 0 && slices.Contains(shared, o.name) && (&scope{tables: result.scope.tables[:i]}).resolve("", o.name).via != nil
			if n.qualifier == t.called() && n.qualifier != "" || n.qualifier == "" && !repeated {
				result.outputs, result.nodes = append(result.outputs, o), append(result.nodes, nil)
				result.texts = append(result.texts, t.reference(o))
				if top {
					r.show(o.meaning)
				}
			}
		}
	}
}
