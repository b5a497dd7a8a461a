package ods

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/sheettest"
	"alcove/internal/sheet/xlsx"
)

// dump spells all that a source says, with a digit for each cell's kind.
func dump(ctx context.Context, source cell.Source) (string, error) {
	var out strings.Builder
	for i, sheet := range source.Sheets() {
		fmt.Fprintln(&out, sheet)
		notes, err := source.Rows(ctx, i, func(row int, cells []cell.Cell) error {
			for column, one := range cells {
				if one.Text != "" {
					fmt.Fprintf(&out, "%s %d %q\n", cell.Name(row, column), one.Kind, one.Text)
				}
			}
			return nil
		})
		if err != nil {
			return "", err
		}
		fmt.Fprintln(&out, cell.LayoutOf(source, i), strings.Contains(fmt.Sprint(notes), cell.Uncalculated.Text))
	}
	return out.String(), nil
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func TestAFileOfLibreOfficeReadsAsItsXLSX(t *testing.T) {
	book, dir := excelize.NewFile(), t.TempDir()
	for i, one := range []struct {
		value  any
		format string
	}{
		{1234.5678, "#,##0.00"}, {0.155, "0%"}, {-12.5, `[$€-407]#,##0.00;[Red]-[$€-407]#,##0.00`}, {501, "00000"}, {1e-7, "General"},
		{45296, "dd.mm.yyyy"}, {45296.5, "yyyy-mm-dd"}, {45296, "yyyy-mm-dd hh:mm"}, {0.375, "hh:mm"}, {0.375, "h:mm:ss AM/PM"},
		{1.5, "[h]:mm"}, {0.001, "mm:ss"}, {"007", "@"}, {"  two\nlines  & <more>", "General"},
	} {
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &one.format})
		must(t, err, book.SetCellValue("Sheet1", cell.Name(i, 1), one.value), book.SetCellStyle("Sheet1", cell.Name(i, 1), cell.Name(i, 1), style))
	}
	_, err := book.NewSheet("Zweites Blatt")
	must(t, err, book.SetSheetRow("Zweites Blatt", "C9", &[]any{7, 7, 7}), book.SetSheetRow("Zweites Blatt", "C10", &[]any{7, 7, 7}),
		book.SetSheetVisible("Zweites Blatt", false), book.SetRowVisible("Sheet1", 3, false),
		book.SetCellValue("Sheet1", "D1", "merged"), book.MergeCell("Sheet1", "D1", "E2"), book.SetCellValue("Sheet1", "F1", "after"),
		book.AddComment("Sheet1", excelize.Comment{Cell: "F1", Text: "a remark"}),
		book.SetCellFormula("Sheet1", "A20", "B4*2"), book.SetCellFormula("Sheet1", "B20", "1/0"), book.SetCellFormula("Sheet1", "C20", `""`),
		book.SetCellFormula("Sheet1", "D20", `"a"&"b"`), book.SaveAs(filepath.Join(dir, "t.xlsx")))
	office := exec.CommandContext(t.Context(), "soffice", "-env:UserInstallation=file://"+dir, "--headless", "--convert-to", "ods", "t.xlsx")
	office.Dir = dir
	if output, err := office.CombinedOutput(); err != nil {
		t.Fatalf("LibreOffice, which tools/ensure-libreoffice installs: %v\n%s", err, output)
	}
	raw, err := os.ReadFile(filepath.Join(dir, "t.xlsx"))
	must(t, err)
	twin, err := xlsx.Open(t.Context(), raw)
	must(t, err)
	want, err := dump(t.Context(), twin)
	must(t, err)
	raw, err = os.ReadFile(filepath.Join(dir, "t.ods"))
	must(t, err)
	got, err := read(t.Context(), raw)
	if must(t, err); got != want || !strings.Contains(got, `B11 3 "36:00`) || !strings.Contains(got, `B20 5 "#DIV/0!"`) {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func read(ctx context.Context, raw []byte) (string, error) {
	book, err := Open(ctx, raw)
	if err != nil {
		return "", err
	}
	return dump(ctx, book)
}

func content(rows string) string {
	return `<office:document-content><office:body><office:spreadsheet><table:table table:name="S">` + rows +
		`</table:table></office:spreadsheet></office:body></office:document-content>`
}

func withRows(rows string) []byte {
	return sheettest.Zip(map[string]string{"content.xml": content(rows)})
}

func row(times int, cells string) string {
	return fmt.Sprintf(`<table:table-row table:number-rows-repeated="%d">%s</table:table-row>`, times, cells)
}

func ones(times int) string {
	return fmt.Sprintf(`<table:table-cell table:number-columns-repeated="%d" office:value-type="float" office:value="1"/>`, times)
}

const blanks = `<table:table-cell table:number-columns-repeated="16384"/>`

var everyKind = row(1_000_000, blanks) + `<table:table-row-group>` + row(2, ones(2)) + `</table:table-row-group>` + row(1, ``+
	`<table:table-cell office:value-type="date" office:date-value="1850-03-01T08:30:00+02:00"/>`+
	`<table:table-cell office:value-type="time" office:time-value="-P1DT2H0M30S"/>`+
	`<table:covered-table-cell office:value-type="float" office:value="9"/><table:table-cell table:formula="of:=1"/>`+
	`<table:table-cell><text:p>a<text:s text:c="2"/><text:a>b</text:a></text:p></table:table-cell>`+
	`<table:table-cell office:value-type="boolean" office:boolean-value="true"><text:p>WAHR</text:p></table:table-cell>`) + row(2_000_000_000, blanks)

func TestRepeatsAndValuesWithoutStyles(t *testing.T) {
	got, err := read(t.Context(), withRows(everyKind))
	want := `{S false}
A1000001 2 "1"
B1000001 2 "1"
A1000002 2 "1"
B1000002 2 "1"
A1000003 3 "1850-03-01 08:30:00"
B1000003 3 "-26:00:30"
D1000003 5 "#UNCALCULATED"
E1000003 1 "a  b"
F1000003 4 "TRUE"
{[] [] false} true
`
	if must(t, err); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestRefusals(t *testing.T) {
	for want, raw := range map[string][]byte{
		"repeats values":      withRows(row(1_000_000, ones(20))),
		"16384 columns":       withRows(row(1, blanks+ones(1))),
		"1048576 rows":        withRows(row(1<<40, blanks) + row(1, ones(1))),
		"times its packed":    withRows(strings.Repeat(" ", smallPart+1)),
		`"x" is not a value`:  withRows(row(1, `<table:table-cell office:value-type="float" office:value="x"/>`)),
		`"-1" is not a count`: withRows(row(-1, ones(1))),
		"damaged":             withRows("<table:table-row>"),
		"encrypted":           sheettest.Zip(map[string]string{"content.xml": "\x01", "META-INF/manifest.xml": "<m><e><manifest:encryption-data/></e></m>"}),
	} {
		if _, err := Open(t.Context(), raw); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(content(everyKind))
	f.Add(`<d><styles><time-style name="N"><hours/></time-style><style name="c" family="table-cell" data-style-name="N"/></styles></d>`)
	f.Fuzz(func(t *testing.T, content string) {
		book, err := Open(t.Context(), sheettest.Zip(map[string]string{"content.xml": content}))
		for sheet := 0; err == nil && sheet < len(book.sheets); sheet++ {
			last := -1
			_, err := book.Rows(t.Context(), sheet, func(row int, cells []cell.Cell) error {
				if row <= last || row >= cell.MaxRows || len(cells) > cell.MaxColumns {
					return fmt.Errorf("row %d, after %d, has %d cells", row, last, len(cells))
				}
				last = row
				return nil
			})
			must(t, err)
		}
	})
}
