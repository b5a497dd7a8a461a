package xlsxedit

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/recalc"
)

const oracleData = "Name\tAmount\tDay\tCode\tRate\n" +
	"apple\t10\t2024-01-31\t007\t1.005\nBanana\t-2.5\t2024-02-29\t'7\t0.1\ncherry pie\t\t2023-12-25\t7\t0.2\napple\t40\t2024-06-15\tx\t0.3\n" +
	"  two  spaces \t1234.567\t2025-01-01\t\t2.675"

// oracleFormulas stand in another sheet than their data, which @ names.
//
//nolint:misspell // these are the names of functions
var oracleFormulas = strings.Split(strings.ReplaceAll(strings.ReplaceAll(strings.TrimSpace(`
@B2+@B3*2 | -@B2^2 | @B2% | @B2/@B4 | @A2+1 | @B4 | @B4&"x" | @D2&@B3 | @D3+1 | @D3=@D4 | @A2="APPLE" | @E3+@E4=@E5 | @A2<@A3 | @B2>=10 | 2^@B3 | @E3+@E4-@E5
SUM(@B:B) | SUM(@D2:D6) | SUM(@B2:B3,@E2:E6,5) | AVERAGE(@B2:B6) | MIN(@B2:B6) | MAX(@A2:A6) | COUNT(@A1:E6) | COUNTA(@A1:E6) | COUNTBLANK(@B2:B6) | SUM(@B2:B6 @A3:E5)
SUMIF(@A2:A6,"apple",@B2:B6) | SUMIF(@B2:B6,">0") | SUMIF(@A:A,"*an*",@B:B) | SUMIFS(@B2:B6,@A2:A6,"<>apple",@C2:C6,">="&DATE(2024,1,1)) | COUNTIF(@A2:A6,"?pple")
COUNTIF(@B2:B6,"<>10") | COUNTIFS(@B2:B6,">0",@E2:E6,"<2") | AVERAGEIF(@A2:A6,"apple",@B2:B6) | AVERAGEIFS(@B2:B6,@E2:E6,">9") | MAXIFS(@B2:B6,@A2:A6,"apple")
MINIFS(@B2:B6,@A2:A6,"apple") | SUMPRODUCT(@B2:B6,@E2:E6) | SUMPRODUCT((@A2:A6="apple")*@B2:B6) | SUMPRODUCT(--(MONTH(@C2:C6)=1)) | SUBTOTAL(9,@B2:B6)
SUM(IF(@B2:B6>0,@E2:E6)) | MAX(LEN(@A2:A6)) | SUM(@B2:B3*{1;2})
VLOOKUP("APPLE",@A2:E6,2,FALSE) | VLOOKUP("none",@A2:E6,2,0) | VLOOKUP(0.25,@E3:E6,1) | VLOOKUP("cherry*",@A:E,3,FALSE) | VLOOKUP("cherry pie",@A2:B6,2,FALSE)
HLOOKUP("Rate",@A1:E6,2,FALSE) | MATCH(7,@D2:D6,0) | MATCH("7",@D2:D6,0) | INDEX(@B2:B6,MATCH("banana",@A2:A6,0)) | INDEX(@A1:E6,2,4) | SUM(INDEX(@A2:E6,0,2))
LOOKUP(0.25,@E3:E6,@A3:A6) | SUM(OFFSET(@B2,0,0,2,1)) | SUM(@B2:INDEX(@B2:B6,4)) | ROW(@B5) | ROWS(@B2:B6) | COLUMNS(@A1:E1) | COLUMN(@C1)
IF(@B2>5,"big","small") | IF(@B4,1,2) | IFERROR(@B2/@B4,"none") | IFNA(MATCH(99,@B2:B6,0),0) | IFS(@B2<0,"a",@B2>0,"b") | SWITCH(@A2,"pear",1,"apple",2,3)
CHOOSE(2,@A2,@A3) | AND(@B2>0,@B3>0) | OR(@B2:B3) | XOR(@B2>0,@B3>0) | NOT(@B4) | ISBLANK(@B4) | ISNUMBER(@D3) | ISTEXT(@D2) | ISERROR(1/@B4) | ISNA(@B2) | ISEVEN(@B5) | ISODD(@B3)
ROUND(@E2,2) | ROUND(@E6,2) | ROUND(@B3,0) | ROUND(@B6,-2) | ROUNDUP(@E3+@E4,1) | ROUNDDOWN(@B3,0) | TRUNC(@B6,1) | INT(@B3) | ABS(@B3) | MOD(@B3,2) | MOD(@B6,-7) | SIGN(@B3)
SQRT(@B2) | POWER(@B2,@E3) | EXP(@E3) | LN(@B2) | LOG(@B5,2) | LOG10(@B6) | CEILING(@B6,0.05) | FLOOR(@B6,10) | MROUND(@B6,5) | CEILING.MATH(@B3) | FLOOR.MATH(@B3) | EVEN(@B3) | ODD(@B2)
QUOTIENT(@B6,7) | SIN(@B2)+COS(@B2)+TAN(@B2)+PI() | DEGREES(ATAN(@E3)) | FLOOR(@E5,0.1) | CEILING(@E3+@E4,0.1) | MOD(@E5,@E3*2) | MROUND(@E2,0.01) | ODD(@B3) | EVEN(@E3)
MEDIAN(@B2:B6) | PRODUCT(@B2:B6) | STDEV(@B2:B6) | STDEV.P(@B2:B6) | VAR(@E2:E6) | VAR.P(@B2:B6) | SUMSQ(@B2:B6) | LARGE(@B2:B6,2) | SMALL(@B2:B6,1) | RANK(@B5,@B2:B6)
PERCENTILE(@E2:E6,0.3) | QUARTILE(@E2:E6,1) | NPV(@E3,@B2:B6) | IRR(@B3:B6) | IRR({-100,30,40,50}) | PMT(@E3/12,60,@B6) | FV(@E3,10,-@B2) | PV(@E3,10,@B2) | NPER(@E3,-500,@B6) | RATE(10,-200,@B6)
XNPV(@E3,@E2:E3,@C5:C6) | XIRR({-100,60,70},{45000,45200,45500}) | DDB(@B6,@B2,5,2) | RRI(5,@B2,@B6) | PDURATION(@E3,@B2,@B6) | FACT(@B2) | COMBIN(@B2,3)
CORREL(@C2:C6,@E2:E6) | SLOPE(@C2:C6,@E2:E6) | INTERCEPT(@C2:C6,@E2:E6) | RSQ(@C2:C6,@E2:E6) | FORECAST(@B2,@C2:C6,@E2:E6) | GEOMEAN(@E2:E6) | N(@A2)+N(@B2)
NORMSDIST(@E2) | STANDARDIZE(@B2,1,2) | ATAN2(@B2,@B3) | SINH(@E3)+COSH(@E3)+TANH(@E3) | @A2&CHAR(38) | CODE(@A3) | AVERAGEA(@B1:B6)
IPMT(@E3,2,10,@B6) | PPMT(@E3,2,10,@B6) | SLN(@B6,@B2,5) | EFFECT(@E3,12)
YEAR(@C2) | MONTH(@C3) | DAY(@C3) | WEEKDAY(@C2) | WEEKDAY(@C2,2) | ISOWEEKNUM(@C6) | EDATE(@C2,1) | EDATE(@C3,12) | EDATE(@C2,-2) | EDATE(@C2,11) | EDATE(@C2,-13) | EOMONTH(@C4,2) | EOMONTH(@C2,-1)
EOMONTH(@C2,11) | EOMONTH(@C5,-18) | EOMONTH(@C4,0) | EOMONTH(@C4,12) | EDATE(@C4,0) | EDATE(@C4,12) | EDATE(@C5,6)
DATE(2024,@B2+5,0) | @C3-@C2 | DAYS(@C6,@C2) | DATEDIF(@C4,@C6,"m") | DATEDIF(@C4,@C6,"y") | YEARFRAC(@C2,@C5) | NETWORKDAYS(@C4,@C2) | NETWORKDAYS(@C4,@C5,@C2:C3) | WORKDAY(@C2,@B2)
TIME(@B2,30,0) | HOUR(@E5) | MINUTE(@E5) | SECOND(@E2)
LEFT(@D2,2) | RIGHT(@A4,3) | MID(@A4,3,4) | MID(@A2,9,2) | LEN(@A6) | LEN(@B3) | LEN("é€"&@A2) | UPPER(@A2) | LOWER(@A3) | PROPER(@A4) | TRIM(@A6) | SUBSTITUTE(@A3,"a","o",2) | SUBSTITUTE(@D2,"0","")
REPLACE(@A2,2,2,"--") | FIND("n",@A3) | FIND("z",@A3) | FIND("a","é€"&@A3) | SEARCH("B?n",@A3) | EXACT(@A2,@A5) | EXACT(@D2,@D3) | VALUE(@D2) | CONCATENATE(@D2,@B2) | CONCAT(@A2:B3) | TEXTJOIN("; ",TRUE,@B2:B6)
TEXT(@B6,"#,##0.00") | TEXT(@C2,"yyyy-mm-dd") | TEXT(@E3,"0%") | TEXT(@E2,"0.00") | TEXT(@C2,"mmm d") | TEXT(@B2,"00000") | TEXT(@B3,"$#,##0.00;($#,##0.00)") | TEXT(@C2,"dd/mm/yyyy") | TEXT(@E5,"hh:mm") | TEXT(@C3,"dddd") | LEFT(@B4) | UPPER(@D2) | RIGHT(@D2,3)
`), "@", "Data!"), " | ", "\n"), "\n")

