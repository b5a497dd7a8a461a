package tool

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"alcove/internal/policy"
	"alcove/internal/privacy/mask"
	"alcove/internal/sheet/sheettest"
	"alcove/internal/workspace/text"
)

func oneSheet(rows ...[]any) string {
	return string(sheettest.XLSX(sheettest.Sheet{Name: "Sheet1", Rows: rows}))
}

// gives checks a query's rows, which stand between bars, and parts of its notes.
func (b *bench) gives(sql, want string, notes ...string) {
	b.t.Helper()
	got := b.tableCall("query", `{"sql": `+text.JSON(sql)+`}`, true, notes...)
	rows, _, _ := strings.Cut(got, "\nNote: ")
	if lines := strings.Split(rows, "\n"); strings.Join(lines[min(2, len(lines)):], "|") != want {
		b.t.Errorf("%s\ngave %s\nwant %s", sql, got, want)
	}
}

func (b *bench) refuses(sql string, parts ...string) {
	b.t.Helper()
	b.tableCall("query", `{"sql": `+text.JSON(sql)+`}`, false, parts...)
}

func ledgerBench(t *testing.T) *bench {
	t.Helper()
	return newBench(t, map[string]string{
		"invoices.csv": "\ufeffInvoices 2024\r\n\r\nno;customer;sum\r\nR-1;Müller;1.200,50\r\nR-2;Li;25,00\r\nR-3;Li;7,50\r\nTotal;;1.233,00\r\n",
		"bank.xlsx":    oneSheet([]any{"ref", "paid"}, []any{"r-1", 1200.5}, []any{nil, 99}, []any{"R-3", 7}),
		"book.xlsx": string(sheettest.XLSX(sheettest.Sheet{Name: "2023", Rows: [][]any{{"n"}, {1}, {2}}},
			sheettest.Sheet{Name: "2024", Rows: [][]any{{"n"}, {40}}}, sheettest.Sheet{Name: "Blank"})),
		"a#1.csv": "n\n5\n", "a": "n\n6\n", "q[1].csv": "n\n7\n", "q1.csv": "n\n8\n", "it's here/My List.csv": "n\n9\n",
	})
}

func TestAQueryNamesItsFiles(t *testing.T) {
	b := ledgerBench(t)
	for _, from := range []string{"'invoices.csv'", `"invoices.csv"`, "`invoices.csv`", "[invoices.csv]", "invoices.csv", "'./Invoices.CSV'", "read_csv('invoices.csv')"} {
		b.gives("select sum(invoices.sum) from "+from, "1233", `"Total"`)
	}
	b.gives(`select no, sum, paid from 'invoices.csv' i join 'bank.xlsx' as b on b.ref = i.no`, `R-1,"1.200,50",1200.5|R-3,"7,50",7`)
	b.gives(`select invoices.no from 'invoices.csv', 'bank.xlsx' where bank.ref = invoices.no and paid < sum`, "R-3")
	b.gives(`select "bank.xlsx".paid from 'bank.xlsx' where ref is null`, "99")
	b.gives(`with open as (select * from 'invoices.csv' where not exists (select 1 from 'bank.xlsx' where bank.ref = invoices.no)) select no from open`, "R-2")
	b.gives(`select count(*) from ('invoices.csv' left join 'bank.xlsx' on ref = no) where customer is distinct from 'a.csv'`, "3")
	b.gives(`select "2024".n + "2023".n from 'book.xlsx#2024', 'book.xlsx#2023'`, "41|42")
	b.gives(`select 'Ann' ilike 'a%', 'ilike' from 'book.xlsx' limit 1`, "1,ilike")
	b.gives(`FROM 'book.xlsx' where n in (select 2)`, "2")
	b.gives(`select sum(n) from 'book.xlsx'`, "3", `Only one sheet`, `'book.xlsx#2024'`)
	b.gives(`select sheet, sum(n) from 'book.xlsx#*' group by 1`, "2023,3|2024,40")
	b.gives(`select * from 'a#1.csv', 'q[1].csv', 'a', 'it''s here/My List.csv' where my_list.n > 0`, "5,7,6,9")
	b.gives(`select sum from 'invoices.csv#data_all' where row_kind = 'summary'`, `"1.233,00"`)
	b.gives(`select 6 * 7`, "42")

	b.refuses(`select * from 'invoice.csv'`, "Nearest real paths: invoices.csv")
	b.refuses(`select * from invoices`, "select * from 'invoices.csv'")
	b.refuses(`select * from 'bok.xlsx#2024'`, "Nearest real paths: book.xlsx")
	b.refuses(`select * from 'book.xlsx#2025'`, `"2023", "2024"`)
	b.refuses(`select * from 'book.xlsx#Blank'`, "no values")
	b.refuses(`select amount from 'invoices.csv' join 'bank.xlsx'`, "'invoices.csv': no (text)", "'bank.xlsx': ref (text), paid (decimal)")
	b.refuses(`select * from 'it''s here'`, "is a directory")
	for _, outside := range []string{"../invoices.csv", "../*.csv"} {
		b.refuses(`select * from '`+outside+`'`, "outside")
	}
	b.refuses(`delete from 'invoices.csv'`, "Only one SELECT")
}

