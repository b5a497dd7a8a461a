package query

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"alcove/internal/sheet/table"
)

// One file stores a code as the number 721, and another as the text 00721. This file finds which values of two columns
// stand for the same thing, so that one side of a join can be given the other's spelling.

// codes are the values of a column that spell numbers, by the plain spelling of those.
type codes struct {
	keys   []string // in the order of the rows
	stored map[string]string
	twins  map[string]string // a second spelling, which makes the column's codes more than their numbers
	words  map[string]bool   // the other values, folded
	// lookalikes are the values that only look like ASCII, by a curly apostrophe or a no-break space, and how they fold.
	lookalikes map[string]string
	first      string
}

func (db *DB) codesOf(c *column) *codes {
	if c.codes != nil {
		return c.codes
	}
	found := &codes{stored: map[string]string{}, twins: map[string]string{}, words: map[string]bool{}, lookalikes: map[string]string{}}
	sql := fmt.Sprintf("SELECT %s FROM %s WHERE %[1]s NOTNULL", quoteName(c.Name), quoteName(c.owner.Table))
	_ = db.guarded(&plan{}, sql, func(row *sqlite3.Stmt) error { // it reads a table that is there
		for row.Step() {
			text := row.ColumnText(0)
			if row.ColumnType(0) == sqlite3.FLOAT {
				text = table.FormatNumber(row.ColumnFloat(0))
			}
			found.add(c, text)
		}
		return nil
	})
	c.codes = found
	return found
}

func (f *codes) add(c *column, text string) {
	f.first = cmp.Or(f.first, text)
	key, ok := codeKey(c, text)
	switch known, seen := f.stored[key]; {
	case !ok:
		folded := table.Fold(text)
		if f.words[folded] = true; c.Unicode && table.IsASCII(folded) && !table.IsASCII(text) {
			f.lookalikes[text] = folded
		}
	case !seen:
		f.keys, f.stored[key] = append(f.keys, key), text
	case known != text:
		f.twins[key] = text
	}
}

func codeKey(c *column, text string) (string, bool) {
	if c.Compact && isISO(text) {
		text = strings.ReplaceAll(text, "-", "")
	}
	if isWhole(text) {
		return cmp.Or(strings.TrimLeft(text, "0"), "0"), true
	}
	mark := "."
	if c.Type == table.Text {
		mark = c.Decimal
	}
	// 1E5 and +44 20 are codes of their own.
	if strings.Trim(text, "0123456789.,-") != "" {
		return "", false
	}
	value, ok, _ := table.ReadNumber(text, mark)
	return table.FormatNumber(value), ok
}

// translation gives some values of one column the spelling that another has for them.
type translation struct {
	spellings map[string]string
	toNumber  bool
}

func (db *DB) translated(ctx sqlite3.Context, args ...sqlite3.Value) {
	value, at := args[0], args[1].Int()
	if value.Type() == sqlite3.NULL || at < 0 || at >= len(db.translations) {
		return
	}
	var text string
	switch value.Type() {
	case sqlite3.FLOAT:
		text = table.FormatNumber(value.Float())
	case sqlite3.INTEGER:
		text = strconv.FormatInt(value.Int64(), 10)
	default:
		text = value.Text()
	}
	switch spelled, ok := db.translations[at].spellings[text]; {
	case !ok:
		ctx.ResultValue(value)
	case !db.translations[at].toNumber || !resultPlain(ctx, spelled):
		ctx.ResultText(spelled)
	}
}

// codeNumber gives the number that a text's digits spell, and any other value as it is.
func codeNumber(ctx sqlite3.Context, args ...sqlite3.Value) {
	if args[0].Type() != sqlite3.TEXT || !resultPlain(ctx, strings.TrimSpace(args[0].Text())) {
		ctx.ResultValue(args[0])
	}
}

