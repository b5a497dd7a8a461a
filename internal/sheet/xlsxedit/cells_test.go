package xlsxedit

import (
	"strings"
	"testing"

	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/sheet/sheettest"
)

func TestOnlyTheCellAndItsDependentsChange(t *testing.T) {
	parts := budget()
	changed := change(t, zipped(parts), "B3", "150")
	parts[sheet1] = strings.NewReplacer(">120<", ">150<", ">1440<", ">1800<", ">650<", ">680<").Replace(parts[sheet1])
	parts["xl/worksheets/sheet2.xml"] = strings.Replace(parts["xl/worksheets/sheet2.xml"], "1300", "1360", 1)
	for name, content := range unzip(t, changed.Body) {
		if content != parts[name] {
			t.Errorf("%s is\n%s\nwant\n%s", name, content, parts[name])
		}
	}
	if got, want := listed(changed), "Plan!B3 120>150; Plan!C3 1440>1800; Plan!B5 650>680; 'Sum up'!A1 1300>1360; "; got != want || changed.Cells[0].Label != "Food, Cost" {
		t.Errorf("the report is %s with the label %q, want %s", got, changed.Cells[0].Label, want)
	}
	if same, err := try(changed.Body, "A3", "Food\t150.0"); err != nil || same.Body != nil {
		t.Errorf("the same values gave a new file (%v)", err)
	}
}

func TestTypedValuesGetTheirKind(t *testing.T) {
	raw := zipped(oneSheet(`<row r="1"><c r="B1" s="1"><v>45000</v></c><c r="C1" s="2"><v>501</v></c><c r="D1" s="3"><v>5</v></c>` + label("E1", "01067") + `</row>`))
	for _, c := range []struct {
		at, typed string
		kind      cell.Kind
		text      string
	}{
		{"A1", "00721", cell.Text, "00721"}, {"A1", "-7.50", cell.Number, "-7.5"}, {"A1", "0", cell.Number, "0"}, {"A1", "1E5", cell.Text, "1E5"},
		{"A1", "+49 171 555", cell.Text, "+49 171 555"}, {"A1", "12345678901234567", cell.Text, "12345678901234567"}, {"A1", "true", cell.Bool, "TRUE"},
		{"A1", "'=1+1", cell.Text, "=1+1"}, {"A1", "'12", cell.Text, "12"}, {"A1", "'t Hooft", cell.Text, "'t Hooft"}, {"A1", "=1+1", cell.Number, "2"},
		{"A1", " a<b & _x0041_\x01 ", cell.Text, " a<b & _x0041_\x01 "}, {"A1", "12.5%", cell.Number, "0.125"}, {"A1", "$1,200", cell.Number, "1200"},
		{"A1", "1,234.50", cell.Number, "1234.5"}, {"A1", "1.234,50 €", cell.Number, "1234.5"}, {"A1", "1,2", cell.Text, "1,2"}, {"A1", "1.2.3", cell.Text, "1.2.3"},
		{"A1", "2024-02-29", cell.Date, "2024-02-29"}, {"A1", "2024-02-29T08:30", cell.Date, "2024-02-29 08:30:00"}, {"A1", "36:15", cell.Date, "36:15"},
		{"A1", "2023-02-29", cell.Text, "2023-02-29"}, {"A1", "3/4", cell.Text, "3/4"}, {"A1", "=DATE(2024,1,31)", cell.Date, "2024-01-31"},
		{"B1", "1.3.2024", cell.Date, "2024-03-01"}, {"B1", "12/31/2024", cell.Date, "2024-12-31"}, {"B1", "open", cell.Text, "open"},
		{"C1", "00721", cell.Number, "00721"}, {"D1", "12,5", cell.Number, "12.5"}, {"D1", "1 200,5", cell.Number, "1200.5"}, {"D1", "00721", cell.Text, "00721"},
		{"B1", "5 March 2024", cell.Date, "2024-03-05"}, {"B1", "Mar 5, 2024", cell.Date, "2024-03-05"}, {"B1", "May 2024", cell.Text, "May 2024"},
		{"D1", "(50)", cell.Number, "-50"}, {"D1", "+7.5", cell.Number, "7.5"}, {"D1", "+4917155", cell.Text, "+4917155"}, {"A1", "(50)", cell.Text, "(50)"},
		{"A1", "=B1+1", cell.Date, "2023-03-16"}, {"A1", "=B1+D1", cell.Date, "2023-03-20"}, {"A1", "=B1-B1", cell.Number, "0"},
		{"E1", "10115", cell.Text, "10115"}, {"D1", "", cell.Empty, ""},
		{"B2", "2024-05-06", cell.Date, "2024-05-06"}, {"B2", "500", cell.Number, "500"}, {"C2", "7", cell.Number, "00007"},
	} {
		if got := values(t, change(t, raw, c.at, c.typed).Body, 0)[c.at]; got.Kind != c.kind || got.Text != c.text {
			t.Errorf("%q in %s reads as %+v, want %q of kind %d", c.typed, c.at, got, c.text, c.kind)
		}
	}
	reports(t, change(t, raw, "D1", "12 EUR"), "stored as text")
	refused(t, raw, "A1", "1,234", "two numbers")
	refused(t, raw, "D1", "1,234", "two numbers")
	refused(t, raw, "B1", "03/04/2024", "YYYY-MM-DD")
	refused(t, change(t, raw, "A1", "15%").Body, "A1", "20", "Write 20% or 2000%")
	refused(t, change(t, raw, "A1", "$5").Body, "A1", "€5", "another currency")
	refused(t, raw, "A1", strings.Repeat("x", 32768), "32767")

	old := sheettest.Book{Date1904: true, Sheets: []sheettest.Sheet{{Name: "S"}}}.Parts()
	holds(t, change(t, zipped(old), "A1", "2024-01-01").Body, sheet1, "<v>43830</v>")
	delete(old, "xl/styles.xml")
	if got := values(t, change(t, zipped(old), "A1", "2024-01-01").Body, 0)["A1"]; got.Text != "2024-01-01" {
		t.Errorf("without styles a date reads as %+v", got)
	}
}

