package query

import (
	"github.com/ncruces/go-sqlite3"
)

var quoteName, quoteText = sqlite3.QuoteIdentifier, func(text string) string { return sqlite3.Quote(text) }

// operand is an expression with its meaning.
type operand struct {
	*node
	meaning
}

func (r *rewriter) expression(n *node, s *scope) meaning {
	for _, window := range n.windows {
		r.query(window, s, true)
	}
	var args []operand
	for _, arg := range n.args {
		args = append(args, operand{arg, r.expression(arg, s)})
	}
	switch n.op {
	case nameNode:
		m := r.use(s.resolve(n.qualifier, nameOf(r.words[n.at])))
		r.reads[n.at] = m.via
		if word := r.words[n.at]; m.kind == unknown && (word == "true" || word == "false") {
			return meaning{kind: number, literal: true}
		} else if word == "current_date" || word == "current_timestamp" {
			return meaning{kind: date}
		}
		return m
	case literalNode:
		return literalMeaning(r.words[n.at])
	case groupNode:
		return r.group(n, s)
	case callNode:
		return r.call(n, r.list(n, s))
	case "case":
		m := r.cases(args)
		r.keepCollation(n, m)
		return m
	case "collate":
		return meaning{kind: args[0].kind, odd: args[0].odd}
	case unaryNode:
		return r.signed(n, args[0])
	case "+", "-":
		return r.addition(n, args[0], args[1])
	case "*", "/", "%":
		return r.product(n, args[0], args[1])
	case "||":
		r.blankAsEmpty(args[0])
		r.blankAsEmpty(args[1])
		return meaning{kind: text}
	case "->", "->>", "escape", starNode:
		return meaning{}
	case "and", "or", "not", "&", "|", "<<", ">>":
	default:
		r.comparison(n, args)
	}
	return meaning{kind: number}
}

func literalMeaning(word string) meaning {
	switch {
	case word == "null":
		return meaning{kind: nothing, literal: true}
	case isText(word):
		return meaning{kind: text, literal: true}
	}
	return meaning{kind: number, literal: true}
}

// list rewrites what stands in a pair of brackets, and gives the expressions there, or a subquery's results.
func (r *rewriter) list(n *node, s *scope) (list []operand) {
	arms, outputs := r.query(n.inner, s, !n.inner.arms[0].selects)
	if n.inner.arms[0].selects {
		for _, o := range outputs {
			if n.op != callNode { // EXISTS looks at no value
				r.use(o.meaning)
			}
			o.via, o.literal = nil, false
			list = append(list, operand{n, o.meaning})
		}
		return list
	}
	for i, o := range arms[0].outputs {
		if arms[0].nodes[i] != nil {
			list = append(list, operand{arms[0].nodes[i], o.meaning})
		}
	}
	return list
}

func (r *rewriter) group(n *node, s *scope) meaning {
	list := r.list(n, s)
	r.lists[n] = list
	if len(list) == 1 {
		m := list[0].meaning
		m.literal = false
		return m
	}
	return meaning{}
}

func (r *rewriter) cases(args []operand) meaning {
	var results []operand
	for _, arg := range args {
		switch r.words[arg.first-1] {
		case "then", "else":
			results = append(results, arg)
		case "when":
			if r.words[args[0].first-1] == "case" && arg.literal {
				r.matchLiteral(args[0].meaning, arg, "=")
			}
		}
	}
	return r.choice(results)
}

// choice gives the meaning of a value that is one of several. A 0 that stands in for a time does not make it unknown.
func (r *rewriter) choice(options []operand) meaning {
	m := meaning{kind: nothing}
	for _, option := range options {
		if option.kind == duration {
			m = option.meaning
		}
	}
	for _, option := range options {
		if m.kind == duration && option.literal && (option.kind == text || r.words[option.at] == "0") || option.kind == text && option.literal && m.kind == date {
			continue
		}
		m = m.either(option.meaning)
	}
	m.via, m.literal = nil, false
	return m
}

// blankAsEmpty keeps a blank cell from making a joined text NULL.
func (r *rewriter) blankAsEmpty(o operand) {
	if o.blank != nil && o.op == nameNode {
		r.wrap(o.node, "coalesce(", ", '')")
	}
}

// literalText gives what a literal says, in the case in which it was typed.
func (r *rewriter) literalText(o operand) string {
	token := r.typed[r.places[o.at]]
	if isText(token) {
		return textOf(token)
	}
	if o.op == unaryNode {
		return r.asTyped(o.node)
	}
	return token
}
