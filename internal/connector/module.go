// Package connector speaks to remote MCP servers, to the servers that sign users in to them, and to SearXNG. It makes no
// request by itself; see package connectorapi.
package connector

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"alcove/internal/connector/connectorapi"
	"alcove/internal/extension/mcptool"
	"alcove/internal/llm"
	"alcove/internal/module"
)

const maxQuote = 300

var errNotYet = errors.New("the response has yet to come")

// Module serves the tasks of connectorapi.
func Module() module.Server {
	return module.Server{
		serve(connectorapi.Use, use),
		serve(connectorapi.BeginSignIn, beginSignIn),
		serve(connectorapi.GetKey, getKey),
		serve(connectorapi.Search, search),
	}
}

// network answers a task's requests from the responses so far, and notes the first for which there is none.
type network struct {
	seed      string
	now       int64
	responses []connectorapi.Response
	asked     int
	next      *connectorapi.Request
}

func serve[Args, Reply any](task connectorapi.Task[Args, Reply], work func(*network, Args) (Reply, error)) module.Handler {
	call := module.Func[connectorapi.Step[Args], connectorapi.Progress[Reply]](task)
	return call.Handle(func(_ context.Context, step connectorapi.Step[Args]) (progress connectorapi.Progress[Reply], err error) {
		net := &network{seed: step.Seed, now: step.Now, responses: step.Responses}
		if progress.Reply, err = work(net, step.Args); net.next != nil {
			return connectorapi.Progress[Reply]{Next: net.next}, nil
		}
		return progress, err
	})
}

func (n *network) do(request connectorapi.Request) (response connectorapi.Response, err error) {
	if n.asked++; n.asked > len(n.responses) {
		if n.next == nil {
			n.next = &request
		}
		return response, errNotYet
	}
	if response = n.responses[n.asked-1]; response.RefusedPage {
		err = refusesPages(hostOf(request.URL) + " does not let this page call it (CORS)")
	}
	return response, err
}

// random gives 43 characters that say nothing of those for another purpose.
func (n *network) random(purpose string) string { return digest(purpose + " " + n.seed) }

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return base64.RawURLEncoding.EncodeToString(sum[:])
}

// corsError is llm.ErrCORS in words that name the server.
type corsError struct{ words string }

func refusesPages(words string) error { return corsError{words} }
func (e corsError) Error() string     { return e.words }
func (corsError) Unwrap() error       { return llm.ErrCORS }

func request(method, address string, header map[string]string, body string) connectorapi.Request {
	return connectorapi.Request{HTTPRequest: llm.HTTPRequest{Method: method, URL: address, Header: header, Body: []byte(body)}}
}

// hostOf is all that a message says of an address, whose path or query may be a secret.
func hostOf(address string) string {
	_, host, _ := strings.Cut(llm.Origin(address), "://")
	return host
}

// unexpected words a response that a task cannot use. A page of HTML is not worth quoting.
func unexpected(address string, response connectorapi.Response) error {
	said := mcptool.Shorten(string(response.Body), maxQuote)
	switch {
	case response.Status/100 == 3:
		return fmt.Errorf("%s redirects elsewhere; give the address that it redirects to", hostOf(address))
	case said == "" || said[0] == '<':
		return fmt.Errorf("%s answered with status %d", hostOf(address), response.Status)
	}
	return fmt.Errorf("%s answered with status %d: %q", hostOf(address), response.Status, said)
}
