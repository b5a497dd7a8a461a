package query

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/table"
)

const endless = "with recursive n(i) as (select 1 union all select i + 1 from n) "

// sheets holds each sheet as rows between bars and cells between semicolons.
type sheets struct {
	names, texts []string
	reads        []int
}

func (b *sheets) Sheets() (sheets []cell.Sheet) {
	for _, name := range b.names {
		sheets = append(sheets, cell.Sheet{Name: name})
	}
	return sheets
}

func (b *sheets) Rows(_ context.Context, sheet int, visit func(int, []cell.Cell) error) ([]string, error) {
	b.reads = append(b.reads, sheet)
	for i, line := range strings.Split(b.texts[sheet], "|") {
		var cells []cell.Cell
		for field := range strings.SplitSeq(line, ";") {
			cells = append(cells, cell.Cell{Kind: cell.Text, Text: field})
		}
		if err := visit(i, cells); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

func shop() *sheets {
	return &sheets{names: []string{"Cover", "Q1 Sales", "Order"}, texts: []string{
		"",
		"region;Net amount;units;day;paid;town|North;0,1;1;01/02/2024;true;Zürich|North;0,2;2;02/03/2024;false;Évian|South;4;24;03/04/2024;true;Bern|Total;4,3;27",
		"region;group;day|North;7;2024-05-06|South;8;2024-06-07|East;tbd;2024-07-08",
	}}
}

func open(tb testing.TB, source cell.Source, hints table.Hints) *DB {
	tb.Helper()
	db, err := Load(tb.Context(), source, hints)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = db.Close() })
	return db
}

func run(tb testing.TB, db *DB, sql string) (*Result, string) {
	tb.Helper()
	result, err := db.Run(tb.Context(), sql, Options{MaxRows: 100, AsWritten: true})
	if err != nil {
		tb.Fatalf("%s: %v", sql, err)
	}
	var texts []string
	for _, c := range slices.Concat(result.Rows...) {
		texts = append(texts, c.Text)
	}
	return result, strings.Join(texts, " ")
}

func refused(t *testing.T, db *DB, sql, want string) {
	t.Helper()
	if _, err := db.Run(t.Context(), sql, Options{MaxRows: 100, AsWritten: true}); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%s: got %v, want %q", sql, err, want)
	}
}

func TestAnswers(t *testing.T) {
	db := open(t, shop(), table.Hints{})
	for _, c := range [][2]string{
		{`select sum("Net amount") from data where region = 'NORTH';`, "0.3"},
		{`select sum(data.Net_amount), sum(NetAmount) from data where region = 'north'`, "0.3 0.3"},
		{`select count(*), median(units) from "q1 sales" -- ; a comment`, "3 2"},
		{`select units from data where town = 'évian' or upper(town) = 'ZÜRICH'`, "1 2"},
		{`select sum(units)/count(*), 1/2, 3/2.0, '1/2' /* / */ from data where units < 3`, "1.5 0.5 1.5 1/2"},
		{`select units / 10 * 10, (units/10)*10 from data where units > 20`, "20 20"},
		{`select (strftime('%m', day) + 2) / 3, (month(day) - 1) / 3 + 1, year(day) from "Order" limit 1`, "2 2 2024"},
		{`select paid, units from data where paid = 'True' and paid = true`, "true 1 true 24"},
		{`select sum(units * "group") from data join "Order" using (region)`, "213"},
		{`with data as (select day from "Order") select max(day) from data`, "2024-07-08"},
	} {
		if _, got := run(t, db, c[0]); got != c[1] {
			t.Errorf("%s: got %q, want %q", c[0], got, c[1])
		}
	}
}

func TestResultHasNamesKindsTotalAndNotes(t *testing.T) {
	db := open(t, shop(), table.Hints{})
	result, err := db.Run(t.Context(), `select region, "group"/2, day, null from "Order"`, Options{MaxRows: 1})
	if err != nil {
		t.Fatal(err)
	}
	want := []cell.Cell{{Kind: cell.Text, Text: "North"}, {Kind: cell.Number, Text: "3.5"}, {Kind: cell.Date, Text: "2024-05-06"}, {}}
	if result.Columns[1] != `"group"/2` || len(result.Rows) != 1 || !slices.Equal(result.Rows[0], want) || result.Total != 3 ||
		!slices.Equal(result.Notes, []string{`Counted as no value in "group": "tbd" in B4.`}) {
		t.Errorf("got %+v", result)
	}
	if result, _ := run(t, db, "select count(*) from data"); len(result.Notes) != 2 || !strings.Contains(result.Notes[0], `row 5 ("Total", "4,3", "27")`) {
		t.Errorf("notes %q", result.Notes)
	}
}

