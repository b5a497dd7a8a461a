//go:build js && wasm

package browser

// These tests run in a worker in Chromium. tools/browsertest/backends_test.go prepares their files and servers.

import (
	"errors"
	"syscall/js"
	"testing"
)

var fixtures = js.Global().Get("fixtures")

func fixture(t *testing.T, method string, args ...any) js.Value {
	t.Helper()
	value, err := meanings{}.call(t.Context(), fixtures, method, args...)
	want(t, method, err, nil)
	return value
}

func want(t *testing.T, what string, err, wanted error) {
	t.Helper()
	if !errors.Is(err, wanted) {
		t.Fatalf("%s: got %v, want %v", what, err, wanted)
	}
}

func failure[T any](_ T, err error) error { return err }
