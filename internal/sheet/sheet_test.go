package sheet

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"

	"alcove/internal/platform/xslices"
	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/sheettest"
)

const sheetPart = "xl/worksheets/sheet1.xml"

func convert(raw []byte, password string) (text, notes string, err error) {
	source, err := Open(context.Background(), "b.xlsx", raw, Options{Password: password})
	if err != nil {
		return "", "", err
	}
	data, all, err := CSV(context.Background(), source, 0, CSVOptions{})
	return string(data), strings.Join(all, "\n"), err
}

func partsOf(rows string) map[string]string {
	parts := sheettest.Book{Sheets: []sheettest.Sheet{{Name: "S", XML: rows}}}.Parts()
	parts["xl/sharedStrings.xml"] = `<sst><si><t>plain</t></si><si/><si><r><rPr><b/></rPr><t>東</t></r><r><t>京</t></r><rPh><t>とう</t></rPh></si></sst>`
	return parts
}

func inline(text string) string { return `<c t="inlineStr"><is><t>` + text + `</t></is></c>` }

func expect(t *testing.T, raw []byte, want string) (notes string) {
	t.Helper()
	got, notes, err := convert(raw, "")
	if got != want || err != nil {
		t.Errorf("got %q, %v\nwant %q", got, err, want)
	}
	return notes
}

func expectError(t *testing.T, raw []byte, want string) {
	t.Helper()
	if got, _, err := convert(raw, ""); err == nil || got != "" || !strings.HasPrefix(err.Error(), "b.xlsx") || !strings.Contains(err.Error(), want) {
		t.Errorf("got %q, %v\nwant an error with %q", got, err, want)
	}
}

func TestSpellingsOfASheet(t *testing.T) {
	for rows, want := range map[string]string{
		``: "",
		`<row r="2"><c r="B2"><v>1</v></c></row><row r="4"><c r="A4"><v>2</v></c></row>`:                                 ",\n,1\n,\n2,\n",
		`<row><c><v>1</v></c><c/><c><v>3</v></c></row><row/><row><c r="B4"><v> 4 </v></c></row>`:                         "1,,3\n,,\n,,\n,4,\n",
		`<row><c r="B1"><v>2</v></c><c r="A1"><v>1</v></c></row><row r="1048576"><c r="XFD1048576" s="1"/></row>`:        "1,2\n",
		`<row><c t="s"><v>0</v></c><c t="s"><v>2</v></c><c t="s"><v>1</v></c></row>`:                                     "plain,東京\n",
		`<row><c t="b"><v>1</v></c><c t="e"><v>#N/A</v></c><c t="str"><f>1</f><v>007</v></c></row>`:                      "TRUE,#N/A,007\n",
		`<row><c t="d"><v>2024-01-01</v></c><c t="d" s="4"><v>2024-01-01T12:00:00+02:00</v></c></row>`:                   "2024-01-01,2024-01-01 12:00:00\n",
		`<row><c t="d"><v>08:30:00</v></c><c t="d"><v>1899-12-31T08:30:00</v></c></row>`:                                 "08:30:00,08:30:00\n",
		`<row><c t="d"><v>1899-12-30T08:30:00</v></c><c t="d"><v>1899-12-31</v></c><c t="d"><v>1850-06-01</v></c></row>`: "08:30:00,1899-12-31,1850-06-01\n",
		"<row\n r = '1' ><!-- <c> --><?pi?><c s='2'><v>5<!---->01</v ></c></row>":                                        "00501\n",
		`<row>` + inline(`a<![CDATA[&<]]>&amp;&#233;&#x6F22;`) + `</row>`:                                                "a&<&é漢\n",
		`<row>` + inline("a_x000D_\r\nb _x005F_x0041_ _xD83D__xDE00_ _x1_") + `</row>`:                                   "\"a\r\nb _x0041_ 😀 _x1_\"\n",
		`<row>` + inline(strings.Repeat("é", 100_000)) + `</row>`:                                                        strings.Repeat("é", 100_000) + "\n",
	} {
		expect(t, sheettest.Zip(partsOf(rows)), want)
	}
}

