package sqltext

import (
	"strings"
	"testing"
)

func FuzzTablesLieInOrderWithinTheStatement(f *testing.F) {
	for _, seed := range []string{
		`with x as (select * from 'a.csv' a) select * from x join read_csv('b.csv') on 1, sales/jan.csv -- from c`, `select * from (`, `select 1 from "it`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, sql string) {
		tokens, end := Split(sql), -1
		if strings.Join(tokens, "") != sql {
			t.Fatalf("%q was split into %q", sql, tokens)
		}
		for _, table := range Tables(tokens) {
			if table.First <= end || table.Last < table.First || table.Last >= len(tokens) {
				t.Fatalf("%q has the table %+v", sql, table)
			}
			end = table.Last
		}
	})
}
