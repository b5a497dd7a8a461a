package llm

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
)

const (
	maxErrorBytes    = 64 << 10
	maxDocumentBytes = 16 << 20 // a list of models, one event, or a reply that is not streamed
)

// send returns the body of a successful response, which the caller closes.
func (e Endpoint) send(ctx context.Context, request HTTPRequest) (io.ReadCloser, error) {
	response, err := e.Transport.Do(ctx, request)
	if err != nil {
		return nil, unlessCancelled(ctx, e.transportError(err))
	}
	if response.Status/100 == 2 {
		return response.Body, nil
	}
	defer func() { _ = response.Body.Close() }()
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBytes)) // the status is enough to go on
	failure := e.statusError(response.Status, body)
	failure.RetryAfter = retryAfter(response.Header)
	return nil, unlessCancelled(ctx, failure)
}

// getJSON decodes the document at url into value.
func (e Endpoint) getJSON(ctx context.Context, url string, header map[string]string, value any) error {
	body, err := e.send(ctx, HTTPRequest{Method: "GET", URL: url, Header: header})
	if err != nil {
		return err
	}
	defer func() { _ = body.Close() }()
	data, err := io.ReadAll(io.LimitReader(body, maxDocumentBytes))
	if err != nil {
		return unlessCancelled(ctx, droppedError())
	}
	if json.Unmarshal(data, value) != nil {
		return e.notAnAPI()
	}
	return nil
}

func unlessCancelled(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// encodeJSON is json.Marshal without the escaping of HTML.
func encodeJSON(value any) ([]byte, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n")), err
}
