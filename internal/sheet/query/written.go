package query

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/table"
)

// SQLite holds a cell's value, and this file gives a result the cell's own spelling back: 1.10, "1.200,50 €", 5/1/26.
// A plain SELECT also fetches each row's place, which finds the very cell. Behind a subquery or DISTINCT the place is
// gone, and the value takes the spelling that its column has for it.

// spellings holds the cells of a column that are not spelled as their values are.
type spellings struct {
	text    []byte
	ends    []uint32          // of each row's spelling, up to the last row that has one
	byValue map[string]string // made on first use
}

func (s *spellings) set(row int, written string) {
	if written == "" {
		return
	}
	for len(s.ends) < row {
		s.ends = append(s.ends, uint32(len(s.text)))
	}
	s.text = append(s.text, written...)
	s.ends = append(s.ends, uint32(len(s.text)))
}

func (s *spellings) any() bool { return len(s.ends) > 0 }

func (s *spellings) at(row int) string {
	switch {
	case row < 0 || row >= len(s.ends):
		return ""
	case row == 0:
		return string(s.text[:s.ends[0]])
	}
	return string(s.text[s.ends[row-1]:s.ends[row]])
}

func (s *spellings) has(written string) bool {
	for row := range s.ends {
		if s.at(row) == written {
			return true
		}
	}
	return false
}

// spellingOf gives the first spelling that the column has for a value.
func (c *column) spellingOf(value string) string {
	s := &c.written
	if s.byValue == nil {
		s.byValue = map[string]string{}
		for row := range slices.Backward(s.ends) {
			if written := s.at(row); written != "" {
				s.byValue[c.Read(written).String()] = written
			}
		}
	}
	return s.byValue[value]
}

// origin says where the values of a result's rows come from.
type origin struct {
	outputs []output
	places  []int // for each output, the further column that holds its row's place, or 0
}

// trace adds the columns that tell each row's place, and in a UNION ALL its arm.
func (r *rewriter) trace(q *query, arms []armResult, whole []output, width int) []origin {
	unplaced := []origin{{outputs: whole, places: make([]int, width)}}
	if len(whole) != width {
		unplaced[0].outputs = make([]output, width)
		return unplaced
	}
	respelled := slices.ContainsFunc(r.columns, r.needsPlace)
	if !r.options.AsWritten || !respelled || q.distinct || slices.ContainsFunc(q.arms, func(a *arm) bool { return !a.selects }) {
		return unplaced
	}
	origins, added, most := make([]origin, len(arms)), make([][]string, len(arms)), 0
	for i, a := range arms {
		if len(a.outputs) != width {
			return unplaced
		}
		origins[i] = origin{outputs: a.outputs, places: make([]int, width)}
		var placed []*scopeTable
		for at, o := range a.outputs {
			if o.via == nil || o.via.stored == nil || !r.needsPlace(o.column) || !slices.Contains(a.scope.tables, o.via) {
				continue
			}
			if !slices.Contains(placed, o.via) {
				placed, added[i] = append(placed, o.via), append(added[i], r.placeOf(o.via))
			}
			origins[i].places[at] = width + slices.Index(placed, o.via)
		}
		most = max(most, len(placed))
	}
	if width+most >= maxColumns {
		return unplaced
	}
	for i, a := range q.arms {
		more := slices.Concat(added[i], slices.Repeat([]string{"NULL"}, most-len(added[i])))
		r.set(a.end, fmt.Sprintf("%s, %s ", r.tokens[r.places[a.end]], strings.Join(append(more, fmt.Sprint(i)), ", ")))
	}
	return origins
}

// needsPlace tells whether only a value's row can say how it is to be spelled.
func (r *rewriter) needsPlace(c *column) bool {
	return c.written.any() || r.options.Shown && len(c.formats) > 1
}

// placeOf gives the expression for a table's row number. A second name of the table, such as data, is a view and has none.
func (r *rewriter) placeOf(t *scopeTable) string {
	if r.set(t.at, quoteName(t.stored.Table)); t.alias == "" {
		r.set(t.at, quoteName(t.stored.Table)+" AS "+t.spelled)
	}
	for _, name := range []string{"_rowid_", "rowid", "oid"} {
		if _, taken := find(t.outputs, name); !taken {
			return t.spelled + "." + name
		}
	}
	return "NULL"
}

// asWritten gives a value of the current row as the file spells it.
func (o origin) asWritten(row *sqlite3.Stmt, at int, value cell.Cell) cell.Cell {
	m, written := o.outputs[at], ""
	switch {
	case value.Text == "" || len(m.origins) == 0:
	case m.column.Amounts && row.ColumnType(at) == sqlite3.TEXT:
		written = row.ColumnText(at)
	case o.places[at] > 0:
		written = m.column.written.at(row.ColumnInt(o.places[at]) - 1)
	default:
		written = agreedSpelling(m.origins, value.Text)
		// The least or greatest is an answer, and clearest in its plain form. Only digits that are a name stay.
		if m.extreme && strings.Trim(written, "0123456789.") != "" || m.extreme && strings.Count(written, ".") > 1 {
			written = ""
		}
	}
	return cell.Cell{Kind: value.Kind, Text: cmp.Or(written, value.Text)}
}

// agreedSpelling gives none where two columns spell a value differently, as $5 and €5.
func agreedSpelling(origins []*column, value string) (agreed string) {
	for _, c := range origins {
		if written := c.spellingOf(value); agreed == "" {
			agreed = written
		} else if written != "" && written != agreed {
			return ""
		}
	}
	return agreed
}

// holds tells whether a column has a cell with this text.
func (db *DB) holds(c *column, text string) (found bool) {
	if c == nil {
		return false
	}
	sql := fmt.Sprintf("SELECT 1 FROM %s WHERE %s = %s", quoteName(c.owner.Table), table.Quote(c.Name), quoteText(text))
	_ = db.guarded(&plan{}, sql, func(row *sqlite3.Stmt) error { // on any failure it is not found
		found = row.Step()
		return nil
	})
	return found
}
