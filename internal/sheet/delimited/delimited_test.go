package delimited_test

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/delimited"
)

func read(text string) (rows [][]string, notes []string, err error) { return readAs("t.csv", text) }

func readAs(name, text string) (rows [][]string, notes []string, err error) {
	source, err := delimited.Open(name, text)
	if err != nil {
		return nil, nil, err
	}
	notes, err = source.Rows(context.Background(), 0, func(row int, cells []cell.Cell) error {
		rows = append(rows, make([][]string, row+1-len(rows))...)
		for _, c := range cells {
			rows[row] = append(rows[row], c.Text)
		}
		return nil
	})
	return rows, notes, err
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, test := range []struct{ name, text, want, note string }{
		{"empty", "", "[]", ""},
		{"header only", "a,b", `[["a" "b"]]`, ""},
		{"line ends", "a,b\r1,2\r\n\n3,4\n\x1a", `[["a" "b"] ["1" "2"] [] ["3" "4"]]`, ""},
		{"ragged", "a,b,c\n1\n,2,\n1,2,3,4", `[["a" "b" "c"] ["1"] ["" "2" ""] ["1" "2" "3" "4"]]`, ""},
		{"decimal commas", "1,5;2,5\n3,5;4,5", `[["1,5" "2,5"] ["3,5" "4,5"]]`, ""},
		{"titles", "Sales, 2024\nBy A, B\n\nx;y\na;1,5\nb;2,5", `[["Sales, 2024"] ["By A, B"] [] ["x" "y"] ["a" "1,5"] ["b" "2,5"]]`, ""},
		{"more titles than rows", "A\nB\nC\nx|y\n1|2", `[["A"] ["B"] ["C"] ["x" "y"] ["1" "2"]]`, ""},
		{"lists in a column", "id,tags\n1,a;b;c\n2,d;e;f", `[["id" "tags"] ["1" "a;b;c"] ["2" "d;e;f"]]`, ""},
		{"quoted lists", "1,\"a;b\"\n2,\"c;d\"", `[["1" "a;b"] ["2" "c;d"]]`, ""},
		{"tabs", "a, b\tc\n1,5\t007", `[["a, b" "c"] ["1,5" "007"]]`, ""},
		{"declared", "sep=:\r\na:b,c", `[["a" "b,c"]]`, ""},
		{"declared and quoted", "\"sep=,\"\n1,5", `[["1" "5"]]`, ""},
		{"one column of decimals", "price\n1,5\n2\n1.234,50 €", `[["price"] ["1,5"] ["2"] ["1.234,50 €"]]`, "one column"},
		{"decimals under a unit", "Price, EUR\n1,5", `[["Price, EUR"] ["1,5"]]`, "one column"},
		{"one column of names", "name\nLee, Ann\nRoy, Al", `[["name"] ["Lee, Ann"] ["Roy, Al"]]`, "one column"},
		{"one quoted column", "price\n\"1,5\"\n\"2,5\"", `[["price"] ["1,5"] ["2,5"]]`, ""},
		{"two columns of integers", "x,y\n1,5\n2,5", `[["x" "y"] ["1" "5"] ["2" "5"]]`, ""},
		{"quotes", "a,b\n\"x\r\n\"\"y\"\"\", \"1,2\" ", `[["a" "b"] ["x\r\n\"y\"" "1,2"]]`, ""},
		{"stray quotes", "a,b\n5\" disk,\"Big\" Al\n\"a \"b, c\" d\",2", `[["a" "b"] ["5\" disk" "\"Big\" Al"] ["a \"b, c\" d" "2"]]`, ""},
	} {
		rows, notes, err := read(test.text)
		note := strings.Join(notes, " ")
		if got := fmt.Sprintf("%q", rows); err != nil || got != test.want || !strings.Contains(note, test.note) || test.note == "" && note != "" {
			t.Errorf("%s: got %s, notes %q, error %v; want %s, note %q", test.name, got, notes, err, test.want, test.note)
		}
	}
}