func TestTheArgumentSheetIsNotPassedOver(t *testing.T) {
	b := ledgerBench(t)
	b.tableCall("query", `{"path": "book.xlsx", "sheet": "2024", "sql": "select sum(n) from data"}`, true, "\n40")
	b.tableCall("query", `{"path": "book.xlsx", "sheet": "2024", "sql": "select sum(n) from \"2024\""}`, true, "\n40")
	b.tableCall("query", `{"sheet": "2024", "sql": "select sum(n) from 'book.xlsx'"}`, true, "Only one sheet")
	b.tableCall("query", `{"path": "book.xlsx", "sheet": "2030", "sql": "select sum(n) from data"}`, false, `no sheet "2030"`)
	b.tableCall("query", `{"path": "invoices.csv", "sheet": "data", "sql": "select count(*) from data"}`, true, "\n3")
	b.tableCall("query", `{"sheet": "Open", "save": "book.xlsx", "sql": "select no from 'invoices.csv'"}`, true, `Added the sheet "Open" to book.xlsx`)
}

func TestPathWorksBesideNamedFiles(t *testing.T) {
	b := ledgerBench(t)
	b.put("export.xlsx", string(sheettest.XLSX(sheettest.Sheet{Name: "q1.csv", Rows: [][]any{{"n"}, {100}}}, sheettest.Sheet{Name: "v1.2", Rows: [][]any{{"n"}, {200}}})))
	b.tableCall("query", `{"path": "invoices.csv", "sql": "select no from data where no not in (select ref from 'bank.xlsx')"}`, true, "1 row:\nno\nR-2")
	b.tableCall("query", `{"path": "invoices.csv", "sql": "select count(*) from data a join 'invoices.csv' b using (no)"}`, true, "\n3")
	b.tableCall("query", `{"path": "invoices.csv", "sql": "select * from data join 'bnak.xlsx'"}`, false, "bnak.xlsx does not exist")
	b.tableCall("query", `{"path": "export.xlsx", "sql": "select * from \"q1.csv\", \"v1.2\""}`, true, "100,200")
	b.tableCall("query", `{"path": "book.xlsx#2024", "sql": "select n from Data"}`, true, "\n40")
	b.tableCall("query", `{"path": "q*.csv", "sql": "select sum(n) from data"}`, true, "\n15")
	b.tableCall("query", `{"path": ".", "sql": "select n from 'q1.csv'"}`, true, "\n8")
	b.tableCall("query", `{"sql": "select * from 'invoices.csv'", "save": "copy.csv"}`, true, "Saved 4 rows")
	b.tableCall("query", `{"sql": "select * from 'q*.csv'", "save": "q1.csv"}`, false, "being queried")
}

func monthsBench(t *testing.T) *bench {
	t.Helper()
	return newBench(t, map[string]string{
		"sales/1.csv":         "Januar\n\nDay;Item Code;Amount\n13.01.2024;00721;1.200,50\n02.01.2024;15;1.000\nSumme;;2.200,50\n",
		"sales/2.csv":         "amount,item_code,day\r\n\"1,000.25\",721,02/13/2024\r\n1.5,15,02/01/2024\r\n",
		"sales/3.xlsx":        oneSheet([]any{" DAY ", "ItemCode", "amount"}, []any{time.Date(2024, 3, 1, 0, 0, 0, 0, time.UTC), 15, 30}),
		"sales/4.json":        `{"rows": [{"day": "2024-04-01", "amount": 4, "item code": "A7"}]}`,
		"sales/5.csv":         "day,item code,amount\n",
		"sales/~$3.xlsx":      "locked by Ann",
		"sales/.~lock.2.csv#": "Ann",
		"sales/old/0.csv":     "day,amount,note\n2023-12-01,500,late\n",
		".gitignore":          "2.csv\n",
	})
}

