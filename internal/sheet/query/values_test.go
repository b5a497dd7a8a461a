package query

import (
	"slices"
	"strings"
	"testing"

	"alcove/internal/sheet"
	"alcove/internal/sheet/table"
)

// answers maps a query to its cells, or to "!" and a part of its refusal.
type answers map[string]string

// ask checks the answers on a CSV file whose lines are between bars.
func ask(t *testing.T, file string, want answers) {
	t.Helper()
	source, err := sheet.Open(t.Context(), "t.csv", []byte(strings.ReplaceAll(file, "|", "\n")+"\n"), sheet.Options{})
	if err != nil {
		t.Fatal(err)
	}
	db := open(t, source, table.Hints{})
	for sql, want := range want {
		if !strings.HasPrefix(sql, "select") && !strings.HasPrefix(sql, "with") {
			sql = "select " + sql + " from data"
		}
		result, err := db.Run(t.Context(), sql, Options{MaxRows: 100, AsWritten: true})
		if part, refusal := strings.CutPrefix(want, "!"); refusal || err != nil {
			if err == nil || !refusal || !strings.Contains(err.Error(), part) {
				t.Errorf("%s\n%s: got %v, %v; want %s", file, sql, result, err, want)
			}
			continue
		}
		var texts []string
		for _, c := range slices.Concat(result.Rows...) {
			texts = append(texts, c.Text)
		}
		if got := strings.Join(texts, " "); got != want {
			t.Errorf("%s\n%s: got %q, want %q", file, sql, got, want)
		}
	}
}

func TestAResultSpellsEachCellAsTheFileDoes(t *testing.T) {
	ask(t, "k;n;d;b|a;1.200,50 €;31.01.2024;wahr|b;5;1. März 2024;FALSE|c;5,00;n/a;", answers{
		"*": "a 1.200,50 € 31.01.2024 wahr b 5 1. März 2024 FALSE c 5,00 n/a ",
		"select x.n, y.n from data x join t as y on x.n = y.n and x.k < y.k":       "5 5,00",
		"select n from data where k = 'c' union all select n from t where k = 'b'": "5,00 5",
		"select * from (select n, d from data order by n desc limit 1)":            "1.200,50 € 31.01.2024",
		"select distinct d from data order by d desc":                              "1. März 2024 31.01.2024 n/a",
		"select n, count(*) from data where n > 9 group by 1":                      "1.200,50 € 1",
		"select k from data where n = '1.200,50 €' and d = '31.01.2024'":           "a",
		"sum(n), max(n), max(d), count(d)":                                         "1210.5 1200.5 2024-03-01 2",
		"sum(replace(n, '.', ''))":                                                 "!already counts as numbers",
		"substr(d, 4, 2)":                                                          "!year(d)",
		"select k from data where d like '%.01.2024'":                              "!holds dates",
	})
	ask(t, "k,code|a,1E5|b,10E4|c,2E3", answers{"code": "1E5 10E4 2E3", "count(distinct code)": "3", "select k from data where code = '1E5'": "a"})
	ask(t, "k,clause|a,1.1|b,1.10|c,12.5|d,2.5", answers{
		"count(distinct clause), sum(clause), max(clause)": "4 17.2 12.5", "select k from data where clause = '1.10'": "b",
		"select k from data where clause > 2 order by clause": "d c",
	})
	ask(t, "k,release|a,1.9|b,1.10|c,1.20", answers{"max(release)": "1.20", "select k from data where release >= 1.10": "b c"})
	ask(t, "k,zip|a,00501|b,9000|c,10115", answers{"select k from data where zip > 600 order by zip": "b c", "select zip from data where zip = 501": "00501"})
}

