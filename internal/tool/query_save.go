package tool

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"alcove/internal/policy"
	"alcove/internal/privacy/mask"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/workspace"
	"alcove/internal/workspace/filetype"
	"alcove/internal/workspace/journal"
)

// sampleRows is how many rows the model sees of a result that goes to a file or a figure.
const sampleRows = 5

// planSave plans to write a query's whole result to a file.
func (e *Env) planSave(ctx context.Context, tables queryTables, args Args) (Plan, error) {
	typed := args.String("save")
	if sheet := args.String(querySheetParam.Name); sheet != "" && args.String("path") == "" && filetype.IsWorkbook(typed) {
		typed += "#" + sheet
	}
	if !e.ByUser && strings.Contains(args.String("sql"), mask.Marker) {
		return Plan{}, errMarker
	}
	for at, r := range typed {
		if r == '#' && filetype.IsWorkbook(typed[:at]) {
			return e.planSaveSheet(ctx, tables, args, typed[:at], strings.TrimSpace(typed[at+1:]))
		}
	}
	old, format, err := e.saveTarget(ctx, typed, tables.files...)
	if err != nil {
		if _, _, exists := e.lookUp(ctx, typed); exists && format == sheetapi.FormatXLSX {
			err = fmt.Errorf("%w, or add a sheet to it with %q", err, typed+"#Result")
		}
		return Plan{}, err
	}
	title := "Save a query of " + tables.name() + " as " + old.path
	prepare := func(ctx context.Context) (Plan, error) {
		reply, err := e.query(ctx, tables, args, sheetapi.Query{Count: sampleRows, Format: format})
		if err != nil {
			return Plan{}, err
		}
		sample, _ := showResult(reply, e.Budget/2)
		return e.planSaved(title, old, reply.Body, fmt.Sprintf("Saved %s to %s. %s", counted(reply.Total, "row"), old.path, sample))
	}
	return e.planFromQuery(ctx, title, tables, old.path, prepare)
}

// planSaveSheet plans to add a query's whole result to a workbook, which may be one that the query reads.
func (e *Env) planSaveSheet(ctx context.Context, tables queryTables, args Args, book, sheet string) (Plan, error) {
	target, err := e.destination(ctx, book)
	if err != nil {
		return Plan{}, err
	}
	if sheet == "" {
		return Plan{}, fmt.Errorf("save needs the new sheet's name after the #, as in %q", target+"#Result")
	}
	prepare := func(ctx context.Context) (Plan, error) {
		reply, err := e.query(ctx, tables, args, sheetapi.Query{Count: sampleRows, Format: sheetapi.FormatSheet})
		if err != nil {
			return Plan{}, err
		}
		sample, _ := showResult(reply, e.Budget/2)
		plan, err := e.planNewSheet(ctx, target, sheetapi.NewSheet{Name: sheet, Rows: reply.Sheet}, sample)
		plan.Title = fmt.Sprintf("Add the sheet %q to %s, with %s", sheet, target, counted(reply.Total, "row"))
		return plan, err
	}
	opened := tables // a plan that is put off must ask for the workbook too, which it opens later
	if !slices.Contains(tables.files, target) {
		opened.files = slices.Concat(tables.files, []string{target})
	}
	return e.planFromQuery(ctx, "Save a query of "+tables.name()+" in "+target, opened, target, prepare)
}

// planFromQuery plans a change to a file that a query's result decides.
func (e *Env) planFromQuery(ctx context.Context, title string, tables queryTables, target string, prepare func(context.Context) (Plan, error)) (plan Plan, err error) {
	if needs := e.needsToQuery(tables); len(needs) > 0 {
		plan = planUnseen(title, needs, target, prepare)
	} else {
		plan, err = prepare(ctx)
	}
	plan.Reads = tables.files
	return plan, err
}

// planSaved plans to put a table's bytes where saveTarget said.
func (e *Env) planSaved(title string, old textFile, body []byte, report string) (Plan, error) {
	if err := e.keepsSecrets(old, e.masked(old.path, body)); err != nil {
		return Plan{}, err
	}
	after := journal.VersionOf(body, old.version.Mode)
	change := journal.Change{Path: old.path, Before: old.version, After: after, Data: body}
	diff := NewDiff(journal.FileChange{Path: old.path, Before: old.version, After: after}, old.raw, body)
	plan := e.planChanges(title, []journal.Change{change}, []Diff{diff}, func(context.Context) Result { return Result{Text: report} })
	plan.Needs = append(plan.Needs, policy.Need{Scope: policy.Change})
	return plan, nil
}

// planUnseen puts the query off until the user has said yes, since even its errors tell of the secret file.
func planUnseen(title string, needs []policy.Need, target string, prepare func(context.Context) (Plan, error)) Plan {
	if workspace.RunsLater(target) {
		needs = append(needs, policy.Need{Scope: policy.RunsLater, Target: target})
	}
	return Plan{Title: title, Needs: append(needs, policy.Need{Scope: policy.Change}), Apply: func(ctx context.Context) (Result, error) {
		plan, err := prepare(ctx)
		if err != nil {
			return Result{}, err
		}
		return plan.Apply(ctx)
	}}
}

// saveTarget gives the file that a result is to replace, which has only a path if there is none.
func (e *Env) saveTarget(ctx context.Context, typed string, sources ...string) (old textFile, format string, err error) {
	target, err := e.destination(ctx, typed)
	if err != nil {
		return old, "", err
	}
	format = strings.TrimPrefix(strings.ToLower(path.Ext(target)), ".")
	if format != sheetapi.FormatCSV && format != sheetapi.FormatXLSX {
		return old, "", fmt.Errorf("save must be a path that ends in .csv or .xlsx, such as result.csv, not %.100q", typed)
	}
	if slices.ContainsFunc(sources, func(source string) bool { return strings.EqualFold(target, source) }) {
		return old, format, fmt.Errorf("%s is the file being queried, so it was not replaced. Save under another name", target)
	}
	info, err := e.Files.Stat(ctx, target)
	switch {
	case errors.Is(err, workspace.ErrNotFound):
		return textFile{path: target}, format, nil
	case err != nil:
		return old, "", fmt.Errorf("%s: %w", target, err)
	case filetype.IsWorkbook(target):
		return old, format, fmt.Errorf("%s exists, and a workbook is never replaced. Save under another name", target)
	}
	if old, err = e.open(ctx, target, info); err == nil {
		err = e.mayReplace(old)
	}
	return old, format, err
}
