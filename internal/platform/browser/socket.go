//go:build js && wasm

package browser

import (
	"context"
	"errors"
	"fmt"
	"syscall/js"

	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/platform/rpc"
)

// The names are those of static/host/gate/socket-worker.js and static/host/fetch.js.
var socketErrors = meanings{
	"Unreachable":  bridgeapi.ErrDown,
	"Redirected":   bridgeapi.ErrDown,
	"CORS":         bridgeapi.ErrOrigin,
	"LocalNetwork": bridgeapi.ErrLocalNetwork,
	"Token":        bridgeapi.ErrToken,
	"Replaced":     bridgeapi.ErrReplaced,
	"Lost":         rpc.ErrLost,
}

// Dial connects to the bridge at a loopback address, which is HOST:PORT with or without "ws://".
func Dial(ctx context.Context, address, token string) (rpc.Conn, error) {
	conn := socket{host.Call("dial", address, token, []any{bridgeapi.Subprotocol, bridgeapi.TokenPrefix + token})}
	_, err := socketErrors.call(ctx, conn.shim, "opened")
	if err == nil {
		return conn, nil
	}
	_ = conn.Close()
	if errors.Is(err, bridgeapi.ErrOrigin) {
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
		return rpc.ErrLost
	}
	return nil
}

func (s socket) Close() error {
	s.shim.Call("close")
	return nil
}
