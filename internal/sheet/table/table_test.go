package table

import (
	"context"
	"slices"
	"strings"
	"testing"

	"alcove/internal/sheet/cell"
)

// typed is a workbook's sheet.
type typed [][]cell.Cell

func (typed) Sheets() []cell.Sheet { return []cell.Sheet{{Name: "S"}} }

func (s typed) Rows(_ context.Context, _ int, visit func(int, []cell.Cell) error) ([]string, error) {
	for i, cells := range s {
		if err := visit(i, cells); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

type separated struct {
	typed
	separator rune
}

func (s separated) Separator() rune { return s.separator }

// textSheet has a row for each part between bars, split at semicolons if there are any, else at commas.
func textSheet(text string) cell.Source {
	s := separated{separator: ','}
	if strings.Contains(text, ";") {
		s.separator = ';'
	}
	for line := range strings.SplitSeq(text, "|") {
		var cells []cell.Cell
		for field := range strings.SplitSeq(line, string(s.separator)) {
			cells = append(cells, cell.Cell{Kind: cell.Text, Text: field})
		}
		s.typed = append(s.typed, cells)
	}
	return s
}

type fataler interface{ Fatal(...any) }

// spell gives the table as "name:type,...|value,...", and all that it has to say.
func spell(t fataler, source cell.Source, hints Hints) (content, notes string) {
	table, err := readInYear(context.Background(), source, 0, hints, Names(source), 2026)
	if err != nil {
		t.Fatal(err)
	}
	var head []string
	said := slices.Clone(table.Notes)
	for _, c := range table.Columns {
		head, said = append(head, c.Name+":"+string(c.Type)), append(said, c.Notes...)
		said = append(said, c.Doubt, c.NoSums)
	}
	said = slices.DeleteFunc(append(said, table.Doubt), func(one string) bool { return one == "" })
	lines := []string{strings.Join(head, ",")}
	err = table.Each(context.Background(), func(values []Value) error {
		var texts []string
		for _, v := range values {
			texts = append(texts, v.String())
		}
		lines = append(lines, strings.Join(texts, ","))
		return nil
	})
	if err != nil || len(lines)-1 != table.Rows {
		t.Fatal(err, lines, table.Rows)
	}
	return strings.Join(lines, "|"), strings.Join(said, "\n")
}

func TestRead(t *testing.T) {
	const clean = "k:text,n:integer|a,1|b,2"
	for _, c := range []struct{ name, sheet, want, note string }{
		{"clean", "k,n|a,1|b,2", clean, ""},
		{"empty", "| ,", "", ""},
		{"only a header", "k,n", "k:text,n:text", ""},
		{"title and margin", "|,Sales 2024||,k,n|,a,1||,b,2", clean, `row 2 ("Sales 2024")`},
		{"facts above", "Author,Ann|Year,2024||k,n,m|a,1,2|b,2,3", "k:text,n:integer,m:integer|a,1,2|b,2,3", "row 2"},
		{"facts as wide as the table", "Author:,Ann|Year:,2024||k,n|a,1|b,2", clean, "row 2"},
		{"a year above two columns", "Year,2024|k,n|a,1|b,2", clean, `row 1 ("Year")`},
		{"a name and a year above two columns", "Author,Ann|Year,2024||k,n|a,1|b,2", clean, `row 2 ("Year")`},
		{"any fact above a gap", "Budget,500||k,n|a,1|b,2", clean, `row 1 ("Budget")`},
		{"units", "k,n|,kg|a,1|b,2", clean, `units: row 2 ("kg")`},
		{"code fence", "```csv|k,n|a,1|b,2|```", clean, "below the table: row 5"},
		{"full-width digits", "k,n,d|a,１１．５,２０２４－０１－０５", "k:text,n:decimal,d:date|a,11.5,2024-01-05", ""},
		{"day numbers", "date,n|45294,1", "date:integer,n:integer|45294,1", "day numbers"},
		{"a slip", "k,n|East,1|East.,2", "k:text,n:integer|East,1|East.,2", `"East" and "East." count as different`},
		{"a stray after a blank row is no header", "k,n|a,1||c,tbd|b,2", "k:text,n:integer|a,1|c,tbd|b,2", "B4"},
		{"title of one column", "Sales||n|1|2", "n:integer|1|2", "Sales"},
		{"title over words", "People||k,v|a,b|c,d", "k:text,v:text|a,b|c,d", "People"},
		{"group headings", "Who,Sold,|k,n,m|a,1,2", "k:text,n:integer,m:integer|a,1,2", "Who"},
		{"years as names", "k,2023,2024|a,5,6|b,7,8", "k:text,2023:integer,2024:integer|a,5,6|b,7,8", ""},
		{"dates as names", "k,2024-01-01|a,5|b,7", "k:text,2024-01-01:integer|a,5|b,7", ""},
		{"no header", "a,1|b,2", "column_1:text,column_2:integer|a,1|b,2", "No header"},
		{"no header and a stray", "a,1|b,tbd|c,2", "column_1:text,column_2:integer|a,1|b,tbd|c,2", "B2"},
		{"no header and a year", "a,2024|b,2020", "column_1:text,column_2:integer|a,2024|b,2020", "No header"},
		{"blank corner", ",n|a,1|b,2", "column_1:text,n:integer|a,1|b,2", ""},
		{"odd names", "n,N,n_2,,net\n sum|1,2,3,4,5", "n:integer,N_3:integer,n_2:integer,column_4:integer,net sum:integer|1,2,3,4,5", ""},
		{"repeated header", "k,n|a,1|K,N|b,2", clean, "row 3"},
		{"footer", "k,n|a,1|b,2||Thanks|Source: us", clean, `row 5 ("Thanks"), row 6`},
		{"a last row with a name only", "k,n|a,1|b", "k:text,n:integer|a,1|b,", ""},
		{"a row past the header", "k,n|a,1|b,2,50|c,3", "k:text,n:integer,column_3:integer|a,1,|b,2,50|c,3,", `"50" in C3`},
		{"total", "k,n|a,1|b,2|Total:,3||Note", clean, `a balance: row 4 ("Total:", "3")`},
		{"total of zero", "k,n|a,5|b,-5|Total,0", "k:text,n:integer|a,5|b,-5", "row 4"},
		{"subtotals", "k,n|a,1|a total,1|b,2|Subtotal,2|Grand Total,3", clean, "row 3"},
		{"total with no label", "k,n|a,1|b,2|,3", clean, "row 4"},
		{"total under dates", "d,n|2024-01-01,1|Total,1", "d:date,n:integer|2024-01-01,1", "row 3"},
		{"total that is no sum", "k,n|a,1|b,2|Total,4", clean + "|Total,4", "named like a total"},
		{"a firm called Total", "k,n|a,1|Total Energies,1|b,2", "k:text,n:integer|a,1|Total Energies,1|b,2", ""},
		{"a sum by chance", "k,n|a,1|b,2|c,3", clean + "|c,3", ""},
		{"decimal comma", "k;n|a;1.200,50|b;1.234", "k:text,n:decimal|a,1200.5|b,1234", "counts as 1234"},
		{"settled by a neighbour", "m;n|0,5;1.234", "m:decimal,n:integer|0.5,1234", "counts as 1234"},
		{"plain CSV", "k,n|a,1.234", "k:text,n:decimal|a,1.234", ""},
		{"ambiguous number", "k;n|a;1.234", "k:text,n:decimal|a,1.234", `"1.234" in B2 is 1.234 with decimal: ".", or 1234 with decimal: ","`},
		{"both marks", "k;n|a;1.5|b;2,5|c;1.234", "k:text,n:decimal|a,1.5|b,2,5|c,1.234", "ambiguous"},
		{"codes", `zip,id,tel|00501,12345678901234567,+4915112345678|="12",1,+4930123456`, "zip:text,id:text,tel:text|00501,12345678901234567,+4915112345678|12,1,+4930123456", ""},
		{"versions", "k,version|a,1.10|b,1.1", "k:text,version:text|a,1.10|b,1.1", ""},
		{"missing", "k,n|NA,n/a|-,-|#N/A,#DIV/0!|b, 2 ", "k:text,n:integer|NA,n/a|-,-|#N/A,#DIV/0!|b,2", `no value in n: "n/a" in B2`},
		{"stray", "k,n|a,tbd|b,2|c,3", "k:text,n:integer|a,tbd|b,2|c,3", `no value in n: "tbd" in B2`},
		{"half words", "k,n|a,1|b,two", "k:text,n:text|a,1|b,two", ""},
		{"percent", "k,n|a,12.3%", "k:text,n:decimal|a,0.123", "fractions"},
		{"currencies", "k,n|a,$1|b,2 €", "k:text,n:text|a,$1|b,2 €", "mixes currencies ($, €)"},
		{"booleans", "k,b|a,true|b,FALSE", "k:text,b:boolean|a,TRUE|b,FALSE", ""},
		{"case", "k,n|a,1|A,2", "k:text,n:integer|a,1|A,2", "COLLATE BINARY"},
		{"day first", "d|01/02/2024|13/02/2024", "d:date|2024-02-01|2024-02-13", ""},
		{"month first by a neighbour", "d,e|1/2/2024,2/13/2024", "d:date,e:date|2024-01-02,2024-02-13", ""},
		{"dots", "d|01.02.24", "d:date|2024-02-01", "1932 to 2031"},
		{"ambiguous date", "d|01/02/2024", "d:date|01/02/2024", `"01/02/2024" in A2 is 2024-02-01 with dates: "dmy", or 2024-01-02`},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, notes := spell(t, textSheet(c.sheet), Hints{})
			if got != c.want || !strings.Contains(notes, c.note) || c.note == "" && notes != "" {
				t.Errorf("got  %s\nwant %s\nnotes %q, want %q", got, c.want, notes, c.note)
			}
		})
	}
}