func TestSpellingsOfAPackage(t *testing.T) {
	parts := partsOf("")
	parts["XL/Data/My Sheet.XML"] = "\uFEFF" + `<?xml version="1.0"?><x:worksheet xmlns:x="http://purl.oclc.org/ooxml/spreadsheetml/main">` +
		`<x:dimension ref="A1"/><x:sheetData><x:row><x:c s="1"><x:v>45292</x:v></x:c><x:c t="s"><x:v>0</x:v></x:c></x:row></x:sheetData>` +
		`<x:mergeCells><x:mergeCell ref="A1:A2"/></x:mergeCells></x:worksheet>` + "\n"
	const links = "xl/_rels/workbook.xml.rels"
	parts[links] = strings.Replace(parts[links], "worksheets/sheet1.xml", "/xl/data/my%20sheet.xml", 1)
	for name, part := range parts {
		parts[name] = strings.NewReplacer("schemas.openxmlformats.org/spreadsheetml/2006", "purl.oclc.org/ooxml/spreadsheetml",
			"schemas.openxmlformats.org/officeDocument/2006", "purl.oclc.org/ooxml/officeDocument").Replace(part)
	}
	expect(t, sheettest.Zip(parts), "2024-01-01,plain\n")

	parts = partsOf(`<row><c s="1"><v>7</v></c></row>`)
	delete(parts, "xl/styles.xml")
	delete(parts, "xl/sharedStrings.xml")
	expect(t, sheettest.Zip(parts), "7\n")
}

func TestDamageIsNamed(t *testing.T) {
	for row, want := range map[string]string{
		`<row><c r="2A"><v>1</v></c></row>`:                                        `sheet "S": damaged: near row 2: "2A" is not a cell reference`,
		`<row>` + inline("R&D") + `</row>`:                                         "near A2: a bare &",
		`<row>` + inline("a < b") + `</row>`:                                       "a bare <",
		`<row>` + inline("caf\xe9") + `</row>`:                                     "UTF-8",
		`<row><c><v>1`:                                                             "<v> is closed by </sheetData>",
		`<row><c r=A2/></row>`:                                                     "malformed",
		`<row><c><v>one</v></c></row>`:                                             "not a number",
		`<row><c t="s"><v>3</v></c></row>`:                                         "no shared string",
		`<row r="2"><c r="A3"><v>1</v></c></row>`:                                  "stands in row 2",
		`<row r="1"><c><v>1</v></c></row>`:                                         "two values",
		`<row r="3">` + inline("a") + `</row><row r="2">` + inline("b") + `</row>`: "comes after row 3",
		`<c><v>1</v></c>`:                                                          "among the rows",
		`<row><c>` + strings.Repeat("<a>", 300):                                    "too deeply",
		`<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>`:                    "too large: the values reach XFD1048576",
	} {
		expectError(t, sheettest.Zip(partsOf(`<row><c><v>1</v></c></row>`+row)), want)
	}
	expectError(t, nil, "empty")
	expectError(t, sheettest.Zip(map[string]string{"xl/workbook.bin": ""}), ".xlsb")
	expectError(t, sheettest.Zip(map[string]string{"content.xml": "<a/>"}), "holds no spreadsheet")
}

func TestEveryCutIsAnError(t *testing.T) {
	parts := partsOf(`<row r="1"><c r="A1" t="s"><v>0</v></c></row>`)
	for _, name := range []string{sheetPart, "xl/sharedStrings.xml"} {
		whole := parts[name]
		for size := range len(whole) {
			parts[name] = whole[:size]
			expectError(t, sheettest.Zip(parts), "damaged")
		}
		parts[name] = whole
	}
	raw := sheettest.Zip(parts)
	expectError(t, raw[:len(raw)-30], "cut off")
}

