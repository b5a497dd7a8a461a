package docxedit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/docx"
	"alcove/internal/document/placeholder"
	"alcove/internal/module"
)

var (
	errNoPlaceholder = errors.New("the template has no placeholder. Type one such as {{Name}} where a column's value should go")
	errRule          = errors.New("the template has a merge field inside another field, such as IF, which only Word can work out. " +
		"Put the choice in a column of the table, and a plain placeholder in the template")

	mergeFieldPattern = regexp.MustCompile(`(?is)^\s*MERGEFIELD\s+(?:"([^"]*)"|([^\s\\]+))(.*)`)
	switchPattern     = regexp.MustCompile(`\\([bf*])\s*(?:"([^"]*)"|([^\s\\]+))`)
)

// A slot is a placeholder. It is typed in the text, from start to end among all its characters, or is a field of a part.
type slot struct {
	name       string
	start, end int
	part       string
	// field is its number in the part, and switches the rest of its code.
	field    int
	switches string
}

type template struct {
	raw     []byte
	layout  *docx.Layout
	columns placeholder.Columns
	slots   []slot
}

// Placeholders lists the names that a template asks for.
func Placeholders(ctx context.Context, merge documentapi.Merge) (names []string, err error) {
	t, err := readTemplate(ctx, merge)
	if err != nil {
		return nil, err
	}
	return t.names(), nil
}

func (t *template) names() (names []string) {
	seen := map[string]bool{}
	for _, one := range t.slots {
		if key := placeholder.Key(one.name); !seen[key] {
			names, seen[key] = append(names, one.name), true
		}
	}
	return names
}

// Fill gives a document for each row.
func Fill(ctx context.Context, merge documentapi.Merge) (files [][]byte, err error) {
	t, err := readTemplate(ctx, merge)
	if err != nil {
		return nil, err
	}
	if len(t.slots) == 0 {
		return nil, errNoPlaceholder
	}
	unknown := slices.DeleteFunc(t.names(), func(name string) bool { return t.columns.Of(name) > 0 })
	if len(unknown) > 0 {
		return nil, fmt.Errorf("no column is named like the template's %.300s. The columns are %.600s", strings.Join(unknown, ", "), strings.Join(merge.Columns, ", "))
	}
	for i, row := range merge.Rows {
		module.Progress(ctx)(i, len(merge.Rows))
		file, err := t.fill(ctx, row)
		if err != nil {
			return nil, fmt.Errorf("row %d: %w", i+1, err)
		}
		files = append(files, file)
	}
	return files, nil
}

func readTemplate(ctx context.Context, merge documentapi.Merge) (*template, error) {
	layout, err := docx.Trace(ctx, merge.Template)
	if err != nil {
		return nil, err
	}
	e, err := newEditor(ctx, merge.Template, layout)
	if err != nil {
		return nil, err
	}
	t := &template{raw: merge.Template, layout: layout, columns: placeholder.ColumnsOf(merge.Columns)}
	t.findTyped(e)
	return t, errors.Join(t.findFields(e), e.err)
}

func (t *template) findTyped(e *editor) {
	// Only typed characters are searched, so that no mark of the reader's is taken for a bracket or a part of a name.
	var text strings.Builder
	var places []int
	for i, c := range t.layout.Chars {
		if c.Kind == docx.Frame || c.Kind == docx.Object {
			c.Rune = '\n'
		} else if c.Kind != docx.Letter && c.Kind != docx.Symbol && c.Kind != docx.Break {
			continue
		}
		text.WriteRune(c.Rune)
		places = append(places, slices.Repeat([]int{i}, utf8.RuneLen(c.Rune))...)
	}
	for _, typed := range t.columns.Find(text.String()) {
		first := t.layout.Chars[places[typed.Start]]
		if !e.partOf(first).root.is("comments") && !slices.ContainsFunc(fieldsAround(e.leafOf(first)), e.isComputed) {
			t.slots = append(t.slots, slot{name: typed.Name, start: places[typed.Start], end: places[typed.End-1] + 1})
		}
	}
}

