// Package nethttp is the native llm.Transport.
package nethttp

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"strings"

	"alcove/internal/llm"
)

const maxRedirects = 5

// Transport carries requests over net/http. A redirect to another origin is returned, not followed:
// the user agreed to send their files to one host only.
type Transport struct{}

var client = http.Client{
	// llama.cpp hangs up after a stream without saying so, which would fail the next request on that connection.
	Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true},
	CheckRedirect: stayOnOrigin,
}

func stayOnOrigin(next *http.Request, via []*http.Request) error {
	first := via[0].URL
	if next.URL.Scheme != first.Scheme || next.URL.Host != first.Host || len(via) > maxRedirects {
		return http.ErrUseLastResponse
	}
	return nil
}

// Do implements llm.Transport.
func (Transport) Do(ctx context.Context, request llm.HTTPRequest) (*llm.HTTPResponse, error) {
	outgoing, err := http.NewRequestWithContext(ctx, request.Method, request.URL, bytes.NewReader(request.Body))
	if err != nil {
		return nil, err
	}
	for name, value := range request.Header {
		outgoing.Header.Set(name, value)
	}
	response, err := client.Do(outgoing) //nolint:bodyclose // the caller closes it
	if err != nil {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, fmt.Errorf("%w: %w", llm.ErrUnreachable, err)
	}
	header := make(map[string]string, len(response.Header))
	for name, values := range response.Header {
		header[strings.ToLower(name)] = strings.Join(values, ", ")
	}
	return &llm.HTTPResponse{Status: response.StatusCode, Header: header, Body: response.Body}, nil
}
