package query

import (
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