func TestStrayQuotesSwallowNoRows(t *testing.T) {
	for _, test := range [][3]string{
		{"t.tsv", "item\tqty\n\"Big\t1\nelbow\t20\n\ntee 3\"\t300\n", `[["item" "qty"] ["\"Big" "1"] ["elbow" "20"] [] ["tee 3\"" "300"]]`},
		{"t.tsv", "a\tb\n\"x\t1\ny\t2\n", `[["a" "b"] ["\"x" "1"] ["y" "2"]]`},
		{"t.tsv", "a\tb\n\"x\t5\"\n", `[["a" "b"] ["\"x" "5\""]]`},
		{"t.tsv", "a\tb\n\"two\nlines\"\t1\n\"a\ttab\"\t2\n", `[["a" "b"] ["two\nlines" "1"] ["a\ttab" "2"]]`},
		{"t.csv", "a,b\n\"x,y\nz,5\"\n", `[["a" "b"] ["\"x" "y"] ["z" "5\""]]`},
		{"t.csv", "a,b\n\"12 Main St, Flat 4\nLeeds\",20\n", `[["a" "b"] ["12 Main St, Flat 4\nLeeds" "20"]]`},
		{"t.csv", "a,b\n\"x,1\ny,20\nz\",300\n", "line 2 closes on line 4"},
		{"t.csv", "a,b,c\nx,\",1\ny,\",2\n", "line 2 closes on line 3"},
		{"t.csv", "a;b\n\"x;p\ny;q\nz\";r\n", "line 2 closes on line 4"},
		{"t.csv", "sep=,\na,b\n\"x,1\nz\",300\n", `[["a" "b"] ["x,1\nz" "300"]]`},
		{"t.csv", "x,y,z\na,|,\"\n\"\"|\"\n", `[["x" "y" "z"] ["a" "|" "\n\"|"]]`},
	} {
		rows, _, err := readAs(test[0], test[1])
		if got := fmt.Sprintf("%q", rows); err == nil && got != test[2] || err != nil && !strings.Contains(err.Error(), test[2]) {
			t.Errorf("%q: got %s, %v; want %s", test[1], got, err, test[2])
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"a,b\r\n1,2\r\n3,\"x\r\n4,y":                             "line 3",
		"a,b\n1,\"x\n2,\"y\"\n3,z":                               "line 2",
		"a,b,c\n\"x,1,\"y\"":                                     "line 2",
		"1,5\n2,5":                                               "one number or two columns",
		"a,b\n1,x\x00y":                                          "line 2 holds a NUL",
		"\x89PNG\r\n\x1a\n\x00\x00":                              "neither a workbook nor text",
		strings.Repeat("\x01\x02x", 9):                           "neither a workbook nor text",
		strings.Repeat(",", cell.MaxColumns):                     "columns",
		strings.Repeat("a,", 9999) + strings.Repeat("\nb", 9999): "million cells",
	} {
		if _, _, err := read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %v, want %q", text, err, want)
		}
	}
}

func TestAMillionRowsStreamAndCanBeStopped(t *testing.T) {
	const count = 1_100_000
	source, err := delimited.Open("in/big.sales.tsv", strings.Repeat("a\t1\n", count))
	if err != nil || source.Separator() != '\t' || source.Sheets()[0].Name != "big.sales" {
		t.Fatal(source.Sheets(), err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	seen := 0
	visit := func(int, []cell.Cell) error { seen++; return nil }
	if _, err := source.Rows(ctx, 0, visit); err != nil || seen != count {
		t.Errorf("saw %d rows, %v", seen, err)
	}
	cancel()
	if _, err := source.Rows(ctx, 0, visit); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancelling", err)
	}
}

func TestReadsWhatTheStandardLibraryWrites(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		field := rapid.StringOfN(rapid.RuneFrom([]rune("aé1 ,;|\t\"\n")), 1, 6, -1)
		want := append([][]string{{"x", "y", "z"}}, rapid.SliceOfN(rapid.SliceOfN(field, 3, 3), 1, 8).Draw(t, "rows")...)
		var text strings.Builder
		writer := csv.NewWriter(&text)
		writer.Comma = rapid.SampledFrom([]rune(",;|\t")).Draw(t, "separator")
		if err := writer.WriteAll(want); err != nil {
			t.Fatal(err)
		}
		got, _, err := read(text.String())
		// About one table in 100,000 also reads as whole rows with stray quotes. The refusal's advice must then work.
		if err != nil && strings.Contains(err.Error(), "rows of their own") {
			got, _, err = read("sep=" + string(writer.Comma) + "\n" + text.String())
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q: got %q, %v", text.String(), got, err)
		}
	})
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"a,b\n\"x\"\"\",\"y\" z", "sep=;\n1,5;2", "\xff\xfea\x00", "p\n1,5\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		rows, _, err := read(text)
		if err == nil && len(rows) > len(text) {
			t.Errorf("%d rows from %d bytes", len(rows), len(text))
		}
	})
}
