// Package newdocx turns Markdown into a new Word document.
package newdocx

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/yuin/goldmark/ast"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/drawingml"
	"alcove/internal/platform/pace"
)

// The page is A4 with margins of an inch. Measures are in twentieths of a point.
const (
	pageWidth, pageHeight = 11906, 16838
	margin                = 1440
	textWidth, textHeight = pageWidth - 2*margin, pageHeight - 2*margin
)

const (
	declaration = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\n"
	schemas     = "http://schemas.openxmlformats.org/"
	relations   = schemas + "officeDocument/2006/relationships"
	namespaces  = `xmlns:w="` + schemas + `wordprocessingml/2006/main" xmlns:r="` + relations + `" xmlns:wp="` + schemas + `drawingml/2006/wordprocessingDrawing"`

	footer = `<w:p><w:pPr><w:pStyle w:val="Footer"/></w:pPr><w:fldSimple w:instr=" PAGE "><w:r><w:t>1</w:t></w:r></w:fldSimple></w:p>`
	// Without this, Word opens the file in compatibility mode.
	settings = `<w:compat><w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat>`
)

//go:embed styles.xml
var styles string

// writer gathers one document.
type writer struct {
	source []byte
	// pause lets a cancellation in.
	pause func() error
	body  strings.Builder
	// related are the relationships of the main part, and media the files that some of them lead to.
	related []string
	media   []documentapi.File
	lists   []numbering

	given    map[string][]byte
	pictures map[string]drawingml.Picture
	drawings int
	// bookmarks has the number of each heading that a link leads to, and anchors the same by the link's name for it.
	bookmarks map[ast.Node]int
	anchors   map[string]int
	// cited has the labels of the link definitions that are in use.
	cited map[string]bool

	hasWords bool
	title    string
	notes    []string
	err      error
}

// Write makes the document. The same Markdown always gives the same bytes.
func Write(ctx context.Context, markdown documentapi.Markdown) (documentapi.Written, error) {
	root, source, err := parse(markdown.Text)
	if err != nil {
		return documentapi.Written{}, err
	}
	var pacer pace.Pacer
	w := &writer{source: source, pause: func() error { return pacer.Step(ctx) }, given: map[string][]byte{}, pictures: map[string]drawingml.Picture{}}
	for _, file := range markdown.Pictures {
		w.given[file.Path] = file.Data
	}
	w.findTargets(root)
	w.blocks(root, setting{})
	if w.err != nil {
		return documentapi.Written{}, w.err
	}
	// Word needs a last paragraph, and one after a table.
	if !strings.HasSuffix(w.body.String(), "</w:p>") {
		w.body.WriteString("<w:p/>")
	}
	data, err := pack(w.parts())
	return documentapi.Written{Data: data, Notes: w.notes, OnlyPictures: w.drawings > 0 && !w.hasWords}, err
}

func (w *writer) parts() []documentapi.File {
	fmt.Fprintf(&w.body, `<w:sectPr><w:footerReference w:type="default" r:id="%s"/><w:pgSz w:w="%d" w:h="%d"/>`+
		`<w:pgMar w:top="%[4]d" w:right="%[4]d" w:bottom="%[4]d" w:left="%[4]d" w:header="720" w:footer="720" w:gutter="0"/></w:sectPr>`,
		w.relate("footer", "footer1.xml", ""), pageWidth, pageHeight, margin)
	types := []string{`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>` +
		`<Default Extension="png" ContentType="image/png"/><Default Extension="jpeg" ContentType="image/jpeg"/><Default Extension="gif" ContentType="image/gif"/>` +
		`<Override PartName="/docProps/core.xml" ContentType="application/vnd.openxmlformats-package.core-properties+xml"/>`}
	var parts []documentapi.File
	for _, part := range []struct{ name, root, kind, content string }{
		{"document", "document", "document.main", "<w:body>" + w.body.String() + "</w:body>"},
		{"styles", "styles", "styles", defaults(w.source) + styles},
		{"numbering", "numbering", "numbering", numberingPart(w.lists)},
		{"settings", "settings", "settings", settings},
		{"footer1", "ftr", "footer", footer},
	} {
		types = append(types, fmt.Sprintf(`<Override PartName="/word/%s.xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.%s+xml"/>`, part.name, part.kind))
		parts = append(parts, xmlPart("word/"+part.name+".xml", "w:"+part.root, namespaces, part.content))
		if part.name == part.kind {
			w.relate(part.kind, part.name+".xml", "")
		}
	}
	const packageSpace = `xmlns="` + schemas + `package/2006/`
	return slices.Concat([]documentapi.File{
		xmlPart("[Content_Types].xml", "Types", packageSpace+`content-types"`, strings.Join(types, "")),
		xmlPart("_rels/.rels", "Relationships", packageSpace+`relationships"`,
			`<Relationship Id="rId1" Type="`+relations+`/officeDocument" Target="word/document.xml"/>`+
				`<Relationship Id="rId2" Type="`+schemas+`package/2006/relationships/metadata/core-properties" Target="docProps/core.xml"/>`),
		xmlPart("word/_rels/document.xml.rels", "Relationships", packageSpace+`relationships"`, strings.Join(w.related, "")),
		xmlPart("docProps/core.xml", "cp:coreProperties", `xmlns:cp="`+schemas+`package/2006/metadata/core-properties" xmlns:dc="http://purl.org/dc/elements/1.1/"`,
			"<dc:title>"+w.escape(fmt.Sprintf("%.255s", w.title))+"</dc:title>"),
	}, parts, w.media)
}

func xmlPart(name, root, attributes, content string) documentapi.File {
	return documentapi.File{Path: name, Data: fmt.Appendf(nil, "%s<%s %s>%s</%[2]s>", declaration, root, attributes, content)}
}

func (w *writer) relate(kind, target, attributes string) (id string) {
	id = fmt.Sprint("rId", len(w.related)+1)
	w.related = append(w.related, fmt.Sprintf(`<Relationship Id="%s" Type="%s/%s" Target="%s"%s/>`, id, relations, kind, w.escape(target), attributes))
	return id
}

func pack(parts []documentapi.File) ([]byte, error) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, part := range parts {
		header := &zip.FileHeader{Name: part.Path, Method: zip.Deflate, Modified: time.Date(1980, time.January, 1, 0, 0, 0, 0, time.UTC)}
		if strings.HasPrefix(part.Path, "word/media/") {
			header.Method = zip.Store
		}
		entry, err := archive.CreateHeader(header)
		if err == nil {
			_, err = entry.Write(part.Data)
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return packed.Bytes(), err
}

// escape makes text fit for XML. A control character, which XML cannot hold, becomes the symbol that Unicode has for it.
func (w *writer) escape(text string) string {
	const controlPictures = 0x2400
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(strings.Map(func(char rune) rune { // a Builder takes everything
		shown := rune(0)
		if char < ' ' && char != '\t' && char != '\n' {
			shown = controlPictures + char
		} else if char == 0xFFFE || char == 0xFFFF {
			shown = '\ufffd'
		}
		if shown != 0 {
			w.note(fmt.Sprintf("Word cannot hold the character %U, so %c stands in its place.", char, shown))
		}
		return cmp.Or(shown, char)
	}, text)))
	return escaped.String()
}

func (w *writer) note(text string) {
	if !slices.Contains(w.notes, text) {
		w.notes = append(w.notes, text)
	}
}

// when gives markup only if a condition holds.
func when(holds bool, markup string) string {
	if holds {
		return markup
	}
	return ""
}
