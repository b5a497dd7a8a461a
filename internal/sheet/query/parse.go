package query

import (
	"slices"
	"strings"
)

// SQLite has accepted a statement before it is parsed here, so this parser finds its structure and checks nothing.

// node is an expression, over the words from first to last.
type node struct {
	op          string // an operator or keyword, or one of the kinds below
	at          int    // the word of the operator, the name or the literal
	first, last int
	args        []*node
	parent      *node
	qualifier   string
	negated     bool   // NOT IN, IS NOT and the like
	inner       *query // a subquery, or a call's arguments
	windows     []*query
}

const (
	nameNode    = "name"
	starNode    = "star"
	literalNode = "literal"
	callNode    = "call"
	groupNode   = "group" // in brackets
	unaryNode   = "unary"
)

// query is a whole statement or whatever stands in a pair of brackets.
type query struct {
	with     []*source
	arms     []*arm // the parts of a compound
	order    []*item
	distinct bool // it merges equal rows
}

type arm struct {
	selects bool // otherwise it is a list of expressions
	results []*item
	sources []*source
	others  []*item // of WHERE, ON, GROUP BY and the rest
	using   []string
	natural bool
	end     int  // the last word of its results
	matched bool // it follows INTERSECT or EXCEPT
}

type item struct {
	*node
	clause, alias string
	nulls         bool // it says where NULLs sort
}

type source struct {
	name, alias string
	at, aliasAt int
	names       []string // those that a WITH gives its columns
	inner       *query
	optional    bool // the far side of an outer join
	keptWhole   bool // the far side of a RIGHT or FULL join
}

type parser struct {
	words []string // the significant tokens, in lower case
	at    int
}

func (p *parser) word() string { return p.peek(0) }

func (p *parser) peek(ahead int) string {
	if at := p.at + ahead; at >= 0 && at < len(p.words) {
		return p.words[at]
	}
	return ""
}

func (p *parser) take(options ...string) bool {
	found := slices.Contains(options, p.word())
	if found {
		p.at++
	}
	return found
}

func (p *parser) next() string {
	p.at++
	return p.peek(-1)
}

func (p *parser) closed() bool { return p.word() == ")" || p.word() == "" }

// bracketed parses up to and with the closing bracket.
func (p *parser) bracketed(clause string) *query {
	q := p.query(clause)
	p.take(")")
	return q
}

// query parses up to a closing bracket. What comes before any keyword belongs to the given clause.
func (p *parser) query(clause string) *query {
	a := &arm{}
	q := &query{arms: []*arm{a}}
	if p.take("with") {
		p.commonTables(q)
	}
	optional, keptWhole := false, false
	for opens := clause != ""; !p.closed(); {
		switch word := p.word(); {
		case p.take("union", "intersect", "except"):
			q.distinct = !p.take("all") || q.distinct
			a = &arm{matched: word != "union"}
			q.arms = append(q.arms, a)
		case p.take("distinct"):
			q.distinct = true
		case p.take("all"):
		case p.take("select", "from", "where", "having", "limit", "on", "join", "values"):
			clause, opens = strings.Replace(word, "join", "from", 1), true
			a.selects = a.selects || word == "select"
		case p.peek(1) == "by" && p.take("group", "order", "partition"):
			p.at++
			clause, opens = word, true
		case p.take("using"):
			a.using = append(a.using, p.nameList()...)
		case p.take(","):
			clause, opens = strings.Replace(clause, "on", "from", 1), clause != "window"
		case opens && clause == "from":
			a.sources = append(a.sources, p.source(optional, keptWhole))
			opens, optional, keptWhole = false, false, false
		case opens:
			p.item(q, a, clause)
			opens = false
		case p.take("("): // of a named window
			a.others = append(a.others, &item{node: &node{op: groupNode, inner: &query{arms: []*arm{{}}}, windows: []*query{p.bracketed("")}}})
		default:
			optional, a.natural = optional || word == "left" || word == "full", a.natural || word == "natural"
			keptWhole = keptWhole || word == "right" || word == "full"
			if p.next() == "window" {
				clause = "window"
			}
		}
	}
	return q
}

func (p *parser) commonTables(q *query) {
	p.take("recursive")
	for more := true; more && !p.closed(); more = p.take(",") {
		s := &source{name: nameOf(p.next())}
		s.names = p.nameList()
		for p.take("as", "not", "materialized") {
			continue
		}
		if p.take("(") {
			s.inner = p.bracketed("")
			q.with = append(q.with, s)
		}
	}
}

func (p *parser) nameList() (names []string) {
	if !p.take("(") {
		return nil
	}
	for !p.closed() {
		if word := p.next(); word != "," {
			names = append(names, nameOf(word))
		}
	}
	p.take(")")
	return names
}

func (p *parser) source(optional, keptWhole bool) *source {
	s := &source{optional: optional, keptWhole: keptWhole}
	if p.take("(") {
		s.inner = p.bracketed("from")
	} else {
		if p.peek(1) == "." { // after the name of the database
			p.at += 2
		}
		s.at = p.at
		s.name = nameOf(p.next())
		if p.take("(") { // a function that gives rows
			s.inner = p.bracketed("arguments")
		}
	}
	s.alias = p.alias()
	s.aliasAt = p.at - 1
	return s
}

// afterAlias are the words that can follow a result or a table, and so are no alias.
const afterAlias = " , ) from where group having order limit union intersect except window on using join left right full inner cross natural indexed not "

func (p *parser) alias() string {
	if p.take("as") || p.word() != "" && !strings.Contains(afterAlias, " "+p.word()+" ") {
		return nameOf(p.next())
	}
	return ""
}

func (p *parser) item(q *query, a *arm, clause string) {
	it := &item{node: p.expression(0), clause: clause}
	switch clause {
	case "select", "arguments":
		it.alias = p.alias()
		a.results, a.end = append(a.results, it), p.at-1
	case "order":
		p.take("asc", "desc")
		it.nulls = p.word() == "nulls"
		q.order = append(q.order, it)
	default:
		a.others = append(a.others, it)
	}
}
