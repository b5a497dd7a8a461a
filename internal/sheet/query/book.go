package query

import (
	"context"
	"errors"
	"slices"
	"strings"

	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/table"
)

// book finds a file's tables by the names that a query gives them.
type book struct {
	source  cell.Source
	hints   table.Hints
	names   []string              // of each sheet's first table
	schemas map[int]*table.Schema // of the sheets that were read
	// prefix starts the names that its tables get, if it is a file that the query itself names.
	prefix string
}

func newBook(source cell.Source, hints table.Hints, prefix string) *book {
	return &book{source: source, hints: hints, names: table.Names(source), schemas: map[int]*table.Schema{}, prefix: prefix}
}

func (b *book) read(ctx context.Context, sheet int, name string) (*table.Table, error) {
	var names []string
	for _, own := range b.names {
		names = append(names, b.prefix+own)
	}
	names[sheet] = b.prefix + name
	t, err := table.ReadAs(ctx, b.source, sheet, b.hints, names)
	if err != nil {
		return nil, err
	}
	schema := t.Schema // a copy, which does not hold on to the rows
	b.schemas[sheet] = &schema
	return t, nil
}

// find gives nil if there is no such table, and one without columns if the sheet has no values.
func (b *book) find(ctx context.Context, name string) (found *table.Table, err error) {
	for _, sheet := range b.sheetsFor(name) {
		start := b.names[sheet]
		title := start
		if b.isData(name) {
			if start = table.DataName; b.prefix != "" {
				title = start // the same in every file of a stack
			}
		}
		if found, err = b.read(ctx, sheet, title); err != nil {
			return nil, err
		}
		if len(found.Columns) == 0 {
			continue
		}
		own := found.Table + name[len(start):]
		for _, t := range slices.Insert(found.Others, 0, found) {
			if strings.EqualFold(own, t.Table+table.AllSuffix) {
				return t.All(), nil
			}
			if strings.EqualFold(own, t.Table) {
				return t, nil
			}
		}
		return nil, nil
	}
	return found, nil
}

// sheetsFor lists where a table may be: a sheet's other tables are named after it, with an ending such as _2 or _all.
func (b *book) sheetsFor(name string) []int {
	if b.isData(name) {
		return table.DataOrder(b.source)
	}
	best := -1
	for sheet, own := range b.names {
		if isTableOf(name, own) && (best < 0 || len(own) > len(b.names[best])) {
			best = sheet
		}
	}
	if best < 0 {
		return nil
	}
	return []int{best}
}

func (b *book) isData(name string) bool {
	return isTableOf(name, table.DataName) && !slices.ContainsFunc(b.names, func(own string) bool { return isTableOf(name, own) })
}

func isTableOf(name, sheet string) bool {
	ending, ok := cutPrefixFold(name, sheet)
	return ok && (ending == "" || ending[0] == '_' && strings.Trim(strings.TrimSuffix(strings.ToLower(ending), table.AllSuffix), "_0123456789") == "")
}

func cutPrefixFold(text, prefix string) (string, bool) {
	if len(text) < len(prefix) || !strings.EqualFold(text[:len(prefix)], prefix) {
		return text, false
	}
	return text[len(prefix):], true
}

// errHasValue ends a walk over rows at the first that holds anything.
var errHasValue = errors.New("the sheet has a value")

// shownSheets gives the tables' names of the visible sheets that are not empty. One that cannot be read may hold anything.
func (b *book) shownSheets(ctx context.Context, except string) (names []string) {
	for sheet, about := range b.source.Sheets() {
		if about.Hidden || about.Name == except {
			continue
		}
		_, err := b.source.Rows(ctx, sheet, func(_ int, cells []cell.Cell) error {
			if len(cell.Trim(cells)) > 0 {
				return errHasValue
			}
			return nil
		})
		if err != nil {
			names = append(names, b.names[sheet])
		}
	}
	return names
}
