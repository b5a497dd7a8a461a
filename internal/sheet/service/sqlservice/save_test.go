package sqlservice

import (
	"bytes"
	"context"
	"encoding/csv"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"alcove/internal/sheet/sheetapi"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "15") // the command line can still choose another
	os.Exit(m.Run())
}

type fataler interface{ Fatalf(string, ...any) }

func ask(t fataler, name string, raw []byte, request sheetapi.Query) sheetapi.Result {
	files := []sheetapi.File{{Name: name}}
	s := newSession(sheetapi.Upload{Files: files, Contents: [][]byte{raw}})
	defer s.close()
	request.Count = 100
	answer, err := s.run(context.Background(), sheetapi.Question{Sources: sheetapi.Sources{Files: files, HasMain: true}, Query: request})
	if err != nil {
		t.Fatalf("%q: %v", raw, err)
	}
	return answer.Result
}

// spellings are kinds of column, each with the ways in which its cells are written.
var spellings = [][]string{
	{"1", "20", "-3", "+4", "0", "-0", "1,200", "12.50", "1.10", "1.1", ".5", "1e-3", "0.30000000000000004", "(7)", "5-"},
	{"1.200,50", "3,5", "12", "1.234", "1 000,00 €", "-0,10"},
	{"007", "1E5", "2e3", "12345678901234567890", "+44 20 7946 0958", "221B", "12"},
	{"$5", "5 USD", "€5.00", "1,200円", "500.00 CR", "30.00 DR", "12%"},
	{"2026-01-05", "5/1/2026", "13/1/26", "20260105", "2026年1月5日", "5 Jan 2026", "2026-01-05T00:00:00Z", "2025-10-26 02:45:00+02"},
	{"1:30:00", "0:45", "9:05 PM", "1h 30m", "136:00:00"},
	{"true", "FALSE", "Wahr"},
	{"North", "north", "aB3x", "Ab3X", "Zoë", "a \"b\", c", "two\nlines", "Total", "Average", "Closing balance", "Dim Sum"},
}

var strays = []string{"", "N/A", "-", "<5", "#DIV/0!", "pending", "3"}

func encoded(rows [][]string, separator rune, crlf bool) []byte {
	var out bytes.Buffer
	writer := csv.NewWriter(&out)
	writer.Comma, writer.UseCRLF = separator, crlf
	_ = writer.WriteAll(rows) // a buffer takes everything
	return out.Bytes()
}

func TestSavingEveryRowKeepsEveryValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows, kinds := [][]string{{"id"}}, rapid.SliceOfN(rapid.SampledFrom(spellings), 1, 5).Draw(t, "kinds")
		for i := range kinds {
			rows[0] = append(rows[0], fmt.Sprint("field_", i))
		}
		for n := range rapid.IntRange(1, 14).Draw(t, "rows") {
			row := []string{fmt.Sprint("r", n)}
			for _, kind := range kinds {
				if rapid.IntRange(0, 5).Draw(t, "stray") == 5 {
					kind = strays
				}
				row = append(row, rapid.SampledFrom(kind).Draw(t, "cell"))
			}
			rows = append(rows, row)
		}
		raw := encoded(rows, rapid.SampledFrom([]rune(",;\t")).Draw(t, "separator"), false)
		saved := ask(t, "t.csv", raw, sheetapi.Query{SQL: "select * from data", Format: sheetapi.FormatCSV})
		got, err := csv.NewReader(bytes.NewReader(saved.Body)).ReadAll()
		if err != nil || !reflect.DeepEqual(got, rows) {
			t.Fatalf("%s\nwas saved as\n%s%q, %v", raw, saved.Body, saved.Notes, err)
		}
	})
}

func TestHowAFileIsSavedChangesNoAnswer(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		one := func(options ...string) string { return rapid.SampledFrom(options).Draw(t, "option") }
		cased := rapid.SampledFrom([]func(string) string{strings.ToLower, strings.ToUpper, strings.Clone}).Draw(t, "case")
		rows, want := [][]string{{cased("City"), cased("Day"), cased("Amount")}}, 0
		if title := one("", "Sales by city"); title != "" {
			rows = [][]string{{title}, nil, rows[0]}
		}
		mark, layout := one(".", ","), one("2026-01-%02d", "%02d.01.2026", "01/%d/2026", "%d Jan 2026", "202601%02d")
		for i := range rapid.IntRange(2, 12).Draw(t, "rows") {
			city, day, cents := one("Zürich", "zürich", "ZÜRICH", "Lyon"), 13+i, rapid.IntRange(1, 99_999).Draw(t, "cents")
			if rows = append(rows, []string{city, fmt.Sprintf(layout, day), fmt.Sprintf("%d%s%02d", cents/100, mark, cents%100)}); one("", "", "gap") != "" {
				rows = append(rows, nil)
			}
			if city != "Lyon" && day > 13 {
				want += cents
			}
		}
		raw := encoded(rows, rapid.SampledFrom([]rune(",;\t|")).Draw(t, "separator"), rapid.Bool().Draw(t, "crlf"))
		raw = append([]byte(one("", "\uFEFF")), raw...)
		reply := ask(t, one("t.csv", "T.CSV", "t.txt"), raw, sheetapi.Query{SQL: "select round(total(amount) * 100) from data where city = 'Zürich' and day > '2026-01-13'"})
		if got := reply.Page.Rows[0][0]; got != fmt.Sprint(want) {
			t.Fatalf("%s\ngave %s with %q, want %d", raw, got, reply.Notes, want)
		}
	})
}

func TestASavedWorkbookShowsItsCellsAsWrittenAndComputesWithThem(t *testing.T) {
	const file = "id,price,change,share,balance,release,code,invoice,length,at\n" +
		"a,\"$1,200.50\",(7),12.5%,500.00 CR,1.10,1E5,20260105,3:45,2025-10-26 02:45:00+02:00\n" +
		"b,$3,\"1,000\",7%,30.00 DR,1.9,007,20260106,4:20,2025-10-26 02:10:00+01:00\n" +
		"c,N/A,2.50,0.5%,1.00 DR,2.0,12,20260107,0:05,2025-10-27 09:00:00+01:00\n"
	saved := ask(t, "t.csv", []byte(file), sheetapi.Query{SQL: "select * from data", Format: sheetapi.FormatXLSX}).Body
	sums := ask(t, "t.xlsx", saved, sheetapi.Query{SQL: "select sum(price), sum(change), sum(share), sum(balance) from data"})
	if got := strings.Join(sums.Page.Rows[0], " "); got != "1203.5 995.5 0.2 469" {
		t.Errorf("the sums are %s", got)
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "t.xlsx"), saved, 0o600); err != nil {
		t.Fatal(err)
	}
	const asShown = "csv:Text - txt - csv (StarCalc):44,34,76,1,,1033,false,true,true"
	office := exec.CommandContext(t.Context(), "soffice", "-env:UserInstallation=file://"+dir, "--headless", "--convert-to", asShown, "t.xlsx")
	office.Dir = dir
	if output, err := office.CombinedOutput(); err != nil {
		t.Fatalf("LibreOffice, which tools/ensure-libreoffice installs: %v\n%s", err, output)
	}
	if shown, err := os.ReadFile(filepath.Join(dir, "t.csv")); err != nil || string(shown) != file {
		t.Errorf("LibreOffice shows\n%s%v", shown, err)
	}
}