func TestTheWorkbookSettlesWhatHasTwoReadings(t *testing.T) {
	cellOf := func(code, value string) []byte {
		parts := oneSheet(`<row r="1"><c r="A1" s="1"><v>` + value + `</v></c></row>`)
		parts["xl/styles.xml"] = `<styleSheet><numFmts><numFmt numFmtId="170" formatCode="` + code + `"/></numFmts><cellXfs><xf/><xf numFmtId="170"/></cellXfs></styleSheet>`
		return zipped(parts)
	}
	for _, c := range [][4]string{
		{"General", "500", "1,234", "1234"}, {"#,##0.00", "120", "12,500", "12500"}, {"0.00", "1500.5", "-1,234 €", "-1234"},
		{"General", "1.659", "1,799", "1.799"}, {"0.000", "2", "1,799", "1.799"},
		{"General", "5", "1,234\n2,000.50", "1234"}, {"General", "500", "1,234\n0,5", "1.234"},
		{"dd/mm/yyyy", "45000", "03/04/2024", "45385"}, {`m\/d\/yy`, "45000", "03/04/2024", "45355"}, {"mm/dd/yyyy", "45000", "13/04/2024", "45395"},
	} {
		holds(t, change(t, cellOf(c[0], c[1]), "A1", c[2]).Body, sheet1, `<c r="A1" s="1"><v>`+c[3]+"</v>")
	}
	refused(t, cellOf("#,##0.00", "1.75"), "A1", "1,799", "two numbers")
	refused(t, cellOf("0.000", "900"), "A1", "1,799", "two numbers")
	refused(t, cellOf("General", "500"), "A1", "1,234\n0,5\n1,000.5", "two numbers")
	refused(t, cellOf("d mmm yyyy", "45000"), "A1", "03/04/2024", "YYYY-MM-DD")
}

func TestWholeRowsAreListedAsRows(t *testing.T) {
	raw := zipped(budget())
	if got, want := listed(change(t, raw, "New!A1", "No\tSum\tNote\n1\t\t=Plan!B2")), "New!A1:C1 >No | Sum | Note; New!A2:C2 >1 | | =Plan!B2 → 500; "; got != want {
		t.Errorf("a new sheet is listed as %s, want %s", got, want)
	}
	reports(t, change(t, raw, "New!A1", strings.Repeat("x", 299)+"\t=1+1"), "New!B1 >=1+1 → 2")
	reports(t, change(t, raw, "A3 -1", ""), "Plan!A3:C3 Food | 120 | =B3*12 → 1440>deleted")
	if got := change(t, raw, "D1", "Note").Cells[0].Label; got != "" {
		t.Errorf("a heading has the label %q", got)
	}
}

