package tool

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"alcove/internal/privacy/mask"
	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/sheettest"
)

func textCell(at, text string) string {
	return `<c r="` + at + `" t="inlineStr"><is><t>` + text + `</t></is></c>`
}

func TestReadShowsFormulasAndAddresses(t *testing.T) {
	plan := `<row r="1">` + textCell("A1", "Plan for 2026") + `</row><row r="5">` + textCell("C5", "Item") + textCell("D5", "Cost") + textCell("E5", "Twice") + `</row>` +
		`<row r="6">` + textCell("C6", "=Rent") + `<c r="D6" s="3"><v>1500</v></c><c r="E6"><f t="shared" ref="E6:E7" si="0">D6*$D$9</f><v>3000</v></c></row>` +
		`<row r="7">` + textCell("C7", "Food") + `<c r="D7"><v>120</v></c><c r="E7"><f t="shared" si="0"/><v>240</v></c></row>` +
		`<row r="300"><c r="D300"><f t="array" ref="D300:D301">D6:D7/2</f><v>750</v></c></row>` +
		`<row r="301"><c r="D301"><v>60</v></c><c r="G301" t="str"><f>IF(D6,"",1)</f><v></v></c></row>`
	b := newBench(t, map[string]string{
		"b.xlsx": string(sheettest.XLSX(sheettest.Sheet{Name: "Blank"}, sheettest.Sheet{Name: "Plan", XML: plan})),
		"a.csv":  "a,b\n1,2\n", "web.xls": "<table><tr><td>a</td><td>1</td></tr></table>",
	})
	b.tableCall("read", `{"path": "b.xlsx"}`, true, "by row 5: C=Item, D=Cost, E=Twice\n", "\n7\t,,Food,120,240",
		`4 formulas. To see them: read {"path": "b.xlsx", "start": 1, "formulas": true}`)
	b.tableCall("read", `{"path": "b.xlsx", "start": 300}`, true, "C=Item", "\n300\t,,,750")
	b.tableCall("read", `{"path": "b.xlsx", "formulas": true}`, true, "A1: Plan for 2026\nC5: Item | D5: Cost | E5: Twice\n"+
		`C6: "=Rent" | D6: 1500 (shown as 1,500.00) | E6: =D6*$D$9 → 3000`+"\nC7: Food | D7: 120 | E7: =D7*$D$9 → 240\n", `"start": 101, "formulas": true}`, `"Blank"`)
	b.tableCall("read", `{"path": "b.xlsx", "formulas": true, "start": 101}`, true, `The next formula: read {"path": "b.xlsx", "start": 300`)
	b.tableCall("read", `{"path": "b.xlsx", "formulas": true, "start": 301}`, true, `D301: {=D6:D7/2} → 60 | G301: =IF(D6,"",1) → ""`)
	b.tableCall("read", `{"path": "b.xlsx", "formulas": true, "column": "4"}`, false, "letters such as")
	b.tableCall("read", `{"path": "a.csv", "formulas": true}`, false, "no workbook", `read {"path": "a.csv"}`)
	b.tableCall("read", `{"path": "web.xls", "formulas": true}`, false, "save it as .xlsx")
}

func TestEveryFormulaOfAWideSheetIsOnSomePage(t *testing.T) {
	const height, width = 3, 400
	var rows strings.Builder
	for row := range height {
		rows.WriteString("<row>")
		for column := range width {
			fmt.Fprintf(&rows, `<c r="%s"><f>ROUND(%d/7,2)</f><v>1</v></c>`, cell.Name(row, column), column)
		}
		rows.WriteString("</row>")
	}
	b := newBench(t, map[string]string{"w.xlsx": string(sheettest.XLSX(sheettest.Sheet{Name: "Wide", XML: rows.String()}))})
	formulas := 0
	for call := []string{"", `{"path": "w.xlsx", "formulas": true}`}; call != nil && formulas <= height*width; {
		page := b.tableCall("read", call[1], true)
		formulas += strings.Count(page, "=ROUND(")
		call = regexp.MustCompile(`read (\{.*\})$`).FindStringSubmatch(page)
	}
	if formulas != height*width {
		t.Errorf("the pages have %d formulas, want %d", formulas, height*width)
	}
}

func TestFormulasAndFormatsKeepSecrets(t *testing.T) {
	const token = "ghp_" + "Zx81kQm2Lr7Tb4Vn9Wc3Yd6Hf0Js5Pa8Ue1G"
	rows := `<row r="1">` + textCell("A1", "User") + textCell("B1", "Password") + textCell("C1", "Rate") + `</row>` +
		`<row r="2">` + textCell("A2", "ann") + `<c r="B2" t="str"><f>"tulip"&amp;"Garden7"</f><v>tulipGarden7</v></c>` +
		`<c r="C2"><f>LEN(WEBSERVICE("https://example.com/?t=` + token + `"))</f><v>4</v></c></row>` +
		`<row r="3">` + textCell("A3", "bob") + `<c r="B3" s="3"><v>48151623</v></c><c r="C3"><f>IF(B2="tulipGarden7",1,0)</f><v>1</v></c></row>`
	b := newBench(t, map[string]string{"p.xlsx": string(sheettest.XLSX(sheettest.Sheet{Name: "Logins", XML: rows}))})
	b.env.Masks = new(mask.Set)
	page := b.tableCall("read", `{"path": "p.xlsx", "formulas": true}`, true, "A2: ann", "=LEN(WEBSERVICE(", "=IF(B2=")
	if leak := regexp.MustCompile(`tulip|Garden|48,?151|` + token).FindString(page); leak != "" {
		t.Errorf("%s shows in\n%s", leak, page)
	}
}

func TestAPercentageIsFoundAsItIsShown(t *testing.T) {
	parts := sheettest.Book{Sheets: []sheettest.Sheet{{Name: "Rates", XML: `<row r="1">` + textCell("A1", "Tax") +
		`<c r="B1" s="3"><v>0.15</v></c>` + textCell("C1", "yearly") + `</row>`}}}.Parts()
	parts["xl/styles.xml"] = strings.Replace(parts["xl/styles.xml"], `numFmtId="4"`, `numFmtId="9"`, 1)
	b := documentsBench(t, map[string]string{"r.xlsx": string(sheettest.Zip(parts))})
	for _, query := range []string{"15%", "0.15", "Tax 0.15 yearly"} {
		b.searchHas(`{"query": "`+query+`"}`, "1 matching line", "0.15 [shown as 15%]")
	}
}
