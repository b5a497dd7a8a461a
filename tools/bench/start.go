package main

import (
	"errors"
	"net/http"
	"sync"
	"time"

	"alcove/tools/tab"
)

// The line that the page arrives over.
const (
	bytesPerSecond = 20_000_000 / 8
	roundTrip      = 20 * time.Millisecond
)

var startSuite = suite{cases: []string{"start"}, prepare: func(options) (string, func(string) ([]row, error), error) {
	return "From entering the address to a prompt box that works, at 20 Mbit/s with 20 ms a request, from a host that compresses nothing.", timeStart, nil
}}

// watchStart runs before the page's own scripts. It opens the workspace as soon as the start screen would allow, and
// counts from the first load, since a first visit reloads once.
const watchStart = `if (window === top && location.pathname === "/") {
	sessionStorage.began ??= performance.timeOrigin;
	let opening;
	const watch = setInterval(() => {
		if (window.alcove && !localStorage.visited) opening ??= alcove.openWorkspace();
		if (!window.alcove || !document.querySelector("textarea:enabled")) return;
		window.usableAfter = performance.timeOrigin + performance.now() - sessionStorage.began;
		localStorage.visited = true;
		clearInterval(watch);
	}, 10);
}`

func timeStart(string) (rows []row, err error) {
	err = inBrowser(tab.Options{Path: tab.BlankPath, Offline: true, Script: watchStart, Wrap: new(slowLine).wrap}, "", func(v *visit) error {
		first, err := v.timeToChat()
		if err != nil {
			return err
		}
		// The service worker goes on to fetch the rest of the site.
		if err := errors.Join(v.settle(), v.restart()); err != nil {
			return err
		}
		again, err := v.timeToChat()
		rows = []row{
			{work: "A usable chat, first visit", ours: first, unit: milliseconds, maxValue: 3000},
			{work: "A usable chat, return visit", ours: again, unit: milliseconds, maxValue: 1000},
		}
		return err
	})
	return rows, err
}

func (v *visit) timeToChat() (ms float64, err error) {
	if err := errors.Join(v.Eval(`void setTimeout(() => location.assign("/"))`, nil), v.Wait("window.usableAfter")); err != nil {
		return 0, err
	}
	err = v.Eval("usableAfter", &ms)
	return ms, err
}

// A slowLine makes all responses share one connection's speed. The browser's own throttling misses the service worker.
type slowLine struct {
	mutex sync.Mutex
	free  time.Time // when all that has been written so far has passed
}

func (l *slowLine) wrap(host http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(roundTrip)
		host.ServeHTTP(slowWriter{w, l}, r)
	})
}

type slowWriter struct {
	http.ResponseWriter
	line *slowLine
}

func (w slowWriter) Write(body []byte) (int, error) {
	w.line.mutex.Lock()
	if now := time.Now(); w.line.free.Before(now) {
		w.line.free = now
	}
	w.line.free = w.line.free.Add(time.Duration(len(body)) * time.Second / bytesPerSecond)
	passed := w.line.free
	w.line.mutex.Unlock()
	time.Sleep(time.Until(passed))
	return w.ResponseWriter.Write(body)
}
