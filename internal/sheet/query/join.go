package query

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"alcove/internal/sheet/table"
)

// SQLite indexes a join's later table by itself, but only on a bare column whose type suits the other side, and never
// for a RIGHT or FULL join. So it is the earlier side that is respelled, and the other cases get an index.

// slowJoin is the most pairs of rows that a join may compare one by one.
const slowJoin = 20_000_000

func note(notes *[]string, format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(*notes, text) {
		*notes = append(*notes, text)
	}
}

// equality rewrites a comparison for sameness of two values that are no literals.
func (r *rewriter) equality(n *node, a, b operand) {
	if left, right := r.lists[a.node], r.lists[b.node]; len(left) > 1 && len(left) == len(right) && left[0].node != a.node && right[0].node != b.node {
		for i := range left {
			r.comparison(n, []operand{left[i], right[i]})
		}
		return
	}
	earlier, later := a, b
	if r.latestTable(a.node) > r.latestTable(b.node) {
		earlier, later = b, a
	}

	if how := r.match(earlier.meaning, later.meaning); how.applies {
		r.enclose(earlier.node, how.earlier)
		r.enclose(later.node, how.later)
	} else {
		r.withValues(a, []operand{b}, n.op)
	}
	if n.op == "!=" || n.op == "<>" || n.negated || r.latestTable(earlier.node) == r.latestTable(later.node) || r.latestTable(earlier.node) == 0 {
		return
	}
	collation := r.collationFor(a, b)
	if t := r.onlyTable(later.node); t != nil && t.stored != nil && (t.keptWhole || !r.isBare(later.node)) {
		if !r.isBare(later.node) {
			r.wrap(earlier.node, "+(", ")") // without a column's affinity, which an index on an expression lacks
		}
		note(&r.indexes, "%s((%s) COLLATE %s)", quoteName(t.stored.Table), r.unqualified(later.node), collation)
	}
}

// matching is the calls, each with a %s for its value, that make the two sides of a comparison meet.
type matching struct {
	earlier, later string
	applies        bool
	// differs is set if SQLite's own conversion between a number and a text would not do.
	differs bool
}

func (r *rewriter) enclose(n *node, call string) {
	if before, after, ok := strings.Cut(call, "%s"); ok {
		r.wrap(n, before, after)
	}
}

func isCode(m meaning) bool {
	return m.kind == number || m.kind == text || m.kind == date && m.column != nil && m.column.Compact
}

func (r *rewriter) match(a, b meaning) matching {
	from, to := a.keyColumn(), b.keyColumn()
	if how := cmp.Or(r.matchAmounts(a, b), matchDays(a, b)); how.applies {
		return how
	}
	switch {
	case from == nil || to == nil || !isCode(a) || !isCode(b) || from.Doubt != "" || to.Doubt != "":
	case a.kind == b.kind && (a.kind != text || from.owner == to.owner):
		return matching{}
	case (a.kind == date || b.kind == date) && (from.owner == to.owner || !r.sharesCode(from, to)):
		return matching{}
	default:
		t, differs := r.translate(a, b)
		if differs = t.addLookalikes(from, to) || differs; len(t.spellings) == 0 && !differs && a.kind == b.kind {
			return matching{}
		}
		r.db.translations = append(r.db.translations, t)
		call := "translated(%s, " + strconv.Itoa(len(r.db.translations)-1) + ")"
		if a.kind == b.kind && b.column != nil {
			call += " COLLATE " + collationOf(to.Column)
		}
		return matching{earlier: call, applies: true, differs: differs && (a.kind == b.kind || a.kind == date || b.kind == date)}
	}
	// What is computed has no cells to look at, so it is compared by the number that it spells.
	spells := func(m meaning) bool { return m.kind == text || m.kind == unknown }
	switch {
	case spells(a) && b.kind == number:
		return matching{earlier: "code_number(%s)", applies: true}
	case a.kind == number && spells(b):
		return matching{later: "code_number(%s)", applies: true}
	case a.isMixed() && spells(b), b.isMixed() && spells(a):
		return matching{earlier: "code_number(%s)", later: "code_number(%s)", applies: true}
	}
	return matching{}
}

