package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"alcove/internal/module"
	"alcove/internal/platform/rpc"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/tool"
	"alcove/internal/workspace"
)

// sheets is what a project keeps of spreadsheets, in memory only.
type sheets struct {
	passwords tool.Passwords
	encodings tool.Encodings

	mu sync.Mutex
	// opened spares the grid reading and hashing the whole file for each page.
	opened map[string]openedSheet
}

type openedSheet struct {
	info workspace.Info
	hash string
}

// SheetParams names a spreadsheet, and what it takes to read it.
type SheetParams struct {
	InProject
	Path     string `json:"path"`
	Password string `json:"password,omitempty"`
	Encoding string `json:"encoding,omitempty"`
}

// OpenedWorkbook is what the grid needs before it asks for rows.
type OpenedWorkbook struct {
	Sheets     []sheetapi.Sheet `json:"sheets"`
	Notes      []string         `json:"notes"`
	Encoding   string           `json:"encoding"`
	Unreadable *UnreadableText  `json:"unreadable,omitempty"`
}

// UnreadableText is the first line that did not decode, and an encoding to try.
type UnreadableText struct {
	Line   int    `json:"line"`
	Likely string `json:"likely"`
}

func openSheets(ctx context.Context, p *project, request SheetParams) (OpenedWorkbook, error) {
	file, err := p.sheetFile(ctx, request.Path, false)
	if err != nil {
		return OpenedWorkbook{}, err
	}
	file.Password = cmp.Or(request.Password, file.Password)
	file.Encoding = cmp.Or(request.Encoding, file.Encoding)
	reply, err := askSheets(ctx, p, sheetapi.Measure, file, module.None{})
	if err == nil && request.Password != "" {
		p.sheets.passwords.Keep(file.Name, request.Password)
	}
	if err == nil && request.Encoding != "" {
		p.sheets.encodings.Keep(file.Hash, request.Encoding)
	}
	book := OpenedWorkbook{Sheets: reply.Value.Sheets, Notes: append([]string{}, reply.Value.Notes...), Encoding: file.Encoding}
	if reply.Loss != nil {
		book.Unreadable = &UnreadableText{reply.Loss.Line, reply.Loss.Likely}
	}
	return book, err
}

// RowsParams asks for rows of one sheet. Both count from 0.
type RowsParams struct {
	InProject
	Path  string `json:"path"`
	Sheet int    `json:"sheet"`
	Start int    `json:"start"`
	Count int    `json:"count"`
}

func sheetRows(ctx context.Context, p *project, request RowsParams) (sheetapi.Page, error) {
	if request.Start < 0 || request.Count < 0 || request.Count > sheetapi.MaxPageRows {
		return sheetapi.Page{}, fmt.Errorf("start counts from 0, and count is at most %d", sheetapi.MaxPageRows)
	}
	file, err := p.sheetFile(ctx, request.Path, true)
	if err != nil {
		return sheetapi.Page{}, err
	}
	reply, err := askSheets(ctx, p, sheetapi.ReadRows, file, sheetapi.Range{Sheet: request.Sheet, Start: request.Start, Count: request.Count})
	return reply.Value.Page, err
}

func askSheets[Args, Value any](ctx context.Context, p *project, f sheetapi.Func[Args, Value], file sheetapi.File, args Args) (sheetapi.Reply[Value], error) {
	env := p.env()
	env.Masks = nil // the grid is the user's own view of the file
	reply, err := tool.AskTables(ctx, env, f, file, args)
	if errors.Is(err, sheetapi.ErrPassword) {
		err = rpc.Failure("password", err.Error())
	}
	return reply, err
}

// sheetFile reads a file. With trustTime, one that has the size and time of its last reading is read only if needed.
func (p *project) sheetFile(ctx context.Context, typed string, trustTime bool) (sheetapi.File, error) {
	path, info, err := p.locate(ctx, typed)
	if err != nil {
		return sheetapi.File{}, err
	}
	p.sheets.mu.Lock()
	last, known := p.sheets.opened[path]
	p.sheets.mu.Unlock()
	if trustTime && known && last.info.Size == info.Size && last.info.ModTime.Equal(info.ModTime) {
		read := func() ([]byte, error) { return p.reread(ctx, path, last.hash) }
		return sheetapi.File{Name: path, Hash: last.hash, Password: p.sheets.passwords.For(path), Encoding: p.sheets.encodings.For(last.hash), Read: read}, nil
	}
	file, err := p.env().OpenTable(ctx, path)
	if err == nil {
		p.sheets.mu.Lock()
		defer p.sheets.mu.Unlock()
		p.sheets.opened[path] = openedSheet{info, file.Hash}
	}
	return file, err
}

// reread keeps other bytes from reaching a module under an old hash.
func (p *project) reread(ctx context.Context, path, hash string) ([]byte, error) {
	file, err := p.sheetFile(ctx, path, false)
	if err != nil {
		return nil, err
	}
	if file.Hash != hash {
		return nil, about(path, errors.New("it has changed; open it again"))
	}
	return file.Read()
}