func TestAmbiguousColumnNeedsAHint(t *testing.T) {
	db := open(t, shop(), table.Hints{})
	for _, sql := range []string{
		"select max(day) from data", "select * from data order by 4", "select * from data where day > '2024-02-01'",
		"select distinct * from data", "select * from data union select * from data", `select * from data natural join "Order"`,
		`select units from "Q1 Sales" order by day`,
		`select units from data join "Order" using (day)`, `select units from data natural join "Order"`,
	} {
		refused(t, db, sql, `Column day is ambiguous: "01/02/2024" in D2`)
	}
	if _, got := run(t, open(t, shop(), table.Hints{Dates: "mdy"}), "select max(day) from data"); got != "2024-03-04" {
		t.Errorf("got %s", got)
	}
}

func TestFailuresListTheRealColumns(t *testing.T) {
	db := open(t, shop(), table.Hints{})
	for _, sql := range []string{`select "amount" from data`, "select * from sales", "select * from Cover", "selec 1"} {
		refused(t, db, sql, `"Q1 Sales" (or data): region (text), "Net amount" (decimal), units (integer)`)
	}
	refused(t, db, " -- ", "empty")
	refused(t, db, "select $amount from data", "no parameters")
}

func TestOnlyReads(t *testing.T) {
	db, file := open(t, shop(), table.Hints{}), filepath.Join(t.TempDir(), "out.db")
	for _, sql := range []string{
		"attach '" + file + "' as x", "vacuum into '" + file + "'", "pragma temp_store = file", "commit",
		`delete from "Order"`, `with x as (select 1) delete from "Order"`, "select * from pragma_database_list",
	} {
		refused(t, db, sql, "Only one SELECT")
	}
	refused(t, db, `select 1; delete from "Order"`, "one statement")
	refused(t, db, "select load_extension('x')", "no such function")
	refused(t, db, "select readfile('x')", "no such function")
	if _, err := os.Stat(file); err == nil {
		t.Error("a file was made")
	}
	if _, got := run(t, db, `select count(*) from "Order"`); got != "3" {
		t.Errorf("%s rows are left", got)
	}
}

func TestLimitsGiveTheirReasonAndLeaveTheTablesUsable(t *testing.T) {
	db := open(t, shop(), table.Hints{})
	db.timeLimit = 50 * time.Millisecond
	refused(t, db, endless+"select count(*) from n", "time limit")
	refused(t, db, endless+"select i from n", "time limit")
	db.timeLimit, db.memoryLimit = time.Hour, 16<<20
	refused(t, db, "select length(hex(zeroblob(100000000)))", "value of over")
	_ = db.Close()
	refused(t, db, endless+"select hex(randomblob(9999)) from n order by 1", "memory limit")
	if _, got := run(t, db, "select sum(units) from data"); got != "27" {
		t.Errorf("got %s", got)
	}
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(time.Millisecond, cancel)
	if _, err := db.Run(ctx, endless+"select count(*) from n", Options{MaxRows: 1}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled query gave %v", err)
	}
}

func TestSheetsAreReadOnceAndOnlyWhenNeeded(t *testing.T) {
	source := shop()
	db := open(t, source, table.Hints{})
	run(t, db, `select * from "Order"`)
	run(t, db, `select region from "order"`)
	if !slices.Equal(source.reads, []int{2}) {
		t.Errorf("read %v", source.reads)
	}
}

func TestASheetCalledDataKeepsItsName(t *testing.T) {
	db := open(t, &sheets{names: []string{"First", "Data"}, texts: []string{"n|1", "n|2"}}, table.Hints{})
	if _, got := run(t, db, "select data.n, first.n from data, first"); got != "2 1" {
		t.Errorf("got %s", got)
	}
}

// ledger makes its rows of ten columns as they are read.
type ledger int

func (ledger) Sheets() []cell.Sheet { return []cell.Sheet{{Name: "Ledger"}} }

func (l ledger) Rows(_ context.Context, _ int, visit func(int, []cell.Cell) error) ([]string, error) {
	texts, cells := strings.Fields("id region customer day units price code paid share remark"), make([]cell.Cell, 10)
	for row := range int(l) + 1 {
		for i, text := range texts {
			cells[i] = cell.Cell{Kind: cell.Text, Text: text}
		}
		if err := visit(row, cells); err != nil {
			return nil, err
		}
		n := strconv.Itoa(row)
		texts = append(texts[:0], n, "North", "Customer "+n, "2024-03-15", "2", n+".25", "0"+n, "TRUE", "0.125", "Sent by post")
	}
	return nil, nil
}

func BenchmarkMillionRows(b *testing.B) {
	for b.Loop() {
		db := open(b, ledger(1_000_000), table.Hints{})
		db.timeLimit = time.Hour
		start := time.Now()
		if err := db.Prepare(b.Context(), "select * from data", Options{}); err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(time.Since(start).Seconds(), "load-s")
		for _, c := range [][3]string{
			{"sum-s", "select sum(units) from data", "2000000"},
			{"group-s", "select region, sum(units) from data group by 1", "North 2000000"},
		} {
			start = time.Now()
			if _, got := run(b, db, c[1]); got != c[2] {
				b.Fatal(got)
			}
			b.ReportMetric(time.Since(start).Seconds(), c[0])
		}
		_ = db.Close()
	}
}