// isMixed tells numbers among texts, as after a UNION or in coalesce(code, 'none').
func (m meaning) isMixed() bool {
	return m.kind == unknown && (len(m.origins) > 1 || len(m.origins) == 1 && meaningOf(m.origins[0]).kind == number)
}

// matchAmounts compares a number with a column of amounts that is stored as text.
func (r *rewriter) matchAmounts(a, b meaning) matching {
	for i, m := range []meaning{a, b} {
		switch c := m.column; {
		case c == nil || m.kind != text || a.kind != number && b.kind != number:
		case c.NoSums != "":
			r.refuse("%s", c.NoSums)
		case c.Amounts && i == 0:
			return matching{earlier: "as_number(%s, '.')", applies: true}
		case c.Amounts:
			return matching{later: "as_number(%s, '.')", applies: true}
		}
	}
	return matching{}
}

// matchDays lets a day stand for all its hours, as it does where a query spells one.
func matchDays(a, b meaning) matching {
	const day = "substr(%s, 1, 10)"
	switch {
	case a.hasHours() && b.isDays():
		return matching{earlier: day, applies: true, differs: true}
	case a.isDays() && b.hasHours():
		return matching{later: day, applies: true, differs: true}
	}
	return matching{}
}

// sharesCode tells dates such as 20260105 that are another table's invoice numbers from dates that are set against counts.
func (r *rewriter) sharesCode(a, b *column) bool {
	other := r.db.codesOf(b)
	return slices.ContainsFunc(r.db.codesOf(a).keys, func(key string) bool { return other.stored[key] != "" })
}

// inSubquery lets a blank be in no list. In SQL one blank, on either side, makes NOT IN fail without a word.
func (r *rewriter) inSubquery(n *node, subject operand, list []operand) {
	subjects := []operand{subject}
	if len(list) > 1 {
		subjects = r.lists[subject.node]
	}
	var names, values, filled []string
	for i, o := range list {
		name := "v" + strconv.Itoa(i)
		value := name
		if len(subjects) == len(list) && subjects[i].node != subject.node || len(list) == 1 {
			how := r.match(subjects[i].meaning, o.meaning)
			r.enclose(subjects[i].node, how.earlier)
			value = strings.Replace(cmp.Or(how.later, "%s"), "%s", name, 1)
			if kinds := []kind{subjects[i].kind, o.kind}; !how.applies && slices.Contains(kinds, date) && slices.Contains(kinds, number) {
				r.refuseDate([]meaning{subjects[i].meaning, o.meaning}[slices.Index(kinds, date)])
			}
		}
		names, values, filled = append(names, name), append(values, value), append(filled, name+" NOTNULL")
	}
	r.wrap(n.args[1], `(WITH "	list"(`+strings.Join(names, ", ")+`) AS `,
		` SELECT `+strings.Join(values, ", ")+` FROM "	list" WHERE `+strings.Join(filled, " AND ")+`)`)
	r.wrap(n, "coalesce(", fmt.Sprintf(", %t)", n.negated))
}

// matchArms gives the rows after INTERSECT or EXCEPT the spelling of those before.
func (r *rewriter) matchArms(first, other armResult) {
	for i := range min(len(first.outputs), len(other.outputs)) {
		how := r.match(other.outputs[i].meaning, first.outputs[i].meaning)
		switch n := other.nodes[i]; {
		case !how.applies:
		case n != nil && n.op == nameNode && how.later == "":
			r.enclose(n, how.earlier)
		default:
			r.refuse("The two sides of INTERSECT or EXCEPT store column %d differently, as a number and a text or as a day and a time. Write it with IN or NOT IN, which match those.", i+1)
		}
	}
}

