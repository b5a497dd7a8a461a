package tool

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"alcove/internal/document/documentapi"
	"alcove/internal/policy"
)

// WithoutPage adds what stands in for the page's tools where there is no chat to draw in: a chart that must be saved.
func (s Set) WithoutPage() Set {
	saved := chartTool
	saved.Requires, saved.Params = "", slices.Clone(saved.Params)
	saved.Example = strings.TrimSuffix(saved.Example, "}") + `, "save": "sales.png"}`
	save := &saved.Params[slices.IndexFunc(saved.Params, func(one Param) bool { return one.Name == "save" })]
	save.Required, save.Advanced = true, false
	return append(slices.Clip(s), saved)
}

// chartTarget gives the file that a chart is saved to.
func (e *Env) chartTarget(ctx context.Context, typed string) (textFile, error) {
	target, err := e.destination(ctx, typed)
	if err != nil {
		return textFile{}, err
	}
	if !isPNG(target) && !strings.EqualFold(path.Ext(target), ".svg") {
		return textFile{}, fmt.Errorf("save must be a path that ends in .png or .svg, such as chart.png, not %.100q. To save the rows, use query", typed)
	}
	old, err := e.ownFile(ctx, target)
	if errors.Is(err, errNotOwn) {
		err = fmt.Errorf("%s exists, so it was not replaced. Save under another name, or delete it first with file", target)
	}
	return old, err
}

func isPNG(name string) bool { return strings.EqualFold(path.Ext(name), ".png") }

// planSaveChart plans to write a call's chart to a file.
func (e *Env) planSaveChart(ctx context.Context, tables queryTables, args Args) (Plan, error) {
	old, err := e.chartTarget(ctx, args.String("save"))
	if err != nil {
		return Plan{}, err
	}
	title := "Save a " + args.String("kind") + " chart as " + old.path
	return e.planFromQuery(ctx, title, tables, old.path, func(ctx context.Context) (Plan, error) {
		drawn, err := e.drawChart(ctx, tables, args, "Saved the "+args.String("kind")+" chart as "+old.path+".")
		if err != nil {
			return Plan{}, err
		}
		plan, err := e.planPicture(ctx, old, drawn)
		plan.Title = title
		return plan, err
	})
}

func (e *Env) planPicture(ctx context.Context, old textFile, drawn Result) (Plan, error) {
	figure := drawn.Figure
	words := figure.inWords()
	if e.addsMarker(nil, words) {
		return Plan{}, errors.New("no chart was saved: it would show a marker in place of a secret. Leave the column with the secret out")
	}
	data, err := e.drawFile(ctx, old.path, documentapi.Chart{
		Kind: figure.Chart, Title: figure.Title, Note: figure.Note, Columns: figure.Columns, Rows: figure.Rows, Undated: figure.Undated,
	})
	if err != nil {
		return Plan{}, fmt.Errorf("no chart was saved: %w", err)
	}
	plan := e.planOwn(old, data, nil, words, drawn)
	plan.Needs = append(plan.Needs, policy.Need{Scope: policy.Change})
	plan.Diffs[0].Note = "The file is a picture of these rows."
	return plan, nil
}

func (e *Env) drawFile(ctx context.Context, name string, chart documentapi.Chart) ([]byte, error) {
	if !isPNG(name) {
		return documentapi.ChartSVG.Call(ctx, e.Modules, chart)
	}
	drawing, err := documentapi.ChartDrawing.Call(ctx, e.Modules, chart)
	if err != nil {
		return nil, err
	}
	return documentapi.Paint.Call(ctx, e.Modules, drawing)
}

// inWords gives all that a chart shows, as lines for the approval.
func (f *Figure) inWords() []byte {
	var rows [][]any
	decoder := json.NewDecoder(bytes.NewReader(f.Rows))
	decoder.UseNumber()
	_ = decoder.Decode(&rows) // figureRows has made them
	lines := []string{f.Title, strings.Join(f.Columns, " | ")}
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, value := range row {
			if value != nil {
				cells[i] = fmt.Sprint(value)
			}
		}
		lines = append(lines, strings.Join(cells, " | "))
	}
	return []byte(strings.Join(append(lines, f.Note, ""), "\n"))
}
