//go:build js && wasm

// Sql is the module that runs queries. It is fetched for the first of them.
package main

import (
	"runtime"
	"runtime/debug"

	"alcove/internal/platform/browser"
	"alcove/internal/sheet/service/sqlservice"
)

// heapSlack is in percent. The heap is mostly tables without pointers, so collecting often costs little.
const heapSlack = 25

// ballast is never touched, so it takes no memory, but it spares a small heap a collection every few rows.
const ballast = 32 << 20

func main() {
	unused := make([]byte, ballast)
	defer runtime.KeepAlive(unused)
	debug.SetGCPercent(heapSlack)
	browser.ServeModule(sqlservice.Module())
}
