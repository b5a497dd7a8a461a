package query

import (
	"fmt"
	"slices"
	"strings"

	"alcove/internal/sheet/table"
)

// maxListed is the most names that one list of a note spells out.
const maxListed = 24

// coverage says which sheets, columns and rows a statement draws on, and which sheets it does not.
func (r *rewriter) coverage() (notes []string) {
	var sheets, columns, read []string
	for _, t := range r.tables {
		unit := "rows"
		if t.Rows == 1 {
			unit = "row"
		}
		if sheets = append(sheets, fmt.Sprintf("%q (%d %s)", t.title(), t.Rows, unit)); !t.isNamed {
			read = append(read, t.Sheet)
		}
	}
	for _, c := range r.columns {
		if name := table.Quote(c.Name); !slices.Contains(columns, name) {
			columns = append(columns, name)
		}
	}
	switch {
	case len(sheets) == 0:
		return []string{"The query reads nothing from the file."}
	case len(columns) == 0:
		notes = append(notes, "Covers "+listed(sheets)+".")
	default:
		notes = append(notes, "Covers "+listed(columns)+" in "+listed(sheets)+".")
	}
	if conditions := r.conditions(); len(conditions) > 0 {
		notes = append(notes, "Narrowed by: "+strings.Join(conditions, "; ")+".")
	}
	if r.db.main == nil {
		return notes
	}
	var unread []string
	for _, sheet := range r.db.main.source.Sheets() {
		if !sheet.Hidden && !slices.Contains(read, sheet.Name) {
			unread = append(unread, fmt.Sprintf("%q", sheet.Name))
		}
	}
	if len(unread) > 0 {
		notes = append(notes, "Sheets not covered: "+listed(unread)+".")
	}
	return notes
}

// conditions gives the clauses that leave rows out, as they were written. A FILTER only parts one sum from another.
func (r *rewriter) conditions() (clauses []string) {
	starts, ends := []string{"where", "having", "limit"}, []string{"group", "having", "window", "order", "limit", "union", "except", "intersect", ")", ";"}
	for at := 0; at < len(r.words); at++ {
		if !slices.Contains(starts, r.words[at]) || at > 0 && r.words[at-1] == "(" {
			continue
		}
		first := at
		for depth := 0; at+1 < len(r.words) && (depth > 0 || !slices.Contains(ends, r.words[at+1])); at++ {
			switch r.words[at+1] {
			case "(":
				depth++
			case ")":
				depth--
			}
		}
		if clause := strings.Join(r.typed[r.places[first]:r.places[at]+1], ""); !slices.Contains(clauses, clause) {
			clauses = append(clauses, clause)
		}
	}
	return clauses
}

func listed(names []string) string {
	if len(names) > maxListed {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxListed], ", "), len(names)-maxListed)
	}
	return strings.Join(names, ", ")
}
