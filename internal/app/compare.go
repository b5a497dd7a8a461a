package app

import "alcove/internal/rpc"

func (a *App) compareMethods() map[string]rpc.Handler { return nil }