// withHeader rewrites what a zip says about one part.
func withHeader(t *testing.T, raw []byte, name string, change func(*zip.FileHeader)) []byte {
	t.Helper()
	reader, err := zip.NewReader(bytes.NewReader(raw), int64(len(raw)))
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	writer := zip.NewWriter(&out)
	for _, file := range reader.File {
		if file.Name == name {
			change(&file.FileHeader)
		}
		err = errors.Join(err, writer.Copy(file))
	}
	if err := errors.Join(err, writer.Close()); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestChecksumsAndSizesAreHeldTo(t *testing.T) {
	raw := sheettest.XLSX(sheettest.Sheet{Name: "S", Rows: [][]any{{"a"}}})
	for _, name := range []string{sheetPart, "xl/sharedStrings.xml", "xl/styles.xml", "xl/workbook.xml"} {
		expectError(t, withHeader(t, raw, name, func(h *zip.FileHeader) { h.CRC32++ }), "checksum")
		expectError(t, withHeader(t, raw, name, func(h *zip.FileHeader) { h.UncompressedSize64 = 40 << 20 }), "too large")
		expectError(t, withHeader(t, raw, name, func(h *zip.FileHeader) { h.UncompressedSize64 = 10 }), "damaged")
	}
}

func TestFormulasWithNoStoredValue(t *testing.T) {
	type f = sheettest.Formula
	notes := expect(t, sheettest.XLSX(
		sheettest.Sheet{Name: "S", Rows: [][]any{
			{2, f("A1*3"), f("SUM('Bob''s data'!A:A)+A2"), f(`"00"&A1`), f("A1>1"), f("1/0"), f("0.1+0.2")},
			{f("B1+1"), f("NOSUCH(1)"), f("IFERROR(B2,5)"), f("E2"), f("D2"), f("SUM(A2:XFD1048576)"), f(`IF(A1=2,"",1)`)},
		}},
		sheettest.Sheet{Name: "Bob's data", Rows: [][]any{{10}, {20}}},
	), "2,6,37,002,TRUE,#DIV/0!,0.3\n7"+strings.Repeat(",#UNCALCULATED", 5)+",\n")
	if !strings.Contains(notes, "#UNCALCULATED: B2, C2, D2, E2, F2.") {
		t.Errorf("notes: %s", notes)
	}
	expect(t, sheettest.Zip(partsOf(
		`<row><c><v>45292</v></c><c s="1"><f t="shared" si="0" ref="B1:B2">A1+$C$1</f><v/></c><c><f>99</f><v>1</v></c></row>`+
			`<row><c><v>45300</v></c><c s="1"><f t="shared" si="0"/></c></row>`)), "45292,2024-01-02,1\n45300,2024-01-10,\n")
}

// The values are LibreOffice's.
func TestFormulasThatExcelizeAloneGetsWrong(t *testing.T) {
	for formula, want := range map[sheettest.Formula]string{
		`IF(C1="",0,1)`: "0", `IF(C1<>"",0,1)`: "1", "IF(A1,5,6)": "5", "IF(C1,5,6)": "6", "ROUNDUP(1.1,1)": "1.1", "ROUNDUP(0.1*3,1)": "0.3",
		`A1="3"`: "FALSE", "0.1+0.2=0.3": "TRUE", "IF(A1+1=B1,1,2)": "1", "IF(A1*0.5>=1,1,2)": "1", `COUNTIF(A1:B1,"3")`: "1",
		"C1": "0", "SUMPRODUCT((A1:B1>2)*A1:B1)": "7", `COUNTIF(A1:C1,"")`: "1", "0.1+0.2-0.3": "0",
		`MATCH(7,{"7",7},0)`: "2", `TEXT(1.005,"0.00")`: "1.01", `"apple"<"Banana"`: "TRUE", "=A1+B1": "7",
	} {
		expect(t, sheettest.XLSX(sheettest.Sheet{Name: "S", Rows: [][]any{{3, 4, nil, formula}}}), "3,4,,"+want+"\n")
	}
	expect(t, sheettest.XLSX(sheettest.Sheet{Name: "S", Rows: [][]any{{"007", 4, sheettest.Formula(`SUMIF(A1:A1,"007",B1:B1)`)}}}), "007,4,4\n")
}

func TestAWorkbookThatAsksToBeRecalculated(t *testing.T) {
	formula := func(text, value string) string { return "<c><f>" + text + "</f><v>" + value + "</v></c>" }
	const seven = "<row><c><v>7</v></c>"
	for rows, want := range map[string]string{
		seven + formula("A1*3", "0") + formula("B1-21", "0") + "</row>":                                            "7,21,0\n",
		seven + formula("NOSUCH(A1)", "0") + formula("B1+1", "0") + "</row>":                                       "7,#UNCALCULATED,#UNCALCULATED\n",
		seven + formula("NOSUCH(A1)", "42") + formula("B1+1", "0") + "</row>":                                      "7,42,43\n",
		seven + formula("IF(A1>1,2,3)", "3") + formula("B1+1", "4") + "</row>":                                     "7,#UNCALCULATED,#UNCALCULATED\n",
		seven + formula("A1*3", "15") + "</row>":                                                                   "7,21\n",
		seven + formula("NOSUCH(1)", "0") + "</row>" + seven + formula("NOSUCH(2)", "5") + "</row>":                "7,0\n7,5\n",
		`<row><c><f t="array" ref="A1:B1">{1,2}</f><v>0</v></c><c><v>0</v></c><c><v>0</v></c></row>`:               "1,2,0\n",
		`<row><c><f t="array" ref="A1:B1">NOSUCH()</f><v>0</v></c><c><v>0</v></c></row>`:                           "#UNCALCULATED,#UNCALCULATED\n",
		`<row><c><f t="array" ref="A1:B3">{1,2;3,4;5,6}</f><v/></c></row><row><c r="C2"><f>SUM(A:B)</f></c></row>`: "1,2,\n3,4,21\n5,6,\n",
		seven + formula("IF(A1>1,2,3)", "3") + formula("NOSUCH(B1)", "4") + formula("C1+1", "5") + "</row>":        "7,#UNCALCULATED,#UNCALCULATED,#UNCALCULATED\n",
		seven + formula("A1*1000000000", "7000000001") + "</row>":                                                  "7,7000000000\n",
	} {
		parts := partsOf(rows)
		parts["xl/workbook.xml"] = strings.Replace(parts["xl/workbook.xml"], "</sheets>", `</sheets><calcPr fullCalcOnLoad="1"/>`, 1)
		expect(t, sheettest.Zip(parts), want)
	}
	expect(t, sheettest.Zip(partsOf(seven+formula("A1*3", "0")+"</row>")), "7,0\n")
}

func TestFormulasReadNamesTablesAndFilters(t *testing.T) {
	const filter = `<autoFilter ref="A1:A4"><filterColumn colId="0"/></autoFilter>`
	for _, filters := range [][2]string{{filter, ""}, {"", filter}} {
		parts := partsOf(`<row>` + inline("Cost") + `<c><f>SUM(Costs[Cost])*Rate</f></c><c><f>SUBTOTAL(9,A2:A5)</f></c></row>` +
			`<row><c><v>1</v></c></row><row hidden="1"><c><v>2</v></c></row><row><c><v>4</v></c></row><row><c><f>SUBTOTAL(109,Costs[Cost])</f><v>5</v></c></row>`)
		parts[sheetPart] = strings.Replace(parts[sheetPart], "</sheetData>", "</sheetData>"+filters[0], 1)
		parts["xl/workbook.xml"] = strings.Replace(parts["xl/workbook.xml"], "</sheets>",
			`</sheets><definedNames><definedName name="Rate" localSheetId="0">10</definedName><definedName name="Rate">3</definedName></definedNames>`, 1)
		parts["xl/worksheets/_rels/sheet1.xml.rels"] = `<Relationships><Relationship Id="t" Type="x/table" Target="../t.xml"/></Relationships>`
		parts["xl/t.xml"] = `<table displayName="Costs" ref="A1:A5" totalsRowCount="1">` + filters[1] + `<tableColumns><tableColumn name="Cost"/></tableColumns></table>`
		expect(t, sheettest.Zip(parts), "Cost,70,5\n1,,\n2,,\n4,,\n5,,\n")
		parts["xl/workbook.xml"] = strings.Replace(parts["xl/workbook.xml"], "</workbook>", `<calcPr fullPrecision="0"/></workbook>`, 1)
		expect(t, sheettest.Zip(parts), "Cost,#UNCALCULATED,#UNCALCULATED\n1,,\n2,,\n4,,\n5,,\n")
	}
}

func TestPasswords(t *testing.T) {
	// excelize cannot encrypt a file of less than 4 KB.
	plain := partsOf(`<row><c><v>7</v></c></row>`)
	for name := range strings.SplitSeq("abcdefghijklmnopqrstuvwxyz", "") {
		plain[name] = name
	}
	raw, err := excelize.Encrypt(sheettest.Zip(plain), &excelize.Options{Password: "sésame"})
	if err != nil {
		t.Fatal(err)
	}
	for password, want := range map[string]string{"": "b.xlsx: password-protected", "other": "wrong"} {
		if _, _, err := convert(raw, password); !errors.Is(err, ErrPassword) || !strings.Contains(err.Error(), want) {
			t.Errorf("with %q: %v", password, err)
		}
	}
	if got, _, err := convert(raw, "sésame"); got != "7\n" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestFormulaGuard(t *testing.T) {
	for text, guarded := range map[string]bool{
		"=2+2": true, "@SUM(A1)": true, "+SUM (A1)": true, "-A1": true, "\t=1": true, "-E1": true, "-2+3": true,
		"+cmd|' /C calc'!A0": true, "-1+HYPERLINK(A1)": true, "+Sheet2!A1": true, "-2*A1": true, "+1+1": true,
		"+44 20 7946 0958": false, "+1-555-0100": false, "+1 (555) 010-0199": false, "+49 30/1234": false, "-5 kg": false,
		"-500.00 CR": false, "-5 km/h": false, "- buy milk": false, "--": false, "@ann": false, "-36:00": false, "+/- 5": false,
		"-7": false, "-1.200": false, "+1e-5": false, "-5 %": false, "-€5": false, "-": false, "a=b": false,
	} {
		rows, want := [][]cell.Cell{{{Kind: cell.Text, Text: text}}}, text+"\n"
		if got := string(WriteCSV(rows, CSVOptions{KeepFormulas: true})); got != want {
			t.Errorf("kept %q as %q", text, got)
		}
		if guarded {
			want = "'" + want
		}
		if got := string(WriteCSV(rows, CSVOptions{})); got != want {
			t.Errorf("wrote %q as %q", text, got)
		}
	}
}

func TestNumbersKeepTheirSpelling(t *testing.T) {
	for text, kind := range map[string]cell.Kind{
		"1.10": cell.Number, "-12.500": cell.Number, "5.0": cell.Number, "0.00": cell.Number, "1e+21": cell.Number, "0.1": cell.Number,
		"007": cell.Text, "1E5": cell.Text, "12345678901234567890": cell.Text, "1234567890.1234567": cell.Text,
		"+5": cell.Text, ".5": cell.Text, "5.": cell.Text, "1,5": cell.Text, "00.50": cell.Text, "1e999": cell.Text,
	} {
		rows := [][]cell.Cell{{{Kind: cell.Number, Text: text}}}
		if records, err := csv.NewReader(bytes.NewReader(WriteCSV(rows, CSVOptions{}))).ReadAll(); err != nil || records[0][0] != text {
			t.Errorf("%s in CSV: %q, %v", text, records, err)
		}
		if got := throughXLSX(t, rows); got[0][0] != (cell.Cell{Kind: kind, Text: text}) {
			t.Errorf("%s in xlsx: %v", text, got)
		}
	}
	for _, text := range []string{"9:30", "2024-01-01 12:00:00.123456", "2024-01-01 00:00:00", "36:00", "1850-06-01"} {
		if got := throughXLSX(t, [][]cell.Cell{{{Kind: cell.Date, Text: text}}}); got[0][0].Text != text {
			t.Errorf("%s in xlsx: %v", text, got)
		}
	}
}

func throughXLSX(t rapid.TB, rows [][]cell.Cell) (got [][]cell.Cell) {
	raw, err := WriteXLSX(rows)
	if err != nil {
		t.Fatal(err)
	}
	source, err := Open(context.Background(), "b.xlsx", raw, Options{})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := source.Rows(context.Background(), 0, func(_ int, cells []cell.Cell) error {
		got = append(got, xslices.Map(cells, func(c cell.Cell) cell.Cell { return cell.Cell{Kind: c.Kind, Text: c.Text} }))
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	return got
}

func TestWrittenFilesReadBack(t *testing.T) {
	value := rapid.OneOf(
		rapid.Map(rapid.OneOf(rapid.StringN(1, 9, -1), rapid.StringMatching(`(_x0041|_|\r|"|,|=|é)+`)),
			func(text string) cell.Cell { return cell.Cell{Kind: cell.Text, Text: text} }),
		rapid.SampledFrom([]cell.Cell{
			cell.Boolean(true), {Kind: cell.Number, Text: "-1.5"}, {Kind: cell.Date, Text: "1900-01-05"},
			{Kind: cell.Date, Text: "2024-01-01 12:00:00"}, {Kind: cell.Date, Text: "08:30"}, {Kind: cell.Date, Text: "08:30:01"},
		}))
	rapid.Check(t, func(t *rapid.T) {
		rows := rapid.SliceOfN(rapid.SliceOfN(value, 1, 4), 1, 4).Draw(t, "rows")
		if got := throughXLSX(t, rows); !reflect.DeepEqual(got, rows) {
			t.Fatalf("got %v", got)
		}
		records, err := csv.NewReader(bytes.NewReader(WriteCSV(rows, CSVOptions{KeepFormulas: true}))).ReadAll()
		if err != nil || len(records) != len(rows) || records[0][0] != strings.ReplaceAll(rows[0][0].Text, "\r\n", "\n") {
			t.Fatalf("got %q, %v", records, err)
		}
	})
}