func TestAnOddCellIsFoundAndNeverAdded(t *testing.T) {
	ask(t, "k,n|a,10|b,<5|c,N/A|d,30|e,|f,20", answers{
		"select k from data where n = '<5' or n = 'n/a'": "b c",
		"sum(n)": `!"<5" in B3 is not a number`,
		"select sum(x) from (select n as x from data)":           "!is not a number",
		"with c(x) as (select n from data) select max(x) from c": "!is not a number",
		"select k from data where n > 15":                        "!as_number(n)",
		"select k from data where 15 < n":                        "!as_number(n)",
		"n * 2":                                                  "!is not a number",
		"cast(n as real)":                                        "!is not a number",
		"sum(as_number(n)), count(n)":                            "60 4",
		"select avg(n), max(n) from data where k != 'b'":         "20 30",
		"select k from data where n is null":                     "c e",
		"select n from data order by n desc limit 1":             "30",
		"select * from data order by 2 limit 1":                  "a 10",
		"select coalesce(n, 0) from data where k > 'b'":          "0 30 0 20",
	})
	ask(t, "k,n|a,1|b,#REF!|c,2", answers{"sum(n)": "!#REF!", "n": "1 #REF! 2"})
	ask(t, "k,closed|a,2024-01-05|b,open|c,2024-03-01", answers{
		"select k from data where closed = 'Open'": "b", "select k from data where closed > '2024-02-01'": `!"open" in B3 is not a date`,
		"max(closed)": "!as_date(closed)", "select k from data where as_date(closed) > '2024-02-01'": "c", "month(closed)": "!is not a date",
	})
}

func TestWhatHasOneMeaningIsRead(t *testing.T) {
	ask(t, "k,n|a,500.00 CR|b,300.00 DR|c,25.00 DR", answers{"sum(n)": "175"})
	ask(t, "k,n|a,80.00|b,30.00 CR|c,5.00", answers{"sum(n)": "55"})
	ask(t, "k,n|a,80.00|b,30.00 CR|c,5.00 DR", answers{"sum(n)": "!neither mark"})
	ask(t, `k,n|a,"1,200円"|b,"¥3,400"|c,JPY 5`, answers{"sum(n)": "4605"})
	ask(t, "k,n|a,$1|b,2 €|c,EUR 4", answers{
		"sum(n)": "!mixes currencies", "max(n)": "!mixes currencies", "select currency(n), sum(as_number(n)) from data group by 1": "$ 1 EUR 6",
	})
	ask(t, "k,p|a,12%|b,5%", answers{"select k from data where p > 10": "!write 0.1", "select p from data where p > 0.1 or p = '5%'": "12% 5%"})
	ask(t, "k,took|a,1:30:00|b,0:45:00|b,10:00:00|c,", answers{
		"sum(took), avg(took), sum(hours(took)), max(took)":                  "12:15:00 4:05:00 12.25 10:00:00",
		"select k, sum(took) s from data group by k order by s desc limit 1": "b 10:45:00",
		"select took from data where took > '1:00' order by took":            "1:30:00 10:00:00",
		"select k from data group by k having sum(took) > '2:00:00'":         "b",
		"sum(took * 40)":                     "!hours(took)",
		"select k from data where took > 60": "!holds times",
	})
	ask(t, "k,length|a,3:45|b,4:20", answers{"sum(length), avg(length)": "8:05 4:02.5"})
	ask(t, "k,took|a,59:30|b,1:02:10|c,1:05:00", answers{"sum(took)": `!"59:30" in B2`})
	ask(t, "k,start,end|a,9:00 AM,1:30 PM|b,10:00 PM,6:00 AM", answers{
		"select start from data order by start desc":                      "10:00 PM 9:00 AM",
		"select end - start, strftime('%H', end) from data where k = 'a'": "4:30:00 13",
		"sum(end - start)": "!next day", "sum(hours(end) - hours(start) + 24 * (end < start))": "12.5",
	})
	ask(t, "at,k|2025-10-26 02:45:00+02,a|2025-10-26 02:10:00+01,b|2025-10-26T00:30:00+02:00,c", answers{
		"select k from data order by at": "c a b", "max(at)": "2025-10-26 02:10:00+01:00", "select distinct date(at) from data": "2025-10-26",
		"select k from data where at > '2025-10-26 02:30'": "a", "select k from data where at > '2025-10-26T01:00:00Z'": "b",
	})
	ask(t, "date,n|20260105,1|20260220,20|20260221,300", answers{
		"select sum(n) from data where month(date) = 2": "320", "select date from data where date >= 20260221": "20260221",
	})
	ask(t, "id,n|20260105,1|20269999,2", answers{"max(id) + 1": "20270000", "month(id)": "!holds numbers"})
	ask(t, "日付,n|2026年1月5日,1|2026年12月1日,2|2026年2月1日,4", answers{"select n from data order by 日付": "1 4 2"})
}

