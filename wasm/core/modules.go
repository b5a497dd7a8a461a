//go:build js && wasm

package main

import (
	"context"
	"encoding/json"

	"alcove/internal/browser"
	"alcove/internal/text"
)

// modules implements tool.Modules by calling the workers.
type modules struct{}

func (modules) CheckGo(ctx context.Context, source []byte) (fault text.Fault, err error) {
	answer, err := browser.Module("syntax").Call(ctx, source)
	if err == nil {
		err = json.Unmarshal(answer, &fault)
	}
	return fault, err
}
