package guide

import (
	"fmt"
	"testing"
)

var statements = map[string]string{
	`UPDATE "my t" SET a = 'x, y = z', b c = b c + 2 WHERE d = 'O''Neil AND Co' AND e IN ('f', 2) OR g LIKE '%h%';`: `{UPDATE "my t" [[{a 'x, y = z'} {b c b c + 2}]] [[{d [O'Neil AND Co] false} {e [f 2] false}] [{g [%h%] true}]]}`,
	`delete from t where a = 'l\'eau' and b IS NULL`:                                                                `{DELETE t [[]] [[{a [l'eau] false} {b [] false}]]}`,
	"INSERT INTO t (a, b) VALUES ('x (y)', 1),\n('', 2)":                                                            `{INSERT t [[{a 'x (y)'} {b 1}] [{a ''} {b 2}]] []}`,
	"INSERT INTO t (a, b) VALUES (1)":                                                                               "",
	"DELETE FROM t WHERE a <= 5":                                                                                    "",
	"DELETE FROM t WHERE a != 'x'":                                                                                  "",
	"DELETE FROM t WHERE a NOT IN ('x')":                                                                            "",
	"DELETE FROM t WHERE a IS NOT NULL":                                                                             "",
	"DELETE FROM t WHERE a = (SELECT MAX(a) FROM t)":                                                                "",
	"DELETE FROM t ORDER BY a LIMIT 1":                                                                              "",
	"DELETE FROM t WHERE(a = 1)":                                                                                    "",
	"DROP TABLE t":                                                                                                  "",
}

func TestAStatementIsReadWholeOrNotAtAll(t *testing.T) {
	for sql, want := range statements {
		if got, known := readStatement(sql); known != (want != "") || known && fmt.Sprint(got) != want {
			t.Errorf("%s gives %v, %v", sql, got, known)
		}
	}
}

func FuzzReadStatement(f *testing.F) {
	for sql := range statements {
		f.Add(sql)
	}
	f.Fuzz(func(t *testing.T, sql string) {
		if got, known := readStatement(sql); known && len(got.sets) == 0 {
			t.Errorf("%q gives %v", sql, got)
		}
	})
}
