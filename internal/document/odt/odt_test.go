package odt

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/documenttest"
)

var spaces = func() (declared string) {
	for prefix, name := range map[string]string{
		"office": "office", "text": "text", "table": "table", "style": "style", "draw": "drawing", "form": "form",
		"presentation": "presentation", "fo": "xsl-fo-compatible", "svg": "svg-compatible", "chart": "chart",
	} {
		declared += fmt.Sprintf(` xmlns:%s="urn:oasis:names:tc:opendocument:xmlns:%s:1.0"`, prefix, name)
	}
	return declared + ` xmlns:xlink="http://www.w3.org/1999/xlink" xmlns:dc="http://purl.org/dc/elements/1.1/"`
}()

func tag(name string, content ...string) string {
	bare, _, _ := strings.Cut(name, " ")
	return "<" + name + ">" + strings.Join(content, "") + "</" + bare + ">"
}

func p(content ...string) string     { return tag("text:p", content...) }
func span(style, text string) string { return tag(`text:span text:style-name="`+style+`"`, text) }
func li(content ...string) string    { return tag("text:list-item", content...) }
func h(level int, text string) string {
	return tag(fmt.Sprintf(`text:h text:outline-level="%d"`, level), text)
}

func define(family, name, parent, properties string) string {
	return fmt.Sprintf(`<style:style style:family="%s" style:name="%s" style:parent-style-name="%s"><style:text-properties %s/></style:style>`, family, name, parent, properties)
}

var named = define("text", "Out", "", `style:text-line-through-style="solid"`) + define("text", "Child", "Out", "") +
	define("text", "Back", "Out", `style:text-line-through-style="none"`) + define("text", "Circle", "Circle", "") +
	define("paragraph", "Void", "", `style:text-line-through-style="solid"`) + define("paragraph", "Aside", "", `text:display="none"`) +
	define("text", "Up", "", `style:text-position="super 58%"`) + define("text", "Down", "", `style:text-position="-33% 58%"`) +
	define("text", "Gone", "", `text:display="none"`) + define("text", "Greek", "", `style:font-name="F1"`) + define("text", "Loud", "", `fo:text-transform="uppercase"`) +
	tag(`text:list-style style:name="N"`, `<text:list-level-style-number text:level="1" style:num-format="1" style:num-suffix="."/>`,
		`<text:list-level-style-number text:level="2" style:num-format="a" style:num-prefix="(" style:num-suffix=")" text:display-levels="2"/>`,
		`<text:list-level-style-bullet text:level="3" text:bullet-char="•"/>`) +
	tag(`text:outline-style style:name="Outline"`, `<text:outline-level-style text:level="1" style:num-format=""/>`,
		`<text:outline-level-style text:level="2" style:num-format="I" style:num-prefix="Article "/>`)

func content(kind, body string) string {
	return tag("office:document-content"+spaces, tag("office:font-face-decls", `<style:font-face style:name="F1" svg:font-family="'Symbol'"/>`),
		tag("office:automatic-styles", `<style:style style:family="drawing-page" style:name="Skip"><style:drawing-page-properties presentation:visibility="hidden"/></style:style>`),
		tag("office:body", tag("office:"+kind, body)))
}

func files(body, styles, pages string) map[string]string {
	return map[string]string{
		"content.xml": content("text", body),
		"styles.xml":  tag("office:document-styles"+spaces, tag("office:styles", styles), tag("office:master-styles", pages)),
		"Formula/content.xml": `<math><semantics><mrow><mn>2</mn><mfrac><mn>1</mn><mi>x</mi></mfrac><mo>+</mo><mroot><mn>32</mn><mn>5</mn></mroot><mo>+</mo>` +
			`<msup><mfrac><mi>a</mi><mi>b</mi></mfrac><mn>2</mn></msup><mmultiscripts><mi>C</mi><mprescripts/><none/><mn>14</mn></mmultiscripts></mrow>` +
			`<annotation>again</annotation></semantics></math>`,
		"Chart/content.xml": content("chart", tag("chart:chart", tag("chart:title", p("Sales")), tag("table:table", tag("table:table-row", tag("table:table-cell", p("7")), tag(`table:table-cell office:value="NaN"`, p("NaN")))))),
	}
}

func object(name string) string {
	return tag("draw:frame", `<draw:object xlink:href="./`+name+`"/><draw:image/>`)
}