func (t *template) findFields(e *editor) error {
	e.open(t.layout.Main)
	for _, paragraph := range t.layout.Paragraphs[1:] {
		e.open(paragraph.Part)
	}
	for _, p := range e.parts {
		for i, f := range p.fields {
			code := mergeFieldPattern.FindStringSubmatch(f.code)
			// A text box's other renderings follow the first.
			if code == nil || f.end == nil || f.begin.within("x:Fallback") != nil || f.begin.within("p") == nil {
				continue
			}
			if f.inCode || f.begin.within("p") != f.end.within("p") {
				return errRule
			}
			t.slots = append(t.slots, slot{name: code[1] + code[2], part: p.name, field: i, switches: code[3]})
		}
	}
	return nil
}

func (t *template) fill(ctx context.Context, row []string) ([]byte, error) {
	e, err := newEditor(ctx, t.raw, t.layout)
	if err != nil {
		return nil, err
	}
	e.filling = true
	for _, one := range slices.Backward(t.slots) {
		value := ""
		if column := t.columns.Of(one.name); column <= len(row) {
			value = storable(row[column-1])
		}
		if one.part != "" {
			e.fillField(e.open(one.part), one.field, withSwitches(value, one.switches))
		} else if err := e.fillTyped(t.layout.Chars[one.start:one.end], value); err != nil {
			return nil, err
		}
	}
	e.leaveTemplate()
	raw, _, err := e.save()
	return raw, err
}

// fillTyped gives a value the look of the placeholder's name, which may differ from that of its brackets.
func (e *editor) fillTyped(chars []docx.Char, value string) error {
	chars = slices.DeleteFunc(slices.Clone(chars), func(c docx.Char) bool { return e.nodeOf(c) == nil })
	name := max(slices.IndexFunc(chars, func(c docx.Char) bool { return inWord(c.Rune) }), 0)
	if err := e.replace(chars, change{start: name, end: len(chars), text: value}); err != nil {
		return err
	}
	return e.replace(chars, change{end: name})
}

// withSwitches applies a merge field's text before and after, and its case. Numbers and dates stay as the table has them.
func withSwitches(value, switches string) string {
	var before, after string
	for _, one := range switchPattern.FindAllStringSubmatch(switches, -1) {
		switch argument := one[2] + one[3]; {
		case value == "":
		case one[1] == "b":
			before = argument
		case one[1] == "f":
			after = argument
		case strings.EqualFold(argument, "Upper"):
			value = strings.ToUpper(value)
		case strings.EqualFold(argument, "Lower"):
			value = strings.ToLower(value)
		}
	}
	return before + value + after
}

// fillField puts plain text in the place of a merge field.
func (e *editor) fillField(p *part, number int, value string) {
	f := p.fields[number]
	pieces := e.pieces(p, f)
	model := pieces[max(slices.IndexFunc(pieces, func(n *node) bool { return n.is("t") }), 0)]
	if e.shown == nil {
		e.shown = map[*node][]docx.Char{}
		for _, c := range e.layout.Chars {
			if leaf := e.leafOf(c); leaf != nil && leaf.field != nil {
				e.shown[leaf] = append(e.shown[leaf], c)
			}
		}
	}
	var chars []docx.Char
	for _, piece := range pieces {
		chars = append(chars, e.shown[piece]...)
	}
	if e.expectGone(chars); len(chars) > 0 {
		e.expect(chars[0].At, inLine, chars[0], value)
	} else { // a field that shows nothing has no place in the text
		e.unchecked = append(e.unchecked, story{p.name, f.begin.within("txbxContent") != nil})
	}
	e.putLines(p, point{f.end, true}, []string{value}, e.formatOf(model.within("r").format()), 0)
	e.erase(p, pieces)
}

// leaveTemplate makes an ordinary document of a template, which asks for no source of data when it is opened.
func (e *editor) leaveTemplate() {
	if name := e.related("settings"); name != "" {
		if p := e.open(name); p.root.child("mailMerge") != nil {
			p.changed = append(p.changed, p.root.without("mailMerge"))
		}
	}
	const typesPart = "[Content_Types].xml"
	types, _ := e.file.Read(typesPart, maxMarkup) // without them, it is no template
	for _, pair := range [][2]string{{"ml.template.main", "ml.document.main"}, {"template.macroEnabledTemplate.main", "document.macroEnabled.main"}} {
		if bytes.Contains(types, []byte(pair[0])) {
			e.file.Set(typesPart, bytes.ReplaceAll(types, []byte(pair[0]), []byte(pair[1])))
		}
	}
}
