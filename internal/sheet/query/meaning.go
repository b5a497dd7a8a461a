package query

import (
	"slices"
	"strings"

	"alcove/internal/sheet/table"
)

// kind is what an expression's values are, as far as the statement shows.
type kind uint8

const (
	unknown kind = iota
	nothing      // NULL
	text
	digits // text that spells a number, as strftime('%Y') gives
	number
	truth
	date
	duration
)

// meaning is what is known of an expression.
type meaning struct {
	kind    kind
	column  *column   // the column whose values these are, for their ways of reading and comparing
	origins []*column // every column that a value may come from, unchanged
	via     *scopeTable
	spelled *column // the column whose values these are as text, after a cast or a function such as trim
	extreme bool    // it is the least or greatest of its origins' values

	odd     bool    // some values are text that is not of the kind
	blank   *column // a column whose blank cells make this NULL
	summed  bool    // NULL means that there was nothing to add up
	short   bool    // a time of two parts
	literal bool
}

func meaningOf(c *column) meaning {
	m := meaning{column: c, origins: []*column{c}, odd: c.Odd, short: c.Short}
	m.kind = map[table.Type]kind{table.Integer: number, table.Decimal: number, table.Date: date, table.Time: duration, table.Boolean: truth, table.Text: text}[c.Type]
	if c.Doubt != "" {
		m.kind = text
	}
	if c.Blanks {
		m.blank = c
	}
	return m
}

// either gives the meaning of a value that may be this one or the other.
func (m meaning) either(other meaning) meaning {
	if m.kind == nothing {
		return other
	}
	if other.kind == nothing {
		return m
	}
	if m.kind != other.kind {
		m.kind = unknown
	}
	if m.column == nil || other.column != nil && other.column.Timed && !m.column.Zoned {
		m.column = other.column
	}
	if m.blank == nil {
		m.blank = other.blank
	}
	m.origins, m.via, m.spelled = slices.Concat(m.origins, other.origins), nil, nil
	m.odd, m.summed, m.literal = m.odd || other.odd, m.summed || other.summed, false
	return m
}

func (m meaning) isNumber() bool { return m.kind == number || m.kind == truth }

func (m meaning) hasHours() bool { return m.kind == date && m.column != nil && m.column.Timed }
func (m meaning) isDays() bool   { return m.kind == date && m.column != nil && !m.column.Timed }

// name is how a message speaks of the value.
func (m meaning) name() string {
	if m.column == nil {
		return "x"
	}
	return table.Quote(m.column.Name)
}

// output is a named column of a table, a subquery or the result.
type output struct {
	name string
	meaning
}

// scope holds the names that an expression can see.
type scope struct {
	outer   *scope
	common  map[string][]output // from WITH
	tables  []*scopeTable
	aliases []output
}

type scopeTable struct {
	*source
	spelled string  // its alias or name, as it was typed
	stored  *stored // unless it is a subquery
	outputs []output
	number  int // in the order of the statement
}

func (t *scopeTable) called() string {
	if t.alias != "" {
		return t.alias
	}
	return t.name
}

// reference gives the expression for one of the table's columns, or nothing for one that is computed.
func (t *scopeTable) reference(o output) string {
	if o.column == nil {
		return ""
	}
	name := o.name
	if strings.EqualFold(o.column.Name, name) { // SQLite ignores the case of ASCII letters alone
		name = o.column.Name
	}
	if t.spelled == "" {
		return quoteName(name)
	}
	return t.spelled + "." + quoteName(name)
}

func find(outputs []output, name string) (meaning, bool) {
	if at := slices.IndexFunc(outputs, func(o output) bool { return o.name == name }); at >= 0 {
		return outputs[at].meaning, true
	}
	return meaning{}, false
}

// resolve finds a name as SQLite does: among the tables, then among the results' aliases, then further out.
func (s *scope) resolve(qualifier, name string) meaning {
	for ; s != nil; s = s.outer {
		for _, t := range s.tables {
			if m, ok := find(t.outputs, name); ok && (qualifier == "" || qualifier == t.called()) {
				return m
			}
		}
		if m, ok := find(s.aliases, name); ok && qualifier == "" {
			return m
		}
	}
	return meaning{}
}

func (s *scope) commonTable(name string) ([]output, bool) {
	for ; s != nil; s = s.outer {
		if outputs, ok := s.common[name]; ok {
			return outputs, true
		}
	}
	return nil, false
}
