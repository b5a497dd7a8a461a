package main

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"alcove/internal/sheet/sheettest"
	"alcove/tools/tab"
)

const sheetRows, conversions = 50_000, 4

var sheetSuite = suite{cases: []string{"sheet"}, prepare: prepareSheets}

func prepareSheets(o options) (string, func(string) ([]row, error), error) {
	orders, csv := makeOrders(sheetRows * o.scale)
	digest := fmt.Sprintf("%x", sha256.Sum256([]byte(csv)))
	about := fmt.Sprintf("A workbook of %d rows by 10 columns, from bytes to CSV. Loading the code is not counted.", len(orders))
	return about, func(string) (rows []row, err error) {
		for _, kind := range []string{"shared", "inline"} {
			book := sheettest.Book{Inline: kind == "inline", Sheets: []sheettest.Sheet{{Name: "Orders", Rows: orders}}}
			raw := sheettest.Zip(book.Parts())
			ours, err := timeConversions("alcove", raw, digest)
			if err != nil {
				return rows, err
			}
			theirs, err := timeConversions("sheetJS", raw, digest)
			if err != nil {
				return rows, err
			}
			work := "Convert xlsx with " + kind + " strings, "
			rows = append(rows, timeBeside(work+"first time", ours[0], "SheetJS", theirs[0], 0.5),
				timeBeside(work+"later", median(ours[1:]), "SheetJS", median(theirs[1:]), 0.5))
		}
		return rows, nil
	}, nil
}

// makeOrders gives rows, and the CSV that both sides must make of them.
func makeOrders(count int) (rows [][]any, csv string) {
	random := rand.New(rand.NewPCG(1, 2))
	regions := []string{"north", "south", "east", "west", "Zürich"}
	var text strings.Builder
	for i := range count {
		day := time.Date(2020, 1, 1+random.IntN(1500), 0, 0, 0, 0, time.UTC)
		values := []any{
			i + 1, day, regions[random.IntN(len(regions))], fmt.Sprint("Customer ", random.IntN(5000)),
			fmt.Sprint("SKU-", random.IntN(800)), 1 + random.IntN(40), float64(random.IntN(1e5)) / 100,
			float64(random.IntN(1e7)) / 100, float64(random.IntN(30)) / 100, fmt.Sprintf("Order note %x", random.Uint32()),
		}
		rows = append(rows, values)
		fmt.Fprintf(&text, "%v,%s", values[0], day.Format(time.DateOnly))
		for _, value := range values[2:] {
			fmt.Fprintf(&text, ",%v", value)
		}
		text.WriteByte('\n')
	}
	return rows, text.String()
}

// timeConversions runs one side of web/sheets.js several times, in a browser of its own.
func timeConversions(side string, raw []byte, digest string) (times []float64, err error) {
	dir, err := os.MkdirTemp("", "bench-sheet")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := os.WriteFile(filepath.Join(dir, "orders.xlsx"), raw, 0o600); err != nil {
		return nil, err
	}
	err = inBrowser(tab.Options{Path: tab.BlankPath}, dir, func(v *visit) error {
		for range conversions {
			var result timed
			if err := v.Eval(fmt.Sprintf(`import("/web/sheets.js").then((sheets) => sheets.convert(%q))`, side), &result); err != nil {
				return err
			}
			if result.Text != digest {
				return fmt.Errorf("%s made the wrong CSV", side)
			}
			times = append(times, result.Ms)
		}
		return nil
	})
	return times, err
}
