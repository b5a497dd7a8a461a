package sqlservice

import (
	"context"
	"reflect"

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

// session is the files of a query, and the tables that have been read from them.
type session struct {
	sources []*service.Source
	db      *query.DB
	reading reading // that of db
}

// reading is all that decides which table a name stands for.
type reading struct {
	hints   sheetapi.Hints
	hasMain bool
	tables  []sheetapi.Named
}

func newSession(upload sheetapi.Upload) *session {
	s := &session{}
	for i, file := range upload.Files {
		s.sources = append(s.sources, &service.Source{File: file, Raw: upload.Contents[i]})
	}
	return s
}

func optionsOf(request sheetapi.Query) query.Options {
	return query.Options{MaxRows: request.Count, AsWritten: !request.Plain, Shown: request.Shown, Saving: request.Format != "", Coverage: request.Coverage}
}

func (s *session) prepare(ctx context.Context, question sheetapi.Question) (answer sheetapi.Answer, err error) {
	if err := s.connect(ctx, question); err != nil {
		return answer, err
	}
	err = s.db.Prepare(ctx, question.Query.SQL, optionsOf(question.Query))
	answer.Allowance = s.db.Allowance()
	return answer, err
}

func (s *session) run(ctx context.Context, question sheetapi.Question) (answer sheetapi.Answer, err error) {
	if err := s.connect(ctx, question); err != nil {
		return answer, err
	}
	request, reply := question.Query, &answer.Result
	options := optionsOf(request)
	if options.Saving {
		options.MaxRows = maxSavedRows
	}
	result, err := s.db.Run(ctx, request.SQL, options)
	if err != nil {
		return answer, err
	}
	if options.Saving && question.Sources.Masks != nil {
		result.Notes = append(result.Notes, service.KeepHeadings(s.sources, result.Columns, result.Rows)...)
	}
	reply.Columns, reply.Total, reply.Notes = result.Columns, result.Total, result.Notes
	rows := fitting(result.Rows[:min(len(result.Rows), request.Count)])
	if reply.Page = service.PageOf(rows, len(result.Columns)); request.Shown {
		reply.Page.Shown = shownRows(rows)
	}
	if request.Format != "" {
		err = write(result, request.Format, reply)
	}
	return answer, err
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

// connect keeps the tables that are loaded, unless the question would read them differently.
func (s *session) connect(ctx context.Context, question sheetapi.Question) (err error) {
	wanted := reading{question.Query.Hints, question.Sources.HasMain, question.Sources.Tables}
	if s.db != nil && reflect.DeepEqual(s.reading, wanted) {
		return nil
	}
	var main cell.Source
	if wanted.hasMain {
		if main, err = s.sources[0].Open(ctx); err != nil {
			return err
		}
	}
	var tables []query.Named
	for _, one := range wanted.tables {
		named := query.Named{Name: one.Name, Source: one.Source, Sheet: one.Sheet, Stacked: one.Stacked}
		for _, at := range one.Files {
			named.Files = append(named.Files, query.File{Name: s.sources[at].File.Name, Open: s.sources[at].Open})
		}
		tables = append(tables, named)
	}
	db, err := query.Load(ctx, main, table.Hints(wanted.hints), tables...)
	if err == nil {
		s.close()
		s.db, s.reading = db, wanted
	}
	return err
}

func (s *session) size() (size int) {
	for _, source := range s.sources {
		size += tableGrowth * len(source.Raw)
	}
	return size
}

func (s *session) close() {
	if s.db != nil {
		_ = s.db.Close() // it is in memory, and nothing was written to it
	}
}