func TestRequestsAreChecked(t *testing.T) {
	raw := zipped(budget())
	for _, c := range [][3]string{
		{"B", "1", "must be a cell"}, {"B:B", "1", "must be a cell"}, {"B2:B3", "1\n2\n3", "Give only its first cell"}, {"XFD1", "1\t2", "past the edge"},
		{"A1:Z99999", "1", "at most 250000"}, {"A2 +1", "1\n2", "room for 1"}, {"A2 -1", "1", "without values"}, {"A9 -1", "", "only 5 rows"},
		{"a/b!A1", "1", "does not allow"}, {"2!A1", "1", `Sheet 2 is "Sum up"`}, {"Other!A1 -1", "", "has no sheet"},
		{"D1", "=SUM(B2:B4", "closing )"}, {"D1", "=SUMME(B2:B4)", "no function"}, {"D1", "=IF(B2;1;2)", "commas"}, {"D1", "=Plna!A1", "no sheet"},
		{"D1", "=B2:B4*2", "several values"}, {"D1", `=WEBSERVICE("x")`, "reach outside"}, {"D1", "=cmd|'/c x'!A0", "not valid"},
	} {
		refused(t, raw, c[0], c[1], c[2])
	}
}

func TestProtectionAndOtherFormatsAreRefused(t *testing.T) {
	form := with(withFrame(budget(), `<sheetProtection sheet="1"/>`), "xl/styles.xml", "</cellXfs>", `<xf><protection locked="0"/></xf>`)
	form[sheet1] = strings.Replace(form[sheet1], `"B2" s="3"`, `"B2" s="5"`, 1)
	holds(t, change(t, zipped(form), "B2", "1").Body, sheet1, "<v>151</v>", "<sheetProtection")
	refused(t, zipped(form), "B3", "1", "locked")
	refused(t, zipped(form), "A2 +1", "", "protected")
	refused(t, zipped(with(budget(), "xl/workbook.xml", "<sheets>", `<workbookProtection lockStructure="1"/>`)), "New!A1", "1", "protected")
	refused(t, zipped(with(budget(), "xl/workbook.xml", "<workbookPr", `<fileSharing hashValue="x"/>`)), "A1", "1", "password")
	refused(t, zipped(attach(budget(), "xl/workbook.xml", "x", "_xmlsignatures/sig1.xml", "<a/>")), "A1", "1", "signed")
	refused(t, []byte("a,b\n"), "A1", "1", "not an .xlsx")
	refused(t, zipped(oneSheet(`<row r="2"/><row r="1"/>`)), "A1", "1", "out of order")
	refused(t, zipped(withFrame(budget(), `<mergeCells><mergeCell ref="A7:C7"/></mergeCells>`)), "B7", "x", "stands in A7")
	refused(t, zipped(attach(budget(), sheet1, "pivotTable", "xl/p.xml", `<p><location ref="E1:F9"/></p>`)), "E2", "x", "pivot")
}

func TestSharedFormulasArraysAndTheChainStayValid(t *testing.T) {
	const chain = "xl/calcChain.xml"
	raw := zipped(attach(budget(), "xl/workbook.xml", "calcChain", chain, `<calcChain><c r="A1" i="2"/><c r="C2" i="1"/><c r="C3"/><c r="C4"/></calcChain>`))
	changed := change(t, raw, "C2", "7")
	holds(t, changed.Body, sheet1, `<c r="C2"><v>7</v></c>`, `<f t="shared" si="0" ref="C3:C4">B3*12</f><v>1440</v>`, `<c r="C4"><f t="shared" si="0"/>`)
	holds(t, changed.Body, chain, `<c r="A1" i="2"/><c r="C3" i="1"/><c r="C4"/>`)
	if parts := unzip(t, change(t, change(t, raw, "C2:C4", "").Body, "'Sum_up'!A1", "1").Body); parts[chain] != "" || strings.Contains(parts["xl/_rels/workbook.xml.rels"], "calcChain") {
		t.Error("an empty chain was kept")
	}

	square := zipped(oneSheet(`<row r="1"><c r="A1"><f t="shared" ref="A1:B2" si="3">D1</f><v>0</v></c><c r="B1"><f t="shared" si="3"/><v>0</v></c></row>` +
		`<row r="2"><c r="A2"><f t="shared" si="3"/><v>0</v></c><c r="B2"><f t="shared" si="3"/><v>0</v></c></row>`))
	holds(t, change(t, square, "A1", "x").Body, sheet1, `ref="B1:B2">E1</f>`, `<c r="A2"><f>D2</f>`)

	array := zipped(oneSheet(`<row r="1"><c r="A1"><v>1</v></c><c r="B1"><f t="array" ref="B1:B2">A1:A2*2</f><v>2</v></c></row>` +
		`<row r="2"><c r="A2"><v>2</v></c><c r="B2"><v>4</v></c></row>`))
	reports(t, change(t, array, "A2", "5"), "S!B2 4>10")
	holds(t, change(t, array, "B1", "1\n2").Body, sheet1, "!<f")
	holds(t, change(t, array, "C1", "=sum(A1:A2*B1:B2)").Body, sheet1, `<f t="array" ref="C1">SUM(A1:A2*B1:B2)</f><v>10</v>`)
	repeated := `<row r="1"><c r="A1"><v>1</v></c><c r="B1"><f t="array" ref="B1:B2">SUM(A1:A2*2)</f><v>2</v></c></row><row r="2"><c r="B2"><v>2</v></c></row>`
	reports(t, change(t, zipped(oneSheet(repeated)), "A1", "5"), "S!B1 2>10; S!B2 2>10")
	reports(t, change(t, zipped(oneSheet(strings.Replace(repeated, `"B1"`, `"B1" cm="1"`, 1))), "A1", "5"), "S!B2 2>not computed")
	refused(t, array, "B2", "1", "array formula")
	refused(t, array, "A2 +1", "", "array formula")
	refused(t, array, "A2 -1", "", "array formula")
}

