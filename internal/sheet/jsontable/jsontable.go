// Package jsontable reads a JSON array, or JSON Lines, as a table: a row for each record and a column for each key.
package jsontable

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"alcove/internal/platform/pace"
	"alcove/internal/sheet/cell"
)

const (
	// maxDepth is how far down an object is searched for arrays of records.
	maxDepth = 4
	// valueColumn holds the elements that are no objects.
	valueColumn = "value"
)

// Source is a file seen as a workbook, with a sheet for each array of records.
type Source struct {
	sheets  []cell.Sheet
	records [][]string // of each sheet, as they are written
	outside cell.List  // the members of a wrapping object that are in no sheet
}

// Is tells such a file by its name.
func Is(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension == ".json" || extension == ".jsonl" || extension == ".ndjson"
}

// Open checks a decoded file, and finds its records.
func Open(ctx context.Context, name, text string) (*Source, error) {
	values, err := topValues(ctx, text)
	if err != nil {
		return nil, err
	}
	s := &Source{}
	extension := path.Ext(name)
	switch single := len(values) == 1; {
	case single && values[0][0] == '[':
		values = elements(values[0])
	case single && values[0][0] == '{' && strings.EqualFold(extension, ".json"):
		if s.unwrap("", values[0], 0); len(s.sheets) > 0 {
			return s, nil
		}
	}
	return &Source{sheets: []cell.Sheet{{Name: strings.TrimSuffix(path.Base(name), extension)}}, records: [][]string{values}}, nil
}

// topValues gives the values that follow one another in a text, and makes sure that each is valid.
func topValues(ctx context.Context, text string) (values []string, err error) {
	var pacer pace.Pacer
	for rest := skipSpace(text); rest != ""; {
		size := valueSize(rest)
		if !json.Valid([]byte(rest[:size])) {
			return nil, fault(text, len(text)-len(rest))
		}
		if err := pacer.Step(ctx); err != nil {
			return nil, err
		}
		values, rest = append(values, rest[:size]), skipSpace(rest[size:])
	}
	return values, nil
}

// fault says what is wrong with the value that starts at a place.
func fault(text string, at int) error {
	err := json.NewDecoder(strings.NewReader(text[at:])).Decode(new(json.RawMessage))
	what := "a value is malformed"
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		at, what = at+max(int(syntax.Offset)-1, 0), syntax.Error()
	} else if errors.Is(err, io.ErrUnexpectedEOF) {
		what = "the file ends before the value that starts there does"
	}
	return fmt.Errorf("line %d is not valid JSON: %s. Correct it, or export the file again", 1+strings.Count(text[:min(at, len(text))], "\n"), what)
}

// unwrap makes a sheet of each array of records in an object, as in {"count": 2, "items": [...]}.
func (s *Source) unwrap(prefix, object string, depth int) {
	for key, value := range members(object) {
		name := prefix + unquote(key)
		switch {
		case value[0] == '[' && strings.ContainsAny(skipSpace(value[1:])[:1], "{["):
			s.sheets, s.records = append(s.sheets, cell.Sheet{Name: name}), append(s.records, elements(value))
		case value[0] == '{' && depth < maxDepth:
			s.unwrap(name+".", value, depth+1)
		default:
			s.outside.Add(name)
		}
	}
}

// Sheets are named after the file, or after the keys of their arrays.
func (s *Source) Sheets() []cell.Sheet { return s.sheets }

// Layout tells records from an array of arrays, which is read as a sheet is.
func (s *Source) Layout(sheet int) cell.Layout {
	for _, record := range s.records[sheet] {
		if record[0] != '[' {
			return cell.Layout{Records: true}
		}
	}
	return cell.Layout{}
}

// Rows starts with the keys of all records, in the order in which they first come.
func (s *Source) Rows(ctx context.Context, sheet int, visit func(row int, cells []cell.Cell) error) (notes []string, err error) {
	records := s.records[sheet]
	if s.outside.Total > 0 {
		notes = append(notes, "Left out, since they stand outside the array: "+s.outside.String()+".")
	}
	if !s.Layout(sheet).Records {
		return notes, arrayRows(ctx, records, visit)
	}
	var pacer pace.Pacer
	h := header{places: map[string][]int{}}
	for i, record := range records {
		h.each(i, record, func(int, string) {})
		if err := errors.Join(pacer.Step(ctx), checkSize(i+2, len(h.names))); err != nil {
			return nil, err
		}
	}
	cells := make([]cell.Cell, len(h.names))
	for i, name := range h.names {
		cells[i] = cell.Cell{Kind: cell.Text, Text: name}
	}
	err = visit(0, cells)
	for i := 0; i < len(records) && err == nil; i++ {
		clear(cells)
		h.each(len(records)+i, records[i], func(column int, value string) { cells[column] = cellOf(value) })
		if err = pacer.Step(ctx); err == nil {
			err = visit(i+1, cells)
		}
	}
	return notes, err
}

func arrayRows(ctx context.Context, records []string, visit func(row int, cells []cell.Cell) error) error {
	var pacer pace.Pacer
	var cells []cell.Cell
	width := 0
	for i, record := range records {
		cells = cells[:0]
		for _, value := range elements(record) {
			cells = append(cells, cellOf(value))
		}
		width = max(width, len(cells))
		if err := errors.Join(pacer.Step(ctx), checkSize(i+1, width)); err != nil {
			return err
		}
		if err := visit(i, cells); err != nil {
			return err
		}
	}
	return nil
}

func checkSize(rows, columns int) error {
	if columns > cell.MaxColumns {
		return fmt.Errorf("%w: its records have more than %d different keys", cell.ErrTooLarge, cell.MaxColumns)
	}
	return cell.CheckSize(rows, columns)
}

// header gives each key a column, and a further one if a record has the key twice.
type header struct {
	names    []string
	places   map[string][]int
	filledBy []int // for each column, the latest record that had a value for it
}

func (h *header) each(number int, record string, visit func(column int, value string)) {
	if record[0] != '{' {
		visit(h.place(number, valueColumn), record)
		return
	}
	for key, value := range members(record) {
		visit(h.place(number, unquote(key)), value)
	}
}

func (h *header) place(record int, key string) int {
	for _, column := range h.places[key] {
		if h.filledBy[column] != record {
			h.filledBy[column] = record
			return column
		}
	}
	if len(h.names) <= cell.MaxColumns { // one more is enough for the refusal
		h.places[key], h.names, h.filledBy = append(h.places[key], len(h.names)), append(h.names, key), append(h.filledBy, record)
	}
	return len(h.names) - 1
}
