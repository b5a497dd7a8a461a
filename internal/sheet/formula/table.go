package formula

import (
	"slices"
	"strings"
)

// The parts of a table that a reference may name.
const (
	All     = "#All"
	Data    = "#Data"
	Headers = "#Headers"
	Totals  = "#Totals"
	ThisRow = "#This Row"
)

var tableParts = []string{All, Data, Headers, Totals, ThisRow}

// TableRef is a structured reference, such as Sales[[#This Row],[Price]]. It has no Columns, one, or a first and a last.
type TableRef struct {
	Table          string
	Parts, Columns []string
}

// ParseTableRef reads the text of a Table token, as a file stores it or as Excel shows it.
func ParseTableRef(text string) (ref TableRef, ok bool) {
	table, inside, _ := strings.Cut(strings.TrimSuffix(text, "]"), "[")
	ref.Table = table
	if rest, found := strings.CutPrefix(inside, "@"); found {
		ref.Parts, inside = []string{ThisRow}, rest
	}
	if inside != "" && !strings.HasPrefix(strings.TrimSpace(inside), "[") {
		inside = "[" + inside + "]"
	}
	for inside = strings.TrimSpace(inside); inside != ""; {
		size := bracketSize(inside)
		if inside[0] != '[' || size == 0 {
			return ref, false
		}
		item := inside[1 : size-1]
		if at := slices.IndexFunc(tableParts, func(part string) bool { return strings.EqualFold(part, item) }); at >= 0 {
			ref.Parts = append(ref.Parts, tableParts[at])
		} else {
			ref.Columns = append(ref.Columns, unescapeColumn.Replace(item))
		}
		inside = strings.TrimLeft(inside[size:], " ,:")
	}
	return ref, len(ref.Columns) <= 2
}

var (
	escapeColumn   = strings.NewReplacer("'", "''", "[", "'[", "]", "']", "#", "'#", "@", "'@")
	unescapeColumn = strings.NewReplacer("''", "'", "'[", "[", "']", "]", "'#", "#", "'@", "@")
)

// String is the spelling that a file stores.
func (r TableRef) String() string {
	var items, columns []string
	for _, part := range r.Parts {
		items = append(items, "["+part+"]")
	}
	for _, column := range r.Columns {
		columns = append(columns, "["+escapeColumn.Replace(column)+"]")
	}
	if len(columns) > 0 {
		items = append(items, strings.Join(columns, ":"))
	}
	if len(r.Parts)+len(r.Columns) == 1 && !slices.ContainsFunc(r.Columns, needsBrackets) {
		return r.Table + items[0]
	}
	return r.Table + "[" + strings.Join(items, ",") + "]"
}

func needsBrackets(column string) bool {
	return strings.TrimSpace(column) != column || strings.ContainsAny(column, ",:")
}
