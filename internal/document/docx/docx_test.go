package docx

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"alcove/internal/document/documenttest"
	"alcove/internal/document/officezip"
	"alcove/internal/workspace/filetype"
)

var (
	p   = documenttest.Paragraph
	run = documenttest.Run
)

func tag(name string, content ...string) string {
	bare, _, _ := strings.Cut(name, " ")
	return "<w:" + name + ">" + strings.Join(content, "") + "</w:" + bare + ">"
}

func val(name string, value any) string { return fmt.Sprintf(`<w:%s w:val="%v"/>`, name, value) }

func formatted(text string, properties ...string) string {
	return tag("p", tag("pPr", properties...), run(text))
}

func numPr(list, level int) string             { return tag("numPr", val("ilvl", level), val("numId", list)) }
func item(list, level int, text string) string { return formatted(text, numPr(list, level)) }
func styled(style, text string) string         { return formatted(text, val("pStyle", style)) }
func cell(content ...string) string            { return tag("tc", content...) }
func fieldChar(kind string) string             { return tag("r", `<w:fldChar w:fldCharType="`+kind+`"/>`) }

func complexField(code, result string) string {
	return fieldChar("begin") + code + fieldChar("separate") + result + fieldChar("end")
}

func code(text string) string { return tag("r", tag("instrText", text)) }

func level(index int, format, pattern string, more ...string) string {
	return tag(fmt.Sprintf(`lvl w:ilvl="%d"`, index), val("start", 1), val("numFmt", format), val("lvlText", pattern), strings.Join(more, ""))
}

var numbering = tag(`abstractNum w:abstractNumId="1"`, level(0, "decimal", "%1."), level(1, "lowerLetter", "%2)"), level(2, "upperRoman", "%1.%2.%3")) +
	tag(`abstractNum w:abstractNumId="2"`, level(0, "bullet", "\uF0B7"), level(1, "bullet", "o")) +
	tag(`abstractNum w:abstractNumId="3"`, level(0, "upperRoman", "Article %1"), level(1, "decimal", "%1.%2", val("pStyle", "Clause"), "<w:isLgl/>")) +
	tag(`abstractNum w:abstractNumId="4"`, val("numStyleLink", "Steps")) +
	tag(`num w:numId="1"`, val("abstractNumId", 1)) + tag(`num w:numId="2"`, val("abstractNumId", 2)) +
	tag(`num w:numId="3"`, val("abstractNumId", 3)) + tag(`num w:numId="4"`, val("abstractNumId", 4)) +
	tag(`num w:numId="5"`, val("abstractNumId", 1), tag(`lvlOverride w:ilvl="0"`, val("startOverride", 7)))

var styleList = tag(`style w:styleId="berschrift2"`, val("name", "heading 2")) +
	tag(`style w:styleId="Article"`, tag("pPr", tag("numPr", val("numId", 3)), val("outlineLvl", 0))) +
	tag(`style w:styleId="Annex"`, val("basedOn", "Article")) +
	tag(`style w:styleId="Clause"`, tag("pPr", tag("numPr", val("numId", 3)))) +
	tag(`style w:styleId="Steps"`, tag("pPr", tag("numPr", val("numId", 1)))) +
	tag(`style w:styleId="LB2"`, val("name", "List Bullet 2"), tag("pPr", tag("numPr", val("numId", 2)))) +
	tag(`style w:styleId="Circle"`, val("basedOn", "Circle"))

// parts gives a document with these styles and lists, a link, and the further parts that are named by kind.
func parts(body string, further map[string]string) map[string]string {
	files, targets := documenttest.Parts(body), map[string]string{"hyperlink": "https://example.com/?a=1&b=2"}
	markup := map[string]string{"styles": styleList, "numbering": numbering}
	maps.Copy(markup, further)
	for kind, content := range markup {
		targets[kind], files["word/"+kind+".xml"] = kind+".xml", documenttest.Part(kind, content)
	}
	files["word/_rels/document.xml.rels"] = documenttest.Relationships(targets)
	return files
}

