package sheetapi

import (
	"context"
	"fmt"
	"time"

	"alcove/internal/platform/pace"
)

// Modules passes a message to the sheet or the SQL module, and gives its answer.
type Modules interface {
	CallTables(ctx context.Context, module string, message []byte) ([]byte, error)
}

// File is one version of a file. Read is called only if a module does not hold it already.
type File struct {
	Name, Hash, Password string
	// Encoding is the label of a text file that is not UTF-8.
	Encoding string
	Read     func() ([]byte, error)
}

// LockedError says that a workbook needs a password, or another one.
type LockedError struct{ Why string }

func (e *LockedError) Error() string { return e.Why }

const (
	// overtime is how long past its allowance the SQL module has to stop a query itself, which keeps its tables loaded.
	overtime    = 5 * time.Second
	writingTime = 5 * time.Minute
)

// A module serves one caller at a time, so that nobody's file is dropped, or call ended, on another's account.
var sheetTurn, sqlTurn = pace.NewTurn(), pace.NewTurn()

// Ask puts a request about a file to the module that answers it.
func Ask(ctx context.Context, modules Modules, file File, request Request) (Reply, error) {
	module, turn := SheetModule, sheetTurn
	if request.Op == Query {
		module, turn = SQLModule, sqlTurn
	}
	if err := turn.Take(ctx); err != nil {
		return Reply{}, err
	}
	defer turn.Release()
	request.Name, request.Hash, request.Password, request.Encoding = file.Name, file.Hash, file.Password, file.Encoding
	to := recipient{modules, module}
	if request.Op == Query {
		return to.query(ctx, file, request)
	}
	return to.ask(ctx, file, request)
}

type recipient struct {
	modules Modules
	module  string
}

// query ends the module if SQLite is in a step that its own clock cannot interrupt. Loading has no such limit.
func (r recipient) query(ctx context.Context, file File, request Request) (Reply, error) {
	prepare := request
	prepare.Op = Prepare
	prepared, err := r.ask(ctx, file, prepare)
	if err != nil {
		return Reply{}, err
	}
	limit := prepared.Allowance + overtime
	if request.Format != "" {
		limit += writingTime
	}
	limited, stop := context.WithTimeout(ctx, limit)
	defer stop()
	reply, err := r.ask(limited, file, request)
	if err != nil && limited.Err() != nil && ctx.Err() == nil {
		err = fmt.Errorf("the query was stopped at its time limit of %v. Ask for less", prepared.Allowance)
	}
	return reply, err
}

// ask sends the file only if the module lacks it.
func (r recipient) ask(ctx context.Context, file File, request Request) (Reply, error) {
	reply, err := r.exchange(ctx, request, nil)
	if err != nil || !reply.Missing {
		return reply, err
	}
	raw, err := file.Read()
	if err != nil {
		return Reply{}, err
	}
	load := request
	load.Op = Load
	if _, err := r.exchange(ctx, load, raw); err != nil {
		return Reply{}, err
	}
	if reply, err = r.exchange(ctx, request, nil); reply.Missing {
		err = fmt.Errorf("the %s module was restarted while it read %s. Try again", r.module, file.Name)
	}
	return reply, err
}

func (r recipient) exchange(ctx context.Context, request Request, raw []byte) (reply Reply, err error) {
	message, err := Pack(request, raw)
	if err == nil {
		message, err = r.modules.CallTables(ctx, r.module, message)
	}
	if err == nil {
		reply.Body, err = Unpack(message, &reply)
	}
	if reply.Locked != "" {
		return Reply{}, &LockedError{reply.Locked}
	}
	for i, size := range reply.Sizes {
		reply.Converted[i].Data, reply.Body = reply.Body[:size:size], reply.Body[size:]
	}
	return reply, err
}
