package tabular

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Modules passes a message to the sheet or the SQL module, and gives its answer.
type Modules interface {
	CallTables(ctx context.Context, module string, message []byte) ([]byte, error)
}

// File is one version of a file. Read is called only if a module does not hold it already.
type File struct {
	Name, Hash, Password string
	Read                 func() ([]byte, error)
}

// LockedError says that a workbook needs a password, or another one.
type LockedError struct{ Why string }

func (e *LockedError) Error() string { return e.Why }

// overtime is how long past QueryTime the SQL module has to stop a query itself, which keeps its tables loaded.
const overtime = 5 * time.Second

var errOvertime = fmt.Errorf("the query was stopped at its time limit of %d seconds. Ask for less", QueryTime/time.Second)

// A module serves one caller at a time, so that nobody's file is dropped, or call ended, on another's account.
var sheetTurn, sqlTurn = make(chan struct{}, 1), make(chan struct{}, 1)

// Ask puts a request about a file to the module that answers it.
func Ask(ctx context.Context, modules Modules, file File, request Request) (Reply, error) {
	module, turn := SheetModule, sheetTurn
	if request.Op == Query {
		module, turn = SQLModule, sqlTurn
	}
	select {
	case turn <- struct{}{}:
		defer func() { <-turn }()
	case <-ctx.Done():
		return Reply{}, ctx.Err()
	}
	request.Name, request.Hash, request.Password = file.Name, file.Hash, file.Password
	reply, err := exchange(ctx, modules, module, request, nil)
	if err != nil || !reply.Missing {
		return reply, err
	}
	raw, err := file.Read()
	if err != nil {
		return Reply{}, err
	}
	load := request
	load.Op = Load
	if _, err := exchange(ctx, modules, module, load, raw); err != nil {
		return Reply{}, err
	}
	if reply, err = exchange(ctx, modules, module, request, nil); reply.Missing {
		err = fmt.Errorf("the %s module was restarted while it read %s. Try again", module, file.Name)
	}
	return reply, err
}

func exchange(ctx context.Context, modules Modules, module string, request Request, raw []byte) (reply Reply, err error) {
	// Writing a whole result takes time in step with its size, which the limits on results bound.
	if request.Op == Query && request.Format == "" {
		var stop context.CancelFunc
		ctx, stop = context.WithTimeoutCause(ctx, QueryTime+overtime, errOvertime)
		defer stop()
	}
	message, err := Pack(request, raw)
	if err == nil {
		message, err = modules.CallTables(ctx, module, message)
	}
	if err != nil && errors.Is(context.Cause(ctx), errOvertime) {
		return reply, errOvertime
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
