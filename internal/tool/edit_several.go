package tool

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"alcove/internal/llm"
	"alcove/internal/workspace/text"
)

const mostEdits = 200

var (
	replaceAllParam = Param{Name: "replace_all", Type: llm.Boolean, Advanced: true, Aliases: []string{"allowmultiple"}}
	expectedParam   = Param{Name: "expected_replacements", Type: llm.Integer, Unlisted: true}
	// oneEdit reads an item of edits.
	oneEdit = Tool{Params: []Param{oldStringParam, newStringParam, replaceAllParam, expectedParam}}
)

// translateEdit has the first of several edits stand for the call, so that a list of one is an ordinary edit.
func translateEdit(args Args) error {
	if !args.Has("edits") {
		return nil
	}
	if args.String("old_string") != "" || args.String("new_string") != "" || args.Bool("replace_all") || args.Has(expectedParam.Name) {
		return errors.New("give either edits, each with its own arguments, or one old_string and new_string")
	}
	edits, err := editsOf(args)
	if err == nil {
		maps.Copy(args, edits[0])
	}
	return err
}

func editsOf(args Args) ([]Args, error) {
	if !args.Has("edits") {
		return []Args{args}, nil
	}
	var items []json.RawMessage
	if json.Unmarshal([]byte(args.String("edits")), &items) != nil || len(items) == 0 || len(items) > mostEdits {
		return nil, fmt.Errorf("edits must be a list of 1 to %d objects with old_string and new_string", mostEdits)
	}
	edits := make([]Args, len(items))
	for i, item := range items {
		var err error
		if edits[i], err = oneEdit.Parse(item); err != nil {
			return nil, fmt.Errorf("in edit %d, %w", i+1, err)
		}
	}
	return edits, nil
}

// replaceEach makes edits in order, each in the text that those before it have left. If one fails, all do.
func (e *Env) replaceEach(file textFile, edits []Args) (all text.Edited, err error) {
	if len(edits) == 1 {
		return e.replaceOne(file, edits[0])
	}
	original := file.Bytes()
	for i, edit := range edits {
		one, err := e.replaceOne(file, edit)
		if err != nil {
			return all, fmt.Errorf("none of the %d edits was made, since edit %d failed: %w", len(edits), i+1, err)
		}
		lines := file.LineCount()
		if file.Document, err = text.DecodeAs(one.Raw, file.Label()); err != nil {
			return all, err
		}
		all.Spans = append(shifted(all.Spans, one.Spans, (file.LineCount()-lines)/one.Count), one.Spans...)
		all.Raw, all.Count, all.Forgave = one.Raw, all.Count+one.Count, cmp.Or(all.Forgave, one.Forgave)
	}
	if bytes.Equal(file.Bytes(), original) {
		return all, fmt.Errorf("%s was not changed: the edits undo each other", file.path)
	}
	slices.SortFunc(all.Spans, func(a, b text.Span) int { return cmp.Compare(a.First, b.First) })
	return all, nil
}

// shifted moves the spans that lie below later changes, each of which added so many lines.
func shifted(spans, later []text.Span, growth int) []text.Span {
	for i := range spans {
		for _, change := range later {
			if change.First < spans[i].First {
				spans[i] = text.Span{First: max(spans[i].First+growth, change.First), Last: max(spans[i].Last+growth, change.First)}
			}
		}
	}
	return spans
}

func (e *Env) replaceOne(file textFile, edit Args) (text.Edited, error) {
	expected := edit.Int(expectedParam.Name)
	edited, err := file.Replace(file.markers.Spell(edit.String("old_string")), edit.String("new_string"), edit.Bool("replace_all") || expected > 1)
	switch {
	case err != nil:
		return edited, e.explainMiss(file, "old_string", err)
	case expected > 0 && edited.Count != expected:
		return edited, fmt.Errorf("%s was not changed: old_string matches %s, and not %d", file.path, counted(edited.Count, "place"), expected)
	}
	return edited, nil
}