func TestTextWithAnOrderOfItsOwnSortsByIt(t *testing.T) {
	ask(t, "month,n|Jan 2026,1|Feb 2026,2|Dec 2025,4", answers{
		"select month from data order by month": "Dec 2025 Jan 2026 Feb 2026", "select sum(n) from data where year(month) = 2026": "3",
		"select sum(n) from data where month >= '2026-02' or month = 'dec 2025'": "6", "select n from data where month like 'Jan%'": "1",
	})
	ask(t, "month,n|March,1|January,2|February,4", answers{"select n from data order by month": "2 4 1"})
	ask(t, "v,n|1.2.3,1|1.10.0,2|1.9.1,4", answers{"max(v)": "1.10.0"})
	ask(t, "weight,n|10 kg,1|9.5 kg,2|9.25 kg,4", answers{"select n from data order by weight": "4 2 1", "max(weight)": "!is not a number"})
	ask(t, "k,n|a,12345678901234567|b,1", answers{"sum(n)": "12345678901234568"})
}

func TestBlanksDropNoValue(t *testing.T) {
	ask(t, "m,debit,credit|1,500,|2,,1700|2,10,20|3,-,", answers{
		"sum(credit - debit)": "1210", "select sum(credit) - sum(debit) from data group by m": "-500 1710 0",
		"select c - d from (select sum(credit) c, sum(debit) d from data where m = 1)": "-500",
	})
	ask(t, "k,price,discount|a,10,0.5|b,20,|c,40,0.25", answers{
		"sum(price - discount)": "!coalesce(discount, 0)", "sum(price * (1 - discount))": "!discount is blank", "sum(price * (discount + 1))": "!discount is blank",
		"sum(price * (1 - coalesce(discount, 0)))": "55", "select sum(price - discount) from data where discount is not null": "49.25",
		"discount + 1": "1.5  1.25", "select k from data order by discount limit 1": "c", "price - lag(price) over (order by k)": " 10 20",
	})
	ask(t, "first,middle,status|Ann,B,paid|Bo,,|Cy,,late", answers{
		"first || '/' || middle": "Ann/B Bo/ Cy/", "select first from data where status != 'PAID'": "Bo Cy", "select first from data where status = ''": "Bo",
		"select first from data where status <> ''": "Ann Cy", "select first from data where status not in ('late') and status not like 'p%'": "Bo",
		"select count(*) from data where first not in (select middle from data)": "3",
	})
}

func TestCaseCountsOnlyInCodes(t *testing.T) {
	ask(t, "id,k|aB3x,North|Ab3X,north|q9Zk,NORTH", answers{"count(distinct id), count(distinct k)": "3 1", "select k from data where id = 'Ab3X'": "north"})
	ask(t, "a,b,c|PhD,iPhone15,sw1a|phd,iphone15,SW1A|MSc,iPhone15,sw1a", answers{"count(distinct a), count(distinct b), count(distinct c)": "2 1 1"})
}

func TestTextStaysCaseBlindThroughFunctionsAndPatterns(t *testing.T) {
	ask(t, "k,n|Müller,1|MÜLLER,2|O’Neil,4|,8", answers{
		"select sum(n) from data group by trim(k) order by 1": "3 4 8", "select sum(n) from data group by coalesce(k, '?') order by 1": "3 4 8",
		"select sum(n) from data where k like 'mü%' or k = 'o''neil'": "7",
	})
}

