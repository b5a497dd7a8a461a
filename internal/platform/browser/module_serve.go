//go:build js && wasm

package browser

import (
	"context"
	"sync"

	"alcove/internal/module"
)

// noCall is the id of a notification, and of progress that belongs to no one call.
const noCall = 0

// ServeModule is the whole life of a module; see static/host/module-server.js. It returns when the module is closed.
func ServeModule(server module.Server) {
	life, end := context.WithCancel(context.Background())
	defer end()
	var running sync.Map // the cancel function of each call, by its id
	stop := func(id int) {
		if cancel, ok := running.LoadAndDelete(id); ok {
			cancel.(context.CancelFunc)()
		}
	}
	for {
		order, err := meanings{}.call(life, host, "receive")
		if err != nil || order.Get("kind").String() == "close" {
			return
		}
		id := order.Get("id").Int()
		if order.Get("kind").String() == "cancel" {
			stop(id)
			continue
		}
		function := order.Get("name").String()
		request, _ := module.ParseFrame(bytesFromJS(order.Get("frame"))) // the handler refuses an empty message
		if id == noCall {
			server.Notify(function, request)
			continue
		}
		ctx, cancel := context.WithCancel(module.WithProgress(life, func(done, total int) { host.Call("progress", id, done, total) }))
		running.Store(id, cancel)
		go func() {
			defer stop(id)
			host.Call("reply", id, frameToJS(server.Answer(ctx, function, request)))
		}()
	}
}

// ModuleProgress reports work that belongs to no one call, to whoever started the module.
func ModuleProgress(done, total int) { host.Call("progress", noCall, done, total) }
