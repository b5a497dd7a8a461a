package bridge

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"

	"alcove/internal/connector/connectorapi"
	"alcove/internal/llm"
)

func TestAPublicRequestStaysOffThisMachine(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the request arrived") }))
	defer server.Close()
	request := connectorapi.Request{Public: true, HTTPRequest: llm.HTTPRequest{Method: "GET", URL: server.URL}}
	if _, err := (&project{log: func(string) {}}).fetch(t.Context(), request); !errors.Is(err, errNotPublic) {
		t.Errorf("got %v", err)
	}
}

// The check is a pure function, so nothing is dialled here.
func TestResolvedAddressesAreJudged(t *testing.T) {
	for address, want := range map[string][2]error{
		"203.0.113.7:443":     {nil, nil},
		"[2001:db8::1]:443":   {nil, nil},
		"10.1.2.3:80":         {errNotPublic, nil},
		"100.64.0.9:80":       {errNotPublic, nil},
		"0.0.0.0:80":          {errNotPublic, nil},
		"[::ffff:10.0.0.1]:1": {errNotPublic, nil},
		"[fd12::1]:80":        {errNotPublic, nil},
		"169.254.3.4:80":      {errLinkLocal, errLinkLocal},
	} {
		if public, local := checkResolved(address, true), checkResolved(address, false); !errors.Is(public, want[0]) || !errors.Is(local, want[1]) {
			t.Errorf("%s gave %v and %v", address, public, local)
		}
	}
}
