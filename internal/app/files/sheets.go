package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"alcove/internal/app/projects"
	"alcove/internal/module"
	"alcove/internal/platform/rpc"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/tool"
	"alcove/internal/workspace"
)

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
	Version    string           `json:"version"`
	// ReadOnly says why the cells cannot be changed.
	ReadOnly string `json:"readOnly,omitempty"`
}

// UnreadableText is the first line that did not decode, and an encoding to try.
type UnreadableText struct {
	Line   int    `json:"line"`
	Likely string `json:"likely"`
}

func openSheets(ctx context.Context, p *projects.Project, request SheetParams) (OpenedWorkbook, error) {
	file, err := sheetFile(ctx, p, request.Path, false)
	if err != nil {
		return OpenedWorkbook{}, err
	}
	file.Password = cmp.Or(request.Password, file.Password)
	file.Encoding = cmp.Or(request.Encoding, file.Encoding)
	reply, err := askSheets(ctx, p, sheetapi.Measure, file, module.None{})
	if err == nil && request.Password != "" {
		p.Sheets.Passwords.Keep(file.Name, request.Password)
	}
	if err == nil && request.Encoding != "" {
		p.Sheets.Encodings.Keep(file.Hash, request.Encoding)
	}
	book := OpenedWorkbook{Sheets: reply.Value.Sheets, Notes: append([]string{}, reply.Value.Notes...), Encoding: file.Encoding}
	book.Version, book.ReadOnly = file.Hash, whyReadOnly(file)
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

func sheetRows(ctx context.Context, p *projects.Project, request RowsParams) (sheetapi.Page, error) {
	if request.Start < 0 || request.Count < 0 || request.Count > sheetapi.MaxPageRows {
		return sheetapi.Page{}, fmt.Errorf("start counts from 0, and count is at most %d", sheetapi.MaxPageRows)
	}
	file, err := sheetFile(ctx, p, request.Path, true)
	if err != nil {
		return sheetapi.Page{}, err
	}
	reply, err := askSheets(ctx, p, sheetapi.ReadRows, file, sheetapi.Range{Sheet: request.Sheet, Start: request.Start, Count: request.Count, Details: true})
	return reply.Value.Page, err
}

func askSheets[Args, Value any](ctx context.Context, p *projects.Project, f sheetapi.Func[Args, Value], file sheetapi.File, args Args) (sheetapi.Reply[Value], error) {
	env := p.Env()
	env.Masks = nil // the grid is the user's own view of the file
	reply, err := tool.AskTables(ctx, env, f, file, args)
	if errors.Is(err, sheetapi.ErrPassword) {
		err = rpc.Failure("password", err.Error())
	}
	return reply, err
}

// sheetFile reads a file. With trustTime, one that has the size and time of its last reading is read only if needed.
func sheetFile(ctx context.Context, p *projects.Project, typed string, trustTime bool) (sheetapi.File, error) {
	path, info, err := locate(ctx, p, typed)
	if err != nil {
		return sheetapi.File{}, err
	}
	cached, _ := p.Sheets.Opened.Load(path)
	last, known := cached.(openedSheet)
	if trustTime && known && last.info.Size == info.Size && last.info.ModTime.Equal(info.ModTime) {
		read := func() ([]byte, error) { return reread(ctx, p, path, last.hash) }
		return sheetapi.File{Name: path, Hash: last.hash, Password: p.Sheets.Passwords.For(path), Encoding: p.Sheets.Encodings.For(last.hash), Read: read}, nil
	}
	file, err := p.Env().OpenTable(ctx, path)
	if err == nil {
		p.Sheets.Opened.Store(path, openedSheet{info, file.Hash})
	}
	return file, err
}

// reread keeps other bytes from reaching a module under an old hash.
func reread(ctx context.Context, p *projects.Project, path, hash string) ([]byte, error) {
	file, err := sheetFile(ctx, p, path, false)
	if err != nil {
		return nil, err
	}
	if file.Hash != hash {
		return nil, about(path, errors.New("it has changed; open it again"))
	}
	return file.Read()
}
