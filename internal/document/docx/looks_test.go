package docx

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/documenttest"
)

func with(text string, properties ...string) string {
	return tag("r", tag("rPr", properties...), tag(`t xml:space="preserve"`, text))
}

func line(runs ...string) string { return tag("p", runs...) }

func inStyle(style string, runs ...string) string {
	return tag("p", tag("pPr", val("pStyle", style)), strings.Join(runs, ""))
}

func define(kind, id string, content ...string) string {
	return tag(fmt.Sprintf(`style w:type="%s" w:styleId="%s"`, kind, id), val("name", id), strings.Join(content, ""))
}

func inFont(name string) string { return fmt.Sprintf(`<w:rFonts w:ascii="%s" w:hAnsi="%[1]s"/>`, name) }
func sym(font, char string) string {
	return tag("r", fmt.Sprintf(`<w:sym w:font="%s" w:char="%s"/>`, font, char))
}

func control(properties, content string) string {
	return tag("sdt", tag(`sdtPr xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml"`, properties), tag("sdtContent", content))
}

func ticked(state int) string {
	return fmt.Sprintf(`<w14:checkbox><w14:checked w14:val="%d"/></w14:checkbox>`, state)
}

func form(data, code, result string) string {
	return tag("r", tag(`fldChar w:fldCharType="begin"`, tag("ffData", data))) + tag("r", tag("instrText", code)) + fieldChar("separate") + result + fieldChar("end")
}

const strike, vanish, caps = "<w:strike/>", "<w:vanish/>", "<w:caps/>"

var up, down = val("vertAlign", "superscript"), val("vertAlign", "subscript")

var lookStyles = define("character", "Out", tag("rPr", strike)) + define("character", "AlsoOut", val("basedOn", "Out"), tag("rPr", strike)) +
	define("character", "Back", val("basedOn", "Out"), tag("rPr", val("strike", 0))) +
	define("character", "Up", tag("rPr", up)) + define("character", "Power", val("basedOn", "Up")) +
	define("character", "Greek", tag("rPr", inFont("Symbol"))) +
	define("paragraph", "Void", tag("rPr", strike)) + define("paragraph", "Aside", tag("rPr", vanish)) +
	define("table", "Loud", tag(`tblStylePr w:type="firstRow"`, tag("rPr", caps)), tag(`tblStylePr w:type="lastRow"`, tag("rPr", strike))) +
	define("table", "Louder", val("basedOn", "Loud")) + define("table", "Gone", tag("rPr", strike))

