package pptx

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/documenttest"
	"alcove/internal/workspace/filetype"
)

const spaces = ` xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main" xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"` +
	` xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships" xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"`

func tag(name string, content ...string) string {
	bare, _, _ := strings.Cut(name, " ")
	return "<" + name + ">" + strings.Join(content, "") + "</" + bare + ">"
}

func run(text, attributes string, properties ...string) string {
	return tag("a:r", tag("a:rPr "+attributes, properties...), tag("a:t", text))
}

func p(text string) string { return tag("a:p", run(text, "")) }

func item(level int, bullet, text string) string {
	return tag("a:p", tag(fmt.Sprintf(`a:pPr lvl="%d"`, level), bullet), run(text, ""))
}

// at gives a position in hundredths of the slide.
func at(x, y, width, height int) string {
	return fmt.Sprintf(`<a:xfrm><a:off x="%d" y="%d"/><a:ext cx="%d" cy="%d"/></a:xfrm>`, x*90_000, y*60_000, width*90_000, height*60_000)
}

func shape(attributes, role, position string, body ...string) string {
	return tag("p:sp", tag("p:nvSpPr", `<p:cNvPr id="2" name=""`+attributes+"/><p:cNvSpPr/>", tag("p:nvPr", role)), tag("p:spPr", position), tag("p:txBody", "<a:bodyPr/>"+strings.Join(body, "")))
}

func box(position string, body ...string) string { return shape("", "", position, body...) }
func held(role string, body ...string) string    { return shape("", "<p:ph "+role+"/>", "", body...) }

func frame(content string) string {
	return tag("p:graphicFrame", tag("p:nvGraphicFramePr"), tag("a:graphic", tag("a:graphicData", content)))
}

func page(root, shapes string, after ...string) string {
	return tag(root+spaces, tag("p:cSld", tag("p:spTree", shapes)), strings.Join(after, ""))
}

// files gives a presentation of one slide, with the further parts that are named by kind.
func files(shapes string, further map[string]string) map[string]string {
	targets := map[string]string{"hyperlink": "https://example.com"}
	all := map[string]string{
		"_rels/.rels":                     documenttest.Relationships(map[string]string{"officeDocument": "ppt/presentation.xml"}),
		"ppt/presentation.xml":            tag("p:presentation"+spaces, `<p:sldIdLst><p:sldId id="256" r:id="slide"/></p:sldIdLst><p:sldSz cx="9000000" cy="6000000"/>`),
		"ppt/_rels/presentation.xml.rels": documenttest.Relationships(map[string]string{"slide": "slide.xml", "commentAuthors": "commentAuthors.xml"}),
		"ppt/slide.xml":                   page("p:sld", shapes),
		"ppt/_rels/slideLayout.xml.rels":  documenttest.Relationships(map[string]string{"slideMaster": "slideMaster.xml"}),
	}
	for kind, content := range further {
		targets[kind], all["ppt/"+kind+".xml"] = kind+".xml", content
	}
	all["ppt/_rels/slide.xml.rels"] = documenttest.Relationships(targets)
	return all
}

func points(code string, values ...string) string {
	list := tag("formatCode", code)
	for i, value := range values {
		if value != "" {
			list += tag(fmt.Sprintf(`pt idx="%d"`, i), tag("v", value))
		}
	}
	return tag("numRef", tag("f", "A1"), tag("numCache", list))
}

func series(name, labels, values string) string {
	return tag("ser", tag("tx", tag("v", name)), tag("cat", labels), tag("val", values))
}

func point(id, text string) string { return tag(`pt modelId="`+id+`"`, tag("t", p(text))) }