var storedResult = regexp.MustCompile(`(</f>)<v>[^<]*</v>`)

func oracleBook(t testing.TB) []byte {
	return change(t, change(t, nil, "Data!A1", oracleData).Body, "Results!A1", "="+strings.Join(oracleFormulas, "\n=")).Body
}

func withoutResults(t testing.TB, raw []byte) []byte {
	parts := unzip(t, raw)
	for name, content := range parts {
		parts[name] = storedResult.ReplaceAllString(content, "$1")
	}
	return zipped(parts)
}

func isSame(a, b recalc.Value) bool {
	return a.Kind == b.Kind && a.Text == b.Text && math.Abs(a.Number-b.Number) <= 1e-9*math.Abs(a.Number)
}

func results(t testing.TB, raw []byte) (all []recalc.Value) {
	w, err := open(t.Context(), raw)
	must(t, err)
	for row := range oracleFormulas {
		all = append(all, w.valueOf(w.sheets[1].cell(row, 0)))
	}
	return all
}

func TestLibreOfficeComputesTheSame(t *testing.T) {
	dir, typed := t.TempDir(), oracleBook(t)
	changed := change(t, change(t, typed, "B2", "8\t2023-12-31").Body, "B5", "1").Body
	books := map[string][]byte{"typed.xlsx": typed, "changed.xlsx": changed, "moved.xlsx": change(t, changed, "A4 +1", "kiwi\t\t2024-03-03\t\t0.15").Body}
	office := exec.CommandContext(t.Context(), "soffice", "-env:UserInstallation=file://"+dir, "--headless", "--convert-to", "xlsx", "--outdir", "out")
	for name, raw := range books {
		must(t, os.WriteFile(filepath.Join(dir, name), withoutResults(t, raw), 0o600))
		office.Args = append(office.Args, name)
	}
	office.Dir = dir
	if output, err := office.CombinedOutput(); err != nil {
		t.Fatalf("LibreOffice, which tools/ensure-libreoffice installs: %v\n%s", err, output)
	}
	for name, raw := range books {
		converted, err := os.ReadFile(filepath.Join(dir, "out", name))
		must(t, err)
		want := results(t, converted)
		for i, got := range results(t, raw) {
			if !isSame(got, want[i]) {
				t.Errorf("%s: %s gives %+v, and in LibreOffice %+v", name, oracleFormulas[i], got, want[i])
			}
		}
		readerAgrees(t, raw, want)
	}
}

