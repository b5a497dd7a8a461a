package sheetapi

import (
	"context"
	"errors"
	"fmt"
	"time"

	"alcove/internal/module"
	"alcove/internal/platform/pace"
	"alcove/internal/sheet/cell"
)

// ErrPassword is in the error of a workbook that needs a password, or another one.
var ErrPassword = cell.ErrPassword

const (
	// overtime is how long past its allowance the SQL module has to stop a query itself, which keeps its tables loaded.
	overtime    = 5 * time.Second
	writingTime = 5 * time.Minute
)

// A module serves one caller at a time, so that nobody's file is dropped, or call ended, on another's account.
var turns = map[string]pace.Turn{SheetModule: pace.NewTurn(), SQLModule: pace.NewTurn()}

// Ask makes a call about a file. A query is prepared first, and has a time limit.
func Ask[Args, Value any](ctx context.Context, modules module.Caller, f Func[Args, Value], file File, args Args) (reply Reply[Value], err error) {
	if err := turns[f.Module].Take(ctx); err != nil {
		return reply, err
	}
	defer turns[f.Module].Release()
	query, isQuery := any(args).(Query)
	if !isQuery {
		return callLoaded(ctx, modules, f, file, args)
	}
	// Loading has no limit. The limit here ends the module if SQLite is in a step that its own clock cannot interrupt.
	allowance, err := callLoaded(ctx, modules, Prepare, file, query)
	if err != nil {
		return reply, err
	}
	limit := allowance.Value + overtime
	if query.Format != "" {
		limit += writingTime
	}
	limited, stop := context.WithTimeout(ctx, limit)
	defer stop()
	if reply, err = callLoaded(limited, modules, f, file, args); err != nil && limited.Err() != nil && ctx.Err() == nil {
		err = fmt.Errorf("the query was stopped at its time limit of %v. Ask for less", allowance.Value)
	}
	return reply, err
}

// callLoaded sends the file only if the module lacks it.
func callLoaded[Args, Value any](ctx context.Context, modules module.Caller, f Func[Args, Value], file File, args Args) (Reply[Value], error) {
	reply, err := f.Call(ctx, modules, Request[Args]{file, args})
	if !errors.Is(err, ErrNotLoaded) {
		return reply, err
	}
	raw, err := file.Read()
	if err == nil {
		_, err = Load(f.Module).Call(ctx, modules, Request[[]byte]{file, raw})
	}
	if err == nil {
		reply, err = f.Call(ctx, modules, Request[Args]{file, args})
	}
	if errors.Is(err, ErrNotLoaded) {
		err = fmt.Errorf("the %s module was restarted while it read %s. Try again", f.Module, file.Name)
	}
	return reply, err
}
