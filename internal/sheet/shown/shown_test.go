package shown_test

import (
	"encoding/csv"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"alcove/internal/sheet"
	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/shown"
)

var (
	numberFormats = []string{
		"0", "0.00", "#,##0", "#,##0.00", "0%", "0.0%", "#,##0.00%", "0.00E+00", "00000", "000-00-0000", `\(000\)\ 000\-0000`, "#.00", "0.0#",
		`"$"#,##0.00`, `#,##0.00\ [$€-407]`, `[$£-809]#,##0.00;[Red]\-[$£-809]#,##0.00`, `#,##0.00_);[Red]\(#,##0.00\)`, `[$CHF]\ #,##0.00`,
		`_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)`, `_-* #,##0\ "€"_-;\-* #,##0\ "€"_-;_-* "-"\ "€"_-;_-@_-`,
		`#,##0,"k"`, `0.0,,"M"`, `0.0\ "kg; net"`, `+0.0%;\-0.0%;0.0%`, `0;\-0;;@`, `"INV-"0000`, `[>=1000]#,##0,"k";[<0]\-0.0;0.0`, `[<=9999]0000;000\-0000`,
	}
	numbers     = []float64{0, 7, 0.155, 2.675, -12.5, 999.996, 1234.5678, -1234567.891, 123456789012, 0.00004}
	dateFormats = []string{
		"dd.mm.yyyy", "d/m/yy", `d\ mmmm\ yyyy`, `dddd\,\ mmmm\ d\,\ yyyy`, `mmm\-yy`, `yyyy\-mm\-dd\ hh:mm`, "h:mm AM/PM", "hh:mm:ss", "[h]:mm",
		`yyyy"年"m"月"d"日"`,
	}
	dates = []float64{45296, 45657.75, 36585.375}
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func TestValuesAreShownAsLibreOfficeShowsThem(t *testing.T) {
	book, dir := excelize.NewFile(), t.TempDir()
	var codes []string
	add := func(formats []string, values []float64) {
		for _, code := range formats {
			style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &code})
			row := len(codes)
			must(t, err, book.SetSheetRow("Sheet1", cell.Name(row, 0), &values), book.SetCellStyle("Sheet1", cell.Name(row, 0), cell.Name(row, len(values)), style))
			codes = append(codes, code)
		}
	}
	add(numberFormats, numbers)
	add(dateFormats, dates)
	add([]string{"# ?/?", "# ??/??"}, []float64{1.5, -2.25, 3.3333})
	must(t, book.SaveAs(filepath.Join(dir, "t.xlsx")))
	for _, filter := range []string{"csv:Text - txt - csv (StarCalc):44,34,76,1,,1033,false,true,true", "ods", "xls"} {
		office := exec.CommandContext(t.Context(), "soffice", "-env:UserInstallation=file://"+dir, "--headless", "--convert-to", filter, "t.xlsx")
		office.Dir = dir
		if output, err := office.CombinedOutput(); err != nil {
			t.Fatalf("LibreOffice, which tools/ensure-libreoffice installs: %v\n%s", err, output)
		}
	}
	text, err := os.ReadFile(filepath.Join(dir, "t.csv"))
	must(t, err)
	want, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	must(t, err)
	for _, name := range []string{"t.xlsx", "t.ods", "t.xls"} {
		raw, err := os.ReadFile(filepath.Join(dir, name))
		must(t, err)
		source, err := sheet.Open(t.Context(), name, raw, sheet.Options{})
		must(t, err)
		rows := 0
		_, err = source.Rows(t.Context(), 0, func(row int, cells []cell.Cell) error {
			rows++
			for column, one := range cells {
				// Padding is no part of the comparison.
				if got, want := shown.Text(one), want[row][column]; strings.ReplaceAll(got, " ", "") != strings.ReplaceAll(want, " ", "") {
					t.Errorf("%s: %s as %s (%s) is %q, want %q", name, one.Text, codes[row], one.Code, got, want)
				}
			}
			return nil
		})
		if must(t, err); rows != len(codes) {
			t.Errorf("%s has %d rows, want %d", name, rows, len(codes))
		}
	}
}

func TestFormatsAtTheirEdges(t *testing.T) {
	for _, c := range []struct {
		id                 int
		code, stored, want string
	}{
		{14, "", "45296", "2024-01-05"},
		{22, "", "45296.5", "2024-01-05 12:00"},
		{44, "", "-7", "$ (7.00)"},
		{48, "", "12345", "12.3E+3"},
		{11, "", "9.999", "1.00E+01"},
		{2, "", "1.005", "1.01"},
		{0, `[>=1000]#,##0,"k";0.0`, "-12.5", "-12.5"},
		{2, "", "-0.001", "0.00"},
		{3, "", "12345678901234567891", "12,345,678,901,234,567,891"},
		{0, `[$-407]d\.\ mmmm\ yyyy`, "45356", "5. März 2024"},
		{0, "dd.mm.yyyy", "5", "1900-01-05"},
		{0, "[h]:mm", "-0.25", "-06:00"},
		{0, `General\ "kg"`, "-2.5", "-2.5 kg"},
		{0, "0.0 m", "3", "3.0 m"},
		{0, ";;;", "3", ""},
		{0, `[=1]"yes";[=0]"no"`, "2", "2"},
	} {
		value, _ := cell.ParseFormat(c.id, c.code).NumberText(c.stored, false)
		if got := shown.Text(value); got != c.want {
			t.Errorf("%s as %d %s is %q, want %q", c.stored, c.id, c.code, got, c.want)
		}
	}
}

func FuzzText(f *testing.F) {
	for _, code := range append(numberFormats, dateFormats...) {
		f.Add(code, -1234.5)
	}
	f.Fuzz(func(t *testing.T, code string, value float64) {
		if got := shown.Text(cell.ParseFormat(0, code).Number(value, false)); len(got) > 1000+20*len(code) {
			t.Errorf("%v as %s has %d bytes", value, code, len(got))
		}
	})
}