func TestAPatternStacksItsFiles(t *testing.T) {
	b := monthsBench(t)
	b.gives(`select filename, sum(amount), min(day) from 'sales/*' group by 1`,
		"sales/1.csv,2200.5,2024-01-02|sales/2.csv,1001.75,2024-02-01|sales/3.xlsx,30,2024-03-01|sales/4.json,4,2024-04-01", `sales/1.csv: Left out`)
	// A spelling that another file would read differently is not shown.
	b.gives(`select item_code, amount, day from 'sales/[12].csv'`, `00721,"1.200,50",13.01.2024|15,1000,2024-01-02|721,"1,000.25",02/13/2024|15,1.5,2024-02-01`)
	b.gives(`select count(*) from 'SALES/*.*' where sales."item code" = '15'`, "3")
	b.gives(`select sum(amount), count(note) from 'sales/**/*.csv'`, "3702.25,1", `sales/old/0.csv: no "Item Code"`, "sales/1.csv, sales/2.csv, sales/5.csv: no note")
	b.gives(`select amount from 'sales/*.csv#data_all' where row_kind = 'summary'`, `"2.200,50"`)
	b.refuses(`select * from 'sale/*.xlsx'`, "no file matches", "sales/3.xlsx")
	b.refuses(`select * from 'sales/*.xlsx#2024'`, `sales/3.xlsx has no sheet "2024"`)

	b.put("sales/6.csv", "day,item code,amount\n01/06/2024,1,1\n")
	b.refuses(`select max(day) from 'sales/*.csv'`, "sales/6.csv", "ambiguous", "dmy")
	b.tableCall("query", `{"sql": "select month(day) from 'sales/*.csv'", "dates": "dmy"}`, true, "\n1\n1\n2\n2\n6\n")
	b.put("sales/6.csv", "day,item code,amount\n2024-06-01,1,about 5\n")
	b.refuses(`select sum(amount) from 'sales/*.csv'`, `"about 5" in C2 of sales/6.csv is not a number`)
	b.put("sales/6.xlsx", "PK\x03\x04 and no more")
	b.refuses(`select count(*) from 'sales/*.xlsx'`, "sales/6.xlsx")

	b.put("fx/us.csv", "price\n$5.50\n")
	b.put("fx/de.csv", "price;filename\n2,25 €;x\n")
	b.refuses(`select sum(price) from 'fx/*.csv'`, "mixes currencies")
	b.gives(`select filename_2, price, as_number(price) from 'fx/*.csv'`, `fx/de.csv,"2,25 €",2.25|fx/us.csv,$5.50,5.5`)
}

func TestAnEncodingIsForTheFilesThatNeedOne(t *testing.T) {
	b := ledgerBench(t)
	b.put("towns.csv", "customer;town\nM\xfcller;K\xf6ln\n")
	const sql = `"select town from 'invoices.csv' join 'towns.csv' using (customer)"`
	b.tableCall("query", `{"sql": `+sql+`}`, false, "towns.csv", `"encoding": "windows-1252"`)
	b.tableCall("query", `{"sql": `+sql+`, "encoding": "windows-1252"}`, true, "Köln", "towns.csv was read in")
}

func TestJSONIsATable(t *testing.T) {
	b := newBench(t, map[string]string{
		"a.json": "\ufeff[\r\n" + `{"id": 12345678901234567891, "name": "Zo\u00eb", "n": 1e2, "at": {"city": "Bern", "zip": [1, 2]}},
			{"name": "Total", "n": 100, "ok": true, "id": 12345678901234567892}, {}]`,
		"b.jsonl":  "{\"k\": 1, \"parts\": [{\"x\": 1}]}\n\n{\"k\": 2.50, \"k\": 3}\n",
		"api.json": `{"next": null, "data": {"users": [{"id": 1}], "orders": [{"user": 1, "sum": 5}, {"user": 1, "sum": 6}]}}`,
		"bad.json": "[\n{\"a\": 1},\n{\"a\": }]", "n.json": "[1, 2, 3]", "grid.json": `[["k", "v"], ["a", 1], ["b", 2]]`,
	})
	b.gives(`select * from 'a.json'`, `12345678901234567891,Zoë,1e2,"{\"city\":\"Bern\",\"zip\":[1,2]}",|12345678901234567892,Total,100,,TRUE|,,,,`)
	b.gives(`select count(*), count(distinct id), sum(n), max(at ->> '$.city') from 'a.json'`, "3,2,200,Bern")
	b.gives(`select sum(value) from 'a.json', json_each(at, '$.zip')`, "3")
	b.gives(`select k, k_2 from 'b.jsonl'`, "1,|2.50,3")
	b.gives(`select sum(sum) from 'api.json#data.orders' join 'api.json' on id = user`, "11", "Only one sheet", "outside the array: next")
	b.gives(`select sum(value), (select sum(v) from 'grid.json') from 'n.json'`, "6,3")
	b.refuses(`select * from 'bad.json'`, "bad.json: line 3 is not valid JSON")
	b.tableCall("query", `{"path": "b.jsonl", "sql": "select sum(k) from data"}`, true, "3.5")
}

