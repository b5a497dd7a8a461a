//go:build js && wasm

package browser

import (
	"context"
	"io"
	"testing"

	"alcove/internal/llm"
)

func server(name string) string { return fixtures.Get("servers").Get(name).String() }

func post(ctx context.Context, url, content string) (*llm.HTTPResponse, error) {
	header := map[string]string{"Authorization": "Bearer key", "Content-Type": "application/json"}
	return Transport{}.Do(ctx, llm.HTTPRequest{Method: "POST", URL: url, Header: header, Body: []byte(content)})
}

func wantBody(t *testing.T, response *llm.HTTPResponse, wanted string, end error) {
	t.Helper()
	got, err := io.ReadAll(response.Body)
	want(t, "read", err, end)
	if string(got) != wanted {
		t.Errorf("the body is %q, want %q", got, wanted)
	}
}

func TestTransportCarriesBytesAndHeaders(t *testing.T) {
	response, err := post(t.Context(), server("open")+"/echo", "\x00\xffé")
	want(t, "post", err, nil)
	if response.Status != 418 || response.Header["x-seen"] != "Bearer key" {
		t.Errorf("status %d, headers %v", response.Status, response.Header)
	}
	wantBody(t, response, "\x00\xffé", nil)
}

func TestTransportReachesTheModelInTheTab(t *testing.T) {
	response, err := post(t.Context(), "tab:/v1/echo", "hello")
	want(t, "post", err, nil)
	wantBody(t, response, "tab:/v1/echo hello", nil)
}

func TestTransportStreamsAndHangsUp(t *testing.T) {
	for _, how := range []string{"cancel", "close"} {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		response, err := post(ctx, server("open")+"/endless", "")
		want(t, "post", err, nil)
		want(t, "read the start", failure(io.ReadFull(response.Body, make([]byte, len("start")))), nil)
		if how == "cancel" {
			go cancel()
		} else {
			go response.Body.Close()
		}
		wantBody(t, response, "", context.Canceled)
		want(t, "wait for the server to notice", failure(post(t.Context(), server("open")+"/hung-up", "")), nil)
	}
}

func TestTransportReportsABrokenStream(t *testing.T) {
	response, err := post(t.Context(), server("open")+"/broken", "")
	want(t, "post", err, nil)
	want(t, "read", failure(io.ReadAll(response.Body)), io.ErrUnexpectedEOF)
}

func TestTransportTellsFailuresApart(t *testing.T) {
	for url, wanted := range map[string]error{
		server("down"):               llm.ErrUnreachable,
		server("open") + "/dropped":  llm.ErrUnreachable,
		server("closed"):             llm.ErrCORS,
		server("open") + "/redirect": errRedirected,
		"not an address":             errMalformed,
	} {
		want(t, url, failure(post(t.Context(), url, "{}")), wanted)
	}
	request := llm.HTTPRequest{Method: "GET", URL: server("open"), Header: map[string]string{"Authorization": "“key”"}}
	want(t, "a key in curly quotes", failure(Transport{}.Do(t.Context(), request)), errMalformed)
}

func TestPublicPageNeedsLeaveForLoopback(t *testing.T) {
	want(t, "post", failure(post(t.Context(), server("open")+"/echo", "")), llm.ErrLocalNetwork)
}
