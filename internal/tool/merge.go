package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/document/placeholder"
	"alcove/internal/platform/xslices"
	"alcove/internal/privacy/mask"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/workspace/journal"
	"alcove/internal/workspace/text"
)

const (
	maxLetters      = 2000
	maxLettersBytes = 256 << 20
	// valuesRoom is how many characters of a file's values the approval shows.
	valuesRoom = 160
)

// exportedErrors are a workbook's errors as a CSV file has them.
var exportedErrors = []string{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}

var mergeTool = Tool{
	Name:        "merge",
	Aliases:     []string{"mailmerge", "filltemplate"},
	Description: "Fill a template's {{Column}}s for each row. to: like out/{Name}.docx",
	Params: []Param{
		{Name: "template", Required: true, IsPath: true},
		{Name: "path", IsPath: true, Aliases: []string{"data", "table", "source"}},
		{Name: "sql", Advanced: true, Aliases: sqlParam.Aliases}, querySheetParam,
		{Name: "to", Required: true, Aliases: []string{"save", "output", "destination"}},
		datesParam, decimalParam, encodingParam,
	},
	Example: `{"template": "letter.docx", "path": "customers.xlsx", "to": "letters/{Name}.docx"}`,
	Show: func(args Args) Display {
		return Display{Verb: "Merge", Icon: "copy", Subject: args.String("to")}
	},
	Planner: planMerge,
}

// mailMerge is a call of merge with its rows.
type mailMerge struct {
	sheetapi.Result
	template letterTemplate
	columns  placeholder.Columns
	// rows have the values as the table shows them.
	rows [][]string
	// paths has the file for each row.
	paths []string
}

func planMerge(ctx context.Context, env *Env, args Args) (Plan, error) {
	if args.String("sql") == "" {
		if args.String("path") == "" {
			return Plan{}, errors.New("merge needs rows: give path, a workbook or CSV file, or sql that names one")
		}
		args["sql"] = "select * from data"
	}
	to, err := env.destination(ctx, namePattern(args.String("template"), args.String("to")))
	if err != nil {
		return Plan{}, err
	}
	template, err := env.openTemplate(ctx, args.String("template"), to)
	if err != nil {
		return Plan{}, err
	}
	tables, err := env.findTables(ctx, args)
	if err != nil {
		return Plan{}, err
	}
	// What will be written must be known before the one approval, and so cannot wait for leave to read.
	if len(env.needsToQuery(tables)) > 0 {
		return Plan{}, fmt.Errorf("%s includes a secret file, which cannot be merged into others", tables.name())
	}
	reply, err := env.query(ctx, tables, args, sheetapi.Query{Count: maxLetters, Shown: true})
	if err != nil {
		return Plan{}, err
	}
	merge := &mailMerge{Result: reply, template: template, columns: placeholder.ColumnsOf(reply.Columns), rows: asShown(reply.Page)}
	plan, err := env.planLetters(ctx, merge, to)
	if err != nil {
		return Plan{}, &screenedError{"nothing was written: " + env.Masks.Screen("", err.Error()), err}
	}
	plan.Reads = tables.files
	return plan, nil
}

// asShown applies the cells' number formats. A secret's marker stays, since its display is not known for a secret.
func asShown(page sheetapi.Page) [][]string {
	rows := xslices.Map(page.Rows, slices.Clone)
	for i, row := range page.Shown {
		for j, shown := range row {
			if shown != "" && !strings.Contains(rows[i][j], mask.Marker) {
				rows[i][j] = shown
			}
		}
	}
	return rows
}

func (e *Env) planLetters(ctx context.Context, m *mailMerge, to string) (Plan, error) {
	if err := m.checkSize(); err != nil {
		return Plan{}, err
	}
	names, err := m.template.placeholders(ctx, e, m.Columns)
	if err == nil {
		err = m.checkColumns(m.template.path, names)
	}
	if err == nil {
		m.paths, err = e.letterPaths(ctx, m, to)
	}
	if err != nil {
		return Plan{}, err
	}
	letters, err := m.template.fill(ctx, e, m.Columns, m.rows)
	if err != nil {
		return Plan{}, fmt.Errorf("%s: %w", m.template.path, err)
	}
	blanks, firstBlank := m.blanks(names)
	changes, diffs := make([]journal.Change, len(letters)), make([]Diff, len(letters))
	for i, letter := range letters {
		changes[i] = journal.Change{Path: m.paths[i], After: journal.VersionOf(letter, 0), Data: letter}
		// The card shows the first letter whole, and the first with a blank. The others differ only in their values.
		if i == 0 || i == firstBlank {
			diffs[i] = e.ReadableDiff(ctx, journal.FileChange{Path: m.paths[i], After: changes[i].After}, nil, letter)
		} else {
			diffs[i] = Diff{Path: m.paths[i], Status: "added", Diff: text.Diff{Note: m.valuesOf(i, names)}}
		}
	}
	notes := slices.Concat(blanks, m.Notes, m.template.notes)
	made := counted(len(letters), "file") + " from " + m.template.path
	report := fmt.Sprintf("Created %s: %s.\n%s", made, Some(m.paths, namesRoom), noteLines(notes, e.Budget/2))
	plan := e.planChanges("Create "+made, changes, diffs, func(context.Context) Result { return Result{Text: strings.TrimSpace(report)} })
	plan.Note = strings.Join(slices.Insert(notes, 0, "Filled in: "+Some(names, namesRoom)+"."), " ")
	return plan, nil
}

