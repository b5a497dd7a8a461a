package tool

import (
	"context"
	"errors"
	"fmt"
	"html"
	"path"
	"slices"
	"strings"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/placeholder"
	"alcove/internal/platform/pace"
	"alcove/internal/workspace"
)

// fillBatchBytes bounds the letters that cross from the module in one reply.
const fillBatchBytes = 16 << 20

// letterKinds has the extensions that a template's letters can have. In other formats, a value could be taken for code.
var letterKinds = map[string][]string{
	".docx": {".docx"}, ".dotx": {".docx"}, ".docm": {".docm"}, ".dotm": {".docm"},
	".md": {".md", ".txt", ".docx"}, ".markdown": {".markdown", ".md", ".txt", ".docx"}, ".txt": {".txt", ".md", ".docx"},
	".html": {".html", ".htm"}, ".htm": {".htm", ".html"},
}

// letterTemplate is a Word file, or a text if it has a Document.
type letterTemplate struct {
	textFile
	notes []string
}

func extensionOf(name string) string { return strings.ToLower(path.Ext(name)) }

// namePattern numbers the files after their template if to is only a folder.
func namePattern(template, to string) string {
	if kinds := letterKinds[extensionOf(template)]; kinds != nil && strings.HasSuffix(to, "/") {
		return to + strings.TrimSuffix(path.Base(template), path.Ext(template)) + " {row}" + kinds[0]
	}
	return to
}

// openTemplate reads a template for files named like to. For Word files, a text is first made a document as by write.
func (e *Env) openTemplate(ctx context.Context, typed, to string) (template letterTemplate, err error) {
	name, info, err := e.locate(ctx, typed)
	if err != nil {
		return template, err
	}
	switch kinds := letterKinds[extensionOf(name)]; {
	case workspace.IsSecret(name):
		return template, fmt.Errorf("%s is a secret file, which cannot be a template", name)
	case kinds == nil:
		return template, fmt.Errorf("the template must be a .docx, .dotx, .md, .txt or .html file, and %s is not. Save it as one, or make one with write", name)
	case !slices.Contains(kinds, extensionOf(to)):
		return template, fmt.Errorf("to must end in %s for this template, as in letters/{Name}%s", strings.Join(kinds, " or "), kinds[0])
	}
	e.Sources = append(e.Sources, name)
	if strings.HasPrefix(extensionOf(name), ".do") {
		template.path = name
		template.raw, err = e.load(ctx, name, info)
		return template, err
	}
	if template.textFile, err = e.open(ctx, name, info); err != nil {
		return template, err
	}
	if template.markers.Count() > 0 {
		return template, fmt.Errorf("%s holds a secret, which cannot be copied into other files. Take it out of the template", name)
	}
	if !isDocx(to) {
		return template, nil
	}
	written, _, err := e.newDocx(ctx, name, template.ForEditor())
	if err != nil {
		return template, fmt.Errorf("%s: %w", name, err)
	}
	return letterTemplate{textFile{path: name, raw: written.Data}, written.Notes}, nil
}

// placeholders lists the names that the template asks for, each once.
func (t letterTemplate) placeholders(ctx context.Context, e *Env, columns []string) (names []string, err error) {
	if t.Document == nil {
		if names, err = documentapi.Placeholders.Call(ctx, e.Modules, documentapi.Merge{Template: t.raw, Columns: columns}); err != nil {
			err = fmt.Errorf("%s: %w", t.path, err)
		}
		return names, err
	}
	listed := map[string]bool{}
	for _, one := range placeholder.ColumnsOf(columns).Find(t.ForEditor()) {
		if key := placeholder.Key(one.Name); !listed[key] {
			names, listed[key] = append(names, one.Name), true
		}
	}
	return names, nil
}

// fill gives a file for each row.
func (t letterTemplate) fill(ctx context.Context, e *Env, columns []string, rows [][]string) (letters [][]byte, err error) {
	if t.Document != nil {
		return t.fillText(ctx, placeholder.ColumnsOf(columns), rows)
	}
	for batch := range slices.Chunk(rows, max(fillBatchBytes/len(t.raw), 1)) {
		filled, err := documentapi.FillTemplate.Call(ctx, e.Modules, documentapi.Merge{Template: t.raw, Columns: columns, Rows: batch})
		if err != nil && len(letters) > 0 {
			err = fmt.Errorf("after the first %d rows, %w", len(letters), err)
		}
		if err != nil {
			return nil, err
		}
		letters = append(letters, filled...)
	}
	return letters, nil
}

// fillText keeps the template's encoding and line endings.
func (t letterTemplate) fillText(ctx context.Context, columns placeholder.Columns, rows [][]string) (letters [][]byte, err error) {
	var pacer pace.Pacer
	content, isPage := t.ForEditor(), strings.HasPrefix(extensionOf(t.path), ".htm")
	found := columns.Find(content)
	for i, row := range rows {
		letter, err := t.FromEditor(placeholder.Fill(content, found, func(name string) string {
			if isPage {
				return html.EscapeString(row[columns.Of(name)-1])
			}
			return row[columns.Of(name)-1]
		}))
		if err := errors.Join(err, pacer.Breathe(ctx)); err != nil {
			return nil, fmt.Errorf("row %d: %w", i+1, err)
		}
		letters = append(letters, letter)
	}
	return letters, nil
}
