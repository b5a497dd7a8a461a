package app

import "alcove/internal/rpc"

func (a *App) fileMethods() map[string]rpc.Handler { return nil }