var slides = map[string]struct {
	shapes  string
	further map[string]string
	want    string
}{
	"the title comes first": {shapes: box(at(0, 0, 90, 5), p("kicker")) + shape("", `<p:ph type="ctrTitle"/>`, at(0, 40, 90, 10), tag("a:p", run("One", ""), "<a:br/>", run("two", ""))),
		want: "# One two\nkicker"},
	"rows of a grid": {shapes: box(at(50, 21, 30, 8), p("d")) + box(at(0, 20, 30, 8), p("c")) + box(at(50, 9, 30, 8), p("b")) + box(at(0, 10, 30, 8), p("a")),
		want: "a\nb\nc\nd"},
	"columns under headings": {shapes: box(at(0, 90, 100, 5), p("source")) + box(at(50, 10, 45, 8), p("Cons")) + box(at(0, 10, 45, 8), p("Pros")) +
		box(at(50, 18, 45, 60), p("dear")) + box(at(0, 18, 45, 60), p("quick")), want: "Pros\nquick\nCons\ndear\nsource"},
	"a short box beside a tall one": {shapes: box(at(50, 10, 45, 8), p("b")) + box(at(0, 10, 45, 80), p("a")), want: "a\nb"},
	"groups": {shapes: box(at(0, 80, 9, 9), p("c")) + tag("p:grpSp", tag("p:nvGrpSpPr"), tag("p:grpSpPr", at(0, 0, 50, 50)), box(at(0, 900, 9, 9), p("b")), box(at(0, 800, 9, 9), p("a"))),
		want: "a\nb\nc"},
	"looks": {shapes: box("", tag("a:p", run("500", `strike="sngStrike"`), run("300 m", `strike="noStrike"`), run("2", `baseline="30000"`), run(" CO", ""), run("2", `baseline="-25%"`),
		run(" \uF06Dg ", "", `<a:sym typeface="Symbol"/>`), run("m", "", `<a:latin typeface="Symbol"/>`), run(" up", `cap="all"`), run("x", `strike="dblStrike"`))),
		want: "~~500~~300 m^2 CO₂ µg µ UP~~x~~"},
	"links": {shapes: box("", tag("a:p", run("a", "", `<a:hlinkClick r:id="hyperlink"/>`), run("b", "", `<a:hlinkClick r:id="hyperlink"/>`), run("c", "", `<a:hlinkClick r:id="hyperlink" action="ppaction://hlinksldjump"/>`))),
		want: "[ab](https://example.com)c"},
	"numbers": {shapes: box("", item(0, `<a:buAutoNum type="arabicPeriod" startAt="3"/>`, "a"), item(1, `<a:buAutoNum type="alphaLcParenR"/>`, "b"), item(1, `<a:buChar char="•"/>`, "c"),
		item(0, `<a:buAutoNum type="arabicPeriod" startAt="3"/>`, "d"), p("e"), item(0, `<a:buAutoNum type="romanUcParenBoth"/>`, "f")), want: "3. a\n  a) b\n  - c\n4. d\ne\n(I) f"},
	"hidden shapes": {shapes: shape(` hidden="1"`, "", at(0, 0, 9, 9), p("a")) + box(at(120, 50, 9, 9), p("b")), want: "[Hidden text: a]\n[Hidden text: b]"},
	"a table": {shapes: frame(tag("a:tbl",
		tag("a:tr", tag(`a:tc gridSpan="2"`, tag("a:txBody", p("a"), p("b|"))), tag(`a:tc hMerge="1"`, tag("a:txBody", p("left over"))), tag(`a:tc rowSpan="2"`, tag("a:txBody", p("c")))),
		tag("a:tr", tag("a:tc"), tag("a:tc", tag("a:txBody", p("d"))), tag(`a:tc vMerge="1"`)))), want: "| a<br>b\\| |  | c |\n| --- | --- | --- |\n|  | d | (merged with above) |"},
	"a picture": {shapes: tag("p:pic", tag("p:nvPicPr", `<p:cNvPr descr="A cat&#10;asleep"/>`)) + box("", p("a")), want: "a\n[picture: A cat asleep]"},
	"an equation": {shapes: tag("mc:AlternateContent", tag("mc:Choice", box("", tag("a:p", tag("m", tag("oMath", tag("rad", tag("e", tag("r", tag("t", "2"))))))))), tag("mc:Fallback", box("", p("again")))),
		want: "√(2)"},
	"layouts": {shapes: held(`idx="2"`, p("right")) + held(`idx="1"`, p("left"), item(0, "<a:buNone/>", "plain")) + held(`type="title"`, p("Plan")) + held(`type="sldNum"`, p("1")),
		further: map[string]string{
			"slideLayout": page("p:sldLayout", shape("", `<p:ph idx="1"/>`, at(0, 20, 40, 60), p("Click to add"))+
				shape("", `<p:ph idx="2"/>`, at(50, 20, 40, 60), `<a:lstStyle><a:lvl1pPr><a:defRPr strike="sngStrike"/></a:lvl1pPr></a:lstStyle>`)),
			"slideMaster": page("p:sldMaster", box("", p("Confidential")), `<p:txStyles><p:titleStyle><a:lvl1pPr><a:defRPr cap="all"/></a:lvl1pPr></p:titleStyle>`+
				`<p:bodyStyle><a:lvl1pPr><a:buChar char="•"/></a:lvl1pPr></p:bodyStyle></p:txStyles>`),
		}, want: "# PLAN\n- left\nplain\n- ~~right~~\n[On each slide with this layout] Confidential"},
	"notes and comments": {further: map[string]string{
		"notesSlide":     page("p:notes", held(`type="sldNum"`, p("1"))+held(`type="body"`, p("Say hello"), p("Pause"))),
		"comments":       tag("cmLst", tag(`cm authorId="0"`, tag("replyLst", tag(`reply authorId="0"`, tag("txBody", p("Yes")))), tag("text", "Sure?"))),
		"commentAuthors": `<cmAuthorLst><cmAuthor id="0" name="Zoë"/></cmAuthorLst>`,
	}, want: "[Notes] Say hello\nPause\n[Comment by Zoë: Sure?]\n[Comment by Zoë: Yes]"},
	"a chart": {shapes: frame(`<chart r:id="chart"/>`), further: map[string]string{"chart": tag("chartSpace", tag("chart", tag("title", tag("tx", tag("rich", p("Sales")))), tag("plotArea",
		tag("barChart", series("North", points("d/m/yyyy", "45292", "45323"), points("General", "4.3000000000000007", "5")), series("Share", points("d/m/yyyy", "45292", "45323"), points("0%", "", "0.07"))),
		tag("lineChart", series("Other", points("", "x"), points("", "1"))), tag("valAx", tag("title", tag("tx", tag("rich", p("EUR"))))))))},
		want: "[Chart: Sales]\nAxis: EUR\n|  | North | Share |\n| --- | --- | --- |\n| 2024-01-01 | 4.3 |  |\n| 2024-02-01 | 5 | 7% |\n\n|  | Other |\n| --- | --- |\n| x | 1 |"},
	"a waterfall": {shapes: frame(`<chart r:id="chart"/>`), further: map[string]string{"chart": `<chartSpace><chartData><data id="0"><strDim><lvl><pt idx="0">Jan</pt></lvl><lvl><pt idx="0">Q1</pt></lvl></strDim>` +
		`<numDim><lvl><pt idx="0">-3</pt></lvl></numDim></data></chartData><chart><plotArea><plotAreaRegion><series><tx><txData><v>Cash</v></txData></tx><dataId val="0"/></series></plotAreaRegion></plotArea></chart></chartSpace>`},
		want: "[Chart]\n|  | Cash |\n| --- | --- |\n| Q1 / Jan | -3 |"},
	"a lost chart": {shapes: frame(`<chart r:id="chart"/>`), want: "[chart, not read]"},
	"SmartArt": {shapes: frame(`<relIds r:dm="diagramData"/>`), further: map[string]string{"diagramData": tag("dataModel",
		tag("ptLst", point("3", "Ship"), point("0", ""), point("2", "Test"), point("1", "Build")),
		`<cxnLst><cxn srcId="0" destId="3" srcOrd="1"/><cxn srcId="0" destId="1" srcOrd="0"/><cxn srcId="1" destId="2"/><cxn type="presOf" srcId="2" destId="3"/></cxnLst>`)},
		want: "[Diagram]\n- Build\n  - Test\n- Ship"},
}

