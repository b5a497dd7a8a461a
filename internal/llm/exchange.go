package llm

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"sync/atomic"
	"time"
)

const (
	maxErrorBytes    = 64 << 10
	maxDocumentBytes = 16 << 20 // a list of models, one event, or a reply that is not streamed
)

// send returns the body of a successful response, which the caller closes.
func (e Endpoint) send(ctx context.Context, request HTTPRequest, wait patience) (watchedBody, error) {
	if e.silences == nil { // a single request, outside any Model
		e.silences = new(atomic.Int32)
	}
	watched, hangUp := context.WithCancel(ctx)
	dog := &watchdog{patience: wait, endpoint: e, hangUp: hangUp}
	var response *HTTPResponse
	var err error
	if dog.await(func() { response, err = e.Transport.Do(watched, request) }); err != nil {
		hangUp()
		return watchedBody{}, unlessCancelled(ctx, dog.explain(e.transportError(err)))
	}
	body := watchedBody{dog, response.Body}
	if response.Status/100 == 2 {
		return body, nil
	}
	defer func() { _ = body.Close() }()
	dog.patience = upTo(factsPatience)
	said, _ := io.ReadAll(io.LimitReader(body, maxErrorBytes)) // the status is enough to go on
	return watchedBody{}, unlessCancelled(ctx, e.refusal(response.Status, said, response.Header))
}

// header holds no more than is needed, because Ollama's CORS allows only a fixed list.
func (e Endpoint) header() map[string]string {
	header := map[string]string{}
	keyName, key := "Authorization", "Bearer "+e.APIKey
	if e.Provider == providerAnthropic {
		keyName, key = "X-Api-Key", e.APIKey
		header["Anthropic-Version"] = "2023-06-01"
		header["Anthropic-Dangerous-Direct-Browser-Access"] = "true" // the key is the user's own
	}
	if e.APIKey != "" {
		header[keyName] = key
	}
	return header
}

func (e Endpoint) get(url string) HTTPRequest {
	return HTTPRequest{Method: "GET", URL: url, Header: e.header()}
}

func (e Endpoint) post(url string, payload []byte) HTTPRequest {
	header := e.header()
	header["Content-Type"] = "application/json"
	return HTTPRequest{Method: "POST", URL: url, Header: header, Body: payload}
}

// replyStream is a provider's way to gather a reply.
type replyStream interface {
	read(ctx context.Context, body io.Reader) error
	finish() Reply
}

// receive posts a chat request and reads the answer through stream, which fills reply.
func (e Endpoint) receive(ctx context.Context, route string, request any, stream replyStream, reply *replyBuilder) (Reply, error) {
	payload, err := encodeJSON(request)
	if err != nil {
		return Reply{}, err
	}
	body, err := e.send(ctx, e.post(e.BaseURL+route, payload), e.patienceFor(len(payload), reply))
	if err != nil {
		return Reply{}, err
	}
	defer func() { _ = body.Close() }()
	if err := unlessCancelled(ctx, body.explain(stream.read(ctx, body))); err != nil {
		return reply.partial(), err
	}
	return stream.finish(), nil
}

// fetchJSON decodes the answer to a request into value.
func (e Endpoint) fetchJSON(ctx context.Context, request HTTPRequest, value any) error {
	return e.fetchJSONWithin(ctx, factsPatience, request, value)
}

func (e Endpoint) fetchJSONWithin(ctx context.Context, silence time.Duration, request HTTPRequest, value any) error {
	body, err := e.send(ctx, request, upTo(silence))
	if err != nil {
		return err
	}
	defer func() { _ = body.Close() }()
	data, err := io.ReadAll(io.LimitReader(body, maxDocumentBytes))
	if err != nil {
		return unlessCancelled(ctx, body.explain(droppedError()))
	}
	if json.Unmarshal(data, value) != nil {
		return e.notAnAPI()
	}
	return nil
}

// probe reads a page that only some servers have. To lack it is no error, however that is expressed.
func (e Endpoint) probe(ctx context.Context, path string, value any) error {
	err := e.fetchJSON(ctx, e.get(strings.TrimSuffix(e.BaseURL, "/v1")+path), value)
	if failure, ok := errors.AsType[*Error](err); ok && !isPassing(failure) {
		return nil
	}
	return err
}

// ifForetelling keeps the error of a request for facts only if a chat request would fail in the same way.
func ifForetelling(err error) error {
	failure, ok := errors.AsType[*Error](err)
	if !ok || failure.Status == 401 || isPassing(failure) {
		return err
	}
	switch failure.Cause {
	case CauseDown, CauseCORS, CauseLocalNetwork, CauseLocalOnly:
		return err
	}
	return nil
}

// isPassing reports whether the server may know more in a moment, as llama.cpp does once it has loaded.
func isPassing(failure *Error) bool {
	return failure.Retryable() && failure.Status != 500 || failure.Cause == CauseSilent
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
