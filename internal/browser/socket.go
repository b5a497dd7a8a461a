//go:build js && wasm

package browser

import (
	"context"
	"errors"
	"fmt"
	"syscall/js"

	"alcove/internal/machine"
)

// The names are those of static/host/gate/socket-worker.js and static/host/fetch.js.
var socketErrors = meanings{
	"Unreachable":  machine.ErrDown,
	"Redirected":   machine.ErrDown,
	"CORS":         machine.ErrOrigin,
	"LocalNetwork": machine.ErrLocalNetwork,
	"Token":        machine.ErrToken,
	"Replaced":     machine.ErrReplaced,
	"Lost":         machine.ErrLost,
}

// Dial connects to the bridge at a loopback address, which is HOST:PORT with or without "ws://".
func Dial(ctx context.Context, address, token string) (machine.Conn, error) {
	conn := socket{host.Call("dial", address, token, []any{machine.Subprotocol, machine.TokenPrefix + token})}
	_, err := socketErrors.call(ctx, conn.shim, "opened")
	if err == nil {
		return conn, nil
	}
	_ = conn.Close()
	if errors.Is(err, machine.ErrOrigin) {
		err = fmt.Errorf("%w: alcove-bridge --origin %s", err, Origin())
	}
	return nil, err
}

type socket struct{ shim js.Value }

// Receive may lose a message if ctx ends, so the connection is then only good for closing.
func (s socket) Receive(ctx context.Context) ([]byte, error) {
	message, err := socketErrors.call(ctx, s.shim, "receive")
	if err != nil {
		return nil, err
	}
	return bytesFromJS(message), nil
}

func (s socket) Send(message []byte) error {
	if !s.shim.Call("send", bytesToJS(message)).Bool() {
		return machine.ErrLost
	}
	return nil
}

func (s socket) Close() error {
	s.shim.Call("close")
	return nil
}