func TestSlides(t *testing.T) {
	for name, one := range slides {
		t.Run(name, func(t *testing.T) {
			got, err := Text(t.Context(), documenttest.Zip(files(one.shapes, one.further)))
			if want := "[Slide 1 of 1]\n" + one.want + "\n"; string(got.Lines) != want || err != nil {
				t.Errorf("got %q, %v\nwant %q", got.Lines, err, want)
			}
		})
	}
}

func TestOrderAndPlaces(t *testing.T) {
	deck := files(box("", p("last")), nil)
	deck["ppt/presentation.xml"] = tag("p:presentation"+spaces, `<p:sldIdLst><p:sldId r:id="z" id="300"/><p:sldId id="256" r:id="slide"/></p:sldIdLst>`)
	deck["ppt/_rels/presentation.xml.rels"] = documenttest.Relationships(map[string]string{"slide": "slide.xml", "z": "/ppt/z.xml"})
	deck["ppt/z.xml"] = page(`p:sld show="0"`, box("", p("first")))
	got, err := Text(t.Context(), documenttest.Zip(deck))
	places := []documentapi.Place{{Line: 1, Page: 1, Label: "slide 1"}, {Line: 4, Page: 2, Label: "slide 2"}}
	if string(got.Lines) != "[Slide 1 of 2]\n[This slide is hidden]\nfirst\n[Slide 2 of 2]\nlast\n" || !slices.Equal(got.Places, places) || err != nil {
		t.Errorf("got %q, %v, %v", got.Lines, got.Places, err)
	}
}

