//go:build unix

package server_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/bridge/server"
)

// knock sends a good request with some headers replaced. An empty value leaves its header out.
func (b *testBridge) knock(t *testing.T, method, path string, changes ...string) (int, http.Header) {
	request, err := http.NewRequestWithContext(t.Context(), method, b.url+path, nil)
	must(t, err)
	headers := []string{"Origin", page, "Authorization", "Bearer " + b.Token()}
	if path == "/" {
		headers = append(headers, "Connection", "Upgrade", "Upgrade", "websocket", "Sec-WebSocket-Version", "13",
			"Sec-WebSocket-Key", "AAAAAAAAAAAAAAAAAAAAAA==", "Sec-WebSocket-Protocol", offer(b.Token()))
	}
	for pair := range slices.Chunk(append(headers, changes...), 2) {
		if request.Header.Set(pair[0], pair[1]); pair[1] == "" {
			request.Header.Del(pair[0])
		}
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	must(t, response.Body.Close())
	return response.StatusCode, response.Header
}

func offer(token string) string { return bridgeapi.Subprotocol + ", " + bridgeapi.TokenPrefix + token }

func TestOnlyTheRightTokenOriginAndHostGetIn(t *testing.T) {
	b := start(t)
	expect := func(status int, path string, changes ...string) {
		t.Helper()
		got, headers := b.knock(t, http.MethodGet, path, changes...)
		if got != status || status == 403 && headers.Get("Access-Control-Allow-Origin") != "" {
			t.Errorf("%s with %q: got %d and %v, want %d", path, changes, got, headers, status)
		}
	}
	for _, path := range []string{"/", "/health", "/mcp", "/other"} {
		for _, origin := range []string{"https://other.test", "null", "http://localhost.other.test", page + "0", "https://localhost:8321", b.url} {
			expect(403, path, "Origin", origin)
		}
		for _, host := range []string{"other.test:8765", "localhost.other.test", "127.0.0.1.other.test", "0.0.0.0:8765"} {
			expect(403, path, "Host", host)
			expect(403, path, "Host", host, "Origin", "http://"+host)
			expect(403, path, "Host", host, "Origin", "")
		}
	}
	for _, token := range []string{"wrong", "", b.Token()[1:], b.Token() + "A"} {
		expect(401, "/", "Sec-WebSocket-Protocol", offer(token))
		expect(401, "/mcp", "Authorization", "Bearer "+token)
		expect(401, "/health", "Authorization", "Bearer "+token)
	}
	expect(403, "/", "Origin", "")
	expect(401, "/", "Sec-WebSocket-Protocol", "")
	expect(401, "/mcp", "Authorization", "", "Origin", "")
	expect(204, "/health")
	expect(204, "/health", "Authorization", "", "Origin", "", "Host", "[::1]:9")
	expect(101, "/", "Host", "localhost:8765")
	if log := b.log(); strings.Count(log, "--origin https://other.test") != 1 || strings.Contains(log, "--origin null") || strings.Contains(log, b.Token()) {
		t.Errorf("the log is:\n%s", log)
	}
}

func TestAListedPageCanReadWhyItWasRefused(t *testing.T) {
	b := start(t)
	status, preflight := b.knock(t, http.MethodOptions, "/health", "Authorization", "")
	_, refusal := b.knock(t, http.MethodGet, "/health", "Authorization", "Bearer wrong")
	if status != 204 || preflight.Get("Access-Control-Allow-Headers") != "Authorization" || refusal.Get("Access-Control-Allow-Origin") != page {
		t.Errorf("got %d, %v, %v", status, preflight, refusal)
	}
}

func TestRefusalsCannotFillTheTerminal(t *testing.T) {
	b := start(t)
	for i := range 50 {
		b.knock(t, http.MethodGet, "/health", "Origin", fmt.Sprintf("http://%d.test;\u009b%s", i, strings.Repeat("x", 5000)))
	}
	if log := b.log(); strings.Count(log, "Refused") != 32 || len(log) > 12_000 || strings.Contains(log, "\u009b") || strings.Contains(log, "--origin") {
		t.Errorf("the log is:\n%s", log)
	}
}

func TestParseOrigin(t *testing.T) {
	for given, want := range map[string]string{
		"https://Me.GitHub.io/alcove/?x#y": "https://me.github.io", "https://a.test:443": "https://a.test", "http://a.test:8080": "http://a.test:8080",
		"http://[::1]:80/": "http://[::1]", "https://a.test:80": "https://a.test:80",
		"": "", "*": "", "null": "", "a.test": "", "https://*.a.test": "", "https://a;b.test": "", "file:///a": "", "http://me@a.test": "", "http://:80": "",
	} {
		if got, err := server.ParseOrigin(given); got != want || (err == nil) != (want != "") {
			t.Errorf("ParseOrigin(%q) = %q, %v; want %q", given, got, err, want)
		}
	}
}

func TestParseAddress(t *testing.T) {
	for given, loopback := range map[string]bool{
		"127.0.0.1:0": true, "localhost:8765": true, "[::1]:8765": true,
		":8765": false, "0.0.0.0:8765": false, "[::]:8765": false, "192.0.2.1:8765": false, "other.test:8765": false, "127.0.0.1": false,
	} {
		if _, err := server.ParseAddress(given); (err == nil) != loopback {
			t.Errorf("ParseAddress(%q) gave %v", given, err)
		}
	}
}
