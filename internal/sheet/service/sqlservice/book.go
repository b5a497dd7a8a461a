// Package sqlservice is the SQL module: it runs queries, and writes their results.
package sqlservice

import (
	"context"
	"time"

	"alcove/internal/module"
	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/query"
	"alcove/internal/sheet/service"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/sheet/table"
)

const (
	// tableGrowth is about how many times its file's size a compressed workbook takes, once it is in SQLite.
	tableGrowth = 8
	// maxSavedRows leaves a sheet room for the header.
	maxSavedRows = cell.MaxRows - 1
)

// Module holds no file yet.
func Module() module.Server {
	books := &service.Service[*book]{Open: func(source cell.Source, size int) *book { return &book{source: source, fileSize: size} }}
	return module.Server{
		books.HandleLoad(sheetapi.SQLModule),
		service.Handle(books, sheetapi.Prepare, (*book).prepare),
		service.Handle(books, sheetapi.RunQuery, (*book).run),
	}
}

type book struct {
	source   cell.Source
	fileSize int
	db       *query.DB
	hints    sheetapi.Hints // those of db
}

func optionsOf(request sheetapi.Query) query.Options {
	return query.Options{MaxRows: request.Count, AsWritten: !request.Plain, Saving: request.Format != "", Coverage: request.Coverage}
}

func (b *book) prepare(ctx context.Context, request sheetapi.Query) (time.Duration, error) {
	if err := b.connect(ctx, request.Hints); err != nil {
		return 0, err
	}
	err := b.db.Prepare(ctx, request.SQL, optionsOf(request))
	return b.db.Allowance(), err
}

func (b *book) run(ctx context.Context, request sheetapi.Query) (sheetapi.Result, error) {
	if err := b.connect(ctx, request.Hints); err != nil {
		return sheetapi.Result{}, err
	}
	options := optionsOf(request)
	if options.Saving {
		options.MaxRows = maxSavedRows
	}
	result, err := b.db.Run(ctx, request.SQL, options)
	if err != nil {
		return sheetapi.Result{}, err
	}
	reply := sheetapi.Result{Columns: result.Columns, Total: result.Total, Notes: result.Notes}
	reply.Page = service.PageOf(fitting(result.Rows[:min(len(result.Rows), request.Count)]), len(result.Columns))
	if request.Format != "" {
		reply.Body, err = write(result, request.Format)
	}
	return reply, err
}

// fitting stops after the row that passes sheetapi.MaxPageBytes, since the core would only throw the rest away.
func fitting(rows [][]cell.Cell) [][]cell.Cell {
	size := 0
	for i, row := range rows {
		for _, one := range row {
			size += len(one.Text) + 1
		}
		if size > sheetapi.MaxPageBytes {
			return rows[:i+1]
		}
	}
	return rows
}

// connect keeps the tables that are loaded, unless other hints would read them differently.
func (b *book) connect(ctx context.Context, hints sheetapi.Hints) (err error) {
	if b.db != nil && b.hints == hints {
		return nil
	}
	db, err := query.Load(ctx, b.source, table.Hints(hints))
	if err == nil {
		b.Close()
		b.db, b.hints = db, hints
	}
	return err
}

func (b *book) Size() int { return tableGrowth * b.fileSize }

func (b *book) Close() {
	if b.db != nil {
		_ = b.db.Close() // it is in memory, and nothing was written to it
	}
}
