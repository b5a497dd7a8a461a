package tool

import (
	"context"
	"errors"
	"fmt"

	"alcove/internal/module"
	"alcove/internal/platform/xslices"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
)

// Convert turns each sheet of a workbook into CSV. An error names the file.
func (e *Env) Convert(ctx context.Context, path string, raw []byte, keepFormulas bool) ([]sheetapi.CSV, error) {
	if err := checkTableSize(path, int64(len(raw))); err != nil {
		return nil, err
	}
	reply, err := askTables(ctx, e, sheetapi.Convert, e.tableFile(path, raw), sheetapi.ConvertOptions{KeepFormulas: keepFormulas})
	if reply.Loss != nil {
		return nil, fmt.Errorf("%s %s Nothing was written. Save it as .xlsx or in UTF-8", path, reply.Loss)
	}
	return reply.Value, err
}

// Sheets describes the sheets of a workbook or a CSV file, by its exact path and under the same guard as the tools.
func (e *Env) Sheets(ctx context.Context, path string) ([]sheetapi.Schema, error) {
	file, err := e.openUnlessWithheld(ctx, path)
	if err != nil {
		return nil, err
	}
	reply, err := askTables(ctx, e, sheetapi.Describe, file, module.None{})
	return reply.Value, err
}

// Tables gives those of the Sheets that a query can use.
func (e *Env) Tables(ctx context.Context, path string) ([]sheetapi.Schema, error) {
	sheets, err := e.Sheets(ctx, path)
	return xslices.Filter(sheets, func(one sheetapi.Schema) bool { return one.Table != "" }), err
}

// SheetRows gives a sheet's first rows with their formulas, under the same guard. Sheets are numbered as Sheets lists them.
func (e *Env) SheetRows(ctx context.Context, path string, sheet, count int) (sheetapi.Rows, error) {
	file, err := e.openUnlessWithheld(ctx, path)
	if err != nil {
		return sheetapi.Rows{}, err
	}
	reply, err := askTables(ctx, e, sheetapi.ReadRows, file, sheetapi.Range{Sheet: sheet, Count: count, Details: true})
	return reply.Value, err
}

func (e *Env) openUnlessWithheld(ctx context.Context, path string) (sheetapi.File, error) {
	if e.Withheld(path) {
		return sheetapi.File{}, fmt.Errorf("%s is a secret file", path)
	}
	return e.OpenTable(ctx, path)
}

// OpenTable reads a file for the modules, by its exact path. It refuses what is too large before it reads.
func (e *Env) OpenTable(ctx context.Context, path string) (sheetapi.File, error) {
	info, err := e.Files.Stat(ctx, path)
	if err == nil && info.Kind == workspace.Dir {
		err = workspace.ErrIsDir
	}
	if err != nil {
		return sheetapi.File{}, fmt.Errorf("%s: %w", path, err)
	}
	if err := checkTableSize(path, info.Size); err != nil {
		return sheetapi.File{}, err
	}
	raw, err := e.Files.Read(ctx, path)
	if err != nil {
		return sheetapi.File{}, fmt.Errorf("%s: %w", path, err)
	}
	return e.tableFile(path, raw), nil
}

func (e *Env) tableFile(path string, raw []byte) sheetapi.File {
	hash := journal.VersionOf(raw, 0).Hash
	return sheetapi.File{
		Name: path, Hash: hash, Password: e.Passwords.For(path), Encoding: e.Encodings.For(hash),
		Read: func() ([]byte, error) { return raw, nil },
	}
}

// AskTables makes a call about a file to the sheet module.
func AskTables[Args, Value any](ctx context.Context, e *Env, f sheetapi.Func[Args, Value], file sheetapi.File, args Args) (sheetapi.Reply[Value], error) {
	file.Masks, file.Revealed = e.masksAtSource(), e.revealed(file.Name)
	return sheetapi.Ask(ctx, e.Modules, f, file, args)
}

// askTables is AskTables for a caller that cannot ask for a password.
func askTables[Args, Value any](ctx context.Context, e *Env, f sheetapi.Func[Args, Value], file sheetapi.File, args Args) (sheetapi.Reply[Value], error) {
	reply, err := AskTables(ctx, e, f, file, args)
	if errors.Is(err, sheetapi.ErrPassword) {
		err = passwordError(file.Name)
	}
	return reply, err
}

func passwordError(path string) error {
	return fmt.Errorf("%s is password-protected. Open it from the page's file list and give the password there, or save a copy without one", path)
}

func checkTableSize(path string, size int64) error {
	if size > sheetapi.MaxFileSize {
		return fmt.Errorf("%s is larger than %d MB, the limit for spreadsheets. Split it into smaller files", path, sheetapi.MaxFileSize>>20)
	}
	return nil
}
