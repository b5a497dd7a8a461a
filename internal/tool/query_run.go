package tool

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"alcove/internal/platform/xslices"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/workspace/filetype"
	"alcove/internal/workspace/text/charset"
)

// QueryFile runs a query on one file, by its exact path, and gives the cells themselves.
func (e *Env) QueryFile(ctx context.Context, path string, request sheetapi.Query) (sheetapi.Result, error) {
	return e.askQuery(ctx, queryTables{files: []string{path}, hasMain: true}, "", request)
}

// query runs a call's SQL and fetches as much of the result as the request asks for.
func (e *Env) query(ctx context.Context, tables queryTables, args Args, request sheetapi.Query) (sheetapi.Result, error) {
	e.Sources = append(e.Sources, tables.files...)
	request.SQL = args.String("sql")
	request.Hints = sheetapi.Hints{Dates: strings.ToLower(args.String("dates")), Decimal: decimalMark(args.String("decimal"))}
	result, err := e.askQuery(ctx, tables, args.String("encoding"), request)
	if unread, ok := errors.AsType[*encodingError](err); ok && (args.String("encoding") == "" || len(tables.files) == 1) {
		unread.spell = func(label string) string { return e.callWithEncoding(args, label) }
	}
	for name, cause := range tables.unfound {
		if err != nil && strings.Contains(err.Error(), "no such table: "+name+"\n") {
			err = fmt.Errorf("%s\n%w", e.Masks.Screen("", cause.Error()), err)
		}
	}
	return result, err
}

func decimalMark(given string) string {
	switch strings.ToLower(given) {
	case "comma":
		return ","
	case "point", "dot", "period":
		return "."
	}
	return given
}

func (e *Env) askQuery(ctx context.Context, tables queryTables, label string, request sheetapi.Query) (sheetapi.Result, error) {
	files, err := e.openTables(ctx, tables)
	if err != nil {
		return sheetapi.Result{}, err
	}
	keep := e.applyEncoding(files, label)
	sources := sheetapi.Sources{Files: files, HasMain: tables.hasMain, Tables: tables.named, Masks: e.masksAtSource()}
	answer, err := sheetapi.AskQuery(ctx, e.Modules, sheetapi.Question{Sources: sources, Query: request})
	for _, file := range files {
		if errors.Is(err, sheetapi.ErrPassword) && strings.HasPrefix(err.Error(), file.Name+":") {
			err = passwordError(file.Name)
		}
	}
	if err != nil {
		return sheetapi.Result{}, err
	}
	for _, value := range answer.Saved {
		e.Masks.Remember(value)
	}
	if err := checkLosses(files, &answer, request.Format != "", label); err != nil {
		return sheetapi.Result{}, err
	}
	keep()
	return answer.Result, nil
}

// openTables refuses what is too large before it reads any.
func (e *Env) openTables(ctx context.Context, tables queryTables) (files []sheetapi.File, err error) {
	var size int64
	for _, path := range tables.files {
		if info, err := e.Files.Stat(ctx, path); err == nil && info.Size <= sheetapi.MaxFileSize { // OpenTable names the others
			size += info.Size
		}
	}
	if size > sheetapi.MaxFileSize {
		return nil, fmt.Errorf("the %d files of %s have %d MB, and one query reads at most %d MB. Give a narrower pattern",
			len(tables.files), tables.name(), size>>20, sheetapi.MaxFileSize>>20)
	}
	for _, path := range tables.files {
		file, err := e.OpenTable(ctx, path)
		if err != nil {
			return nil, err
		}
		file.Revealed = e.revealed(path)
		files = append(files, file)
	}
	return files, nil
}

// applyEncoding gives a call's encoding to the files that can be meant: of several, those that are not UTF-8 and that
// have not been read in another. It is remembered only if one file was meant.
func (e *Env) applyEncoding(files []sheetapi.File, label string) (keep func()) {
	var meant []*sheetapi.File
	for i := range files {
		raw, _ := files[i].Read() // OpenTable has read it
		isWorkbook := bytes.HasPrefix(raw, []byte("PK\x03\x04")) || bytes.HasPrefix(raw, []byte(filetype.Compound))
		if label != "" && (len(files) == 1 || !isWorkbook && !charset.IsMarked(raw) && (!utf8.Valid(raw) || bytes.IndexByte(raw, 0) >= 0)) {
			meant = append(meant, &files[i])
		}
	}
	for _, file := range meant {
		if len(meant) == 1 || file.Encoding == "" {
			file.Encoding = label
		}
	}
	return func() {
		if len(meant) == 1 {
			raw, _ := meant[0].Read()
			e.keepEncoding(meant[0].Hash, raw, label)
		}
	}
}

// checkLosses refuses a query of a file in the wrong encoding, in which even a sum can go wrong, as by a total row
// whose label is not known for one. It refuses to write letters that were not read, unless the call accepts that.
// Otherwise it notes how the files were read.
func checkLosses(files []sheetapi.File, answer *sheetapi.Answer, writes bool, label string) error {
	notes := &answer.Result.Notes
	var labelled []sheetapi.File
	for i, loss := range answer.Losses {
		switch {
		case loss != nil && (loss.Widespread || writes && loss.Forbids(label)):
			return &encodingError{path: files[i].Name, loss: loss}
		case loss != nil:
			*notes = slices.Insert(*notes, 0, fmt.Sprintf("%s %s", files[i].Name, loss))
		case files[i].Encoding != "":
			labelled = append(labelled, files[i])
		}
	}
	for len(labelled) > 0 {
		encoding := labelled[0].Encoding
		alike := func(file sheetapi.File) bool { return file.Encoding == encoding }
		names, verb := xslices.Map(xslices.Filter(labelled, alike), func(file sheetapi.File) string { return file.Name }), "were"
		if len(names) == 1 {
			verb = "was"
		}
		*notes, labelled = append(*notes, fmt.Sprintf("%s %s read in the encoding %s.", Some(names, namesRoom), verb, encoding)), slices.DeleteFunc(labelled, alike)
	}
	return nil
}