func TestHintsSettleOnlyWhatIsAmbiguous(t *testing.T) {
	got, notes := spell(t, textSheet("d;e;n;m|01/02/2024;13/02/2024;1.234;0.5"), Hints{Dates: "mdy", Decimal: ","})
	if want := "d:date,e:date,n:integer,m:decimal|2024-01-02,2024-02-13,1234,0.5"; got != want || strings.Contains(notes, "ambiguous") {
		t.Errorf("got %s with %q, want %s", got, notes, want)
	}
	if _, err := Read(t.Context(), textSheet("a"), 0, Hints{Dates: "us"}); err == nil || !strings.Contains(err.Error(), "mdy") {
		t.Errorf("a misspelt hint gave %v", err)
	}
}

func TestWorkbookNumbersAreNeverAmbiguous(t *testing.T) {
	got, notes := spell(t, typed{
		{{Kind: cell.Text, Text: "n"}}, {{Kind: cell.Number, Text: "1.234"}}, {{Kind: cell.Text, Text: "2,5"}}, {{Kind: cell.Number, Text: "-1e-05"}},
	}, Hints{})
	if want := "n:decimal|1.234|2.5|-0.00001"; got != want || notes != "" {
		t.Errorf("got %s with %q, want %s", got, notes, want)
	}
}