func TestWhatCannotBeComputedIsDroppedAndNamed(t *testing.T) {
	raw := zipped(oneSheet(`<row r="1"><c r="A1"><v>1</v></c><c r="B1"><f>MyMacro(A1)</f><v>8</v></c><c r="C1"><f>B1+1</f><v>9</v></c>` +
		`<c r="D1"><f>MyMacro(Z1)</f><v>77</v></c><c r="E1"><f>A1+1</f><v>55</v></c></row>`))
	changed := change(t, raw, "A1", "2")
	reports(t, changed, "S!B1 8>not computed", "could not be computed here", "S!B1, S!C1, S!E1.")
	holds(t, changed.Body, sheet1, `<f>B1+1</f></c>`, "<v>77</v>")
	holds(t, changed.Body, "xl/workbook.xml", `</sheets><calcPr fullCalcOnLoad="1"/>`)
	reports(t, change(t, zipped(budget()), "B2", "=B5"), "own results")

	fillers := with(oneSheet(`<row r="1"><c r="A1"><v>1</v></c><c r="B1"><f>A1+C1</f><v>0</v></c><c r="C1"><f>2*3</f><v>0</v></c></row>`),
		"xl/workbook.xml", "</workbook>", `<calcPr fullCalcOnLoad="1"/>`)
	reports(t, change(t, zipped(fillers), "A1", "2"), "S!B1 7>8")
}

func withTable(parts map[string]string) map[string]string {
	list, _, _ := strings.Cut(parts[sheet1], `<row r="5">`)
	parts[sheet1] = list + "</sheetData></worksheet>"
	parts["xl/worksheets/sheet2.xml"] = strings.Replace(parts["xl/worksheets/sheet2.xml"], "Plan!B5", "SUM(Costs[Cost])", 1)
	return attach(parts, sheet1, "table", "xl/t.xml", `<table displayName="Costs" ref="A1:C4"><autoFilter ref="A1:C4"/><tableColumns><tableColumn name="Item"/>`+
		`<tableColumn name="Cost"/><tableColumn name="Year"><calculatedColumnFormula>B2*12</calculatedColumnFormula></tableColumn></tableColumns></table>`)
}