var bodies = map[string]struct{ body, want string }{
	"white space": {p("\n  a \n b", span("Circle", " c "), ` <text:s text:c="2"/>d<text:tab/>e<text:line-break/>f`) + p(), "a b c   d\te\nf"},
	"headings":    {h(1, "Lease") + h(2, "Rent") + h(2, "Term"), "# Lease\n## Article I Rent\n## Article II Term"},
	"looks": {p(span("Child", "500"), "300 m", span("Up", "2"), " CO", span("Down", "2"), " ", span("Greek", "m"), "g ", span("Loud", "a"+span("Out", "b"))) +
		tag(`text:p text:style-name="Void"`, "a", span("Back", "b")), "~~500~~300 m^2 CO₂ µg A~~B~~\n~~a~~b"},
	"hidden": {p("It is ", span("Gone", "not "), "due") + tag(`text:p text:style-name="Aside"`, "a") + tag(`text:section text:name="S" text:display="none"`, p("b")) +
		p(`c<text:hidden-paragraph text:condition="ooow:1" text:is-hidden="true"/>d`) + p(`e<text:hidden-text text:condition="ooow:1" text:string-value="f" text:is-hidden="true"/>`),
		"It is due\n[Hidden text: not]\n[Hidden text: a]\n[Hidden text: b]\n[Hidden text: cd]\ne\n[Hidden text: f]"},
	"lists": {tag(`text:list xml:id="L" text:style-name="N"`, li(p("a"), p("more"), tag("text:list", li(p("b")), li(p("c"), tag("text:list", li(p("d")))))), li(p("e"))) +
		tag(`text:list text:style-name="N"`, tag("text:list-header", p("head")), li(p("f")), tag(`text:list-item text:start-value="7"`, p("g"))) +
		tag(`text:list text:style-name="N" text:continue-numbering="true"`, li(p("h"))) + tag(`text:list text:style-name="N" text:continue-list="L"`, li(p("i"))),
		"1. a\nmore\n  (1.a) b\n  (1.b) c\n    - d\n2. e\nhead\n1. f\n7. g\n8. h\n3. i"},
	"tables": {tag("table:table", `<table:table-column table:number-columns-repeated="3"/>`, tag("table:table-header-rows", tag("table:table-row",
		tag(`table:table-cell table:number-columns-spanned="2"`, p("a")), "<table:covered-table-cell/>", tag(`table:table-cell table:number-rows-spanned="2"`, p("b"), p("c")))),
		tag("table:table-row", tag(`table:table-cell table:number-columns-repeated="2"`, p("d")), "<table:covered-table-cell/>"),
		tag(`table:table-row table:number-rows-repeated="2"`, `<table:table-cell table:number-columns-repeated="2"/>`, tag("table:table-cell", p("e")))) + p("after"),
		"| a |  | b<br>c |\n| --- | --- | --- |\n| d | d | (merged with above) |\n|  |  | e |\n|  |  | e |\n\nafter"},
	"notes": {p("5", tag(`text:note text:note-class="footnote"`, tag("text:note-citation", "1"), tag("text:note-body", p("net"))),
		tag("office:annotation", tag("dc:creator", "Zoë"), tag("dc:date", "2026-01-01T00:00:00"), p("why?"))), "5[^1][^c1]\n[^1]: net\n[^c1]: Comment by Zoë: why?"},
	"tracked changes": {tag("text:tracked-changes", tag(`text:changed-region text:id="a"`, tag("text:deletion", p("500"))), tag(`text:changed-region text:id="b"`, tag("text:insertion")),
		tag(`text:changed-region text:id="c"`, tag("text:deletion"))) +
		p(`<text:change text:change-id="a"/><text:change-start text:change-id="b"/>300<text:change-end text:change-id="b"/><text:change-start text:change-id="c"/>0`) +
		p(`0<text:change-end text:change-id="c"/> due`), "300 due"},
	"links and ruby": {p(tag(`text:a xlink:href="https://example.com"`, "a"), tag(`text:a xlink:href="#top"`, "b"), tag("text:ruby", tag("text:ruby-base", "山"), tag("text:ruby-text", "やま"))),
		"[a](https://example.com)b山\n[Readings: 山 やま]"},
	"frames": {p("a", tag("draw:frame", tag("draw:text-box", p("boxed"))), tag("draw:frame", "<draw:image/><draw:image/>", tag("svg:desc", "x")), "b"), "a[picture]b\nboxed"},
	"objects": {p(object("Formula")) + p(object("Lost")) + p(object("Chart")) + p("after"),
		"2 (1)/(x)+√[5](32)+((a)/(b))^(2) ^(14)C\n[embedded object, not read]\n[Chart]\nSales\n| 7 |  |\n| --- | --- |\n\nafter"},
	"forms": {tag("office:forms", tag("form:form", `<form:checkbox form:id="c" form:label="Agreed" form:current-state="checked"/>`)) + p(`<draw:control draw:control="c"/>`), "☒ Agreed"},
}

