//go:build js && wasm

// Survey is the module that lists and searches the open project and reads its git repository.
package main

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"

	"alcove/internal/index"
	"alcove/internal/index/indexapi"
	"alcove/internal/platform/browser"
	"alcove/internal/workspace"
)

// heapSlack is the percentage by which the heap may outgrow what is live. Wasm never gives memory back, and
// most of the heap holds no pointers, so it is cheap to collect often. A fixed limit would instead have the
// collector run without pause on a tree whose index alone exceeds it.
const heapSlack = 20

// ballast is never touched, so it takes no memory, but it spares a small heap a collection every few hundred files.
const ballast = 32 << 20

const virtualLocation = "workspace"

func main() {
	debug.SetGCPercent(heapSlack)
	if err := serve(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func serve() error {
	defer runtime.KeepAlive(make([]byte, ballast))
	var opened *index.Survey
	err := browser.ServeSurvey(func(location string, progress func(done, total int)) (indexapi.Surveyor, error) {
		files, err := browser.OpenFolder(location)
		if err != nil {
			return nil, err
		}
		root := indexapi.Folder{Location: location, Files: files}
		if location == virtualLocation {
			root.Path = workspace.Virtual
		}
		opened = index.New(root, index.Options{Store: browser.OpenStore(location), Scratch: browser.Scratch{}, Progress: progress})
		return opened, nil
	})
	if err != nil {
		return err
	}
	return opened.Flush(context.Background())
}
