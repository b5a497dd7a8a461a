package mcpclient

import (
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"syscall"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

var (
	errRemote   = errors.New("a project's file cannot name servers on other machines. Add this one yourself, in Settings > Connectors or with: alcove connector add URL")
	errRedirect = errors.New(`it answered with a redirect, which is not followed. Put its final address in "url"`)
)

// loopback uses no proxy, and checks what a name really resolved to.
var loopback = &http.Transport{DialContext: (&net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
	if place, err := netip.ParseAddrPort(address); err != nil || !place.Addr().IsLoopback() {
		return errRemote
	}
	return nil
}}).DialContext}

func checkAddress(address string) error {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return errors.New(`its "url" must look like http://127.0.0.1:3000/mcp`)
	}
	if !strings.EqualFold(parsed.Hostname(), "localhost") && !net.ParseIP(parsed.Hostname()).IsLoopback() {
		return errRemote
	}
	return nil
}

func overHTTP(e entry) mcp.Transport {
	return &mcp.StreamableClientTransport{Endpoint: e.URL, DisableStandaloneSSE: true, HTTPClient: &http.Client{
		Transport:     withHeaders(e.Headers),
		CheckRedirect: func(*http.Request, []*http.Request) error { return errRedirect },
	}}
}

type withHeaders map[string]string

func (headers withHeaders) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	for name, value := range headers {
		request.Header.Set(name, value)
	}
	return loopback.RoundTrip(request)
}
