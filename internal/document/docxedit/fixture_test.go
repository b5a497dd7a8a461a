package docxedit

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"strings"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/documenttest"
	"alcove/internal/document/docx"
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

func styled(text, look string) string {
	return strings.Replace(run(text), "<w:r>", "<w:r>"+tag("rPr", look), 1)
}

func bold(text string) string { return styled(text, "<w:b/>") }

func item(text string) string {
	return tag("p", tag("pPr", tag("numPr", val("ilvl", 0), val("numId", 1))), run(text))
}

func row(cells ...string) (markup string) {
	for _, cell := range cells {
		markup += tag("tc", cell)
	}
	return tag("tr", markup)
}

func complexField(code, result string) string {
	mark := func(kind string) string { return tag("r", `<w:fldChar w:fldCharType="`+kind+`"/>`) }
	return mark("begin") + tag("r", tag("instrText", code)) + mark("separate") + result + mark("end")
}

func textBox(content string) string {
	shape := tag("pict", `<v:shape xmlns:v="urn:schemas-microsoft-com:vml" style="width:200pt;height:40pt"><v:textbox>`+
		tag("txbxContent", content)+"</v:textbox></v:shape>")
	return tag("r", `<mc:AlternateContent><mc:Choice Requires="w">`+shape+"</mc:Choice><mc:Fallback>"+shape+"</mc:Fallback></mc:AlternateContent>")
}

const byLegal = ` w:author="Legal" w:date="2024-01-01T00:00:00Z"`

// contract has something of all that an edit must leave alone.
var contract = tag("p", tag("pPr", val("pStyle", "Heading1")), run("Lease")) +
	tag("p", run("Pay within "), `<w:bookmarkStart w:id="1" w:name="term"/>`, bold("3"), `<w:proofErr w:type="spellStart"/>`, bold("0 days"),
		`<w:bookmarkEnd w:id="1"/>`, styled(", please.", "<w:i/>"), tag("r", `<w:footnoteReference w:id="2"/>`)) +
	tag("p", `<w:commentRangeStart w:id="0"/>`, run("The rent is "), tag(`del w:id="3"`+byLegal, tag("r", tag("delText", "800"))),
		tag(`ins w:id="4"`+byLegal, run("900 euros")), `<w:commentRangeEnd w:id="0"/>`, tag("r", `<w:commentReference w:id="0"/>`), run(" a month.")) +
	item("Keep it clean") + item("No pets & no smoking") + "<w:p/>" +
	tag("p", run("See "), tag(`hyperlink r:id="hyperlink"`, run("our site")), run(" or page "), complexField("PAGEREF term", run("12")), run(" below.")) +
	tag("tbl", "<w:tblPr/>", tag("tblGrid", `<w:gridCol w:w="3000"/><w:gridCol w:w="3000"/>`),
		row(tag("p", bold("Item")), tag("p", bold("Cost"))), row(p("Water"), p("20")), row(p("Power")+p("and gas"), "<w:p/>")) +
	tag("p", run("Signed in Zürich"), tag("r", "<w:tab/><w:t>today</w:t><w:br/><w:t>by both</w:t>"), textBox(p("Boxed note"))) +
	tag("p", run("Area of 80 m"), styled("2", val("vertAlign", "superscript")), run(" in all")) +
	tag("sectPr", `<w:headerReference w:type="default" r:id="header"/>`)

// build makes a document with styles, a list, a link, notes, a comment and a header. Further parts are named by their kind.
func build(body string, further map[string]string) []byte {
	return documenttest.Stored(partsOf(body, further))
}

func partsOf(body string, further map[string]string) map[string]string {
	markup := map[string]string{
		"styles": tag(`style w:type="paragraph" w:styleId="Heading1"`, val("name", "heading 1"), tag("pPr", val("outlineLvl", 0))),
		"numbering": tag(`abstractNum w:abstractNumId="1"`, tag(`lvl w:ilvl="0"`, val("start", 1), val("numFmt", "decimal"), val("lvlText", "%1."))) +
			tag(`num w:numId="1"`, val("abstractNumId", 1)),
	}
	for kind, content := range map[string]string{
		"footnote": tag(`footnote w:id="2"`, p("By bank transfer")), "comment": tag(`comment w:id="0"`+byLegal, p("Too high?")), "header": p("Draft of May"),
	} {
		if strings.Contains(body, kind+"Reference") {
			markup[strings.Replace(kind+"s", "headers", "header", 1)] = content
		}
	}
	maps.Copy(markup, further)
	files, targets, types := documenttest.Parts(body), map[string]string{"hyperlink": "https://example.com/"}, ""
	for kind, content := range markup {
		targets[kind], files["word/"+kind+".xml"] = kind+".xml", documenttest.Part(strings.Replace(kind, "header", "hdr", 1), content)
		types += `<Override PartName="/word/` + kind + `.xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.` + kind + `+xml"/>`
	}
	files["word/_rels/document.xml.rels"] = strings.Replace(documenttest.Relationships(targets), `com/"`, `com/" TargetMode="External"`, 1)
	files["[Content_Types].xml"] = strings.Replace(files["[Content_Types].xml"], "</Types>", types+"</Types>", 1)
	files["customXml/item1.xml"] = "<kept  by='another program'/>"
	return files
}

