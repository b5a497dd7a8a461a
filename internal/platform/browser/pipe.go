//go:build js && wasm

package browser

import "context"

// Pipe carries messages between the worker and its page.
type Pipe struct{}

// Receive waits for the page's next message.
func (Pipe) Receive(ctx context.Context) ([]byte, error) {
	message, err := meanings{}.call(ctx, host, "receive")
	if err != nil {
		return nil, err
	}
	return []byte(message.String()), nil
}

// Send posts a message to the page.
func (Pipe) Send(message []byte) error {
	host.Call("send", string(message))
	return nil
}