func TestCodesMatchHoweverTheyAreStored(t *testing.T) {
	b := newBench(t, map[string]string{
		"num.xlsx":  oneSheet([]any{"code", "n"}, []any{721, 1}, []any{15, 2}, []any{8, 4}, []any{nil, 8}),
		"pad.csv":   "code,m\n00721,10\n00015,20\n00099,40\n,80\n",
		"text.csv":  "code,t\n721,1\nA7,2\nB8,4\n",
		"twins.csv": "code\n0721\n721\n", "other.csv": "code\nC-721\nC-15\n", "memo.csv": "memo\nInv 0721\nInv 9\n",
		"dated.csv": "no\n20240105\n20240106\n", "serial.csv": "no\n20240105\n20240199\n",
	})
	for _, on := range []string{"a.code = b.code", "b.code = a.code", "cast(a.code as text) = b.code", "trim(a.code) = trim(b.code)", "a.code + 0 = b.code", "(a.code, 1) = (b.code, 1)"} {
		b.gives(`select sum(n), sum(m) from 'num.xlsx' a join 'pad.csv' b on `+on, "3,30")
		b.gives(`select sum(n), sum(m) from 'pad.csv' b left join 'num.xlsx' a on `+on, "3,150")
	}
	b.gives(`select sum(n), sum(m) from 'num.xlsx' a join 'pad.csv' b on coalesce(a.code, '') = coalesce(b.code, '')`, "11,110")
	b.gives(`select sum(n), sum(m) from 'num.xlsx' a join 'pad.csv' b on ifnull(a.code, 0) = ifnull(b.code, 0)`, "11,110")
	b.gives(`select a.code, b.code from 'num.xlsx' a full join 'pad.csv' b on a.code = b.code where n < 8 or m < 80`, "721,00721|15,00015|8,|,00099")
	b.gives(`select sum(m) from 'num.xlsx' join 'pad.csv' using (code)`, "30")
	b.gives(`select m from 'text.csv' t join 'pad.csv' p on t.code = p.code`, "10", `"721" with "00721"`)
	b.gives(`select n from (select max(code) as c, sum(n) as n from 'num.xlsx') join (select max(code) as c from 'pad.csv') p where p.c + 0 = 721`, "15")
	b.gives(`select n from 'num.xlsx' where code in (select code from 'pad.csv')`, "1|2")
	b.gives(`select n from 'num.xlsx' where code in (select substr(memo, 5) from 'memo.csv')`, "1")
	b.gives(`select code from 'pad.csv' where m < 80 except select code from 'num.xlsx'`, "00099")
	b.gives(`select n from 'num.xlsx' where code in (select code from 'pad.csv' union select n from 'num.xlsx')`, "1|2|4")
	b.gives(`select a.no from 'dated.csv' a join 'serial.csv' b on a.no = b.no`, "20240105")

	// A blank is in no list, and spoils none.
	for _, condition := range []string{
		"code not in (select code from 'pad.csv')", "not code in (select trim(code) from 'pad.csv')",
		"(code, 1) not in (select code, 1 from 'pad.csv')", "not exists (select 1 from 'pad.csv' where pad.code = num.code)",
	} {
		b.gives(`select n from 'num.xlsx' where `+condition, "4|8")
	}
	b.gives(`select m from 'pad.csv' where code not in (select code from 'num.xlsx')`, "40|80")

	b.refuses(`select n from 'num.xlsx' join 'twins.csv' on num.code = twins.code`, `both "0721" and "721"`)
	b.gives(`select twins.code from 'num.xlsx' join 'twins.csv' on cast(num.code as text) = twins.code`, "721", "were not matched")
	b.gives(`select twins.code from 'num.xlsx' join 'twins.csv' on num.code = as_number(twins.code)`, "0721|721")
	b.gives(`select n from 'num.xlsx' join 'other.csv' using (code)`, "", `No value of code of num.xlsx is in code of other.csv`, `"C-721"`)
}

