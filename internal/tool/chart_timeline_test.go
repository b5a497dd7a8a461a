package tool

import (
	"strings"
	"testing"

	"alcove/internal/sheet/sheetapi"
)

func TestPeriodsWithoutRowsStayOpen(t *testing.T) {
	for _, one := range []struct{ kind, labels, want string }{
		{"line", "2024-11,2025-02", "2024-11,(2024-12),(2025-01),2025-02"},
		{"bar", ",2025-01,2025-03,soon", "2025-01,(2025-02),2025-03,,soon"},
		{"bar", "2025-03,2025-01", "2025-03,(2025-02),2025-01"},
		{"line", "2025-04,2025-01,2025-02", "2025-01,2025-02,(2025-03),2025-04"},
		{"bar", "2021,2023", "2021,(2022),2023"},
		{"bar", "2024-Q3,2025-Q1", "2024-Q3,(2024-Q4),2025-Q1"},
		{"bar", "01,02,04", "01,02,(03),04"},
		{"bar", "Jan,Mar,May", "Jan,(Feb),Mar,(Apr),May"},
		{"line", "2024-02-28,2024-03-01", "2024-02-28,(2024-02-29),2024-03-01"},
		{"line", "2024-01-01,2024-03-01", "2024-01-01,(2024-02-01),2024-03-01"},
		{"line", "2023-12-31,2024-03-31", "2023-12-31,(2024-01-31),(2024-02-29),2024-03-31"},
		{"line", "2024-01-08,2024-01-15,2024-01-29", "2024-01-08,2024-01-15,(2024-01-22),2024-01-29"},
		{"line", "2024-01-08 23:00,2024-01-09 01:00", "2024-01-08 23:00,(2024-01-09 00:00),2024-01-09 01:00"},
		{"line", "2024-01-08,2024-01-08,2024-01-10", "2024-01-08,2024-01-08,(2024-01-09),2024-01-10"},
		// A ranking, a year that starts in autumn, codes and names are left as they are.
		{"bar", "2025-04,2025-01,2025-09", "2025-04,2025-01,2025-09"},
		{"line", "Oct,Dec,Feb", "Oct,Dec,Feb"},
		{"bar", "1010,1020,4711", "1010,1020,4711"},
		{"bar", "April,June,Ann,Bob", "April,June,Ann,Bob"},
		{"line", "2024-01-08 09:00,2024-01-08 09:30,2024-01-08 11:00", "2024-01-08 09:00,2024-01-08 09:30,2024-01-08 11:00"},
		{"bar", "10,12", "10,12"},
		{"line", "0224-01-02,2024-01-02,2024-01-03", "mistyped date"},
	} {
		reply := sheetapi.Result{Columns: []string{"when", "sum"}}
		for label := range strings.SplitSeq(one.labels, ",") {
			reply.Page.Rows, reply.Page.Kinds = append(reply.Page.Rows, []string{label, "1"}), append(reply.Page.Kinds, "tn")
		}
		_, _, err := spreadOverTime(one.kind, &reply)
		var labels []string
		for i, row := range reply.Page.Rows {
			if reply.Page.Kinds[i][1] == sheetapi.KindEmpty {
				row[0] = "(" + row[0] + ")"
			}
			labels = append(labels, row[0])
		}
		if got := strings.Join(labels, ","); err == nil && got != one.want || err != nil && !strings.Contains(err.Error(), one.want) {
			t.Errorf("a %s of %s gave %s, %v", one.kind, one.labels, got, err)
		}
	}
}
