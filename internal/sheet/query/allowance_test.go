package query

import (
	"errors"
	"strings"
	"testing"
	"time"

	"alcove/internal/sheet/delimited"
	"alcove/internal/sheet/table"
)

func TestALargeTableIsAllowedMoreTime(t *testing.T) {
	for rows, want := range map[int]time.Duration{10: 10 * time.Second, 50_000: 11 * time.Second} {
		source, err := delimited.Open("a.csv", "a,b,c,d\n"+strings.Repeat("1,2,3,4\n", rows))
		if err != nil {
			t.Fatal(err)
		}
		db, err := Load(t.Context(), source, table.Hints{})
		if err != nil {
			t.Fatal(err)
		}
		if err := db.Prepare(t.Context(), "select count(a) from data", Options{}); err != nil || db.Allowance() != want {
			t.Errorf("%d rows are allowed %v, %v; want %v", rows, db.Allowance(), err, want)
		}
		db.Close()
	}
}

func TestReservedMemoryServesQueriesAndKeepsTheLimits(t *testing.T) {
	db := sheetOf(t, "n|1|2")
	db.memoryLimit = 64 << 20
	if err := errors.Join(db.Close(), db.open(t.Context())); err != nil {
		t.Fatal(err)
	}
	db.reserve(1 << 30)
	db.reserve(1 << 30)
	if _, got := run(t, db, "select sum(n) from data"); got != "3" || db.reserved != 32<<20 {
		t.Errorf("got %s, with %d bytes reserved", got, db.reserved)
	}
	refused(t, db, "select zeroblob(20000000)", "over 16 MB")
}
