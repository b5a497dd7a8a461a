package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"alcove/internal/privacy/mask"
	"alcove/internal/privacy/mask/detect"
	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/sheetapi"
)

const (
	// mostRemembered is how many of a file's secrets are also looked for inside other text.
	mostRemembered = 1000
)

var errEnough = errors.New("no more rows are needed")

// secrets are the cells of one file that stand under or beside a word such as Password. A query runs on the real
// values, so that its counts and its saved file are right, and they are masked in what it shows.
type secrets struct {
	source   cell.Source
	values   map[string]bool // nil until the file has been searched
	headings []string
}

// hide masks a call's failure, or else the value that it points to.
func (s *secrets) hide(ctx context.Context, file sheetapi.File, value any, failure error) error {
	if _, converted := value.(*[]sheetapi.CSV); file.Masks == nil || converted || errors.Is(failure, cell.ErrPassword) {
		return failure
	}
	cover := covering{file: file}
	if !file.Revealed {
		if s.find(ctx); ctx.Err() != nil {
			return ctx.Err()
		}
		cover.values = s.values
		for _, secret := range s.some(detect.Distinctive) {
			file.Masks.Remember(secret)
		}
	}
	return cover.outcome(ctx, value, failure)
}

func (c covering) outcome(ctx context.Context, value any, failure error) error {
	if failure == nil {
		return cmp.Or(c.value(value), ctx.Err())
	}
	// The cause is dropped, since its text would cross too.
	if words := c.sentence(failure.Error()); words != failure.Error() {
		return errors.New(words)
	}
	return failure
}

// eachRow passes over a sheet that cannot be read, since no reply can hold anything of it either.
func (s *secrets) eachRow(ctx context.Context, sheet int, visit func(row int, texts []string) error) {
	var texts []string
	_, _ = s.source.Rows(ctx, sheet, func(row int, cells []cell.Cell) error {
		texts = texts[:0]
		for _, one := range cells {
			texts = append(texts, strings.TrimSpace(one.Text))
		}
		return visit(row, texts)
	})
}

func (s *secrets) find(ctx context.Context) {
	if s.values != nil {
		return
	}
	values := map[string]bool{}
	var headings []string
	for sheet := range s.source.Sheets() {
		var table detect.Table
		records := cell.LayoutOf(s.source, sheet).Records
		var keys []string
		s.eachRow(ctx, sheet, func(row int, texts []string) error {
			for _, i := range table.Row(texts) {
				values[texts[i]] = true
			}
			switch {
			case records && keys == nil:
				keys = slices.Clone(texts)
			case records:
				headings = nestedSecrets(keys, texts, values, headings)
			case row > detect.LabelRows && table.Headings == nil:
				return errEnough
			}
			return nil
		})
		headings = append(headings, table.Headings...)
	}
	if ctx.Err() == nil {
		s.values, s.headings = values, headings
	}
}

// nestedSecrets looks into the JSON that a record's cells hold, and adds the keys above what it finds to the headings.
func nestedSecrets(keys, texts []string, values map[string]bool, headings []string) []string {
	for i, text := range texts {
		if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
			continue
		}
		for _, found := range detect.Find("value.json", text) {
			if values[text[found.Start:found.End]], values[text] = true, true; !slices.Contains(headings, keys[i]) {
				headings = append(headings, keys[i])
			}
		}
	}
	return headings
}

func (s *secrets) some(wanted func(value string) bool) []string {
	values := slices.DeleteFunc(slices.Sorted(maps.Keys(s.values)), func(value string) bool { return !wanted(value) })
	return values[:min(len(values), mostRemembered)]
}

// covering masks one reply. It copies what it changes, since a book may keep what it answers with.
type covering struct {
	file            sheetapi.File
	values, derived map[string]bool
}

func (c covering) cell(text string) string {
	switch bare := strings.TrimSpace(text); {
	case c.file.Revealed:
		return c.file.Masks.Text(text)
	case c.values[bare] || c.derived[bare] && bare != "":
		return c.file.Masks.MarkerOf(bare)
	case len(text) < mask.Shortest:
		return text
	}
	return c.file.Masks.Screen("", text)
}

// sentence masks a note or an error, which may quote a cell.
func (c covering) sentence(text string) string {
	for _, quote := range []string{`"`, "'"} {
		parts := strings.Split(text, quote)
		for i, part := range parts {
			if c.values[part] {
				parts[i] = c.cell(part)
			} else if start, cut := strings.CutSuffix(part, "…"); cut && c.startsValue(start) {
				parts[i] = "…"
			}
		}
		text = strings.Join(parts, quote)
	}
	return c.cell(text)
}

func (c covering) startsValue(start string) bool {
	for value := range c.values {
		if strings.HasPrefix(value, start) {
			return true
		}
	}
	return false
}

func mapped[T any](all []T, change func(T) T) []T {
	all = slices.Clone(all)
	for i, one := range all {
		all[i] = change(one)
	}
	return all
}

// value refuses a type that it does not know, so that a new call cannot show secrets by oversight.
func (c covering) value(value any) error {
	row := func(row []string) []string { return mapped(row, c.cell) }
	switch value := value.(type) {
	case *sheetapi.Result:
		value.Page.Rows, value.Notes = mapped(value.Page.Rows, row), mapped(value.Notes, c.sentence)
	case *sheetapi.Rows:
		c.rows(value)
	case *sheetapi.Outline:
		value.Notes = mapped(value.Notes, c.sentence)
	case *[]sheetapi.Schema:
		*value = mapped(*value, c.schema)
	default:
		return fmt.Errorf("the secrets in a %T cannot be masked", value)
	}
	return nil
}

func (c covering) schema(table sheetapi.Schema) sheetapi.Schema {
	table.Notes = mapped(table.Notes, c.sentence)
	table.Columns = mapped(table.Columns, func(column sheetapi.Column) sheetapi.Column {
		column.Samples = mapped(column.Samples, c.cell)
		return column
	})
	return table
}
