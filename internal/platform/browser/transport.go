//go:build js && wasm

package browser

import (
	"context"
	"errors"
	"io"
	"syscall/js"

	"alcove/internal/llm"
)

var (
	errRedirected = errors.New("the server redirects elsewhere; give the address that it redirects to")
	errMalformed  = errors.New("the address or the key holds characters that a request cannot carry; enter it again")
)

// The names are those of static/host/fetch.js.
var requestErrors = meanings{
	"Unreachable":  llm.ErrUnreachable,
	"CORS":         llm.ErrCORS,
	"LocalNetwork": llm.ErrLocalNetwork,
	"Redirected":   errRedirected,
	"Malformed":    errMalformed,
}

// A stream that breaks off is reported as a TypeError.
var bodyErrors = meanings{"TypeError": io.ErrUnexpectedEOF}

// Transport is an llm.Transport over fetch. Addresses that start with "tab:" reach the in-tab model.
type Transport struct{}

// Do implements llm.Transport.
func (Transport) Do(ctx context.Context, request llm.HTTPRequest) (*llm.HTTPResponse, error) {
	exchange := host.Call("startRequest", request.URL, outgoing(request))
	ctx, cancel := context.WithCancel(ctx)
	context.AfterFunc(ctx, func() { exchange.Call("abort") })
	head, err := requestErrors.call(ctx, exchange, "head")
	if err != nil {
		cancel()
		return nil, err
	}
	header := map[string]string{}
	for pairs, i := head.Get("headers"), 0; i < pairs.Length(); i++ {
		header[pairs.Index(i).Index(0).String()] = pairs.Index(i).Index(1).String()
	}
	stream := &body{ctx: ctx, cancel: cancel, exchange: exchange}
	return &llm.HTTPResponse{Status: head.Get("status").Int(), Header: header, Body: stream}, nil
}

func outgoing(request llm.HTTPRequest) map[string]any {
	headers := []any{}
	for name, value := range request.Header {
		headers = append(headers, []any{name, value})
	}
	content := js.Null()
	if len(request.Body) > 0 {
		content = bytesToJS(request.Body)
	}
	return map[string]any{"method": request.Method, "headers": headers, "body": content}
}

type body struct {
	ctx      context.Context
	cancel   context.CancelFunc
	exchange js.Value
	unread   []byte
}

func (b *body) Read(p []byte) (int, error) {
	for len(b.unread) == 0 {
		chunk, err := bodyErrors.call(b.ctx, b.exchange, "read")
		if err != nil {
			return 0, err
		}
		if chunk.IsUndefined() {
			return 0, io.EOF
		}
		b.unread = bytesFromJS(chunk)
	}
	n := copy(p, b.unread)
	b.unread = b.unread[n:]
	return n, nil
}

// Close hangs up, which tells a model server to stop generating.
func (b *body) Close() error {
	b.cancel()
	return nil
}
