package app

import "alcove/internal/rpc"

func (a *App) mountMethods() map[string]rpc.Handler { return nil }