func TestRefusals(t *testing.T) {
	lacking, endless := files("", nil), files("<!--"+strings.Repeat("a", 1<<20)+"-->", nil)
	delete(lacking, "ppt/slide.xml")
	endless["ppt/presentation.xml"] = tag("p:presentation"+spaces, tag("p:sldIdLst", strings.Repeat(`<p:sldId r:id="slide"/>`, 1000)))
	for name, one := range map[string]struct {
		raw  []byte
		want string
	}{
		"encrypted":       {[]byte(filetype.Compound + strings.Join(strings.Split("EncryptedPackage", ""), "\x00")), "password"},
		"old":             {[]byte(filetype.Compound), "old PowerPoint format"},
		"a Word file":     {documenttest.Docx("a"), "not a PowerPoint presentation"},
		"a missing slide": {documenttest.Zip(lacking), "is missing"},
		"a huge slide":    {documenttest.Zip(files(strings.Repeat("<p:sp/>", 300_000), nil)), "too large"},
		"a slide again":   {documenttest.Zip(endless), "too large"},
	} {
		if got, err := Text(t.Context(), one.raw); got.Lines != nil || err == nil || !strings.Contains(err.Error(), one.want) {
			t.Errorf("%s: got %q, %v; want an error with %q", name, got.Lines, err, one.want)
		}
	}
}

func FuzzText(f *testing.F) {
	for _, one := range slides {
		f.Add(one.shapes, one.further["chart"]+one.further["diagramData"], one.further["slideLayout"])
	}
	f.Fuzz(func(t *testing.T, shapes, graphic, layout string) {
		shapes, graphic, layout = documenttest.Mend(shapes), documenttest.Mend(graphic), documenttest.Mend(layout)
		further := map[string]string{"chart": graphic, "diagramData": graphic}
		if layout != "" {
			further["slideLayout"], further["slideMaster"], further["notesSlide"], further["comments"] = layout, layout, layout, layout
		}
		documenttest.Sound(t, Text, documenttest.Stored(files(shapes, further)))
	})
}