// readerAgrees has the reader compute the formulas, in each of the ways in which a script leaves that to it.
func readerAgrees(t *testing.T, raw []byte, want []recalc.Value) {
	zeros := unzip(t, raw)
	for name, content := range zeros {
		zeros[name] = typedResult.ReplaceAllString(storedResult.ReplaceAllString(content, "$1<v>0</v>"), "$1")
	}
	asking := func(parts map[string]string) []byte {
		return zipped(with(parts, "xl/workbook.xml", "</workbook>", `<calcPr fullCalcOnLoad="1"/>`))
	}
	empty := unzip(t, withoutResults(t, raw))
	for name, content := range empty {
		empty[name] = typedResult.ReplaceAllString(content, "$1")
	}
	for way, book := range map[string][]byte{"no results": zipped(empty), "zeros": asking(zeros), "results in doubt": asking(unzip(t, raw))} {
		got := values(t, withoutStyles(t, book), 1)
		for i, text := range oracleFormulas {
			if c := got[cell.Name(i, 0)]; !isSame(operandOf(c), want[i]) {
				t.Errorf("with %s, %s reads as %+v, and in LibreOffice as %+v", way, text, c, want[i])
			}
		}
	}
}

var typedResult = regexp.MustCompile(` t="(?:str|b|e)"([^>]*><f)`)