func (m *mailMerge) checkSize() error {
	switch {
	case m.Total == 0:
		return errors.New("the query gives no rows. Check its conditions with query")
	case m.Total > maxLetters:
		return fmt.Errorf("there are %d rows, and one merge makes at most %d files. Merge them in parts, with limit and offset in sql", m.Total, maxLetters)
	case m.Total > len(m.Page.Rows):
		return fmt.Errorf("the rows take more than %d MB. Select only the columns that are needed, with sql", sheetapi.MaxPageBytes>>20)
	case len(m.template.raw) > maxLettersBytes/m.Total:
		return fmt.Errorf("%d copies of %s would take more than %d MB. Merge %d at a time, with limit and offset in sql",
			m.Total, m.template.path, maxLettersBytes>>20, maxLettersBytes/len(m.template.raw))
	}
	return nil
}

// checkColumns wants exactly one column for each placeholder, and values in it that can stand in a letter.
func (m *mailMerge) checkColumns(where string, names []string) error {
	columns := Some(m.Columns, 2*namesRoom)
	if len(names) == 0 {
		return fmt.Errorf("%s has no placeholder. Put one such as {{%s}} where a value should go. The columns are %s", where, m.Columns[0], columns)
	}
	if unknown := xslices.Filter(names, func(name string) bool { return m.columns.Of(name) == 0 }); len(unknown) > 0 {
		return fmt.Errorf("%s asks for %s, but the columns are %s. Rename or add a column with sql, as in: select *, %q as %q from data",
			where, Some(unknown, namesRoom), columns, m.Columns[0], unknown[0])
	}
	for _, name := range names {
		if alike := xslices.Filter(m.Columns, func(column string) bool { return m.columns.Of(column) == m.columns.Of(name) }); len(alike) > 1 {
			return fmt.Errorf("%s could be any of the columns %q. Select one of them with sql", name, alike)
		}
		for i := range m.Page.Rows {
			switch value := m.value(i, name); {
			case strings.Contains(value, mask.Marker):
				return fmt.Errorf("%s holds a secret in row %d, which cannot be copied into other files. Leave it out of %s", name, i+1, where)
			case m.Page.Kinds[i][m.columns.Of(name)-1] == sheetapi.KindError || slices.Contains(exportedErrors, value):
				return fmt.Errorf("%s is the error %s in row %d. Correct the cell, or leave the row out with sql", name, value, i+1)
			}
		}
	}
	return nil
}

func (m *mailMerge) value(row int, name string) string { return m.rows[row][m.columns.Of(name)-1] }

// valuesOf sums a file up in one line.
func (m *mailMerge) valuesOf(row int, names []string) string {
	values := xslices.Map(names, func(name string) string {
		return cmp.Or(strings.Join(strings.Fields(m.value(row, name)), " "), "(blank)")
	})
	line := []rune(strings.Join(values, " · "))
	if len(line) > valuesRoom {
		line = append(line[:valuesRoom], '…')
	}
	return string(line)
}

// blanks says which files lack which value, and gives the first row that lacks any, or 0.
func (m *mailMerge) blanks(names []string) (notes []string, first int) {
	for _, name := range names {
		var lacking []string
		for i, path := range m.paths {
			if strings.TrimSpace(m.value(i, name)) == "" {
				if lacking = append(lacking, path); notes == nil && len(lacking) == 1 {
					first = i
				}
			}
		}
		if len(lacking) > 0 {
			notes = append(notes, fmt.Sprintf("%s is blank in %s: %s.", name, counted(len(lacking), "file"), Some(lacking, namesRoom/2)))
		}
	}
	return notes, first
}
