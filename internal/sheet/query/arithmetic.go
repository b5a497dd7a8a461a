package query

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ncruces/go-sqlite3"

	"alcove/internal/sheet/table"
)

// guard wraps a value in one of the functions that stop at a cell that does not fit.
func (r *rewriter) guard(o operand, function string) {
	about := ", -1"
	if o.column != nil {
		about = fmt.Sprintf(", %d", r.db.numberOf(o.column))
	}
	r.wrap(o.node, function+"(", about+")")
}

// asNumber makes sure that a value in arithmetic is a number.
func (r *rewriter) asNumber(o operand) {
	switch {
	case o.kind == date:
		r.refuse("%s holds dates, which arithmetic does not work on. For days between two use julianday(a) - julianday(b), and for a later day date(%[1]s, '+7 days').", o.name())
	case o.kind == duration:
		r.refuse("%s holds times, and here a number is needed. Use hours(%[1]s), minutes(%[1]s) or seconds(%[1]s).", o.name())
	case o.column != nil && o.column.NoSums != "":
		r.refuse("%s", o.column.NoSums)
	case o.odd || !o.isNumber() && o.kind != nothing:
		r.guard(o, "need_number")
	}
}

// asSpan turns a computed number of seconds into a time.
func (r *rewriter) asSpan(n *node, short bool) meaning {
	r.wrap(n, "time_of(", fmt.Sprintf(", %t) COLLATE %s", short, byLength))
	return meaning{kind: duration, short: short}
}

func (r *rewriter) signed(n *node, o operand) meaning {
	if o.kind == duration {
		r.guard(o, "need_seconds")
		return r.asSpan(n, o.short)
	}
	r.asNumber(o)
	return meaning{kind: number, blank: o.blank, summed: o.summed, literal: o.literal && o.kind == number}
}

func (r *rewriter) addition(n *node, a, b operand) meaning {
	times := a.kind == duration && (b.kind == duration || b.literal && b.kind == text) || b.kind == duration && a.literal && a.kind == text
	for _, o := range []operand{a, b} {
		if times {
			r.guard(o, "need_seconds")
		} else {
			r.asNumber(o)
		}
		if o.summed { // a month without credits has credits of 0
			r.wrap(o.node, "coalesce(", ", 0)")
		}
	}
	m := meaning{kind: number}
	r.set(n.at, fmt.Sprintf(", '%s', ", n.op))
	if a.blank == nil && b.blank == nil || b.literal && !r.isFactor(n) { // a blank plus one is plainly blank
		r.wrap(n, "plus(", ")")
		m.blank = a.blank
	} else {
		r.addBlanks(n, a, b, times)
		if a.blank != nil && b.blank != nil {
			m.blank = a.blank
		}
	}
	if !times {
		return m
	}
	if n.op == "-" {
		r.wrap(n, "need_forward(", ")")
	}
	return r.asSpan(n, a.short && (b.short || b.literal))
}

// isFactor tells whether a sum in brackets is multiplied, as in net * (rate + 1).
func (r *rewriter) isFactor(n *node) bool {
	p := parser{words: r.words, at: n.first}
	before := p.peek(-1) + p.peek(-2)
	p.at = n.last
	after := p.peek(1) + p.peek(2)
	return before == "(*" || before == "(/" || after == ")*" || after == ")/"
}

// addBlanks deals with a blank beside a value, which SQLite would drop together with the value. In two columns that take
// turns, as debit and credit do, a blank is 0. Elsewhere it may as well be unknown, and the query stops there.
func (r *rewriter) addBlanks(n *node, a, b operand, times bool) {
	blank := cmp.Or(b.blank, a.blank)
	problem := fmt.Sprintf("%s is blank in some rows, and a blank may mean 0 or unknown. To count blanks as 0, write coalesce(%s, 0) for it. "+
		"To leave those rows out, add where %[2]s is not null.", table.Quote(blank.Name), table.Quote(blank.Name))
	if a.blank != nil && b.blank != nil && a.blank != b.blank {
		problem = fmt.Sprintf("%s or %s is blank in some rows, and a blank may mean 0 or unknown. To count blanks as 0, write coalesce(%[1]s, 0) and coalesce(%[2]s, 0). "+
			"To leave those rows out, add where %[1]s is not null and %[2]s is not null.", table.Quote(a.blank.Name), table.Quote(b.blank.Name))
		if !times && r.db.takeTurns(a.blank, b.blank) {
			problem = ""
		}
	}
	r.wrap(n, "need_both(", ", "+quoteText(problem)+")")
}

// takeTurns tells whether most rows fill just one of two columns, and each column is sometimes the one.
func (db *DB) takeTurns(a, b *column) (turns bool) {
	if a.owner != b.owner {
		return false
	}
	sql := fmt.Sprintf("SELECT total(a AND NOT b), total(b AND NOT a), total(a AND b) FROM (SELECT known(%s) NOTNULL AS a, known(%s) NOTNULL AS b FROM %s)",
		quoteName(a.Name), quoteName(b.Name), quoteName(a.owner.Table))
	_ = db.guarded(&plan{}, sql, func(row *sqlite3.Stmt) error { // on any failure the blanks stay in doubt
		if row.Step() {
			onlyA, onlyB, both := row.ColumnInt(0), row.ColumnInt(1), row.ColumnInt(2)
			turns = onlyA > 0 && onlyB > 0 && onlyA+onlyB > both
		}
		return nil
	})
	return turns
}

func (r *rewriter) product(n *node, a, b operand) meaning {
	if n.op == "/" && !r.dividesWholes(n) {
		r.set(n.at, " * 1.0 /")
	}
	// A time can be halved, doubled or divided by a count. Times a rate, it would need a unit.
	if a.kind == duration && n.op == "/" {
		r.guard(a, "need_seconds")
		if b.kind == duration {
			r.guard(b, "need_seconds")
			return meaning{kind: number}
		}
		r.asNumber(b)
		return r.asSpan(n, a.short)
	}
	r.asNumber(a)
	r.asNumber(b)
	r.wrap(n, "settled(", ")")
	return meaning{kind: number, blank: cmp.Or(a.blank, b.blank), summed: a.summed && b.blank == nil}
}

// dividesWholes knows age / 10 * 10 and (month + 2) / 3, which rely on whole numbers. Elsewhere 1/2 is a half.
func (r *rewriter) dividesWholes(n *node) bool {
	word := (&parser{words: r.words, at: n.at}).peek
	months := slices.Contains(r.words, "'%m'") || slices.Contains(r.words, "month")
	bands := word(2) == "*" && word(3) == word(1) || word(2) == ")" && word(3) == "*" && word(4) == word(1)
	quarters := months && word(1) == "3" && word(-1) == ")" && (word(-3)+word(-2) == "+2" || word(-3)+word(-2) == "-1")
	return isWhole(word(1)) && (bands || quarters)
}
