//go:build js && wasm

// Index is the module that lists and searches the open project and reads its git repository.
package main

import (
	"context"
	"log"
	"runtime"
	"runtime/debug"

	"alcove/internal/index"
	"alcove/internal/index/library"
	"alcove/internal/platform/browser"
	"alcove/internal/platform/store"
	"alcove/internal/workspace"
)

// heapSlack is the percentage by which the heap may outgrow what is live. Wasm never gives memory back, and
// most of the heap holds no pointers, so it is cheap to collect often. A fixed limit would instead have the
// collector run without pause on a tree whose index alone exceeds it.
const heapSlack = 20

// ballast is never touched, so it takes no memory, but it spares a small heap a collection every few hundred files.
const ballast = 32 << 20

func main() {
	debug.SetGCPercent(heapSlack)
	unused := make([]byte, ballast)
	life, end := context.WithCancel(context.Background())
	service := index.Service{
		Folders:   func(location string) (workspace.FS, error) { return browser.OpenFolder(location) },
		OpenStore: func(location string) store.Store { return browser.OpenStore(location) },
		Documents: func(location string) library.Options {
			return library.Options{Life: life, Modules: browser.Modules{}, Store: browser.OpenStore(location), Key: "documents"}
		},
		Scratch:  browser.Scratch{},
		Progress: browser.ModuleProgress,
	}
	browser.ServeModule(service.Module())
	end()
	runtime.KeepAlive(unused)
	if err := service.Flush(context.Background()); err != nil {
		log.Fatal(err)
	}
}