func wantText(t *testing.T, files map[string]string, want string) documentapi.Text {
	t.Helper()
	got, err := Text(t.Context(), documenttest.Zip(files))
	if string(got.Lines) != want+"\n" || err != nil {
		t.Errorf("got %q, %v\nwant %q", got.Lines, err, want+"\n")
	}
	return got
}

func TestBodies(t *testing.T) {
	for name, one := range bodies {
		t.Run(name, func(t *testing.T) { wantText(t, files(one.body, named, ""), one.want) })
	}
}

func TestMarginsAndPlaces(t *testing.T) {
	pages := tag(`style:master-page style:name="Other"`, tag("style:header", p("Unused"))) +
		tag(`style:master-page style:name="Standard"`, tag("style:header", p("Draft"), p("2026")), tag(`style:footer-left style:display="false"`, p("Old")))
	got := wantText(t, files(p("a")+h(1, "Rent"), named, pages), "a\n# Rent\n[Header] Draft / 2026\n[Header, not shown] Unused\n[Footer, not shown] Old")
	if want := []documentapi.Place{{Line: 2, Label: `under "Rent"`}, {Line: 3, Label: "header"}, {Line: 4, Label: "header"}, {Line: 5, Label: "footer"}}; !slices.Equal(got.Places, want) {
		t.Errorf("got %v", got.Places)
	}
}

func frame(attributes, text string) string {
	return tag("draw:frame "+attributes, tag("draw:text-box", text))
}

var slides = tag("draw:page", frame(`svg:x="0cm" svg:y="2in"`, p("lower")), frame(`svg:x="0cm" svg:y="3cm"`, p(span("Out", "upper"))),
	frame(`presentation:class="title" svg:y="9cm"`, p("Plan")), tag("presentation:notes", frame("", p("Say hello")))) +
	tag(`draw:page draw:style-name="Skip"`, tag("draw:g", tag("draw:custom-shape", p("shape"))))

func TestPresentation(t *testing.T) {
	deck := files("", named, "")
	deck["content.xml"] = content("presentation", slides)
	got := wantText(t, deck, "[Slide 1 of 2]\n# Plan\n~~upper~~\nlower\n[Notes] Say hello\n[Slide 2 of 2]\n[This slide is hidden]\nshape")
	if want := []documentapi.Place{{Line: 1, Page: 1, Label: "slide 1"}, {Line: 6, Page: 2, Label: "slide 2"}}; !slices.Equal(got.Places, want) {
		t.Errorf("got %v", got.Places)
	}
}

func TestRefusals(t *testing.T) {
	body := func(markup string) map[string]string { return files(markup, "", "") }
	row := func(attributes, cell string) map[string]string {
		return body(tag("table:table", tag("table:table-row "+attributes, cell)))
	}
	for name, one := range map[string]struct {
		files map[string]string
		want  string
	}{
		"encrypted":      {map[string]string{"content.xml": "\x9c", "META-INF/manifest.xml": "<manifest><file-entry><encryption-data/></file-entry></manifest>"}, "password"},
		"a spreadsheet":  {map[string]string{"content.xml": content("spreadsheet", "")}, "not an OpenDocument text"},
		"a Word file":    {documenttest.Parts(""), "not an OpenDocument text"},
		"broken markup":  {body("<text:p>"), "damaged"},
		"only pictures":  {body(p(tag("draw:frame", "<draw:image/>"))), "scanned"},
		"spaces":         {body(p(`a<text:s text:c="99999999999999999999999"/>b`)), "too large"},
		"repeated cells": {row("", tag(`table:table-cell table:number-columns-repeated="2000000000"`, p("a long text"))), "too large"},
		"repeated rows":  {row(`table:number-rows-repeated="2000000000"`, `<table:table-cell table:number-columns-repeated="1000"/>`), "too large"},
	} {
		if got, err := Text(t.Context(), documenttest.Zip(one.files)); got.Lines != nil || err == nil || !strings.Contains(err.Error(), one.want) {
			t.Errorf("%s: got %.80q, %v; want an error with %q", name, got.Lines, err, one.want)
		}
	}
}

func FuzzText(f *testing.F) {
	for _, one := range bodies {
		f.Add(one.body, named, files("", "", "")["Formula/content.xml"])
	}
	f.Add(slides, named, "")
	f.Fuzz(func(t *testing.T, body, styles, formula string) {
		body, styles, formula = documenttest.Mend(body), documenttest.Mend(styles), documenttest.Mend(formula)
		parts := files(body, styles, body)
		parts["Formula/content.xml"] = formula
		documenttest.Sound(t, Text, documenttest.Stored(parts))
		parts["content.xml"] = content("presentation", body)
		documenttest.Sound(t, Text, documenttest.Stored(parts))
	})
}
