package mcpclient_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/extension/mcpclient"
)

func expectProblems(t *testing.T, offer bridgeapi.Offer, tools int, parts ...string) {
	t.Helper()
	if len(offer.Tools) != tools || len(offer.Problems) != len(parts) {
		t.Fatalf("got %d tools and %q", len(offer.Tools), offer.Problems)
	}
	for i, part := range parts {
		if !strings.Contains(offer.Problems[i], part) {
			t.Errorf("got %q, want %q", offer.Problems[i], part)
		}
	}
}

func awaitFile(path string, present bool) {
	for range time.Tick(5 * time.Millisecond) {
		if _, err := os.Stat(path); (err == nil) == present {
			return
		}
	}
}

func TestOnlyDeadAndChangedServersStartAgain(t *testing.T) {
	p, servers := newPool(t, mcpclient.Options{}), object{"a": stdio("plain"), "b": stdio("plain")}
	expectProblems(t, p.start(servers), 10)
	p.expect(callOf("a_sum", ""), true, "3.5")
	p.expect(callOf("a_write", "no/such/directory"), false, "no/such/directory")
	p.expect(bridgeapi.Call{Name: "a_sum", Args: []byte(`{"prices": "[1,"}`)}, false, "prices must be JSON of the form [number]")
	first := p.expect(callOf("a_instance", ""), true, "")

	p.expect(callOf("b_crash", ""), false, "out of cheese")
	p.expect(callOf("b_sum", ""), false, "out of cheese")
	expectProblems(t, p.start(servers), 10)
	p.expect(callOf("b_sum", ""), true, "3.5")
	p.expect(callOf("a_instance", ""), true, first)

	expectProblems(t, p.start(object{"a": stdio("changed")}), 5)
	if p.expect(callOf("a_instance", ""), true, "") == first {
		t.Error("a changed entry kept its process")
	}
	if offer, err := p.Start(t.Context(), bridgeapi.Servers{}); err != nil || len(offer.Tools)+len(offer.Problems) != 0 {
		t.Errorf("an empty configuration gave %v, %v", offer, err)
	}
	p.expect(callOf("a_sum", ""), false, "No running MCP server")
}

func TestOldAndNewVersionsOfTheProtocolWork(t *testing.T) {
	p := newPool(t, mcpclient.Options{})
	expectProblems(t, p.start(object{"old": stdio("old"), "new": stdio("new")}), 10)
	p.expect(callOf("old_sum", ""), true, "3.5")
	p.expect(callOf("new_sum", ""), true, "3.5")
}

func TestServersThatFailSayWhyAndSpoilNoOther(t *testing.T) {
	t.Setenv("MCP_TEST_KEY", "canary-0123456789")
	offer := newPool(t, mcpclient.Options{}).start(object{"a": stdio("broken"), "b": object{"command": "./not-installed"}, "c": stdio("large")})
	expectProblems(t, offer, 64, "the key ${MCP_TEST_KEY} is wrong", "not-installed", "the limit is 64")
}

func TestAServerThatHangsAsItStartsIsNotWaitedForAgain(t *testing.T) {
	p, servers := newPool(t, mcpclient.Options{StartLimit: 50 * time.Millisecond}), object{"a": stdio("silent")}
	expectProblems(t, p.start(servers), 0, "did not answer within 50ms")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	config := `{"servers": {"a": {"command": ` + strconv.Quote(os.Args[0]) + `, "env": {"MCP_TEST_ROLE": "silent", "KEY": "none"}}}}`
	offer, _ := p.Start(ctx, bridgeapi.Servers{Config: config}) // a new attempt would fail as cancelled
	expectProblems(t, offer, 0, "did not answer within 50ms")
}

func TestACallEndsAtItsLimit(t *testing.T) {
	p := newPool(t, mcpclient.Options{CallLimit: 50 * time.Millisecond})
	p.start(object{"a": stdio("plain")})
	p.expect(callOf("a_wait", "waiting"), false, "did not answer within 50ms")
}

func TestCancellingReachesTheServerAndClosingEndsCalls(t *testing.T) {
	dir := t.TempDir()
	p, sign := newPool(t, mcpclient.Options{Dir: dir}), filepath.Join(dir, "waiting")
	p.start(object{"a": stdio("plain")})
	ctx, cancel := context.WithCancel(t.Context())
	go func() { awaitFile(sign, true); cancel() }()
	if _, err := p.Call(ctx, callOf("a_wait", "waiting")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	awaitFile(sign, false)
	p.expect(callOf("a_sum", ""), true, "3.5")

	go func() { awaitFile(sign, true); p.Close() }()
	p.expect(callOf("a_wait", "waiting"), false, "had been stopped")
	if _, err := p.Start(t.Context(), bridgeapi.Servers{}); err == nil {
		t.Error("a closed pool started")
	}
}

func TestHTTPServersGetTheirHeadersAndRedirectsAreNotFollowed(t *testing.T) {
	server := sdkServer("plain")
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
	var followed atomic.Bool
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/moved":
			http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
		case r.URL.Path == "/elsewhere":
			followed.Store(true)
		case r.Header.Get("X-Key") == "open":
			handler.ServeHTTP(w, r)
		default:
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	defer web.Close()
	p, servers := newPool(t, mcpclient.Options{}), object{
		"a": object{"type": "http", "url": web.URL, "headers": object{"X-Key": "open"}},
		"b": object{"url": web.URL + "/moved"},
		"c": object{"url": web.URL},
	}
	expectProblems(t, p.start(servers), 5, "redirect", "Unauthorized")
	p.expect(callOf("a_sum", ""), true, "3.5")
	server.RemoveTools("sum")
	p.expect(callOf("a_sum", ""), false, "unknown tool")
	expectProblems(t, p.start(servers), 4, "redirect", "Unauthorized")
	if followed.Load() {
		t.Error("the redirect was followed")
	}
	web.Close()
	p.expect(callOf("a_instance", ""), false, web.URL)
}
