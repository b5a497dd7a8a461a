package query

import (
	"strings"
	"testing"

	"alcove/internal/sheet/table"
)

func sheetOf(t *testing.T, text string) *DB {
	t.Helper()
	return open(t, &sheets{names: []string{"S"}, texts: []string{text}}, table.Hints{})
}

const visits = "at;n;weight;serial|2024-01-30;1;5 kg;45321|2024-01-31;2;1,200 kg;45322|2024-01-31 10:00;4;7 kg;45322|2024-02-01;8;1 kg;45323"

func TestComparisonsMeanWhatTheySay(t *testing.T) {
	db := sheetOf(t, visits)
	for condition, want := range map[string]string{
		"at between '2024-01-01' and '2024-01-31'": "7", "at not between '2024-01-01' and '2024-01-31'": "8",
		"at<='2024-01-31'": "7", "data.at > '2024-01-31'": "8", "at < '2024-01-31'": "1", "at >= '2024-02'": "8",
		"at='2024-01-31' and n > 0": "6", "at<>'2024-01-31'": "9", "at in ('2024-01-30', '2024-01-31')": "7",
		"at >= '2024-01-31 00:00:00'": "14", "at = '2024-01-31T10:00'": "4", "at like '2024-01%'": "7",
		"strftime('%Y', at) = 2024": "15", "strftime('%m', at) in (2, 3)": "8", "strftime('%m', at) = '1'": "7",
		"strftime('%Y-%m', at) = '2024-02'": "8", "month(at) = '02'": "8", "1 having sum(n) > '5'": "15",
		"date('1899-12-30', serial || ' days') = '2024-01-31'": "6",
	} {
		if _, got := run(t, db, "select sum(n) from data where "+condition); got != want {
			t.Errorf("%s: got %q, want %s", condition, got, want)
		}
	}
	if _, got := run(t, db, "select count(*) from (select year(at) as at from data) where at = 2024"); got != "4" {
		t.Errorf("an alias gave %s", got)
	}
}

func TestMismatchedTypesAreNeverSilent(t *testing.T) {
	db := sheetOf(t, visits)
	for _, condition := range []string{"at > '31/01/2024'", "at >= 2024-02-01", "at = '2024-01'", "at < '2024-2-1'"} {
		refused(t, db, "select n from data where "+condition, "whole date in quotes")
	}
	refused(t, db, "select max(at) - min(at) from data", "julianday")
	refused(t, db, "select n from data where serial >= '2024-02-01'", "day numbers")
	refused(t, db, "select sum(weight) from data", `"5 kg" in C2 is not a number`)
}

func TestTheEndOfACaseIsNoColumn(t *testing.T) {
	db := sheetOf(t, "end;n|2024-01-30;1|2024-02-01;2")
	if _, got := run(t, db, `select case when "end" > '2024-01-31' then n else 0 end + 1 from data`); got != "1 3" {
		t.Errorf("got %s", got)
	}
}

func TestTextsThatReadTheSameAreOneGroup(t *testing.T) {
	db := sheetOf(t, "k;n|Zoë Li;1|Zoe\u0308 Li;2|Zoë\u00a0Li;4|Ｚoë Li;8|Zoe Li;16")
	if _, got := run(t, db, "select sum(n) from data group by k order by 1"); got != "15 16" {
		t.Errorf("got %s", got)
	}
}

func TestSelectAllShowsAmbiguousCellsAsWritten(t *testing.T) {
	db := sheetOf(t, "k;n;d|a;1.200;01/02/2024|b;2.500;03/04/2024")
	result, got := run(t, db, "select * from data where k in ('a', 'b') order by k limit 1")
	if got != "a 1.200 01/02/2024" || len(result.Notes) != 2 || !strings.Contains(result.Notes[0], `"1.200" in B2`) {
		t.Errorf("got %s with %q", got, result.Notes)
	}
	refused(t, db, "with x(a, b, c) as (select * from data) select sum(b) from x", "is ambiguous")
}
