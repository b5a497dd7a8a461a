package query

import (
	"slices"
	"strconv"
)

// outputAt gives the result that a term of ORDER BY or GROUP BY names by its number or alias, or -1.
func (r *rewriter) outputAt(n *node, outputs []output) int {
	if n.op == "collate" {
		n = n.args[0]
	}
	if place, err := strconv.Atoi(r.words[n.at]); n.op == literalNode && err == nil && place <= len(outputs) {
		return place - 1
	}
	if n.op != nameNode || n.qualifier != "" {
		return -1
	}
	return slices.IndexFunc(outputs, func(o output) bool { return o.name == nameOf(r.words[n.at]) })
}

// orderBy sorts what has no value last, either way, so that the first row is really the least or the greatest.
func (r *rewriter) orderBy(term *item, a armResult, window bool) {
	var m meaning
	var value string
	if at := r.outputAt(term.node, a.outputs); at < 0 || window {
		m = r.expression(term.node, a.scope)
		value = r.current(term.node)
	} else {
		m, value = r.use(a.outputs[at].meaning), a.texts[at]
	}
	if m.column != nil && m.column.NoSums != "" {
		r.refuse("%s", m.column.NoSums)
	}
	reader := map[kind]string{number: "as_number", date: "as_date", duration: "as_seconds"}[m.kind]
	switch {
	case window:
		r.ordered(term.node, m)
	case term.nulls || value == "":
	case m.odd && m.kind == text:
		r.wrap(term.node, "as_number("+value+", '.') IS NULL, ", "")
	case m.odd && reader != "":
		r.wrap(term.node, reader+"("+value+") IS NULL, ", "")
	case m.blank != nil && reader != "":
		r.wrap(term.node, "("+value+") IS NULL, ", "")
	}
}
