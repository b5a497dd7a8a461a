package formula

import (
	"errors"
	"fmt"
	"slices"
)

// Node is a part of a formula's tree. An operator has one or two Args, and an Array has a node for each of its rows.
// The operators that join ranges are the colon, the comma and the space.
type Node struct {
	*Token
	Args []*Node
}

// MaxLength is Excel's limit on a formula's characters, and maxDepth is well above its limit on nesting.
const (
	MaxLength = 8192
	maxDepth  = 200
)

var (
	omitted      = &Token{Kind: Omitted}
	array        = &Token{Kind: Array}
	union        = &Token{Kind: Operator, Text: ","}
	intersection = &Token{Kind: Operator, Text: " "}
	lambdaCall   = &Token{Kind: Function, Text: "LAMBDA"}
)

// Parse gives a formula's tree, whose nodes point into tokens.
func Parse(tokens []Token) (*Node, error) {
	if len(tokens) > MaxLength {
		return nil, errors.New("it is too long")
	}
	p := parser{rest: tokens}
	root := p.list(p.expression(0))
	if p.peek() != nil {
		p.unexpected()
	}
	return root, p.err
}

// Walk visits a node and all below it.
func (n *Node) Walk(visit func(*Node)) {
	visit(n)
	for _, arg := range n.Args {
		arg.Walk(visit)
	}
}

// A parser finds no more tokens after its first error.
type parser struct {
	rest   []Token
	spaced bool // a space stands before the next token
	depth  int
	err    error
}

func (p *parser) peek() *Token {
	for len(p.rest) > 0 && p.rest[0].Kind == Space {
		p.rest, p.spaced = p.rest[1:], true
	}
	if len(p.rest) == 0 || p.err != nil {
		return nil
	}
	return &p.rest[0]
}

func (p *parser) next() *Token {
	token := p.peek()
	p.rest, p.spaced = p.rest[1:], false
	return token
}

func (p *parser) sees(text string) bool {
	token := p.peek()
	return token != nil && token.Text == text
}

func (p *parser) takes(text string) bool { return p.sees(text) && p.next() != nil }

func (p *parser) expect(closing string) {
	switch {
	case p.takes(closing) || p.err != nil:
	case p.peek() == nil:
		p.err = fmt.Errorf("a closing %s is missing", closing)
	default:
		p.unexpected()
	}
}

func (p *parser) unexpected() *Node {
	switch token := p.peek(); {
	case p.err != nil:
	case token == nil:
		p.err = errors.New("it ends where a value should follow")
	case token.Text == ";":
		p.err = errors.New("arguments are separated by commas and decimals by a point, in every language")
	default:
		p.err = fmt.Errorf("%.30s is out of place", token.Prefix+token.Text)
	}
	return &Node{Token: omitted}
}

const (
	percentBinding = 6
	signBinding    = 7 // in Excel, -2^2 is 4
	spaceBinding   = 8
)

func binding(operator string) int {
	switch operator {
	case ":":
		return spaceBinding + 1
	case "%":
		return percentBinding
	case "^":
		return 5
	case "*", "/":
		return 4
	case "+", "-":
		return 3
	case "&":
		return 2
	}
	return 1
}

// expression reads as far as operators bind more tightly than floor.
func (p *parser) expression(floor int) *Node {
	if p.depth++; p.depth > maxDepth && p.err == nil {
		p.err = errors.New("it is nested too deeply")
	}
	left := p.operand()
	for token := p.peek(); token != nil; token = p.peek() {
		switch {
		case token.Kind == Operator && binding(token.Text) > floor:
			if left = (&Node{p.next(), []*Node{left}}); token.Text != "%" {
				left.Args = append(left.Args, p.expression(binding(token.Text)))
			}
			continue
		case p.spaced && floor < spaceBinding && mayBeRange(left.Token) && (mayBeRange(token) || token.Text == "("):
			left = &Node{intersection, []*Node{left, p.expression(spaceBinding)}}
			continue
		}
		break
	}
	p.depth--
	return left
}

func mayBeRange(token *Token) bool {
	return slices.Contains([]Kind{Reference, Name, Table}, token.Kind) || token.Text == ":" || token == intersection ||
		token.Kind == Function && slices.Contains([]string{"INDEX", "OFFSET", "INDIRECT"}, token.Called())
}

func (p *parser) list(left *Node) *Node {
	for p.sees(",") && (mayBeRange(left.Token) || left.Token == union || left.Kind == Error) {
		p.next()
		if right := p.expression(0); mayBeRange(right.Token) || right.Token == union || right.Kind == Error {
			left = &Node{union, []*Node{left, right}}
		} else if p.err == nil {
			p.err = errors.New("a comma is out of place")
		}
	}
	return left
}

func (p *parser) operand() *Node {
	switch token := p.peek(); {
	case token == nil:
	case token.Text == "-" || token.Text == "+":
		return &Node{p.next(), []*Node{p.expression(signBinding)}}
	case p.takes("("):
		inner := p.list(p.expression(0))
		p.expect(")")
		return inner
	case p.takes("{"):
		return p.array()
	case token.Kind == Function:
		call := &Node{p.next(), p.arguments()}
		for call.Called() == "LAMBDA" && p.sees("(") {
			call = &Node{lambdaCall, append(p.arguments(), call)}
		}
		return call
	case token.Kind != Operator && token.Kind != Mark:
		return &Node{Token: p.next()}
	}
	return p.unexpected()
}

func (p *parser) arguments() (args []*Node) {
	if p.expect("("); p.takes(")") {
		return nil
	}
	for more := true; more; more = p.takes(",") {
		if p.sees(",") || p.sees(")") {
			args = append(args, &Node{Token: omitted})
		} else {
			args = append(args, p.expression(0))
		}
	}
	p.expect(")")
	return args
}

func (p *parser) array() *Node {
	rows := &Node{Token: array}
	for more := true; more; more = p.takes(";") {
		row := &Node{Token: array}
		for more := true; more; more = p.takes(",") {
			item := p.operand()
			constant := item
			if len(item.Args) == 1 && item.Kind == Operator {
				constant = item.Args[0]
			}
			if !slices.Contains([]Kind{Number, String, Bool, Error}, constant.Kind) && p.err == nil {
				p.err = errors.New("braces may hold only numbers and texts")
			}
			row.Args = append(row.Args, item)
		}
		if rows.Args = append(rows.Args, row); len(row.Args) != len(rows.Args[0].Args) && p.err == nil {
			p.err = errors.New("the rows in braces differ in length")
		}
	}
	p.expect("}")
	return rows
}
