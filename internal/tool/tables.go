package tool

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"alcove/internal/sheet/sheetapi"
	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
)

// Passwords holds, by path and in memory only, the passwords that have opened workbooks.
type Passwords struct {
	lock   sync.Mutex
	byPath map[string]string
}

// Keep remembers a password that worked.
func (p *Passwords) Keep(path, password string) {
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.byPath == nil {
		p.byPath = map[string]string{}
	}
	p.byPath[path] = password
}

// For gives a file's password, or "".
func (p *Passwords) For(path string) string {
	if p == nil {
		return ""
	}
	p.lock.Lock()
	defer p.lock.Unlock()
	return p.byPath[path]
}

// Convert turns each sheet of a workbook into CSV. An error names the file.
func (e *Env) Convert(ctx context.Context, path string, raw []byte, keepFormulas bool) ([]sheetapi.CSV, error) {
	if err := checkTableSize(path, int64(len(raw))); err != nil {
		return nil, err
	}
	reply, err := e.askTables(ctx, e.tableFile(path, raw), sheetapi.Request{Op: sheetapi.Convert, KeepFormulas: keepFormulas})
	if reply.Loss != nil {
		return nil, fmt.Errorf("%s %s Nothing was written. Save it as .xlsx or in UTF-8", path, reply.Loss)
	}
	return reply.Converted, err
}

// Tables describes the sheets of a file that a query can use, by its exact path and under the same guard as the tools.
func (e *Env) Tables(ctx context.Context, path string) ([]sheetapi.Schema, error) {
	if e.Withheld(path) {
		return nil, fmt.Errorf("%s is a secret file", path)
	}
	file, err := e.OpenTable(ctx, path)
	if err != nil {
		return nil, err
	}
	reply, err := e.askTables(ctx, file, sheetapi.Request{Op: sheetapi.Describe})
	var tables []sheetapi.Schema
	for _, one := range reply.Tables {
		if one.Table != "" {
			tables = append(tables, one)
		}
	}
	return tables, err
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

// AskTables puts a request about a file to the sheet or the SQL module.
func (e *Env) AskTables(ctx context.Context, file sheetapi.File, request sheetapi.Request) (sheetapi.Reply, error) {
	modules, able := e.Modules.(sheetapi.Modules)
	if !able {
		return sheetapi.Reply{}, fmt.Errorf("%s: this program was built without spreadsheets", file.Name)
	}
	request.Masks, request.Revealed = e.masksAtSource(), e.revealed(file.Name)
	reply, err := sheetapi.Ask(ctx, modules, file, request)
	for _, value := range reply.Saved {
		e.Masks.Remember(value)
	}
	if err == nil && request.Op == sheetapi.Query {
		err = checkLoss(file, &reply)
	}
	return reply, err
}

// askTables is AskTables for a caller that cannot ask for a password.
func (e *Env) askTables(ctx context.Context, file sheetapi.File, request sheetapi.Request) (sheetapi.Reply, error) {
	reply, err := e.AskTables(ctx, file, request)
	if _, locked := errors.AsType[*sheetapi.LockedError](err); locked {
		err = &sheetapi.LockedError{Why: file.Name + " is password-protected. Open it from the page's file list and give " +
			"the password there, or save a copy without one"}
	}
	return reply, err
}

func checkTableSize(path string, size int64) error {
	if size > sheetapi.MaxFileSize {
		return fmt.Errorf("%s is larger than %d MB, the limit for spreadsheets. Split it into smaller files", path, sheetapi.MaxFileSize>>20)
	}
	return nil
}