// joinShared checks a column of USING or NATURAL, where there is no expression to rewrite.
func (r *rewriter) joinShared(earlier meaning, later output, t *scopeTable) {
	how := r.match(earlier, later.meaning)
	from, to := earlier.keyColumn(), later.keyColumn()
	slow := how.applies && earlier.kind == number && (t.optional || t.keptWhole) && from != nil && to != nil && int64(from.owner.Rows)*int64(to.owner.Rows) > slowJoin
	stored := earlier.column != nil && later.column != nil // so that SQLite converts the text by itself
	if how.differs || slow || how.applies && !stored {
		r.refuse("The tables store %s differently, as with leading zeros or a time of day, which USING and NATURAL cannot match. Write ON a.%[1]s = b.%[1]s instead.", table.Quote(later.name))
	}
	if t.keptWhole && t.stored != nil && earlier.column != nil {
		note(&r.indexes, "%s(%s COLLATE %s)", quoteName(t.stored.Table), quoteName(later.column.Name), collationOf(earlier.column.Column))
	}
}

// refuseForeignJoin stops DuckDB's kinds of join, whose first word SQLite would take for an alias before a plain join.
func (r *rewriter) refuseForeignJoin(aliasAt int) {
	word := (&parser{words: r.words, at: aliasAt}).peek
	if among(word(0), " anti semi asof positional ") && among(word(1), " join left ") && word(-1) != "as" {
		r.refuse("SQLite has no %s JOIN. For the rows without a match write WHERE a.x NOT IN (SELECT x FROM b), and for those with one IN.", strings.ToUpper(word(0)))
	}
}

// latestTable gives the number of the last table that an expression reads, or 0.
func (r *rewriter) latestTable(n *node) (latest int) {
	for at := n.first; at <= n.last; at++ {
		if t := r.reads[at]; t != nil {
			latest = max(latest, t.number)
		}
	}
	return latest
}

func (r *rewriter) onlyTable(n *node) (only *scopeTable) {
	for at := n.first; at <= n.last; at++ {
		if t, isName := r.reads[at]; isName && (t == nil || only != nil && t != only) {
			return nil
		} else if isName {
			only = t
		}
	}
	return only
}

// isBare tells a column that stands alone, or with a collation.
func (r *rewriter) isBare(n *node) bool {
	if n.op == "collate" {
		n = n.args[0]
	}
	return n.op == nameNode && strings.Count(r.current(n), "(") == strings.Count(r.asTyped(n), "(")
}

// unqualified gives an expression as an index takes it.
func (r *rewriter) unqualified(n *node) string {
	var words []string
	for at := n.first; at <= n.last; at++ {
		word := r.tokens[r.places[at]]
		if _, isName := r.reads[at+2]; isName && r.words[at+1] == "." {
			word, at = strings.TrimSuffix(word, r.typed[r.places[at]]), at+1
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

// collationFor gives the collation under which SQLite compares two values: the first that is named, or else a column's.
func (r *rewriter) collationFor(a, b operand) string {
	for _, o := range []operand{a, b} {
		text := strings.ToLower(r.current(o.node))
		if at := strings.LastIndex(text, " collate "); at >= 0 {
			if name := strings.FieldsFunc(text[at+len(" collate "):], func(r rune) bool { return r < 'a' || r > 'z' }); len(name) > 0 {
				return name[0]
			}
		}
	}
	switch {
	case a.column != nil && r.isBare(a.node):
		return collationOf(a.column.Column)
	case b.column != nil && r.isBare(b.node):
		return collationOf(b.column.Column)
	}
	return "BINARY"
}

// addIndexes passes over one that cannot be made, since the statement then only takes longer. They must not outlive
// it: SQLite would give a later query's rows in an index's order, and not the file's.
func (db *DB) addIndexes(indexes []string) (drop func() error) {
	for i, on := range indexes {
		_ = db.conn.Exec(fmt.Sprintf(`CREATE INDEX "	index%d" ON %s`, i, on))
	}
	return func() (err error) {
		for i := range indexes {
			err = errors.Join(err, db.conn.Exec(fmt.Sprintf(`DROP INDEX IF EXISTS "	index%d"`, i)))
		}
		return err
	}
}
