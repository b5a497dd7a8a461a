//go:build js && wasm

package browser

import "syscall/js"

// Now is the wall clock in milliseconds since 1970. Go's own adds a monotonic reading, which stands still during sleep.
func Now() int64 { return int64(js.Global().Get("Date").Call("now").Float()) }

// Offset is how many milliseconds local time is ahead of UTC at an instant. Go's time.Local knows only today's.
func Offset(instant int64) int64 {
	return int64(-60_000 * js.Global().Get("Date").New(instant).Call("getTimezoneOffset").Float())
}