func TestNamesAndDaysMatchWhicheverFileComesFirst(t *testing.T) {
	b := newBench(t, map[string]string{
		"a.csv": "name,day,n\nAnn O'Neil,2024-03-13,1\nBo Ek,2024-03-14,2\nCy,2024-03-20,4\n",
		"b.csv": "name;day;m\nAnn O’Neil;13.03.2024 10:15;10\nbo\u00a0Ek;14.03.2024 00:00;20\nZoë;21.03.2024 08:00;40\n",
	})
	for _, column := range []string{"name", "day"} {
		for _, from := range []string{"'a.csv' join 'b.csv'", "'b.csv' join 'a.csv'"} {
			b.gives(fmt.Sprintf("select sum(n), sum(m) from %s on a.%s = b.%[2]s", from, column), "3,30")
			b.gives(fmt.Sprintf("select sum(n), sum(m) from %s on b.%s = a.%[2]s", from, column), "3,30")
			b.refuses(fmt.Sprintf("select n from %s using (%s)", from, column), "Write ON")
		}
		b.gives(fmt.Sprintf("select n from 'a.csv' where %s not in (select %[1]s from 'b.csv')", column), "4")
		b.gives(fmt.Sprintf("select m from 'b.csv' where %s not in (select %[1]s from 'a.csv')", column), "40")
		b.gives(fmt.Sprintf("select count(*) from (select %s from 'a.csv' except select %[1]s from 'b.csv')", column), "1")
	}
	b.gives("select count(*) from 'a.csv' join 'b.csv' on a.name = b.name where b.day > a.day", "0")
	b.refuses("select * from 'a.csv' anti join 'b.csv' on n = m", "no ANTI JOIN", "NOT IN")
	b.refuses("select * from read_csv('a.csv', header = true)", "select * from 'sales.csv'")
}

func TestEveryFileOfAQueryIsGuarded(t *testing.T) {
	b := newBench(t, map[string]string{
		"a.csv": "user,n\nann,1\n", "keys/.env": "user,value\nann,hunter2\n",
		"logins/1.csv": "user,note\nbob,x\n", "logins/2.csv": "user,password\nann,sunflower\n",
		"app.json": `[{"user": "ann", "db": {"password": "Xk29dmQp4zz"}}]`,
	})
	b.env.Masks = &mask.Set{}
	for _, from := range []string{"'keys/.env'", "'keys/.e*'"} {
		plan, err := b.plan("query", `{"sql": "select nothing from 'a.csv' join `+from+`", "save": "out.csv"}`)
		if err != nil || !slices.Equal(plan.Needs, []policy.Need{secretNeed("keys/.env"), {Scope: policy.Change}}) || !slices.Equal(plan.Reads, []string{"a.csv", "keys/.env"}) {
			t.Errorf("%s needs %v and reads %v, %v", from, plan.Needs, plan.Reads, err)
		}
	}
	for _, sql := range []string{
		"select * from 'a.csv' join 'logins/*.csv' using (user)", "select upper(password), filename from 'logins/*.csv'",
		"select sum(password) from 'logins/*.csv'", "select n from 'a.csv' join 'logins/2.csv' on n = password",
		"select * from 'app.json'", "select substr(db ->> '$.password', 2) from 'app.json'",
	} {
		b.env.Sources = nil
		got, _ := b.call("query", `{"sql": "`+sql+`"}`)
		if lower := strings.ToLower(got); strings.Contains(lower, "sunflower") || strings.Contains(lower, "k29dmq") || !strings.Contains(got, mask.Marker) {
			t.Errorf("%s gave %s", sql, got)
		}
		if strings.Contains(sql, "*.csv") && !slices.Contains(b.env.Sources, "logins/1.csv") {
			t.Errorf("%s has the sources %v", sql, b.env.Sources)
		}
	}
	if err := os.Symlink("../keys/.env", filepath.Join(b.dir, "logins/3.csv")); err != nil {
		t.Fatal(err)
	}
	b.refuses("select * from 'logins/*.csv'", "logins/3.csv", "link")
}

func TestAChartNamesAllItsFiles(t *testing.T) {
	b := monthsBench(t)
	for name, want := range map[string]string{"chart": "From sales/1.csv, sales/2.csv, sales/5.csv. Covers", "app": "sales/1.csv: Left out"} {
		plan, err := b.planFigure(name, `{"sql": "select filename, sum(amount) from 'sales/*.csv' group by 1", "kind": "bar", "html": "<p>"}`)
		if err != nil {
			t.Fatal(err)
		}
		result, err := plan.Apply(t.Context())
		if err != nil || string(result.Figure.Rows) != `[["sales/1.csv",2200.5],["sales/2.csv",1001.75]]` || !strings.Contains(result.Figure.Note, want) {
			t.Errorf("%s gave %s, %v", name, fmt.Sprint(result.Figure), err)
		}
	}
}