func TestSummariesAreLeftOutAndRowsAreNot(t *testing.T) {
	for file, want := range map[string]string{
		"k,n|Shell,100|Esso,200|Total,300|Aral,50":                                    "650",
		"k,n|Shell,100|Esso,200|Total,300|Aral,50|Total,650":                          "650",
		"k,n|Shell,100|Esso,200|Total,70":                                             "370",
		"k,city,n|Shell,Lyon,100|Total,Nice,40|Esso,Metz,200|Total,Lyon,340|BP,Pau,1": "681",
		"k,n|Rice,4|Noodles,8|Dim Sum,12":                                             "24",
		"k,n|Ann,4|Bo,8|Max,8":                                                        "20",
		"k,n|Good,10|Poor,4|Average,3":                                                "17",
		"k,n|a,100|b,200|c,601|Average,300.3":                                         "901",
		"k,n|a,1|b,2|c,6|Total,9|Average,3|Min,1|Max,6|Count,3":                       "9",
		"k,n|Total,7|a,1|b,2|c,4":                                                     "7",
		"k,n|a,1|b,2|Total,3|c,4|d,8|Total,12":                                        "15",
		"k,n|a,1|b,2|Total,3||c,4|d,8":                                                "15",
		"k,n|a,1|b,2|Total income,3|c,4|d,8|Total costs,12":                           "15",
		"r,k,n|N,a,1|N,b,2|N Total,,3|S,c,4|S Total,,4|Grand Total,,7":                "7",
		"d,k,n|2026-01-02,a,1|2026-01-03,b,2|Total,,9":                                "3",
		"d,k,n|2026-01-01,Opening balance,900|2026-01-02,New Balance,-80|,Closing balance as of 31 Jan 2026,820": "-80",
		"k,n|Balance b/f,900|Rent,-500|Pay,700|Balance c/f,1100":                                                 "200",
		"品目,n|米,1|茶,2|合計,3":                                                                                      "3",
		"k,n|a,100|b,200|Total,310":                                                                              "!may be a wrong total",
	} {
		ask(t, file, answers{"sum(n)": want})
	}
	ask(t, "k,n|a,1|b,2|Total,3||Source: us", answers{
		"select k, row_number, row_kind from data_all where row_kind != 'data'": "Total 4 summary Source: us 6 note", "select count(*) from T_ALL": "4",
	})
	ask(t, "k,n|a,100|b,200|Total,310", answers{"select sum(n) from data where k != 'Total'": "300", "select sum(n) from data_all where row_kind = 'data'": "300"})
}

func TestRowsInTheWrongShapeAreMendedOrNamed(t *testing.T) {
	ask(t, "name,city,n|Ada,Leeds,10|Cy, Jr,York,30|Di,Bath,40", answers{"select name, city from data where n = 30": "Cy, Jr York", "sum(n)": "80"})
	ask(t, "name,city,n|Ada,Leeds,10|Cy,York,1,200|Di,Bath,40", answers{
		"sum(n)": "!more in row 3", "select name from data where n > 100": "!row 3", "select sum(n) from data_all where row_kind = 'data'": "50",
		"select * from data limit 1": "Ada Leeds 10 ",
	})
	ask(t, "name,n,remark|Ada,10,x|Cy,Jr,30,|Di,40,y", answers{"sum(n)": "!row 3"})
	ask(t, "name,n|Ada,10,|Cy,30,", answers{"sum(n)": "40"})
	ask(t, "product,qty|tea,5|rye,7||Staff|region,people|north,300|south,400|Total,700", answers{"sum(qty)": "12", "select sum(people) from data_2": "700", "select count(*) from t_2_all": "3"})
	ask(t, "k,n|a,1|b,2||c,4||d,pending|e,8", answers{"count(*)": "5"})
}

func FuzzRewrite(f *testing.F) {
	for _, sql := range []string{
		"select k, sum(n) filter (where n > 1) over w from data window w as (order by d rows 1 preceding)", "select case when d > '2024-01-01' then -n end e from data order by e",
		"with recursive c(x) as (select 1 union all select x + 1 from c limit 3) select * from c left join (data) on x = n", "values (1, 2)",
		"select * from data a natural join data b where (a.n, a.k) in (select n, k from data) and exists (select 1)", "select t - t, cast(n as int) / 2, n not null from data",
	} {
		f.Add(sql)
	}
	db := open(f, &sheets{names: []string{"S"}, texts: []string{"k;n;d;t|a;$1.50;31/01/2024;1:30|b;;n/a;2:00|;3;01/02/2024;"}}, table.Hints{})
	db.timeLimit /= 100
	f.Fuzz(func(t *testing.T, sql string) {
		p, err := db.plan(t.Context(), sql, Options{AsWritten: true})
		if err != nil {
			return
		}
		if err := db.check(&plan{}, p.sql); err != nil {
			t.Fatalf("%s\nbecame %s\n%v", sql, p.sql, err)
		}
	})
}
