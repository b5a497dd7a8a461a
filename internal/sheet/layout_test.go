package sheet_test

import (
	"fmt"
	"strings"
	"testing"

	"alcove/internal/sheet"
	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/sheettest"
)

func TestMergedRangesAndHiddenRows(t *testing.T) {
	parts := sheettest.Book{Sheets: []sheettest.Sheet{{Name: "S", XML: `<row r="1"><c><v>1</v></c></row>` +
		`<row r="2" hidden="1"><c><v>2</v></c></row><row hidden="0" ht="10"><c/><c><v>3</v></c></row><row hidden="true"/>`}}}.Parts()
	const part = "xl/worksheets/sheet1.xml"
	parts[part] = strings.Replace(parts[part], "</sheetData>", `</sheetData><mergeCells><mergeCell ref="A2:A3"/><mergeCell ref="A1:B1"/></mergeCells>`, 1)
	const number = `<Data ss:Type="Number">%d</Data>`
	for name, test := range map[string]struct{ file, layout string }{
		"xlsx": {string(sheettest.Zip(parts)), "{[{1 0 2 0} {0 0 0 1}] [1] false}"},
		"HTML": {`<table><thead><tr><td colspan=2 rowspan=5>1<tbody><tr style="Display: none"><td rowspan=0>2` +
			`<tr><td colspan=2 style="mso-ignore:colspan">3</table>`, "{[{0 0 0 1} {1 0 2 0}] [1] false}"},
		"XML": {fmt.Sprintf(`<Workbook xmlns:ss="s"><Worksheet><Table><Row><Cell ss:MergeAcross="1">`+number+`</Cell></Row>`+
			`<Row ss:Hidden="1"><Cell ss:MergeDown="1">`+number+`</Cell></Row><Row><Cell ss:Index="2">`+number+
			`</Cell></Row></Table></Worksheet></Workbook>`, 1, 2, 3), "{[{0 0 0 1} {1 0 2 0}] [1] false}"},
	} {
		source, err := sheet.Open(t.Context(), "t.xls", []byte(test.file), sheet.Options{})
		if err != nil {
			t.Fatal(name, err)
		}
		data, notes, err := sheet.CSV(t.Context(), source, 0, sheet.CSVOptions{})
		if string(data) != "1,\n2,\n,3\n" || len(notes) != 1 || !strings.HasSuffix(notes[0], "included: 2.") {
			t.Errorf("%s: got %q, %q, %v", name, data, notes, err)
		}
		if got := fmt.Sprint(cell.LayoutOf(source, 0)); got != test.layout {
			t.Errorf("%s: got the layout %s, want %s", name, got, test.layout)
		}
	}
}
