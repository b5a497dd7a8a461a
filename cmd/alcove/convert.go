package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/term"

	"alcove/internal/sheet"
	"alcove/internal/sheet/cell"
)

// maxConverted is the most text that a sheet may hold, and above what the tools take.
const maxConverted = cell.MaxText

// convertCommand prints one sheet as CSV, and nothing at all if the sheet is damaged.
func convertCommand(ctx context.Context, args []string) error {
	flags, dir := newFlags("convert")
	var options sheet.CSVOptions
	name := flags.String("sheet", "", "the sheet's `name` (default: the first visible one that has values)")
	flags.BoolVar(&options.KeepFormulas, "keep-formulas", false, "put no apostrophe before text that a spreadsheet would run as a formula")
	encoding := flags.String("encoding", "", "the `name` of a text file's encoding, such as windows-1252 or shift_jis (default: UTF-8)")
	rest, err := parse(flags, args)
	if err != nil {
		return err
	}
	if len(rest) != 1 {
		return usageError{errors.New("convert takes one file, as in: alcove convert sales.xlsx --sheet Orders")}
	}
	source, err := openWorkbook(ctx, *dir, rest[0], *encoding)
	if err != nil {
		return err
	}
	sheets := source.Sheets()
	candidates := candidateSheets(sheets, *name)
	if len(candidates) == 0 {
		return fmt.Errorf("%s has no sheet %q; it has %s", rest[0], *name, sheetList(sheets))
	}
	var data []byte
	for _, index := range candidates {
		var notes []string
		if data, notes, err = sheet.CSV(ctx, source, index, options); err != nil {
			return err
		}
		if len(data) > 0 && *name == "" && len(sheets) > 1 {
			notes = append(notes, fmt.Sprintf("This is the sheet %s. For another, pass --sheet with one of %s.",
				sheetList(sheets[index:index+1]), sheetList(slices.Concat(sheets[:index], sheets[index+1:]))))
		}
		for _, note := range notes {
			fmt.Fprintln(os.Stderr, printable(rest[0]+": "+note))
		}
		if len(data) > 0 {
			return printCSV(data)
		}
	}
	if *name != "" {
		sheets = sheets[candidates[0]:][:1]
	}
	fmt.Fprintln(os.Stderr, printable(rest[0]+": There are no values in "+sheetList(sheets)+"."))
	return nil
}

func openWorkbook(ctx context.Context, dir, file, encoding string) (cell.Source, error) {
	path := file
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	raw, err := readWithinLimit(path)
	if err != nil {
		return nil, err
	}
	source, err := sheet.Open(ctx, file, raw, sheet.Options{Password: os.Getenv("ALCOVE_PASSWORD"), Encoding: encoding})
	if errors.Is(err, sheet.ErrPassword) {
		err = fmt.Errorf("%w (the password comes from $ALCOVE_PASSWORD)", err)
	}
	if err != nil {
		return nil, err
	}
	switch loss := cell.LossOf(source); {
	case loss.Forbids(encoding):
		return nil, fmt.Errorf("%s %s %s", file, loss, loss.Advice(func(label string) string { return "--encoding " + label }))
	case loss != nil:
		fmt.Fprintln(os.Stderr, printable(file+" "+loss.String()))
	}
	return source, nil
}

// readWithinLimit goes by the size first, and stops at the limit where there is none to go by, as in a pipe.
func readWithinLimit(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	var raw bytes.Buffer
	if info.Size() <= maxConverted {
		raw.Grow(int(info.Size()) + bytes.MinRead)
		if _, err := raw.ReadFrom(io.LimitReader(file, maxConverted+1)); err != nil || raw.Len() <= maxConverted {
			return raw.Bytes(), err
		}
	}
	return nil, fmt.Errorf("%s is too large: the limit is %d MB. Split it into smaller files", path, maxConverted>>20)
}

// candidateSheets gives the sheet of that name, or for "" all of them with the visible ones first.
func candidateSheets(sheets []cell.Sheet, name string) []int {
	var first, second []int
	for i, s := range sheets {
		switch {
		case s.Name == name, name == "" && !s.Hidden:
			first = append(first, i)
		case name == "" || strings.EqualFold(strings.TrimSpace(s.Name), strings.TrimSpace(name)):
			second = append(second, i)
		}
	}
	all := slices.Concat(first, second)
	if name != "" {
		return all[:min(1, len(all))]
	}
	return all
}

func sheetList(sheets []cell.Sheet) string {
	names := make([]string, len(sheets))
	for i, s := range sheets {
		if names[i] = strconv.Quote(s.Name); s.Hidden {
			names[i] += " (hidden)"
		}
	}
	return strings.Join(names, ", ")
}

// printCSV keeps a cell's control characters from a terminal, and gives a file or pipe every byte.
func printCSV(data []byte) error {
	if term.IsTerminal(int(os.Stdout.Fd())) {
		data = []byte(printable(string(data)))
	}
	_, err := os.Stdout.Write(data)
	return err
}