func TestAnAppendedRowJoinsItsList(t *testing.T) {
	parts := withFrame(with(withTable(budget()), sheet1, "<sheetData>", `<dimension ref="A1"/>`), `<conditionalFormatting sqref="B2:B4"><cfRule/></conditionalFormatting>`)
	changed := change(t, zipped(parts), "A5", "Gym\t50\nTea\t5")
	holds(t, changed.Body, sheet1, `ref="A1:C6"`, `<row r="6" ht="18" customHeight="1">`, `<c r="B6" s="3"><v>5</v>`, "<f>B6*12</f><v>60</v>", `sqref="B2:B6"`)
	holds(t, changed.Body, "xl/t.xml", `"Costs" ref="A1:C6"><autoFilter ref="A1:C6"/>`)
	reports(t, changed, "'Sum up'!A1 1300>1410", "leave out what was added below it: 'Sum up'!B1.")
	holds(t, change(t, zipped(parts), "A5", "All\t=SUM(Costs[Cost])").Body, "xl/t.xml", `ref="A1:C4">`)

	changed = change(t, zipped(parts), "B1", "Price")
	holds(t, changed.Body, "xl/t.xml", `name="Price"`)
	holds(t, changed.Body, "xl/worksheets/sheet2.xml", "SUM(Costs[Price])*2</f><v>1300</v>")
	refused(t, zipped(parts), "B1", "item", "two columns")
	refused(t, zipped(parts), "B1", "", "heading")

	filtered := with(withFrame(budget(), `<autoFilter ref="A1:C5"/>`), "xl/workbook.xml", "</workbook>",
		`<definedNames><definedName name="_xlnm._FilterDatabase" localSheetId="0">Plan!$A$1:$C$5</definedName></definedNames>`)
	changed = change(t, zipped(filtered), "A6", "More")
	holds(t, changed.Body, sheet1, `<autoFilter ref="A1:C6"/>`)
	holds(t, changed.Body, "xl/workbook.xml", "Plan!$A$1:$C$6")
}

func TestWhatLooksWrongIsNoted(t *testing.T) {
	raw := zipped(withFrame(budget(), `<dataValidations><dataValidation type="list" sqref="D2:D4"><formula1>"Open, Paid"</formula1></dataValidation></dataValidations>`))
	reports(t, change(t, raw, "D2", "Paid\nLate"), "list of D3 offers only: Open, Paid.")
	reports(t, change(t, raw, "A5 +1", "Gym\t5"), "has formulas there: C5.")
}

func TestUnusualSpellingsOfASheet(t *testing.T) {
	parts := oneSheet("")
	parts[sheet1] = "\ufeff<?xml version='1.0'?>\n<x:worksheet xmlns:x='http://schemas.openxmlformats.org/spreadsheetml/2006/main'><x:sheetData>\n" +
		"<!-- <x:row> --><x:row> <x:c><x:v>1</x:v></x:c> <x:c><x:f>A1+A2</x:f><x:v>3</x:v></x:c>\n</x:row>\n<x:row><x:c><x:v>2</x:v></x:c></x:row><x:row/></x:sheetData></x:worksheet>\n"
	holds(t, change(t, zipped(parts), "A2", "5").Body, sheet1, "<!-- <x:row> -->", "<x:v>6</x:v></x:c>\n</x:row>\n", "<x:c><x:v>5</x:v>")
	if got := values(t, change(t, zipped(parts), "A2 +1", "x").Body, 0); got["A2"].Text+got["A3"].Text+got["B1"].Text != "x23" {
		t.Errorf("after inserting a row: %v", got)
	}
}

func TestNewSheetsAndWorkbooks(t *testing.T) {
	var rows sheetapi.TypedRows
	rows.Add([]sheetapi.TypedValue{{Kind: cell.Text, Text: "Heading"}})
	data := []sheetapi.TypedValue{
		{Kind: cell.Text, Text: "=1+1"}, {Kind: cell.Date, Text: "2024-03-01"}, {Kind: cell.Number, Text: "1.10"},
		{Kind: cell.Number, Text: "0.15", Code: "0%"}, {Kind: cell.Bool, Text: "TRUE"},
	}
	rows.Add(data)
	add := func(raw []byte, name string) (sheetapi.Changed, error) {
		return AddSheet(t.Context(), sheetapi.Change[sheetapi.NewSheet]{Raw: raw, Edit: sheetapi.NewSheet{Name: name, Rows: rows}})
	}
	for index, raw := range map[int][]byte{0: nil, 2: zipped(budget())} {
		changed, err := add(raw, "R&D")
		must(t, err)
		reports(t, changed, "'R&D'!A2:E2 >\"=1+1\" | 2024-03-01 | 1.1 | 0.15 | TRUE")
		got := values(t, change(t, changed.Body, "R&D!A3", "x").Body, index)
		for column, want := range data {
			if c := got[cell.Name(1, column)]; c.Kind != want.Kind || c.Text != want.Text {
				t.Errorf("%+v reads as %+v", want, c)
			}
		}
		if _, err := add(changed.Body, "r&d"); err == nil {
			t.Error("a name was taken twice")
		}
	}
	changed := change(t, zipped(budget()), "New!A1:A2", "=Plan!B2+1")
	if got := values(t, changed.Body, 2); got["A1"].Text != "501" || got["A2"].Text != "121" || changed.Done != `Set 2 cells in the new sheet "New"` {
		t.Errorf("%s: %v", changed.Done, got)
	}
}
