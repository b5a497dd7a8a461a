package query

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/platform/xslices"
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

	opened             int                 // how many tables the scopes have had so far
	reads              map[int]*scopeTable // by the word of a column's name
	indexes            []string
	matched, unmatched []string // notes on the values of joined columns
}

func (db *DB) rewrite(p *plan, tokens []string, options Options) error {
	r := &rewriter{db: db, options: options, places: significant(tokens), typed: tokens, tokens: slices.Clone(tokens), lists: map[*node][]operand{}}
	r.reads, db.translations = map[int]*scopeTable{}, nil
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
	p.sql, p.notes, p.indexes = strings.Join(r.tokens, ""), r.notes(), r.indexes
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
			notes = append(notes, r.about(t, note))
		}
		if t.Doubt != "" && t.DoubtedLabel == "" {
			notes = append(notes, r.about(t, t.Doubt))
		}
	}
	for _, c := range r.columns {
		for _, note := range c.Notes {
			notes = append(notes, r.about(c.owner, note))
		}
		if c.Doubt != "" && !r.options.Shown { // what is only copied into a letter needs no reading
			notes = append(notes, r.about(c.owner, table.Quote(c.Name)+" is shown as it is written; compute nothing from it. "+c.Doubt))
		}
	}
	// A short result keeps only its first notes, so those that tell of missing rows or matches come before the rest.
	urgent := func(note string) bool {
		return strings.Contains(note, onlyOneSheet) || strings.Contains(note, table.ColumnsDiffer)
	}
	return slices.Concat(r.unmatched, xslices.Filter(notes, urgent), slices.DeleteFunc(notes, urgent), r.matched)
}

// about starts a message with its table, where the statement has several.
func (r *rewriter) about(t *stored, message string) string {
	if len(r.tables) < 2 {
		return message
	}
	return table.Quote(t.title()) + ": " + message
}

// checkRows refuses work on a table whose rows are in doubt.
func (r *rewriter) checkRows() {
	for _, t := range r.tables {
		named := slices.ContainsFunc(r.words, func(word string) bool { return isText(word) && strings.EqualFold(textOf(word), t.DoubtedLabel) })
		if t.Doubt != "" && (t.DoubtedLabel == "" && r.computes || t.DoubtedLabel != "" && r.sumsRows && !named) {
			r.refuse("%s", r.about(t, t.Doubt))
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
			r.refuse("%s", r.about(c.owner, c.Doubt))
		}
	}
	return m
}

// asTyped gives an expression as the statement had it.
func (r *rewriter) asTyped(n *node) string {
	return strings.Join(r.typed[r.places[n.first]:r.places[n.last]+1], "")
}
