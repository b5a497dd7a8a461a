// Package documenttest builds DOCX and PDF files for tests.
package documenttest

import (
	"archive/zip"
	"bytes"
	"fmt"
	"html"
	"maps"
	"slices"
	"strings"
)

const (
	relationships = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	namespaces    = `xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="` + relationships + `" ` +
		`xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" ` +
		`xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"`
)

// Docx builds a document of plain paragraphs.
func Docx(paragraphs ...string) []byte {
	var body strings.Builder
	for _, paragraph := range paragraphs {
		body.WriteString(Paragraph(paragraph))
	}
	return Zip(Parts(body.String()))
}

// Paragraph is the markup of a plain paragraph.
func Paragraph(text string) string { return "<w:p>" + Run(text) + "</w:p>" }

// Run is the markup of some text.
func Run(text string) string {
	return `<w:r><w:t xml:space="preserve">` + html.EscapeString(text) + "</w:t></w:r>"
}

// Part wraps markup in a root element that declares Word's prefixes.
func Part(root, markup string) string {
	return `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\r\n<w:" + root + " " + namespaces + ">" + markup + "</w:" + root + ">"
}

// Relationships lists targets by their kind, which is also their id.
func Relationships(targets map[string]string) string {
	var list strings.Builder
	for _, kind := range slices.Sorted(maps.Keys(targets)) {
		fmt.Fprintf(&list, `<Relationship Id="%s" Type="%s/%[1]s" Target="%[3]s"/>`, kind, relationships, html.EscapeString(targets[kind]))
	}
	return `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">` + list.String() + "</Relationships>"
}

// Parts gives the files of a document with this markup as its body.
func Parts(body string) map[string]string {
	return map[string]string{
		"[Content_Types].xml": `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">` +
			`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
			`<Default Extension="xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>`,
		"_rels/.rels":       Relationships(map[string]string{"officeDocument": "word/document.xml"}),
		"word/document.xml": Part("document", "<w:body>"+body+"</w:body>"),
	}
}

// Zip packs files by name.
func Zip(files map[string]string) []byte { return pack(files, zip.Deflate) }

func pack(files map[string]string, method uint16) []byte {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: method})
		must(err)
		_, err = entry.Write([]byte(files[name]))
		must(err)
	}
	must(archive.Close())
	return packed.Bytes()
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

// PDF builds a file, all ASCII, with each text on a page. An empty page holds a picture and no text, like a scan.
func PDF(pages ...string) []byte {
	escape := strings.NewReplacer(`\`, `\\`, "(", `\(`, ")", `\)`, "\n", ") Tj T* (")
	drawings := make([]string, len(pages))
	for i, page := range pages {
		drawings[i] = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI Q"
		if page != "" {
			drawings[i] = "BT /F1 10 Tf 12 TL 36 756 Td (" + escape.Replace(page) + ") Tj ET"
		}
	}
	return DrawnPDF("", drawings...)
}

// DrawnPDF builds a file from each page's drawing operators, with more entries for its trailer.
// F1 is a Latin font. F2 is a Japanese one, for text in Shift JIS.
func DrawnPDF(trailer string, drawings ...string) []byte {
	fonts := `/F1 << /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >> `
	// Some viewers ask for a language pack even if the font is not used.
	if strings.Contains(strings.Join(drawings, ""), "/F2 ") {
		fonts += `/F2 << /Type /Font /Subtype /Type0 /BaseFont /HeiseiMin-W3 /Encoding /90ms-RKSJ-H /DescendantFonts [<< /Type /Font ` +
			`/Subtype /CIDFontType0 /BaseFont /HeiseiMin-W3 /CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >> ` +
			`/FontDescriptor << /Type /FontDescriptor /FontName /HeiseiMin-W3 /Flags 6 >> >>] >>`
	}
	objects := []string{"<< /Type /Catalog /Pages 2 0 R >>", "", "<< /Font << " + fonts + " >> >>"}
	var kids strings.Builder
	for _, drawing := range drawings {
		fmt.Fprintf(&kids, "%d 0 R ", len(objects)+1)
		objects = append(objects,
			fmt.Sprintf("<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources 3 0 R /Contents %d 0 R >>", len(objects)+2),
			fmt.Sprintf("<< /Length %d >>\nstream\n%s\nendstream", len(drawing), drawing))
	}
	objects[1] = fmt.Sprintf("<< /Type /Pages /Kids [%s] /Count %d >>", &kids, len(drawings))
	file := []byte("%PDF-1.4\n")
	table := fmt.Appendf(nil, "xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, object := range objects {
		table = fmt.Appendf(table, "%010d 00000 n \n", len(file))
		file = fmt.Appendf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Appendf(file, "%strailer\n<< /Size %d /Root 1 0 R %s >>\nstartxref\n%d\n%%%%EOF\n", table, len(objects)+1, trailer, len(file))
}
