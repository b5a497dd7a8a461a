package main

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/systeminfo"
	"github.com/chromedp/chromedp"

	"alcove/tools/tab"
)

//go:embed web
var web embed.FS

const (
	patience = 20 * time.Minute
	// A browser has settled when it uses less than quietShare of a core for quietSpan.
	quietSpan, quietShare = time.Second, 0.1
	// storeWait is longer than the index waits before it stores itself.
	storeWait = 3 * time.Second
)

// A visit is a browser that holds a handle to the folder, and has not opened it yet.
type visit struct {
	*tab.Tab
	dir string
	// profiled browsers never fall idle, since the profiler keeps sampling.
	profiled bool
}

// timed is what the functions of web/drive.js resolve to.
type timed struct {
	Ms      float64
	Text    string
	Files   int
	Changed []string
}

// inBrowser runs work in a new browser on a fresh profile, once that is idle.
func inBrowser(options tab.Options, dir string, work func(*visit) error) (err error) {
	options.Handlers = map[string]http.Handler{
		"/web/":      http.FileServerFS(web),
		"/packages/": http.StripPrefix("/packages/", http.FileServer(http.Dir("tools/node_modules"))),
		"/model/":    http.HandlerFunc(askForSearch),
	}
	opened, err := tab.Open(options)
	if err != nil {
		return err
	}
	v := &visit{opened, dir, options.Flags != nil}
	defer func() {
		for _, message := range v.TakeErrors() {
			err = errors.Join(err, errors.New("page error: "+message))
		}
		err = errors.Join(err, v.Close())
	}()
	if err := v.arrive(); err != nil {
		return err
	}
	return work(v)
}

// inApp is inBrowser on the product's page, profiled under the given name if that was asked for.
func (o options) inApp(name, dir string, work func(*visit) error) error {
	if o.profile == "" {
		return inBrowser(tab.Options{}, dir, work)
	}
	return profiled(o.profile, name, func(flags map[string]any) error {
		return inBrowser(tab.Options{Flags: flags}, dir, work)
	})
}

func (v *visit) arrive() error {
	if err := v.Wait("window.alcove || location.pathname === " + tab.Quote(tab.BlankPath)); err != nil {
		return err
	}
	if v.dir == "" {
		return v.settle()
	}
	if err := v.Handle("folder", v.dir); err != nil {
		return fmt.Errorf("the browser gave no handle to %s: %w", v.dir, err)
	}
	v.Timeout = patience
	return v.settle()
}

// comeBack closes the folder first, or the page would open it as it loads, before the clock starts.
func (v *visit) comeBack() error {
	if err := errors.Join(v.Eval("alcove.folders.close()", nil), v.settle()); err != nil {
		return err
	}
	return v.restart()
}

func (v *visit) restart() error {
	again, err := v.Restart()
	if err != nil {
		return err
	}
	v.Tab = again
	return v.arrive()
}

// drive calls a function of web/drive.js.
func (v *visit) drive(function string, args ...any) (result timed, err error) {
	call := fmt.Sprintf(`import("/web/drive.js").then((drive) => drive.%s(...%s ?? []))`, function, tab.Quote(args))
	err = v.Eval(call, &result)
	return result, err
}

// settle waits out background work, such as starting the observer and storing the index.
func (v *visit) settle() error {
	if v.profiled {
		time.Sleep(storeWait)
		return nil
	}
	before := map[int64]float64{}
	for end := time.Now().Add(patience); time.Now().Before(end); time.Sleep(quietSpan) {
		processes, err := v.processes()
		if err != nil {
			return err
		}
		first, used := len(before) == 0, 0.0
		for _, process := range processes {
			used += process.CPUTime - before[process.ID]
			before[process.ID] = process.CPUTime
		}
		if !first && used < quietSpan.Seconds()*quietShare {
			return nil
		}
	}
	return fmt.Errorf("the browser was still busy after %s", patience)
}

func (v *visit) processes() (all []*systeminfo.ProcessInfo, err error) {
	_, err = tab.Run(v.Tab, chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		found, err := chromedp.CallBrowser(ctx, systeminfo.GetProcessInfo, cdp.Empty{})
		all = found.ProcessInfo
		return err
	}))
	return all, err
}

// peer times a function of web/peers.js in a browser of its own, without the product.
func (t *tree) peer(name string) (result timed, err error) {
	err = inBrowser(tab.Options{Path: tab.BlankPath}, t.dir, func(v *visit) (err error) {
		result, err = v.drive("peer", name)
		return err
	})
	// The browser hides a few names.
	if err == nil && result.Files*100 < len(t.files)*99 {
		err = fmt.Errorf("the peer %s saw %d of %d files", name, result.Files, len(t.files))
	}
	return result, err
}
