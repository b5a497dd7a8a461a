package sheetapi

import (
	"context"
	"errors"
	"fmt"

	"alcove/internal/module"
	"alcove/internal/platform/pace"
	"alcove/internal/sheet/cell"
)

// ErrPassword is in the error of a workbook that needs a password, or another one.
var ErrPassword = cell.ErrPassword

// A module serves one caller at a time, so that nobody's file is dropped, or call ended, on another's account.
var turns = map[string]pace.Turn{SheetModule: pace.NewTurn(), SQLModule: pace.NewTurn()}

// Preload starts the sheet module ahead of need. If it cannot start, the first real call says so.
func Preload(ctx context.Context, modules module.Caller) {
	go func() { _, _ = Wake.Call(context.WithoutCancel(ctx), modules, module.None{}) }()
}

// Ask makes a call about a file. It sends the file only if the module lacks it.
func Ask[Args, Value any](ctx context.Context, modules module.Caller, f Func[Args, Value], file File, args Args) (reply Reply[Value], err error) {
	if err := turns[f.Module].Take(ctx); err != nil {
		return reply, err
	}
	defer turns[f.Module].Release()
	reply, err = f.Call(ctx, modules, Request[Args]{file, args})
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
