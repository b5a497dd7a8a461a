package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"alcove/internal/privacy/mask"
	"alcove/internal/privacy/mask/detect"
	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/sheetapi"
)

const (
	// labelRows is how far down a sheet with no column of secrets is searched for a label such as Password.
	labelRows = 500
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

// hide masks a call's failure, or else the value that it points to. It gives the secrets of sheetapi.Reply.Saved.
// The query is empty for other calls.
func (s *secrets) hide(ctx context.Context, file sheetapi.File, query sheetapi.Query, value any, failure error) (saved []string, err error) {
	_, converted := value.(*[]sheetapi.CSV)
	_, prepared := value.(*time.Duration)
	if file.Masks == nil || converted || prepared && failure == nil || errors.Is(failure, cell.ErrPassword) {
		return nil, failure
	}
	cover := covering{file: file}
	if !file.Revealed {
		if s.find(ctx); ctx.Err() != nil {
			return nil, ctx.Err()
		}
		cover.values = s.values
		distinctive := s.some(detect.Distinctive)
		for _, secret := range distinctive {
			file.Masks.Remember(secret)
		}
		if result, ok := value.(*sheetapi.Result); ok {
			if cover.derived = s.derived(ctx, query.SQL, result.Page); query.Format != "" {
				if saved = distinctive; s.isNamedIn(query.SQL) && !s.isNamedIn(strings.Join(result.Columns, " ")) {
					saved = s.some(func(string) bool { return true }) // without their heading nothing would give them away
				}
			}
		}
	}
	if failure == nil {
		return saved, cmp.Or(cover.value(value), ctx.Err())
	}
	// The cause is dropped, since its text would cross too.
	if words := cover.sentence(failure.Error()); words != failure.Error() {
		return nil, errors.New(words)
	}
	return nil, failure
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
		s.eachRow(ctx, sheet, func(row int, texts []string) error {
			for _, i := range table.Row(texts) {
				values[texts[i]] = true
			}
			if row > labelRows && table.Headings == nil {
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

func (s *secrets) some(wanted func(value string) bool) []string {
	values := slices.DeleteFunc(slices.Sorted(maps.Keys(s.values)), func(value string) bool { return !wanted(value) })
	return values[:min(len(values), mostRemembered)]
}

// derived gives the texts that a query may have made of secrets, as with upper or substr: if it names their column,
// all that is neither a cell of the file nor in the query itself.
func (s *secrets) derived(ctx context.Context, sql string, page sheetapi.Page) map[string]bool {
	if len(s.values) == 0 || !s.isNamedIn(sql) {
		return nil
	}
	made := map[string]bool{}
	for i, row := range page.Rows {
		for j, text := range row {
			if text = strings.TrimSpace(text); page.Kinds[i][j] == sheetapi.KindText && !s.values[text] && !strings.Contains(sql, "'"+text+"'") {
				made[text] = true
			}
		}
	}
	for sheet := range s.source.Sheets() {
		s.eachRow(ctx, sheet, func(_ int, texts []string) error {
			for _, text := range texts {
				delete(made, text)
			}
			if len(made) == 0 {
				return errEnough
			}
			return nil
		})
	}
	return made
}

func (s *secrets) isNamedIn(text string) bool {
	return slices.ContainsFunc(s.headings, func(heading string) bool { return strings.Contains(onlyLetters(text), onlyLetters(heading)) })
}

// onlyLetters is what a heading and its name in SQL have in common.
func onlyLetters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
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