func TestTwoDigitYearsTakeTheCenturyThatTheColumnShows(t *testing.T) {
	for _, c := range []struct{ years, hint, want string }{
		{"48 85", "", "1948 1985"}, {"35 52 60 05", "", "1935 1952 1960 2005"}, {"99 24 32", "", ""}, {"99 24 27", "", "1999 2024 2027"}, {"26 35", "", "2026 2035"},
		{"52 61", "", "1952 1961"}, {"24 48", "", ""}, {"85 27 48", "", ""}, {"24 48", "past", "2024 1948"}, {"99 24 55", "mdy future", "1999 2024 2055"},
	} {
		got, notes := spell(t, textSheet("d|03/25/"+strings.ReplaceAll(c.years, " ", "|03/25/")), Hints{Dates: c.hint})
		years := strings.NewReplacer("d:date|", "", "-03-25", "", "|", " ").Replace(got)
		if c.want == "" && !strings.Contains(notes, "century is unclear") || c.want != "" && years != c.want {
			t.Errorf("%s with %q: got %s with %q, want %s", c.years, c.hint, got, notes, c.want)
		}
	}
}

type laidOut struct {
	cell.Source
	layout cell.Layout
}

func (l laidOut) Layout(int) cell.Layout { return l.layout }

func TestMergedLabelsCoverTheirRowsAndMergedAmountsCountOnce(t *testing.T) {
	down := func(column int) cell.Range {
		return cell.Range{FirstRow: 1, LastRow: 2, FirstColumn: column, LastColumn: column}
	}
	got, notes := spell(t, laidOut{textSheet("order,region,item,postage|71,North,tea,5|,,rye,|72,South,oat,6"),
		cell.Layout{Merged: []cell.Range{down(0), down(1), down(3)}, HiddenRows: []int{3}}}, Hints{})
	if want := "order:integer,region:text,item:text,postage:integer|71,North,tea,5|71,North,rye,|72,South,oat,6"; got != want ||
		!strings.Contains(notes, `counted once, in the first: "5" in D2`) || !strings.Contains(notes, "hidden or filtered out in the sheet: row 4") {
		t.Errorf("got %s with %q", got, notes)
	}
}
