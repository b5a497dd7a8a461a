// Package wasitest gives tests real guests.
package wasitest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// The Go guests.
const (
	Example = "alcove/examples/format_json"
	// Probe does what its arguments say.
	Probe = "alcove/internal/extension/wasi/wasitest/testdata/probe"
)

// SampleJSON is the 10 KB on which the example is timed.
var SampleJSON = "[" + strings.Repeat(`{"name":"a lamp","id":12345678901234567890,"ok":1},`, 200) + "0]"

var built sync.Map

// Build compiles a Go package for WASI, once in a process.
func Build(t testing.TB, pkg string) []byte {
	t.Helper()
	if code, ok := built.Load(pkg); ok {
		return code.([]byte)
	}
	output := filepath.Join(t.TempDir(), "guest.wasm")
	cmd := exec.Command("go", "build", "-buildvcs=false", "-trimpath", "-ldflags=-s -w", "-o", output, pkg)
	cmd.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	if said, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("building %s: %v\n%s", pkg, err, said)
	}
	code, err := os.ReadFile(output)
	if err != nil {
		t.Fatal(err)
	}
	built.Store(pkg, code)
	return code
}

// Tiny guests, which take no time to compile.
var (
	Idle = command("")
	// Spin is (loop (br 0)).
	Spin = command("\x03\x40\x0c\x00\x0b")
	// Hoard is (loop (drop (memory.grow 16)) (br 0)).
	Hoard = command("\x03\x40\x41\x10\x40\x00\x1a\x0c\x00\x0b")
	// Branch has no loop, and makes 2^60 calls: (if (depth < 60) (depth++) (call 0) (call 0) (depth--)).
	Branch = command("\x23\x00\x41\x3c\x48\x04\x40\x23\x00\x41\x01\x6a\x24\x00\x10\x00\x10\x00\x23\x00\x41\x01\x6b\x24\x00\x0b")
	// Table traps unless its table can grow by 2^26 entries.
	Table = command("\xd0\x70\x41\x80\x80\x80\x20\xfc\x0f\x00\x41\x7f\x46\x04\x40\x00\x0b")
	// Trap is (unreachable).
	Trap = command("\x00")
)

// command is a module with a table, a page of memory and a variable, whose _start has the given instructions.
func command(instructions string) []byte {
	const (
		header    = "\x00asm\x01\x00\x00\x00"
		types     = "\x01\x04\x01\x60\x00\x00"
		functions = "\x03\x02\x01\x00"
		tables    = "\x04\x04\x01\x70\x00\x00"
		memories  = "\x05\x03\x01\x00\x01"
		globals   = "\x06\x06\x01\x7f\x01\x41\x00\x0b"
		exports   = "\x07\x0a\x01\x06_start\x00\x00"
	)
	size := byte(len(instructions) + 2)
	code := append([]byte(header+types+functions+tables+memories+globals+exports), 0x0a, size+2, 1, size, 0)
	return append(code, instructions+"\x0b"...)
}