func unzip(raw []byte) map[string]string {
	files := map[string]string{}
	archive, _ := zip.NewReader(bytes.NewReader(raw), int64(len(raw)))
	for _, file := range archive.File {
		source, _ := file.Open()
		content, _ := io.ReadAll(source)
		files[file.Name] = string(content)
	}
	return files
}

func textOf(raw []byte) string {
	text, err := docx.Text(context.Background(), raw)
	if err != nil {
		return err.Error()
	}
	return string(text.Lines)
}

// replacing asks for a change of the first place that has some text. Without old text, it adds to the end.
func replacing(raw []byte, old, replacement string, tracked bool) documentapi.WordEdit {
	if old == "" {
		return documentapi.WordEdit{File: raw, Tracked: &tracked, Append: replacement}
	}
	return documentapi.WordEdit{File: raw, Tracked: &tracked, Replacements: []documentapi.Replacement{{At: strings.Index(textOf(raw), old), Old: old, New: replacement}}}
}

// An element is XML as the standard library reads it, so that the tests share no code with what they test.
type element struct {
	XMLName    xml.Name
	Attributes []xml.Attr `xml:",any,attr"`
	Text       string     `xml:",chardata"`
	Children   []*element `xml:",any"`
}

func (e *element) attr(name string) string {
	for _, one := range e.Attributes {
		if one.Name.Local == name {
			return one.Value
		}
	}
	return ""
}

func (e *element) at(path ...string) *element {
	if e == nil || len(path) == 0 {
		return e
	}
	for _, child := range e.Children {
		if child.XMLName.Local == path[0] {
			return child.at(path[1:]...)
		}
	}
	return nil
}

func (e *element) isOurs() bool { return e != nil && e.attr("author") == author }

// properties spells a format without our revisions.
func (e *element) properties() (spelled string) {
	if e == nil {
		return ""
	}
	for _, child := range e.Children {
		if inner := child.properties(); !child.isOurs() && (inner != "" || child.XMLName.Local != "rPr") {
			spelled += child.XMLName.Local + "(" + child.attr("val") + inner + ")"
		}
	}
	return spelled
}

// rejected spells a part as it is once our tracked changes are rejected: each character with its look and all that is
// around it, each anchor, and each paragraph's end with its format.
func rejected(markup string) (string, error) {
	var root element
	var out strings.Builder
	err := xml.Unmarshal([]byte(markup), &root)
	err = errors.Join(err, root.reject(&out, "", false))
	return out.String(), err
}

func (e *element) reject(out *strings.Builder, look string, deleted bool) (err error) {
	after := ""
	switch name := e.XMLName.Local; {
	case name == "ins" && e.isOurs(), name == "tr" && e.at("trPr", "ins").isOurs(), name == "pPr", name == "rPr", name == "trPr":
		return nil
	case name == "tbl" && e.at("tr", "trPr", "ins").isOurs() && e.Children[len(e.Children)-1].at("trPr", "ins").isOurs():
		return nil
	case name == "t" || name == "delText":
		text := e.Text
		if e.attr("space") != "preserve" {
			text = strings.Trim(text, " ")
		}
		for _, r := range text {
			fmt.Fprintf(out, "%c%s", r, look)
		}
		if deleted != (name == "delText") {
			return fmt.Errorf("the text %q is in the wrong element, %s", e.Text, name)
		}
	case name == "r":
		if format := e.at("rPr").properties(); format != "" {
			look += "{" + format + "}"
		}
	case name == "del" || name == "ins" || name == "hyperlink":
		if deleted = deleted || name == "del"; !e.isOurs() {
			look += "{" + name + e.attr("author") + "}"
		}
	case name == "p" && e.at("pPr", "rPr", "ins").isOurs():
	case name == "p" && e.at("pPr", "pPrChange").isOurs():
		after = "¶" + e.at("pPr", "pPrChange", "pPr").properties() + "\n"
	case name == "p":
		after = "¶" + e.at("pPr").properties() + "\n"
	case name == "commentReference" && deleted:
		return errors.New("a comment's mark is inside a deletion")
	default:
		name = strings.Replace(name, "delInstr", "instr", 1)
		fmt.Fprintf(out, "<%s %s%s>", name, e.attr("id"), strings.TrimSpace(e.Text))
	}
	for _, child := range e.Children {
		err = errors.Join(err, child.reject(out, look, deleted && e.XMLName.Local != "txbxContent"))
	}
	out.WriteString(after)
	return err
}