const picture = `<w:r><w:drawing><blip xmlns="http://schemas.openxmlformats.org/drawingml/2006/main"/></w:drawing></w:r>`

var box = tag("txbxContent", p("boxed"))

var bodies = map[string]struct{ body, want string }{
	"paragraphs":      {p("Zoë <b> & 日本") + "<w:p/>" + tag("p", run("Hel"), run("lo")), "Zoë <b> & 日本\nHello"},
	"tabs and breaks": {tag("p", tag("pPr", tag("tabs", val("tab", "left"))), tag("r", "<w:t>a</w:t><w:tab/><w:t>b</w:t><w:br/><w:t>c</w:t><w:noBreakHyphen/>")), "a\tb\nc-"},
	"headings":        {styled("berschrift2", "Two") + formatted("One", val("outlineLvl", 0)) + styled("Circle", "plain"), "## Two\n# One\nplain"},
	"bullets":         {item(2, 0, "a") + item(2, 1, "b") + styled("LB2", "c"), "- a\n  - b\n  - c"},
	"numbers": {item(1, 0, "a") + item(1, 1, "b") + item(1, 1, "c") + item(1, 2, "d") + p("between") + item(1, 0, "e") + item(1, 1, "f"),
		"1. a\n  a) b\n  b) c\n    1.b.I d\nbetween\n2. e\n  a) f"},
	"a restarted list": {item(1, 0, "a") + item(5, 0, "b") + item(5, 0, "c"), "1. a\n7. b\n8. c"},
	"a list style":     {item(4, 0, "a") + item(4, 0, "b"), "1. a\n2. b"},
	"numbers from styles": {styled("Article", "a") + styled("Annex", "b") + styled("Clause", "c") + formatted("d", val("pStyle", "Clause"), numPr(0, 0)),
		"# Article I a\n# Article II b\n  2.1 c\nd"},
	"merged cells": {tag("tbl",
		tag("tr", cell(tag("tcPr", val("gridSpan", 2)), p("wide")), cell(tag("tcPr", val("vMerge", "restart")), p("tall"))),
		tag("tr", tag("trPr", val("gridBefore", 1)), cell(p("a|b"), p("c")), cell(tag("tcPr", "<w:vMerge/>"), "<w:p/>"))) + p("after"),
		"| wide |  | tall |\n| --- | --- | --- |\n|  | a\\|b<br>c | (merged with above) |\n\nafter"},
	"nested tables": {tag("tbl", tag("tr", cell(tag("tbl", tag("tr", cell(p("a")), cell(p("b")))), p("c")))), "| [a; b]<br>c |\n| --- |"},
	"links": {tag("p", tag(`hyperlink r:id="hyperlink"`, run("site")), tag(`hyperlink w:anchor="top"`, run(" up"))),
		"[site](https://example.com/?a=1&b=2) up"},
	"tracked text": {tag("p", tag("del", tag("r", tag("delText", "old"))), tag("ins", run("new")), tag("moveFrom", run("x")), tag("moveTo", run("er"))), "newer"},
	"tracked paragraphs and rows": {formatted("a", numPr(1, 0), tag("rPr", "<w:del/>")) + item(1, 0, "b") +
		tag("tbl", tag("tr", tag("trPr", "<w:del/>"), cell(p("gone")))), "1. ab"},
	"text boxes": {tag("p", run("a"), "<mc:AlternateContent><mc:Choice>"+box+"</mc:Choice><mc:Fallback>"+box+"</mc:Fallback></mc:AlternateContent>", run("b")), "ab\nboxed"},
	"a fallback": {tag("p", "<mc:AlternateContent><mc:Choice/><mc:Fallback>"+run("😀")+"</mc:Fallback></mc:AlternateContent>"), "😀"},
	"content controls": {tag("sdt", tag("sdtContent", p("a"), tag("tbl", tag("sdt", tag("sdtContent", tag("tr", tag("sdt", tag("sdtContent", cell(p("b")))))))))),
		"a\n| b |\n| --- |"},
	"fields": {tag("p", complexField(code("IF ")+complexField(code("PAGE"), run("3")), run("yes ")), complexField(code(` HYPERLINK "https://example.com" \h`), run("site"))),
		"yes [site](https://example.com)"},
	"an unclosed field": {tag("p", fieldChar("begin")) + p("kept"), "kept"},
	"form fields": {tag("p", tag(`fldChar w:fldCharType="begin"`, tag("ffData", tag("checkBox", val("default", 0), "<w:checked/>"))), fieldChar("end"),
		tag(`fldChar w:fldCharType="begin"`, tag("ffData", tag("ddList", val("result", 1), val("listEntry", "S"), val("listEntry", "M")))), fieldChar("end")), "☒M"},
	"powers and fractions": {tag("p", run("10"), tag("r", tag("rPr", val("vertAlign", "superscript")), tag("t", "2")), run(" "),
		"<m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f>"), "10^2 (1)/(2)"},
	"a picture": {tag("p", run("See "), picture), "See [picture]"},
}

