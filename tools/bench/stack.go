package main

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"alcove/internal/sheet/sheettest"
)

const (
	stackedBooks = 12
	stackLimit   = 1000 // megabytes
)

var stackSuite = suite{cases: []string{"stack"}, prepare: prepareStack}

var orderHeadings = []any{"id", "day", "region", "customer", "sku", "quantity", "price", "amount", "discount", "note"}

// orderTotals are the orders and the cents of each group.
type orderTotals map[string][2]int

func (t orderTotals) add(group string, amount float64) {
	t[group] = [2]int{t[group][0] + 1, t[group][1] + int(math.Round(amount*100))}
}

// query gives the SQL that groups by a column, and the rows that it must answer with.
func (t orderTotals) query(column string) (sql, want string) {
	for _, group := range slices.Sorted(maps.Keys(t)) {
		want += fmt.Sprintf("\n%s,%d,%d", group, t[group][0], t[group][1])
	}
	return "select " + column + ", count(*), round(sum(amount) * 100) from 'sales/*.xlsx' group by 1 order by 1 collate binary", want
}

func prepareStack(o options) (string, func(string) ([]row, error), error) {
	count := sheetRows * o.scale
	orders, _ := makeOrders(stackedBooks * count)
	books, totals := map[string][]byte{}, map[string]orderTotals{"region": {}, "filename": {}}
	for rows := range slices.Chunk(orders, count) {
		name := fmt.Sprintf("sales/%02d.xlsx", len(books)+1)
		books[name] = sheettest.XLSX(sheettest.Sheet{Name: "Orders", Rows: slices.Concat([][]any{orderHeadings}, rows)})
		for _, order := range rows {
			totals["region"].add(order[2].(string), order[7].(float64))
			totals["filename"].add(name, order[7].(float64))
		}
	}
	about := fmt.Sprintf("%d workbooks of %d rows by 10 columns, stacked and grouped by `query`.", stackedBooks, count)
	return about, func(string) ([]row, error) { return o.measureStack(books, totals) }, nil
}

func (o options) measureStack(books map[string][]byte, totals map[string]orderTotals) (rows []row, err error) {
	dir, err := os.MkdirTemp("", "bench-stack")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	err = os.Mkdir(filepath.Join(dir, "sales"), 0o700)
	for name, raw := range books {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), raw, 0o600))
	}
	if err != nil {
		return nil, err
	}
	err = o.inApp("stack", dir, func(v *visit) error {
		group := func(work, function, column string) error {
			sql, want := totals[column].query(column)
			result, err := v.drive(function, "query", map[string]string{"sql": sql})
			if err == nil && !strings.Contains(result.Text+"\n", want+"\n") {
				err = fmt.Errorf("%s gave %s\nand not%s", sql, result.Text, want)
			}
			rows = append(rows, row{work: work, ours: result.Ms, unit: milliseconds})
			return err
		}
		memory, err := o.watchMemory(v, "stacking", stackLimit, func() error {
			if err := group("Stack and group, from opening the folder", "openAndRun", "region"); err != nil {
				return err
			}
			return group("Group them another way", "run", "filename")
		})
		rows = append(rows, memory...)
		return err
	})
	return rows, err
}
