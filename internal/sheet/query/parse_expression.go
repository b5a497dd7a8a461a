package query

import "slices"

// precedence is SQLite's, from the loosest.
var precedence = map[string]int{
	"or": 1, "and": 2,
	"=": 4, "==": 4, "!=": 4, "<>": 4, "is": 4, "in": 4, "like": 4, "glob": 4, "regexp": 4, "match": 4, "between": 4, "isnull": 4, "notnull": 4, "not": 4,
	"<": 5, "<=": 5, ">": 5, ">=": 5, "escape": 6, "&": 7, "|": 7, "<<": 7, ">>": 7, "+": 8, "-": 8, "*": 9, "/": 9, "%": 9,
	"||": 10, "->": 10, "->>": 10, "collate": 11,
}

const notPrecedence, signPrecedence = 3, 11

// expression parses the operators that bind tighter than the floor.
func (p *parser) expression(floor int) *node {
	left := p.operand()
	for level := precedence[p.word()]; level > floor; level = precedence[p.word()] {
		n := &node{first: left.first, negated: p.take("not"), args: []*node{left}}
		n.at = p.at
		n.op = p.next()
		switch n.op {
		case "isnull", "notnull", "null":
			n.op = "isnull"
		case "collate":
			p.at++
		case "between":
			n.args = append(n.args, p.expression(level))
			p.take("and")
			n.args = append(n.args, p.expression(level))
		case "is":
			n.negated = p.take("not")
			if p.take("distinct") && p.take("from") {
				n.negated = !n.negated
			}
			fallthrough
		default:
			n.args = append(n.args, p.expression(level))
		}
		left = p.ended(n)
	}
	return left
}

func (p *parser) ended(n *node) *node {
	n.last = min(p.at, len(p.words)) - 1
	for _, arg := range n.args {
		arg.parent = n
	}
	return n
}

func (p *parser) operand() *node {
	n := &node{op: nameNode, first: min(p.at, len(p.words)-1), at: min(p.at, len(p.words)-1)}
	switch word := p.next(); {
	case word == "":
		n.op = literalNode
	case word == "(":
		n.op, n.inner = groupNode, p.bracketed("arguments")
	case word == "*":
		n.op = starNode
	case word == "not":
		n.op, n.args = word, []*node{p.expression(notPrecedence)}
	case word == "-" || word == "+" || word == "~":
		n.op, n.args = unaryNode, []*node{p.expression(signPrecedence)}
	case word == "case":
		p.cases(n)
	case isText(word) && p.word() != "." || word == "null" || '0' <= word[0] && word[0] <= '9' || word[0] == '.':
		n.op = literalNode
	case p.take("("):
		n.op, n.inner = callNode, p.bracketed("arguments")
		p.windows(n)
	default:
		for p.take(".") {
			n.qualifier, n.at = nameOf(p.peek(-2)), min(p.at, len(p.words)-1)
			if p.next() == "*" {
				n.op = starNode
			}
		}
	}
	return p.ended(n)
}

// cases makes an argument of each part of a CASE. The word before each says which part it is.
func (p *parser) cases(n *node) {
	n.op = "case"
	if p.word() != "when" {
		n.args = append(n.args, p.expression(0))
	}
	for p.take("when", "then", "else") {
		n.args = append(n.args, p.expression(0))
	}
	p.take("end")
}

func (p *parser) windows(n *node) {
	for slices.Contains([]string{"filter", "over"}, p.word()) {
		switch {
		case p.peek(1) == "(":
			p.at += 2
			n.windows = append(n.windows, p.bracketed(""))
		case p.word() == "over" && !slices.Contains([]string{"", ",", ")", "from"}, p.peek(1)):
			p.at += 2
		default: // an alias
			return
		}
	}
}