func read(ctx context.Context, raw []byte) (string, error) {
	text, err := Text(ctx, raw)
	return string(text.Lines), err
}

func wantText(t *testing.T, files map[string]string, want string) {
	t.Helper()
	if got, err := read(t.Context(), documenttest.Zip(files)); got != want+"\n" || err != nil {
		t.Errorf("got %q, %v\nwant %q", got, err, want+"\n")
	}
}

func TestBodies(t *testing.T) {
	for name, one := range bodies {
		t.Run(name, func(t *testing.T) { wantText(t, parts(one.body, nil), one.want) })
	}
}

func TestOtherProgramsSpellings(t *testing.T) {
	strict := strings.NewReplacer(
		"schemas.openxmlformats.org/wordprocessingml/2006", "purl.oclc.org/ooxml/wordprocessingml",
		"schemas.openxmlformats.org/officeDocument/2006", "purl.oclc.org/ooxml/officeDocument")
	for name, respell := range map[string]*strings.Replacer{
		"strict":              strict,
		"another prefix":      strings.NewReplacer("xmlns:w=", "xmlns:ns0=", "w:", "ns0:"),
		"another main part":   strings.NewReplacer(`"word/document.xml`, `"/Word/main%202.xml`, "document.xml.rels", "main%202.xml.rels", "document.xml", "main 2.xml"),
		"a byte order mark":   strings.NewReplacer("<?xml", "\uFEFF<?xml"),
		"indented, with CRLF": strings.NewReplacer("><w:", ">\r\n  <w:"),
	} {
		t.Run(name, func(t *testing.T) {
			files := map[string]string{}
			for name, content := range parts(bodies["numbers"].body, nil) {
				files[respell.Replace(name)] = respell.Replace(content)
			}
			wantText(t, files, bodies["numbers"].want)
		})
	}
}

func TestNotesAndMargins(t *testing.T) {
	cite := func(kind string, id int) string { return tag("r", fmt.Sprintf(`<w:%sReference w:id="%d"/>`, kind, id)) }
	wantText(t, parts(tag("p", run("a"), cite("footnote", 9), cite("footnote", 2), cite("endnote", 2), cite("comment", 0)), map[string]string{
		"footnotes": tag(`footnote w:id="2"`, p("second")) + tag(`footnote w:id="9"`, p("first"), p("more")) + tag(`footnote w:id="3"`, p("unused")),
		"comments":  tag(`comment w:id="0" w:author="Legal"`, p("why?")),
		"header":    p("Draft") + p("2026"),
		"footer":    p("Confidential"),
	}), "a[^1][^2][^e1][^c1]\n[Header] Draft / 2026\n[Footer] Confidential\n"+
		"[^1]: first more\n[^2]: second\n[^e1]: (missing from the file)\n[^c1]: Comment by Legal: why?")
}