// withoutStyles has dates read as numbers.
func withoutStyles(t *testing.T, raw []byte) []byte {
	parts := unzip(t, raw)
	parts["xl/styles.xml"] = "<styleSheet/>"
	return zipped(parts)
}

func operandOf(c cell.Cell) recalc.Value {
	switch c.Kind {
	case cell.Number:
		number, _ := strconv.ParseFloat(c.Text, 64)
		return numberValue(number)
	case cell.Bool:
		return boolValue(c == cell.Boolean(true))
	case cell.Error:
		return recalc.Value{Kind: recalc.Error, Text: c.Text}
	}
	return textValue(c.Text)
}

// This is the reason for package recalc. Once excelize gets these right, it can do more of the work.
func TestExcelizeAloneDiffers(t *testing.T) {
	raw := oracleBook(t)
	book, err := excelize.OpenReader(bytes.NewReader(withoutResults(t, raw)))
	must(t, err)
	var wrong []string
	for i, want := range results(t, raw) {
		text, err := book.CalcCellValue("Results", cell.Name(i, 0), excelize.Options{RawCellValue: true})
		number, numberErr := strconv.ParseFloat(text, 64)
		// It does not say of what kind a value is, so any kind will do.
		if !isSame(want, textValue(text)) && (numberErr != nil || !isSame(want, numberValue(number))) && (want.Kind != recalc.Error || err == nil) &&
			(!isBool(text) || want != boolValue(strings.EqualFold(text, "true"))) {
			wrong = append(wrong, fmt.Sprintf("%s gives %q (%v), want %v", oracleFormulas[i], text, err, want))
		}
	}
	if t.Logf("%d of %d differ:\n%s", len(wrong), len(oracleFormulas), strings.Join(wrong, "\n")); len(wrong) == 0 {
		t.Error("excelize computes all of these now")
	}
}

// BenchmarkRunningTotals recomputes a column of =SUM(A$1:A9).
func BenchmarkRunningTotals(b *testing.B) {
	const rows = 2000
	raw := change(b, change(b, nil, fmt.Sprint("A1:A", rows), "1").Body, fmt.Sprint("B1:B", rows), "=SUM(A$1:A1)").Body
	b.Run("recalc", func(b *testing.B) {
		for b.Loop() {
			_, err := try(raw, "A1", "2")
			must(b, err)
		}
	})
	b.Run("excelize", func(b *testing.B) {
		for b.Loop() {
			book, err := excelize.OpenReader(bytes.NewReader(raw))
			for row := 0; row < rows && err == nil; row++ {
				_, err = book.CalcCellValue("Sheet1", cell.Name(row, 1))
			}
			must(b, err)
		}
	})
}
