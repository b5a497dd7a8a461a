package markup_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/markup"
	"alcove/internal/workspace/text/charset"
)

// read lists each sheet as "{name hidden}", then its values as "A1 kind text", then "note" for each note.
func read(text string) (lines []string, err error) {
	source, err := markup.Open(decoded(text))
	if err != nil {
		return nil, err
	}
	for i, sheet := range source.Sheets() {
		lines = append(lines, fmt.Sprint(sheet))
		notes, err := source.Rows(context.Background(), i, func(row int, cells []cell.Cell) error {
			for column, c := range cells {
				if c.Kind != cell.Empty {
					lines = append(lines, fmt.Sprintf("%s %c %s", cell.Name(row, column), " tndbe"[c.Kind], c.Text))
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		lines = append(lines, slices.Repeat([]string{"note"}, len(notes))...)
	}
	return lines, nil
}

func decoded(raw string) []byte {
	text, _, _ := charset.Decode([]byte(raw), markup.Declared([]byte(raw)))
	return text
}

func expect(t *testing.T, text, want string) {
	t.Helper()
	lines, err := read(text)
	if got := strings.Join(lines, "|"); err != nil || got != want || !markup.Is(decoded(text)) {
		t.Errorf("%.60q:\ngot  %q, %v\nwant %q", text, got, err, want)
	}
}

var tables = map[string]string{
	"<div><table><tr><td>07</td></tr></table>":                                              "A1 t 07",
	"\ufeff <TABLE><th> a\n <b>b</b>c <td>&nbsp;<td>&lt;&eacute;<tr><tr><td/><td>x</TABLE>": "A1 t a bc|C1 t <é|B3 t x",
	"<table><td><br>a<br><br>b<p>c</p><script>'<td>'</script><!-- <td> --></table>":         "A1 t a\n\nb\nc",
	"<table><tr><td rowspan=2 colspan=2>a<td>b<tr><td>c<tr><td>d</table>":                   "A1 t a|C1 t b|C2 t c|A3 t d",
	"<table><thead><tr><td rowspan=0>a<tr><td>b<tbody><tr><td>c</table>":                    "A1 t a|B2 t b|A3 t c",
	"<table><td>a<td><table><td>1<td>2<tr><td>3</table><td>b</table>":                       "A1 t a|B1 t 1 2\n3|C1 t b|note",
	"<table><td><td> <table><td>1<td>2</table> </table>":                                    "A1 t 1|B1 t 2",
	"<table><td>a</table><table><caption>Q 1</caption><td>b</table>":                        "A1 t a|{Q 1 false}|A1 t b",
	"<html><table><tr><td>a</td></tr></html>":                                               "A1 t a",
	"<meta charset=windows-1251><table><td>\xc4\xe0</table>":                                "A1 t Да",
	"<table>" + strings.Repeat(" ", 2000) + "<td>é</table>":                                 "A1 t é",
}

func TestHTMLTables(t *testing.T) {
	for text, want := range tables {
		expect(t, text, "{Table 1 false}|"+want)
	}
}

const workbook = `<?xml version="1.0" encoding="ISO-8859-1"?><?mso-application progid="Excel.Sheet"?>
<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet" xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet">
<Styles>
 <Style ss:ID="zip"><NumberFormat ss:Format="00000"/></Style><Style ss:ID="heir" ss:Parent="zip"/>
 <Style ss:ID="time"><NumberFormat ss:Format="Short Time"/></Style><Style ss:ID="long"><NumberFormat ss:Format="[h]:mm"/></Style>
 <Style ss:ID="sum"><NumberFormat ss:Format="Standard"/></Style>
</Styles>
<Worksheet ss:Name="Caf` + "\xe9" + `"><Table><Column ss:Index="4" ss:StyleID="heir"/>
 <Row><Cell ss:MergeAcross="1"><ss:Data ss:Type="String"><B>0</B>07&#10;</ss:Data><Comment><Data>no</Data></Comment></Cell>
  <Cell ss:StyleID="sum"><Data ss:Type="Number">0.30000000000000004</Data></Cell><Cell><Data ss:Type="Number">501</Data></Cell></Row>
 <Row ss:Span="1"/>
 <Row><Cell ss:Index="2"><Data ss:Type="Boolean">1</Data></Cell><Cell><Data ss:Type="Error">#N/A</Data></Cell><Cell ss:Formula="=1"/></Row>
 <Row ss:Index="6"><Cell><Data ss:Type="DateTime">2024-01-01T00:00:00.000</Data></Cell>
  <Cell ss:StyleID="time"><Data ss:Type="DateTime">1899-12-31T12:00:00.000</Data></Cell>
  <Cell ss:StyleID="long"><Data ss:Type="DateTime">1900-01-01T12:00:00.000</Data></Cell></Row>
</Table></Worksheet>
<Worksheet ss:Name="B"><WorksheetOptions><Visible>SheetHidden</Visible></WorksheetOptions></Worksheet>
</Workbook>`

func TestXMLWorkbook(t *testing.T) {
	expect(t, workbook, "{Café false}|A1 t 007\n|C1 n 0.3|D1 n 00501|B4 b TRUE|C4 e #N/A|D4 e #UNCALCULATED|A6 d 2024-01-01|B6 d 12:00|C6 d 36:00|note|{B true}")
}

func TestEveryTruncationIsAnError(t *testing.T) {
	for _, text := range []string{workbook, "<table><tr><td>a</td></tr><tr><td>b</td></tr></table>"} {
		for size := range len(text) {
			if lines, err := read(text[:size]); err == nil {
				t.Fatalf("%q gave %q", text[:size], lines)
			}
		}
	}
}

func TestRefusalsSayWhy(t *testing.T) {
	const table = "<Workbook><Worksheet><Table>"
	for _, test := range [][2]string{
		{"<html><p>Please sign in", "no table"},
		{strings.Repeat("<table><td>", 40), "nested"},
		{"<table><td colspan=99999>a<td>b</table>", "too large"},
		{"<table>" + strings.Repeat("<tr><td colspan=16000>", 2000), "too large"},
		{"<Workbook>" + strings.Repeat("<a>", 100), "nested"},
		{table + `<Row Index="2000000"/>`, "too large"},
		{table + `<Row Index="x"/>`, `Index "x"`},
		{table + `<Row><Cell/><Cell Index="1"/>`, "Cell 1 comes after 1"},
		{table + "\n<Row><Cell><Data>a & b", "line 2"},
	} {
		if _, err := read(test[0]); err == nil || !strings.Contains(err.Error(), test[1]) {
			t.Errorf("%.60q: got %v, want %q", test[0], err, test[1])
		}
	}
}

func TestDelimitedTextIsNotMarkup(t *testing.T) {
	for _, text := range []string{"", "a,<b>", "<5,5-10\n1,2", "<TICKER>,<DATE>\nA,20240101", "<name>\t<age>\n"} {
		if markup.Is([]byte(text)) {
			t.Errorf("%q was taken for markup", text)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(workbook)
	for text := range tables {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if lines, err := read(text); err == nil && len(lines) == 0 {
			t.Error("neither a sheet nor an error")
		}
	})
}
