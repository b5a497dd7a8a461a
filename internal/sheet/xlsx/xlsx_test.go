package xlsx

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"alcove/internal/document/xmlscan"
	"alcove/internal/platform/pace"
	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/sheettest"
)

func values(ctx context.Context, raw []byte) (map[string]string, error) {
	book, err := Open(ctx, raw)
	if err != nil {
		return nil, err
	}
	found := map[string]string{}
	_, err = book.Rows(ctx, 0, func(row int, cells []cell.Cell) error {
		for column, value := range cells {
			if value.Kind != cell.Empty {
				found[cell.Name(row, column)] = value.Text
			}
		}
		return nil
	})
	return found, err
}

func randomValue(random *rand.Rand) any {
	switch random.IntN(6) {
	case 0:
		return nil
	case 1:
		return random.IntN(2e9) - 1e9
	case 2:
		return float64(random.IntN(1e8)) / 1000
	case 3:
		return random.IntN(2) == 0
	}
	pieces := []string{"a", "007", " ", "&", "<", ">", `"`, "'", "\n", "\t", "é", "漢", "😀", "]]>", "</t>", "plain words"}
	var text strings.Builder
	for range 1 + random.IntN(4) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

func writtenByExcelize(t *testing.T, rows [][]any) []byte {
	t.Helper()
	file := excelize.NewFile()
	var err error
	for i, row := range rows {
		err = errors.Join(err, file.SetSheetRow("Sheet1", cell.Name(i, 0), &row))
	}
	var out bytes.Buffer
	if err := errors.Join(err, file.Write(&out)); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func readByExcelize(t *testing.T, raw []byte) map[string]string {
	t.Helper()
	file, err := excelize.OpenReader(bytes.NewReader(raw))
	if err != nil {
		t.Fatal(err)
	}
	rows, err := file.GetRows("Sheet1")
	if err != nil {
		t.Fatal(err)
	}
	found := map[string]string{}
	for row, texts := range rows {
		for column, text := range texts {
			if text != "" {
				found[cell.Name(row, column)] = text
			}
		}
	}
	return found
}

// The sheets span several windows, so tokens are cut at all kinds of places.
func TestAgreesWithExcelize(t *testing.T) {
	for seed := range uint64(6) {
		random := rand.New(rand.NewPCG(seed, 0))
		rows := make([][]any, 600)
		for i := range rows {
			for range random.IntN(30) {
				rows[i] = append(rows[i], randomValue(random))
			}
		}
		raw := sheettest.Zip(sheettest.Book{Inline: seed%3 == 1, Sheets: []sheettest.Sheet{{Name: "Sheet1", Rows: rows}}}.Parts())
		if seed%3 == 2 {
			raw = writtenByExcelize(t, rows)
		}
		got, err := values(t.Context(), raw)
		if want := readByExcelize(t, raw); err != nil || len(want) < 1000 || !maps.Equal(got, want) {
			t.Errorf("seed %d: %d values and %v, against %d", seed, len(got), err, len(want))
		}
	}
}

func TestALongChainOfFormulas(t *testing.T) {
	const length = 3000
	rows := make([][]any, length)
	for i := range rows {
		rows[i] = []any{sheettest.Formula(fmt.Sprintf("A%d+1", i+2))}
	}
	got, err := values(t.Context(), sheettest.XLSX(sheettest.Sheet{Name: "S", Rows: rows}))
	if got["A1"] != strconv.Itoa(length) {
		t.Errorf("got %q, %v", got["A1"], err)
	}
}

func TestFormulasPastTheLimitsAreUncalculated(t *testing.T) {
	const first = `<row><c><f>1+1</f></c>`
	long := `<c t="inlineStr"><is><t>` + strings.Repeat("x", 30_000) + `</t></is></c></row>`
	for name, test := range map[string]struct{ rows, at string }{
		"cells":  {first + `<c><f t="array" ref="B1:XFD1048576">1</f></c></row>`, "A1"},
		"memory": {first + long + strings.Repeat(`<row><c><f>B1</f></c></row>`, 9000), "A9001"},
	} {
		got, err := values(t.Context(), sheettest.XLSX(sheettest.Sheet{Name: "S", XML: test.rows}))
		if err != nil || got[test.at] != cell.Uncalculated.Text {
			t.Errorf("%s: got %.20q, %v", name, got[test.at], err)
		}
	}
}

func TestStoredValuesNeedNoModel(t *testing.T) {
	book, err := Open(t.Context(), sheettest.XLSX(sheettest.Sheet{Name: "S", XML: `<row><c><f>1+1</f><v>2</v></c></row>`}))
	if err == nil {
		_, err = book.Rows(t.Context(), 0, func(int, []cell.Cell) error { return nil })
	}
	if err != nil || book.results != nil {
		t.Errorf("it was computed, or failed with %v", err)
	}
}

func TestCancellingIsNotDamage(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := values(ctx, sheettest.XLSX(sheettest.Sheet{Name: "S"})); !errors.Is(err, context.Canceled) || strings.Contains(err.Error(), "damaged") {
		t.Errorf("got %v", err)
	}
}

// walked lists a sheet's cells as seen through a first window of the given size.
func walked(sheet string, window int) (string, error) {
	var out strings.Builder
	s := &scanner{xmlscan.New(context.Background(), new(pace.Pacer), strings.NewReader(sheet), window)}
	w := walker{scanner: s, cell: stored{row: -1}, listed: new(formulaList), visit: func(c *stored) error {
		value, err := new(Workbook).value(c, cell.ParseFormat(c.style, ""), new(arena))
		_, _ = fmt.Fprintln(&out, c.row, c.column, value, err != nil)
		return nil
	}}
	err := s.document(w.sheet)
	return out.String(), err
}

// FuzzSheet holds the quick readers to the scanner, which a line break in each cell's tag leaves everything to.
func FuzzSheet(f *testing.F) {
	f.Add(`<row r="1"><c r="A1" s="14"><v>1.5</v></c><c r="B1" t="inlineStr"><is><t>é_x000D_</t></is></c><c r="C1" t="b"><v>1</v></c></row>`, 7)
	f.Add(`<row><c r="A1" s="2"/><c><f t="shared" si="0">SUM(A:A,'a b'!$B1)</f></c><!-- c --><c t="str"><v><![CDATA[a]]>&#65;</v></c></row>`, 40)
	f.Add(`<row><c r="A1" t="b"><v> 1</v></c><c r="B1"><v> </v></c></row>`, 200)
	f.Fuzz(func(t *testing.T, rows string, window int) {
		sheet := "<worksheet><sheetData>" + rows + "</sheetData></worksheet>"
		got, err := walked(sheet, window&0xFFF)
		if strings.Contains(rows, "<![CDATA[") {
			return
		}
		want, slowErr := walked(strings.ReplaceAll(sheet, "<c r", "<c\nr"), 0)
		if (err == nil) != (slowErr == nil) || err == nil && got != want {
			t.Fatalf("quickly %q, %v\nslowly %q, %v", got, err, want, slowErr)
		}
	})
}