var looks = map[string]struct{ body, want string }{
	"struck":             {line(run("Pay "), with("5", strike), with("00", "<w:dstrike/>"), run("300")), "Pay ~~500~~300"},
	"struck with spaces": {line(run("a"), with(" b ", strike), with("c", val("strike", "false")), with(" ", strike), run("d")), "a ~~b~~ c d"},
	"a struck power":     {line(with("10", strike), with("2", strike, up), run("5")), "~~10^(2)~~5"},
	"struck by a style":  {line(with("a", val("rStyle", "AlsoOut")), with("b", val("rStyle", "Back"))), "~~a~~b"},
	"two styles cancel":  {inStyle("Void", run("a"), with("b", val("rStyle", "Out")), with("c", strike), with("d", val("strike", 0))), "~~a~~b~~c~~d"},
	"a former format":    {line(with("a", tag("rPrChange", tag("rPr", strike)))), "a"},
	"a struck mark":      {formatted("a", tag("rPr", strike)), "a"},
	"table styles": {tag("tbl", tag("tblPr", val("tblStyle", "Louder"), val("tblLook", "0060")),
		tag("tr", cell(p("due"))), tag("tr", cell(p("paid"))), tag("tr", tag("trPr", val("cnfStyle", "010000000000")), cell(p("sum")))) + p("and") +
		tag("tbl", tag("tblPr", val("tblStyle", "Loud"), `<w:tblLook w:firstRow="0"/>`), tag("tr", cell(p("due")))) + p("and") +
		tag("tbl", tag("tblPr", val("tblStyle", "Gone")), tag("tr", cell(p("a")), cell(inStyle("Void", run("b"))))),
		"| DUE |\n| --- |\n| paid |\n| ~~sum~~ |\n\nand\n| due |\n| --- |\n\nand\n| ~~a~~ | b |\n| --- | --- |"},
	"hidden":             {line(run("The fee is "), with("not ", vanish), run("due"), with("yet", vanish), run(".")), "The fee is due.\n[Hidden text: not … yet]"},
	"a hidden item":      {item(1, 0, "a") + tag("p", tag("pPr", val("pStyle", "Aside"), numPr(1, 0)), run("b")) + item(1, 0, "c"), "1. a\n[Hidden text: b]\n3. c"},
	"a hidden box":       {line(run("a"), tag("r", tag("rPr", vanish), tag("pict", box))), "a\n[Hidden text: boxed]"},
	"hidden on the web":  {line(with("a", "<w:webHidden/>")), "a"},
	"the Symbol font":    {line(run("50 "), with("m", inFont("Symbol")), run("g "), with("\uF0B3 \u00B1", val("rStyle", "Greek"))), "50 µg ≥ ±"},
	"a font over Symbol": {line(with("m", val("rStyle", "Greek"), `<w:rFonts w:asciiTheme="minorHAnsi"/>`), with("m", inFont("Segoe UI Symbol"))), "mm"},
	"inserted symbols": {line(sym("Symbol", "F06D"), sym("Symbol", "006D"), sym("Wingdings", "F0FE"), sym("Wingdings 2", "F050"), sym("Arial", "00A7"), sym("Odd", "F041")),
		"µµ☑✓§[symbol]"},
	"a symbol field":    {line(run("5 "), fieldChar("begin"), code(` SYMBOL 109 \f "Symbol" \s 12`), fieldChar("end"), run("g")), "5 µg"},
	"capitals":          {line(with("take 5 µg or ", caps), with("m", caps, inFont("Symbol")), with("g", "<w:smallCaps/>")), "TAKE 5 µG OR µg"},
	"lowered":           {line(run("1011"), with("2", down), run(" H"), with("2", down), run("O V"), with("max", down)), "1011₂ H₂O V_max"},
	"raised by a style": {line(run("10"), with("1", val("rStyle", "Power")), with("2", up), run(" m")), "10^12 m"},
	"raised before":     {line(with("14", up), run("C and 2"), with("3", up), run("5, 10 "), with("6", up)), "^(14)C and 2^(3)5, 10 ^6"},
	"a raised label":    {line(with("1", up), run(" Leeds")), "1 Leeds"},
	"raised by position": {line(run("10"), with("3", val("position", 6)), run(" 7"), with("2", val("position", "-3pt")), run(" 1"), with("0", val("position", 1))) +
		line(with("12", val("position", -8))), "10^3 7₂ 10\n12"},
	"a drop cap": {tag("p", tag("pPr", `<w:framePr w:dropCap="drop" w:lines="3"/>`), with("O", val("position", -10))) + p("nce upon"), "Once upon"},
	"ruby":       {line(tag("r", tag("ruby", tag("rt", run("とうきょう")), tag("rubyBase", run("東京")))), run("都")), "東京都\n[Readings: 東京 とうきょう]"},
	"check boxes": {line(control(ticked(1), run("☒")), control(ticked(0), sym("Wingdings", "F0A1")), control(ticked(1), with("ü", inFont("Wingdings"))), control(ticked(1), ""), run(" a")) +
		tag("tbl", tag("tr", control(ticked(0), cell(p("☐"))), cell(p("b")))), "☒☐☒☒ a\n| ☐ | b |\n| --- | --- |"},
	"drop-downs": {line(control(tag("dropDownList", `<w:listItem w:displayText="Net 30"/><w:listItem w:displayText="Net 60"/>`), run("Net 60")), run(" "),
		control("<w:showingPlcHdr/>", run("Choose an item."))), "Net 60 [not filled in: Choose an item.]"},
	"legacy forms": {line(form(tag("checkBox", val("default", 1), val("checked", 0)), "FORMCHECKBOX", ""),
		form(tag("ddList", val("listEntry", "S")), "FORMDROPDOWN", run("S")), form(tag("textInput"), "FORMTEXT", run("!"))), "☐S!"},
	"a short row": {tag("tbl", tag("tr", tag("trPr", val("gridAfter", 1)), cell(p("a"))), tag("tr", cell("<w:p/>"), cell(p("b")))), "| a |  |\n| --- | --- |\n|  | b |"},
	"a watermark": {line(run("a"), tag("r", tag("pict", `<textpath xmlns="urn:schemas-microsoft-com:vml" string="DRAFT"/>`))), "a\nDRAFT"},
}

func TestLooks(t *testing.T) {
	for name, one := range looks {
		t.Run(name, func(t *testing.T) { wantText(t, parts(one.body, map[string]string{"styles": lookStyles}), one.want) })
	}
}

func TestDefaults(t *testing.T) {
	body := line(run("a"), with("b", val("rStyle", "Out")), with("c", val("rStyle", "Back")))
	wantText(t, parts(body, map[string]string{"styles": tag("docDefaults", tag("rPrDefault", tag("rPr", strike))) + lookStyles}), "~~ab~~c")
	wantText(t, parts(body, map[string]string{"styles": tag(`style w:type="paragraph" w:default="1" w:styleId="N"`, tag("rPr", caps))}), "ABC")
}

func m(name string, content ...string) string {
	return "<m:" + name + ">" + strings.Join(content, "") + "</m:" + name + ">"
}

func arg(name, text string) string   { return m(name, m("r", m("t", text))) }
func mval(name, value string) string { return fmt.Sprintf(`<m:%s m:val="%s"/>`, name, value) }

var half = m("f", arg("num", "1"), arg("den", "2"))

