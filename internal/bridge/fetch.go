package bridge

import (
	"bytes"
	"context"
	"errors"
	"mime"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"syscall"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"alcove/internal/connector/connectorapi"
	"alcove/internal/llm"
)

var (
	errNotPublic = errors.New("its name leads to this machine or its network, where a web page is read only by a plainly local address")
	errLinkLocal = errors.New("a link-local address is never reached, since a cloud machine's credentials are served there")
)

// fetch makes one request for the core, which has judged and recorded it. A redirect is the core's to judge too.
func (p *project) fetch(ctx context.Context, request connectorapi.Request) (none connectorapi.Response, _ error) {
	outgoing, err := http.NewRequestWithContext(ctx, request.Method, request.URL, bytes.NewReader(request.Body))
	if err != nil {
		return none, withoutAddress(err)
	}
	outgoing.Header.Set("User-Agent", "Alcove")
	for name, value := range request.Header {
		outgoing.Header.Set(name, value)
	}
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true}
	// Behind a proxy, only the proxy knows where a name leads.
	if proxy, _ := transport.Proxy(outgoing); proxy == nil {
		transport.DialContext = (&net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
			return checkResolved(address, request.Public)
		}}).DialContext
	}
	p.log("Sending a request to " + strconv.QuoteToGraphic(outgoing.URL.Host))
	incoming, err := transport.RoundTrip(outgoing) //nolint:bodyclose // Read closes it
	if err != nil {
		return none, err
	}
	header := map[string]string{}
	for name, values := range incoming.Header {
		header[strings.ToLower(name)] = strings.Join(values, ", ")
	}
	response, err := connectorapi.Read(&llm.HTTPResponse{Status: incoming.StatusCode, Header: header, Body: incoming.Body})
	response.Body = inUTF8(response.Body, header["content-type"])
	return response, err
}

// checkResolved judges the address that is about to be dialled, which a name's owner can choose freely.
func checkResolved(address string, public bool) error {
	place, err := netip.ParseAddrPort(address)
	switch {
	case err != nil:
		return err
	case place.Addr().IsLinkLocalUnicast():
		return errLinkLocal
	case public && connectorapi.IsLocal(place.Addr().String()):
		return errNotPublic
	}
	return nil
}

// inUTF8 applies the encoding that a header names, which the readers of files would never hear of.
func inUTF8(body []byte, contentType string) []byte {
	kind, parameters, _ := mime.ParseMediaType(contentType)
	encoding, err := htmlindex.Get(parameters["charset"])
	if err != nil || !strings.HasPrefix(kind, "text/") || utf8.Valid(body) || bytes.HasPrefix(body, []byte("%PDF")) {
		return body
	}
	if decoded, err := encoding.NewDecoder().Bytes(body); err == nil {
		return decoded
	}
	return body
}

func withoutAddress(err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	return err
}