// claiming builds a document whose main part states this size, and a wrong checksum.
func claiming(t *testing.T, size uint64) []byte {
	t.Helper()
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for name, content := range documenttest.Parts(p("a")) {
		create := archive.CreateHeader
		if name == "word/document.xml" {
			create = archive.CreateRaw
		}
		length := uint64(len(content))
		entry, err := create(&zip.FileHeader{Name: name, CRC32: 1, CompressedSize64: length, UncompressedSize64: max(size, length)})
		if err == nil {
			_, err = entry.Write([]byte(content))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return packed.Bytes()
}

func TestRefusals(t *testing.T) {
	whole, lacking, workbook := documenttest.Docx("a"), parts(p("a"), nil), documenttest.Parts("")
	delete(lacking, "word/numbering.xml")
	workbook["word/document.xml"] = `<workbook xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"/>`
	linked := documenttest.Parts(strings.Repeat(line(tag(`hyperlink r:id="hyperlink"`, run("a"))), 20))
	linked["word/_rels/document.xml.rels"] = documenttest.Relationships(map[string]string{"hyperlink": strings.Repeat("a", 1<<20)})
	body := func(markup string) []byte { return documenttest.Zip(documenttest.Parts(markup)) }
	for name, one := range map[string]struct {
		raw  []byte
		want string
	}{
		"encrypted":          {[]byte(filetype.Compound + strings.Join(strings.Split("EncryptedPackage", ""), "\x00")), "password"},
		"old":                {[]byte(filetype.Compound + "rest"), "old Word format"},
		"plain text":         {[]byte("hello"), "not a Word document"},
		"a workbook":         {documenttest.Zip(workbook), "not a Word document"},
		"cut short":          {whole[:len(whole)/2], "damaged"},
		"a wrong checksum":   {claiming(t, 0), "checksum"},
		"broken markup":      {body(p("a") + "<w:p>"), "damaged"},
		"a missing part":     {documenttest.Zip(lacking), `"word/numbering.xml" is missing`},
		"only pictures":      {body(tag("p", picture)), "scanned"},
		"huge":               {claiming(t, officezip.MaxMarkup+1), "too large"},
		"a zip bomb":         {body(strings.Repeat(" ", 17<<20)), "too large"},
		"a link without end": {documenttest.Zip(linked), "too large"},
		"deep":               {body(strings.Repeat("<w:tbl><w:tr><w:tc>", officezip.MaxDepth)), "nested"},
	} {
		if got, err := read(t.Context(), one.raw); got != "" || err == nil || !strings.Contains(err.Error(), one.want) {
			t.Errorf("%s: got %q, %v; want an error with %q", name, got, err, one.want)
		}
	}
}

func TestStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Text(ctx, documenttest.Docx("a")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestParagraphsComeBackWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		paragraphs := rapid.SliceOfN(rapid.StringMatching(`[\pL\pN<>&"' ]*\pL`), 1, 8).Draw(t, "paragraphs")
		if got, err := read(context.Background(), documenttest.Docx(paragraphs...)); got != strings.Join(paragraphs, "\n")+"\n" {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}

func FuzzText(f *testing.F) {
	for _, one := range bodies {
		f.Add(one.body, numbering, styleList)
	}
	for _, one := range looks {
		f.Add(one.body, numbering, lookStyles)
	}
	for _, one := range equations {
		f.Add(line(m("oMath", one)), "", "")
	}
	f.Add(string(documenttest.Docx("a")), "", "")
	f.Fuzz(func(t *testing.T, body, lists, styles string) {
		mend := documenttest.Mend
		files := parts(mend(body), map[string]string{"numbering": mend(lists), "styles": mend(styles)})
		for _, raw := range [][]byte{[]byte(body), documenttest.Stored(files)} {
			filetype.Of("", raw)
			documenttest.Sound(t, Text, raw)
		}
	})
}
