package table

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/sheet/cell"
)

// The columns that say where a row of a stack is from.
const (
	FileColumn  = "filename"
	SheetColumn = "sheet"
)

// ColumnsDiffer starts the note that names the files of a stack which lack a column.
const ColumnsDiffer = "The files' columns differ"

// Part is one table of a stack. Sheet is set where the stack takes several sheets of a file.
type Part struct {
	*Table
	File, Sheet string
}

func (p Part) label() string {
	if p.Sheet != "" {
		return p.File + "#" + p.Sheet
	}
	return p.File
}

type stackPart struct {
	Part
	places []int // of its columns in the stack
}

// member is a part's share in a column of the stack.
type member struct {
	*Column
	part Part
}

var spacing = strings.NewReplacer(" ", "", "_", "")

// Stack puts tables below one another, matching their columns by name, and adds where each row is from. Each part
// keeps its own way of spelling numbers and dates. The parts are used up, and the stack's rows can be visited once.
func Stack(name string, parts []Part) *Table {
	t := &Table{Schema: Schema{Table: name}}
	columns := t.line(parts)
	for _, part := range t.parts {
		t.Rows += part.Rows
	}
	seen := make([]*profile, len(columns))
	for i, members := range columns {
		seen[i] = agreeOnType(members)
	}
	var notes, absent sharedNotes
	for _, part := range t.parts {
		part.readAgain()
		notes.add(part.label(), part.Notes...)
		if part.Doubt != "" && (t.Doubt == "" || part.DoubtedLabel == "") {
			t.Doubt, t.DoubtedLabel = part.label()+": "+part.Doubt, part.DoubtedLabel
		}
		absent.add(part.label(), lacks(part, columns)...)
	}
	for i, members := range columns {
		c := joinColumns(members, seen[i])
		c.Blanks = c.Blanks || len(members) < len(parts)
		t.Columns = append(t.Columns, c)
	}
	if differences := absent.list(0); len(differences) > 0 {
		t.Notes = append(t.Notes, ColumnsDiffer+", and a column is blank where a file lacks it. "+strings.Join(differences, " "))
	}
	t.addOrigin(FileColumn)
	if parts[0].Sheet != "" {
		t.addOrigin(SheetColumn)
	}
	t.Notes = append(t.Notes, notes.list(len(parts))...)
	return t
}

// line gives each column of the parts its place, whatever its case and spacing.
func (t *Table) line(parts []Part) (columns [][]member) {
	places := map[string]int{}
	for _, part := range parts {
		one := stackPart{Part: part}
		for i := range part.Columns {
			key := spacing.Replace(Fold(part.Columns[i].Name))
			at, known := places[key]
			for known && slices.Contains(one.places, at) { // two of its own names are that much alike
				key += " "
				at, known = places[key]
			}
			if !known {
				at, places[key], columns = len(columns), len(columns), append(columns, nil)
			}
			one.places, columns[at] = append(one.places, at), append(columns[at], member{&part.Columns[i], part})
		}
		t.parts = append(t.parts, one)
	}
	return columns
}

func lacks(part stackPart, columns [][]member) []string {
	var names cell.List
	for i, members := range columns {
		if !slices.Contains(part.places, i) {
			names.Add(Quote(members[0].Name))
		}
	}
	if names.Total == 0 {
		return nil
	}
	return []string{"no " + names.String() + "."}
}

func (t *Table) addOrigin(name string) {
	t.Columns = append(t.Columns, Column{Name: name, Type: Text, Unicode: true})
	var names []string
	for _, c := range t.Columns {
		names = append(names, c.Name)
	}
	for i, own := range distinct(names) {
		t.Columns[i].Name = own
	}
	added := &t.Columns[len(t.Columns)-1]
	if added.Name != name {
		t.Notes = append(t.Notes, fmt.Sprintf("The files have a column %s of their own, so the one that is added is %s.", name, added.Name))
	}
	// Two files' names may differ by case alone, and must not then be one group.
	added.Unicode, added.Order = false, CaseBlind
	labels := map[string]string{}
	for _, part := range t.parts {
		label := map[string]string{FileColumn: part.File, SheetColumn: part.Sheet}[name]
		if known := labels[Fold(label)]; known != "" && known != label {
			added.Order = Exact
		}
		labels[Fold(label)], added.Unicode = label, added.Unicode || !IsASCII(label)
	}
}

func (t *Table) eachStacked(ctx context.Context, visit func(values []Value) error) error {
	values, own := make([]Value, len(t.Columns)), len(t.Columns)-1
	if t.parts[0].Sheet != "" {
		own--
	}
	for _, part := range t.parts {
		clear(values)
		copy(values[own:], []Value{{Type: Text, Text: part.File}, {Type: Text, Text: part.Sheet}})
		err := part.Each(ctx, func(row []Value) error {
			for i, v := range row {
				values[part.places[i]] = t.Columns[part.places[i]].adopt(v, &part.Columns[i])
			}
			return visit(values)
		})
		if err != nil {
			return err
		}
		part.rows, part.aside, part.Others = nil, nil, nil // their memory serves the next part's values
	}
	return nil
}

// sharedNotes says each thing once, with the files of which it is true.
type sharedNotes struct {
	order []string
	files map[string]*cell.List
}

func (s *sharedNotes) add(file string, notes ...string) {
	if s.files == nil {
		s.files = map[string]*cell.List{}
	}
	for _, note := range notes {
		if s.files[note] == nil {
			s.order, s.files[note] = append(s.order, note), &cell.List{}
		}
		s.files[note].Add(file)
	}
}

// list does not name the files of a note that so many of them have.
func (s *sharedNotes) list(all int) (notes []string) {
	for _, note := range s.order {
		files := ""
		if s.files[note].Total != all || all == 1 {
			files = s.files[note].String()
		}
		notes = append(notes, cmp.Or(files, "Each file")+": "+note)
	}
	return notes
}
