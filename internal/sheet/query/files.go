package query

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/sqltext"
	"alcove/internal/sheet/table"
)

// everySheet, in place of a sheet's name, stacks all that are visible.
const everySheet = "*"

const onlyOneSheet = "Only one sheet was read"

// Named is a table that a query names by a file or a pattern.
type Named struct {
	// Name is as the query has it. Source is the path or the pattern alone, and Sheet what follows the #.
	Name, Source, Sheet string
	Files               []File
	// Stacked is set for a pattern, however many files it matches.
	Stacked bool
}

// File is opened each time that it is read, so that a stack holds one reader at a time.
type File struct {
	Name string
	Open func(ctx context.Context) (cell.Source, error)
}

// title is how notes speak of a table.
func (s *stored) title() string {
	if s.isNamed {
		return strings.TrimSuffix(s.Table, "#"+table.DataName)
	}
	return s.Table
}

// namedAs also knows the further tables of the same files, such as 'a.csv#data_all'.
func (db *DB) namedAs(name string) (named Named, sheet string, found bool) {
	for _, one := range db.named {
		if one.Name == name {
			return one, one.Sheet, true
		}
	}
	for _, one := range db.named {
		if sheet, ok := strings.CutPrefix(name, one.Source+"#"); ok {
			return one, sheet, true
		} else if strings.EqualFold(one.Name, name) {
			return one, one.Sheet, true
		}
	}
	return Named{}, "", false
}

// spellFiles puts each file's name in double quotes. One that the query qualifies columns with by a part of it, as in
// invoices.total, gets that as its alias.
func (db *DB) spellFiles(tokens []string) []string {
	tables := sqltext.Tables(tokens)
	spelled := slices.Clone(tokens)
	for _, t := range tables {
		if _, _, found := db.namedAs(t.Name); !found || t.Common || t.Bare {
			continue
		}
		clear(spelled[t.First : t.Last+1])
		spelled[t.First] = " " + quoteName(t.Name) + " "
		if t.Alias != "" || sqltext.Qualifies(tokens, t.Name) {
			continue
		}
		for _, short := range db.shortNames(t.Name) {
			taken := slices.ContainsFunc(tables, func(other sqltext.Table) bool {
				return other.Name != t.Name && (strings.EqualFold(cmp.Or(other.Alias, other.Name), short) && !other.Common ||
					other.Alias == "" && slices.Contains(db.shortNames(other.Name), short))
			})
			if !taken && sqltext.Qualifies(tokens, short) {
				spelled[t.First] += "AS " + quoteName(short) + " "
				break
			}
		}
	}
	return sqltext.Split(strings.TrimSpace(strings.Join(spelled, "")))
}

// shortNames gives a table's sheet and the stem of its file, or for a pattern that of its folder, in lower case.
func (db *DB) shortNames(name string) (names []string) {
	named, sheet, found := db.namedAs(name)
	if !found {
		return nil
	}
	stem := strings.TrimSuffix(path.Base(named.Source), path.Ext(named.Source))
	if named.Stacked {
		stem = cmp.Or(strings.Trim(stem, "*?-_ "), path.Base(path.Dir(named.Source)))
	}
	for _, short := range []string{sheet, stem} {
		if short = strings.ToLower(short); short != "" {
			names = append(names, short, strings.NewReplacer(" ", "_", "-", "_").Replace(short))
		}
	}
	return names
}

// readNamed fails on any file that it cannot read, since a total without it would be short.
func (db *DB) readNamed(ctx context.Context, named Named, sheet string) (*table.Table, error) {
	var parts []table.Part
	var empty, partly cell.List
	example, cells := "", 0
	for _, file := range named.Files {
		source, err := file.Open(ctx)
		if err != nil {
			return nil, err
		}
		b := newBook(source, db.hints, named.Source+"#")
		found, err := b.parts(ctx, file.Name, sheet)
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			empty.Add(file.Name)
		} else if others := b.passedOver(ctx, sheet, found[0].Table); len(others) > 0 {
			partly.Add(fmt.Sprintf("%q of %s (not %s)", found[0].Table.Sheet, file.Name, listed(quoteAll(others))))
			example = cmp.Or(example, others[0])
		}
		for _, part := range found {
			if cells += part.Rows * len(part.Columns); cells > cell.MaxCells {
				return nil, tooManyCells(named)
			}
		}
		parts = append(parts, found...)
	}
	if len(parts) == 0 {
		return nil, fmt.Errorf("%s has no values, so it is no table.", named.Name)
	}
	t := parts[0].Table
	if named.Stacked || sheet == everySheet {
		if t = table.Stack(named.Source+"#"+cmp.Or(sheet, table.DataName), parts); int64(t.Rows)*int64(len(t.Columns)-2) > cell.MaxCells {
			return nil, tooManyCells(named)
		}
	}
	if empty.Total > 0 {
		t.Notes = slices.Insert(t.Notes, 0, "Without values: "+empty.String()+".")
	}
	if partly.Total > 0 {
		t.Notes = slices.Insert(t.Notes, 0, fmt.Sprintf("%s: %s. Name another as %s, or stack them all as %s.",
			onlyOneSheet, partly, quoteText(named.Source+"#"+example), quoteText(named.Source+"#"+everySheet)))
	}
	return t, nil
}

func tooManyCells(named Named) error {
	return fmt.Errorf("%s has more than %d million cells in all. Give a narrower pattern.", named.Name, cell.MaxCells/1_000_000)
}

// parts gives the tables with values that a file has under a sheet's name, which may be empty.
func (b *book) parts(ctx context.Context, file, sheet string) (parts []table.Part, err error) {
	wanted := []string{cmp.Or(strings.Join(strings.Fields(sheet), " "), table.DataName)}
	if sheet == everySheet {
		wanted = b.shownSheets(ctx, "")
	}
	for _, name := range wanted {
		t, err := b.find(ctx, name)
		switch {
		case err != nil:
			return nil, err
		case t == nil:
			return nil, fmt.Errorf("%s has no sheet %q. Its sheets: %s. Name one as in %s.", file, name, listed(quoteAll(b.names)), quoteText(b.prefix+b.names[0]))
		case len(t.Columns) == 0:
		case sheet == everySheet:
			parts = append(parts, table.Part{Table: t, File: file, Sheet: t.Sheet})
		default:
			parts = append(parts, table.Part{Table: t, File: file})
		}
	}
	return parts, nil
}

// passedOver gives the other sheets with values, where the query named none.
func (b *book) passedOver(ctx context.Context, sheet string, read *table.Table) []string {
	if sheet != "" || len(b.names) == 1 {
		return nil
	}
	return b.shownSheets(ctx, read.Sheet)
}

func quoteAll(names []string) (quoted []string) {
	for _, name := range names {
		quoted = append(quoted, fmt.Sprintf("%q", name))
	}
	return quoted
}
