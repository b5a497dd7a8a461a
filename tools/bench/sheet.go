package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"alcove/internal/sheet"
	"alcove/internal/sheet/sheettest"
	"alcove/tools/tab"
)

const sheetRows, lastRows = 50_000, 10

var sheetSuite = suite{cases: []string{"sheet"}, prepare: prepareSheets}

// An orderBook is the workbook that both sides work on, and the lines of CSV that it holds.
type orderBook struct {
	raw   []byte
	lines []string
}

func prepareSheets(o options) (string, func(string) ([]row, error), error) {
	orders, csv := makeOrders(sheetRows * o.scale)
	about := fmt.Sprintf("A workbook of %d rows by 10 columns, from the tool's call to its answer. Neither side has seen the file before.", len(orders))
	return about, func(string) (rows []row, err error) {
		for _, kind := range []string{"shared", "inline"} {
			parts := sheettest.Book{Inline: kind == "inline", Sheets: []sheettest.Sheet{{Name: "Orders", Rows: orders}}}.Parts()
			book := orderBook{sheettest.Zip(parts), strings.Split(strings.TrimSuffix(csv, "\n"), "\n")}
			inApp := func(dir string, work func(*visit) error) error { return o.inApp("sheet-"+kind, dir, work) }
			ours, errListed := book.time(true, "", inApp)
			unlisted, err := book.time(true, "closed/", inApp)
			if err := errors.Join(errListed, err); err != nil {
				return rows, err
			}
			theirs, err := book.time(false, "", func(dir string, work func(*visit) error) error {
				return inBrowser(tab.Options{Path: tab.BlankPath}, dir, work)
			})
			if err != nil {
				return rows, err
			}
			rows = append(rows, timeBeside(sheetWork[0]+", in a closed folder, "+kind+" strings", unlisted[0], "SheetJS", theirs[0], 0.5))
			for i, work := range sheetWork {
				rows = append(rows, timeBeside(work+", "+kind+" strings", ours[i], "SheetJS", theirs[i], 0.5))
			}
		}
		return rows, nil
	}, nil
}

var sheetWork = []string{"`read` the last rows, the visit's first workbook", "`read` the last rows of another", "Change one cell with `cells`"}

// time does sheetWork with Alcove or with SheetJS, each step on a file of its own. Once the page has listed a workbook it
// starts the sheet module, so files in a folder that is not open in the tree show the cost of that start.
func (b orderBook) time(alcove bool, folder string, browse func(dir string, work func(*visit) error) error) (times []float64, err error) {
	dir, err := os.MkdirTemp("", "bench-sheet")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	for _, name := range []string{"first.xlsx", "second.xlsx", "third.xlsx"} {
		if err := errors.Join(os.MkdirAll(filepath.Join(dir, folder), 0o700), os.WriteFile(filepath.Join(dir, folder, name), b.raw, 0o600)); err != nil {
			return nil, err
		}
	}
	err = browse(dir, func(v *visit) error {
		side := "sheetJS"
		if alcove {
			side = "run"
			if err := v.Eval("alcove.openFolder(folder)", nil); err != nil {
				return err
			}
		}
		call := func(tool string, args map[string]any) (string, error) {
			if err := v.settle(); err != nil {
				return "", err
			}
			result, err := v.drive(side, tool, args)
			times = append(times, result.Ms)
			return result.Text, err
		}
		for _, name := range []string{"first.xlsx", "second.xlsx"} {
			if text, err := call("read", map[string]any{"path": folder + name, "start": len(b.lines) - lastRows + 1}); err != nil || !b.endsIn(text, alcove) {
				return errors.Join(err, fmt.Errorf("%s read the wrong rows: %.500s", side, text))
			}
		}
		const column, value = 5, "4711"
		middle := len(b.lines) / 2
		text, err := call("cells", map[string]any{"path": folder + "third.xlsx", "at": fmt.Sprint("F", middle+1), "values": value})
		switch {
		case err != nil:
			return err
		case alcove:
			return b.checkChange(filepath.Join(dir, folder, "third.xlsx"), middle, column, value)
		case text != value:
			return fmt.Errorf("SheetJS wrote %q", text)
		}
		return nil
	})
	return times, err
}

func (b orderBook) endsIn(text string, numbered bool) bool {
	var want strings.Builder
	for row := len(b.lines) - lastRows; row < len(b.lines); row++ {
		if numbered {
			fmt.Fprint(&want, row+1, "\t")
		}
		want.WriteString(b.lines[row] + "\n")
	}
	return strings.HasSuffix(text+"\n", want.String())
}

// checkChange holds every cell of a changed file against what it should be.
func (b orderBook) checkChange(path string, row, column int, value string) error {
	raw, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	source, err := sheet.Open(context.Background(), path, raw, sheet.Options{})
	if err != nil {
		return err
	}
	csv, _, err := sheet.CSV(context.Background(), source, 0, sheet.CSVOptions{})
	want, cells := slices.Clone(b.lines), strings.Split(b.lines[row], ",")
	cells[column] = value
	if want[row] = strings.Join(cells, ","); err == nil && string(csv) != strings.Join(want, "\n")+"\n" {
		err = errors.New("cells left the wrong values in the file")
	}
	return err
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
