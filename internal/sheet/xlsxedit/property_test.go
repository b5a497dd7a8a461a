package xlsxedit

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"alcove/internal/document/documenttest"
	"alcove/internal/sheet"
	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/sheettest"
)

var rowElement = regexp.MustCompile(`<row r="(\d+)".*?</row>`)

func withoutRow(xml string, row int, andLater bool) string {
	return rowElement.ReplaceAllStringFunc(xml, func(element string) string {
		if number, _ := strconv.Atoi(rowElement.FindStringSubmatch(element)[1]); number-1 == row || number > row && andLater {
			return ""
		}
		return element
	})
}

// The model is a column of numbers, whose total another sheet shows.
func TestRandomEditsKeepAllElse(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		numbers := rapid.SliceOfN(rapid.IntRange(-99, 99), 2, 6).Draw(t, "numbers")
		var rows [][]any
		for _, number := range numbers {
			rows = append(rows, []any{number, "shared text"})
		}
		parts := sheettest.Book{Sheets: []sheettest.Sheet{{Name: "L", Rows: rows}, {Name: "T"}, {Name: "Apart", Rows: rows}}}.Parts()
		parts["customXml/item1.xml"], parts["xl/vbaProject.bin"] = "<kept  by='another program'/>", "\x00\x01"
		raw := change(t, zipped(parts), "T!A1", "=SUM(L!A:A)").Body
		for range rapid.IntRange(1, 3).Draw(t, "edits") {
			before, row, number := unzip(t, raw), rapid.IntRange(0, len(numbers)-1).Draw(t, "row"), rapid.IntRange(-99, 99).Draw(t, "number")
			at, kind := fmt.Sprint("L!A", row+1), rapid.SampledFrom([]string{"number", "text", "insert", "delete"}).Draw(t, "kind")
			switch {
			case kind == "insert":
				raw, numbers = change(t, raw, at+" +1", strconv.Itoa(number)).Body, append(numbers[:row:row], append([]int{number}, numbers[row:]...)...)
			case kind == "delete" && len(numbers) > 1:
				raw, numbers = change(t, raw, at+" -1", "").Body, append(numbers[:row], numbers[row+1:]...)
			case kind == "text":
				text := "x" + strings.NewReplacer("\t", "", "\n", "").Replace(rapid.String().Draw(t, "text"))
				if raw = change(t, raw, fmt.Sprint("L!B", row+1), text).Body; values(t, raw, 0)[cell.Name(row, 1)].Text != text {
					t.Fatalf("%q reads as %q", text, values(t, raw, 0)[cell.Name(row, 1)].Text)
				}
			default:
				raw, numbers[row] = change(t, raw, at, strconv.Itoa(number)).Body, number
			}
			after, got, total := unzip(t, raw), values(t, raw, 0), 0
			for i, number := range numbers {
				if total += number; got[cell.Name(i, 0)].Text != strconv.Itoa(number) {
					t.Fatalf("the cells are %v, want %v", got, numbers)
				}
			}
			if stored := after["xl/worksheets/sheet2.xml"]; !strings.Contains(stored, fmt.Sprintf("<v>%d</v>", total)) {
				t.Fatalf("the total is not %d: %s", total, stored)
			}
			for _, parts := range []map[string]string{before, after} {
				parts[sheet1] = withoutRow(parts[sheet1], row, kind == "insert" || kind == "delete")
				delete(parts, "xl/worksheets/sheet2.xml")
			}
			if !maps.Equal(before, after) {
				t.Fatalf("more than the row has changed:\n%v\n%v", before, after)
			}
		}
	})
}

func FuzzSetCells(f *testing.F) {
	f.Add(budget()[sheet1], "B3", "5")
	f.Add(budget()[sheet1], "A3 +1", "x\t=SUM(B1:B2)")
	f.Add(withFrame(budget(), `<conditionalFormatting sqref="A2:A4"><cfRule><formula>B2</formula></cfRule></conditionalFormatting>`)[sheet1], "A2 -1", "")
	f.Add(`<worksheet><dimension ref="A1"/><sheetData/></worksheet>`, "A1:B2", "1.234,5 €")
	f.Fuzz(func(t *testing.T, xml, at, typed string) {
		parts := budget()
		parts[sheet1] = xml
		if edit := request(at, typed); edit.Insert > 100 || len(edit.At) > 7 {
			return // only slow
		}
		if changed, err := try(zipped(parts), at, typed); err == nil && changed.Body != nil && len(unzip(t, changed.Body)) < len(parts) {
			t.Error("a part is lost")
		}
	})
}

func BenchmarkOneCellOfALargeSheet(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	rows := make([][]any, 50_000)
	for i := range rows {
		for range 5 {
			rows[i] = append(rows[i], random.IntN(100_000), fmt.Sprint("text ", random.IntN(20_000)))
		}
	}
	for _, name := range []string{"values", "formulas"} {
		raw := sheettest.XLSX(sheettest.Sheet{Name: "S", Rows: rows})
		if name == "formulas" {
			raw = change(b, change(b, raw, "K1:K50000", "=ROUND(A1*C1,2)").Body, "L1", "=SUM(K:K)").Body
		}
		for _, at := range []string{"A25000", "A25000 +1"} {
			b.Run(name+" "+at, func(b *testing.B) {
				for b.Loop() {
					_, err := try(raw, at, "4711")
					must(b, err)
				}
			})
		}
	}
}

// FuzzRecompute has the formula in the file, where nothing has checked it.
func FuzzRecompute(f *testing.F) {
	for some := range slices.Chunk(oracleFormulas, 8) {
		f.Add(strings.ReplaceAll(strings.Join(some, "&"), "Data!", ""))
	}
	f.Fuzz(func(t *testing.T, text string) {
		parts := with(budget(), sheet1, "</sheetData>", `<row r="7"><c r="A7"><f>`+sheet.Escape(text)+`</f></c></row>`)
		if _, err := try(documenttest.Stored(parts), "A2:E6", "3"); err != nil {
			t.Error(err)
		}
	})
}