var equations = map[string]string{
	"√[5](32)":       m("rad", arg("deg", "5"), arg("e", "32")),
	"√(x)":           m("rad", m("radPr", mval("degHide", "1")), m("deg"), arg("e", "x")),
	"2 (1)/(2) x":    m("r", m("t", "2")) + half + m("r", m("t", "x")),
	"((1)/(2))^(n)":  m("sSup", m("e", half), arg("sup", "n")),
	"x_(i)^(2)":      m("sSubSup", arg("e", "x"), arg("sub", "i"), arg("sup", "2")),
	"2 _(6)^(14)C":   m("r", m("t", "2")) + m("sPre", arg("sub", "6"), arg("sup", "14"), arg("e", "C")),
	"∑_(i=1)^(n) i":  m("nary", m("naryPr", mval("chr", "∑")), arg("sub", "i=1"), arg("sup", "n"), arg("e", "i")),
	"∫ x":            m("nary", m("sub"), m("sup"), arg("e", "x")),
	"[0;1)":          m("d", m("dPr", mval("begChr", "["), mval("sepChr", ";")), arg("e", "0"), arg("e", "1")),
	"{x=1; y=2":      m("d", m("dPr", mval("begChr", "{"), mval("endChr", "")), m("e", m("eqArr", arg("e", "x=1"), arg("e", "y=2")))),
	"(1, 2; 3, 4)":   m("d", m("e", m("m", m("mr", arg("e", "1"), arg("e", "2")), m("mr", arg("e", "3"), arg("e", "4"))))),
	"(5; 2)":         m("d", m("e", m("f", m("fPr", mval("type", "noBar")), arg("num", "5"), arg("den", "2")))),
	"lim_(n→∞)(a)":   m("func", m("fName", m("limLow", arg("e", "lim"), arg("lim", "n→∞"))), arg("e", "a")),
	"x\u0302y\u0305": m("acc", arg("e", "x")) + m("bar", m("barPr", mval("pos", "top")), arg("e", "y")),
	"~~5~~3":         m("r", tag("rPr", strike), m("t", "5")) + tag("del", m("r", m("t", "4"))) + m("r", m("t", "3")),
	"a\nb":           "</m:oMath>" + m("oMathPara", arg("oMath", "a"), arg("oMath", "b")) + "<m:oMath>",
}

func TestEquations(t *testing.T) {
	for want, markup := range equations {
		wantText(t, parts(line(m("oMath", markup)), nil), want)
	}
}

func TestPlaces(t *testing.T) {
	body := p("before") + styled("Article", "Term") + tag("tbl", tag("tr", cell(styled("Article", "In a cell")))) +
		inStyle("berschrift2", with("Old ", strike), run("Notice"), tag("r", `<w:footnoteReference w:id="1"/>`)) + line(run("a"), tag("r", "<w:br/>"), run("b"))
	text, err := Text(t.Context(), documenttest.Zip(parts(body, map[string]string{"footer": p("f"), "footnotes": tag(`footnote w:id="1"`, p("n"))})))
	want := []documentapi.Place{
		{Line: 2, Label: `under "Article I Term"`}, {Line: 6, Label: `under "Notice"`}, {Line: 9, Label: "footer"}, {Line: 10, Label: "footnote 1"},
	}
	if err != nil || !slices.Equal(text.Places, want) {
		t.Errorf("got %v, %v in\n%s", text.Places, err, text.Lines)
	}
}

func TestMarginsThatAreSwitchedOff(t *testing.T) {
	const references = `<w:headerReference w:type="first" r:id="header"/><w:footerReference w:type="even" r:id="footer"/>`
	margins := map[string]string{"header": p("h"), "footer": p("f")}
	wantText(t, parts(p("a")+tag("sectPr", references), margins), "a\n[Header, not shown] h\n[Footer, not shown] f")
	margins["settings"] = "<w:evenAndOddHeaders/>"
	wantText(t, parts(formatted("a", tag("sectPr", references))+tag("sectPr", "<w:titlePg/>"), margins), "a\n[Header] h\n[Footer] f")
}

func TestCharts(t *testing.T) {
	files := parts(line(run("See"), tag("r", tag("drawing", `<chart xmlns="urn:chart" r:id="chart"/>`))), map[string]string{"chart": ""})
	files["word/chart.xml"] = `<chartSpace><chart><plotArea><pieChart><ser><val><numLit><pt idx="0"><v>7</v></pt></numLit></val></ser></pieChart></plotArea></chart></chartSpace>`
	wantText(t, files, "See\n[Chart]\n|  |  |\n| --- | --- |\n|  | 7 |")
	files["word/chart.xml"] = "<chartSpace>"
	wantText(t, files, "See\n[chart, not read]")
}

func BenchmarkText(b *testing.B) {
	var body strings.Builder
	for i := range 5000 {
		fonts := inFont("Calibri") + val("sz", 22) + val("lang", "en-GB")
		body.WriteString(inStyle("Clause", with(fmt.Sprintf("The tenant shall pay %d on the first day of ", i), fonts), with("each month", fonts, "<w:b/>"), with(", without deduction.", fonts)))
	}
	raw := documenttest.Zip(parts(body.String(), nil))
	b.SetBytes(int64(body.Len()))
	for b.Loop() {
		if _, err := Text(b.Context(), raw); err != nil {
			b.Fatal(err)
		}
	}
}