// resultPlain gives nothing for a text that is no plain number, or has more digits than a number keeps.
func resultPlain(ctx sqlite3.Context, text string) bool {
	if whole, err := strconv.ParseInt(text, 10, 64); err == nil {
		ctx.ResultInt64(whole)
		return true
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || !strings.Contains(text, ".") || strings.Trim(text, "0123456789.-") != "" {
		return false
	}
	resultNumber(ctx, value)
	return true
}

// keyColumn is the one column whose values these are, as they are stored or as text.
func (m meaning) keyColumn() *column {
	if len(m.origins) == 1 && m.column == m.origins[0] {
		return m.column
	}
	return m.spelled
}

func (c *column) fullName() string { return table.Quote(c.Name) + " of " + c.owner.title() }

// translate gives the spellings that a's values need in order to meet b's. It refuses or notes what has no one meaning.
func (r *rewriter) translate(a, b meaning) (t translation, respelled bool) {
	from, to := r.db.codesOf(a.keyColumn()), r.db.codesOf(b.keyColumn())
	t = translation{spellings: map[string]string{}, toNumber: b.kind == number}
	bothText := a.kind == text && b.kind == text
	var differing, doubtful string
	shared, doubts := 0, 0
	for _, key := range from.keys {
		own := from.stored[key]
		other, found := to.stored[key]
		if !found {
			continue
		}
		shared++
		hasTwin := from.twins[key] != "" || to.twins[key] != ""
		switch {
		case hasTwin && !bothText:
			r.refuseTwins(a, b, key)
			return translation{}, false
		case bothText && own == other && !hasTwin:
		case bothText && (len(from.twins)+len(to.twins) > 0 || !isWhole(own) || !isWhole(other)) && !a.keyColumn().Compact && !b.keyColumn().Compact:
			if doubts++; doubtful == "" {
				doubtful = key
			}
		default:
			if t.spellings[own] = other; own != other && differing == "" {
				differing = key
			}
		}
	}
	names := []any{a.keyColumn().fullName(), b.keyColumn().fullName()}
	switch {
	case doubts > 0:
		one, other := from.stored[doubtful], to.stored[doubtful]
		if one == other {
			other = cmp.Or(from.twins[doubtful], to.twins[doubtful])
		}
		note(&r.unmatched, "Between %s and %s, values such as %q and %q were not matched, since the spelling may matter (%d in all). "+
			"To match them, compare as_number() of both.", append(names, one, other, doubts)...)
	case shared == 0 && from.first != "" && to.first != "" && !shareAWord(from, to):
		note(&r.unmatched, "No value of %s is in %s. The first has values such as %q, and the second %q.", append(names, from.first, to.first)...)
	case differing != "" && !a.keyColumn().Compact && !b.keyColumn().Compact:
		note(&r.matched, "%s and %s were matched by value, as %q with %q.", append(names, from.stored[differing], to.stored[differing])...)
	}
	return t, differing != ""
}

// addLookalikes tells whether O’Brien is in one column and O'Brien in the other, which SQLite compares as ASCII.
func (t translation) addLookalikes(from, to *column) (found bool) {
	if from.Unicode == to.Unicode || from.Order == table.Exact || to.Order == table.Exact {
		return false
	}
	for own, folded := range from.codes.lookalikes {
		if to.codes.words[folded] {
			t.spellings[own], found = folded, true
		}
	}
	for _, folded := range to.codes.lookalikes { // the comparison takes this column's collation
		found = found || from.codes.words[folded]
	}
	return found
}

func shareAWord(a, b *codes) bool {
	for word := range a.words {
		if b.words[word] {
			return true
		}
	}
	return false
}

func (r *rewriter) refuseTwins(a, b meaning, key string) {
	coded, numbered := a.keyColumn(), b.keyColumn()
	if coded.codes.twins[key] == "" {
		coded, numbered = numbered, coded
	}
	r.refuse("%s has both %q and %q, and %s holds numbers, so it is unclear which of them %s means. Tell the user of it. "+
		"To match the very spelling, write cast(%s as text); to match both, write as_number(%s).",
		coded.fullName(), coded.codes.stored[key], coded.codes.twins[key], numbered.fullName(), key, table.Quote(numbered.Name), table.Quote(coded.Name))
}
