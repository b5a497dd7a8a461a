package llm

import (
	"context"
	"errors"
	"io"
	"sync/atomic"
)

// A Transport wraps one of these when no response arrived.
var (
	ErrUnreachable  = errors.New("nothing answered")
	ErrCORS         = errors.New("the server answered, but does not allow this page's origin")
	ErrLocalNetwork = errors.New("the browser does not let this page reach the local network")
)

// Transport carries HTTP. It stands in for net/http, which would double the size of the wasm module.
type Transport interface {
	// Do returns once the headers have arrived. Cancelling ctx also ends reads from the body.
	Do(ctx context.Context, request HTTPRequest) (*HTTPResponse, error)
}

// HTTPRequest is a request with its whole body.
type HTTPRequest struct {
	Method string
	URL    string
	Header map[string]string
	Body   []byte
}

// HTTPResponse is a response with a streaming body. Header names are in lower case.
type HTTPResponse struct {
	Status int
	Header map[string]string
	Body   io.ReadCloser
}

// Endpoint says where a model is and how to get there.
type Endpoint struct {
	Provider  string
	BaseURL   string
	Model     string
	APIKey    string
	Window    int    // the user's choice of context size, or 0
	Origin    string // the page's origin, for advice on CORS; empty natively
	Transport Transport

	silences *atomic.Int32 // how often the server has been given up on
}
