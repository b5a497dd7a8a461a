package query

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/sheet/table"
)

// SQLite compares and adds values of any type without complaint, and the answer is wrong. The rewriter follows each
// value from its column through the statement. It mends what has one meaning, refuses what cannot work, and where only
// the rows can tell, wraps the value in a function that stops the query at the first cell that does not fit.

type rewriter struct {
	db      *DB
	options Options
	words   []string // the significant tokens, in lower case
	places  []int    // of the words among the tokens
	typed   []string // the tokens as they were written
	tokens  []string

	tables             []*stored
	columns            []*column
	computes, sumsRows bool
	problems           []string
	lists              map[*node][]operand // what each pair of brackets holds
}

func (db *DB) rewrite(p *plan, tokens []string, options Options) error {
	r := &rewriter{db: db, options: options, places: significant(tokens), typed: tokens, tokens: slices.Clone(tokens), lists: map[*node][]operand{}}
	for _, at := range r.places {
		r.words = append(r.words, strings.ToLower(tokens[at]))
	}
	statement := (&parser{words: r.words}).query("")
	arms, whole := r.query(statement, nil, false)
	r.checkRows()
	if len(r.problems) > 0 {
		return errors.New(strings.Join(r.problems, "\n"))
	}
	p.arms = r.trace(statement, arms, whole, len(p.columns))
	p.sql, p.notes = strings.Join(r.tokens, ""), r.notes()
	if options.Coverage {
		p.notes = append(r.coverage(), p.notes...)
	}
	return nil
}

func (r *rewriter) refuse(format string, args ...any) {
	if problem := fmt.Sprintf(format, args...); !slices.Contains(r.problems, problem) {
		r.problems = append(r.problems, problem)
	}
}

func (r *rewriter) set(word int, text string) { r.tokens[r.places[word]] = text }

func (r *rewriter) wrap(n *node, before, after string) {
	r.set(n.first, " "+before+r.tokens[r.places[n.first]])
	r.set(n.last, r.tokens[r.places[n.last]]+after+" ")
}

// current gives an expression as it stands so far.
func (r *rewriter) current(n *node) string {
	return strings.Join(r.tokens[r.places[n.first]:r.places[n.last]+1], "")
}

func (r *rewriter) notes() (notes []string) {
	for _, t := range r.tables {
		for _, note := range t.Notes {
			if len(r.tables) > 1 {
				note = table.Quote(t.Table) + ": " + note
			}
			notes = append(notes, note)
		}
		if t.Doubt != "" && t.DoubtedLabel == "" {
			notes = append(notes, t.Doubt)
		}
	}
	for _, c := range r.columns {
		if notes = append(notes, c.Notes...); c.Doubt != "" {
			notes = append(notes, table.Quote(c.Name)+" is shown as it is written; compute nothing from it. "+c.Doubt)
		}
	}
	return notes
}

// checkRows refuses work on a table whose rows are in doubt.
func (r *rewriter) checkRows() {
	for _, t := range r.tables {
		named := slices.ContainsFunc(r.words, func(word string) bool { return isText(word) && strings.EqualFold(textOf(word), t.DoubtedLabel) })
		if t.Doubt != "" && (t.DoubtedLabel == "" && r.computes || t.DoubtedLabel != "" && r.sumsRows && !named) {
			r.refuse("%s", t.Doubt)
		}
	}
}

func (r *rewriter) show(m meaning) {
	for _, c := range m.origins {
		if !slices.Contains(r.columns, c) {
			r.columns = append(r.columns, c)
		}
	}
}

// use notes that a value is computed with, and not only shown.
func (r *rewriter) use(m meaning) meaning {
	r.show(m)
	for _, c := range m.origins {
		if r.computes = true; c.Doubt != "" {
			r.refuse("%s", c.Doubt)
		}
	}
	return m
}

// asTyped gives an expression as the statement had it.
func (r *rewriter) asTyped(n *node) string {
	return strings.Join(r.typed[r.places[n.first]:r.places[n.last]+1], "")
}
