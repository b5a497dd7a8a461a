//go:build unix

package server_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/coder/websocket"

	"alcove/internal/bridge"
	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/bridge/server"
	"alcove/internal/platform/rpc"
)

const page = "http://localhost:8321"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want an error that says %q", err, words)
	}
}

type testBridge struct {
	*server.Handler
	url, dir string

	mu    sync.Mutex
	lines []string
}

func start(t *testing.T) *testBridge {
	t.Setenv("HOME", t.TempDir())
	b := &testBridge{dir: t.TempDir()}
	b.Handler = server.New(bridge.Options{Dir: b.dir, Log: func(line string) {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.lines = append(b.lines, line)
	}}, []string{page})
	web := httptest.NewServer(b.Handler)
	b.url = web.URL
	t.Cleanup(func() {
		must(t, b.Close())
		web.CloseClientConnections()
		web.Close()
	})
	return b
}

func (b *testBridge) log() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return strings.Join(b.lines, "\n")
}

// A tab stands in for the page's core.
type tab struct {
	*rpc.Peer
	conn  *websocket.Conn
	ended chan error
}

func (tab *tab) Send(message []byte) error {
	return tab.conn.Write(context.Background(), websocket.MessageText, message)
}

func (tab *tab) Receive(ctx context.Context) ([]byte, error) {
	_, message, err := tab.conn.Read(ctx)
	return message, err
}

func (b *testBridge) pair(t *testing.T, methods rpc.Methods) *tab {
	conn, _, err := websocket.Dial(t.Context(), b.url, &websocket.DialOptions{ //nolint:bodyclose // the connection owns the body
		HTTPHeader: http.Header{"Origin": {page}}, Subprotocols: []string{bridgeapi.Subprotocol, bridgeapi.TokenPrefix + b.Token()},
	})
	must(t, err)
	conn.SetReadLimit(bridgeapi.MaxMessage)
	paired := &tab{conn: conn, ended: make(chan error, 1)}
	paired.Peer = bridgeapi.NewPeer(paired, methods)
	go func() { paired.ended <- paired.Serve(t.Context()) }()
	return paired
}

func ask[R any](t *testing.T, tab *tab, method string, params any) (result R) {
	t.Helper()
	must(t, tab.Call(t.Context(), method, params, &result, nil))
	return result
}

func (b *testBridge) openFolder(t *testing.T, tab *tab) {
	attached := ask[bridgeapi.Attached](t, tab, bridgeapi.MethodAttach, bridgeapi.Attach{Project: "folder"})
	text, err := os.ReadFile(filepath.Join(b.dir, attached.Probe))
	must(t, err)
	ask[any](t, tab, bridgeapi.MethodConfirm, bridgeapi.Confirm{Text: string(text)})
}

func (tab *tab) run(t *testing.T, request bridgeapi.Run) (string, bridgeapi.Exit) {
	t.Helper()
	var output strings.Builder
	var exit bridgeapi.Exit
	must(t, tab.Call(t.Context(), bridgeapi.MethodRun, request, &exit, func(text string) { output.WriteString(text) }))
	return output.String(), exit
}

// linger starts a tree of processes that all hold one pipe, and gives a function that waits for the last to go.
func (b *testBridge) linger(ctx context.Context, t *testing.T, tab *tab) (awaitEnd func()) {
	path := filepath.Join(b.dir, "held")
	must(t, syscall.Mkfifo(path, 0o600))
	held, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	must(t, err)
	ready, returned := make(chan struct{}), make(chan error, 1)
	heard := sync.OnceFunc(func() { close(ready) })
	go func() {
		request := bridgeapi.Run{Command: "exec 3>held; (sleep 100 &); sleep 100 & echo ready; sleep 100"}
		returned <- tab.Call(ctx, bridgeapi.MethodRun, request, nil, func(string) { heard() })
	}()
	select {
	case <-ready:
	case err := <-returned:
		t.Fatalf("the command ended by itself: %v", err)
	}
	return func() {
		defer held.Close()
		_ = held.SetReadDeadline(time.Now().Add(time.Minute)) // macOS has none for a pipe
		if _, err := io.ReadAll(held); err != nil {
			t.Errorf("a process is left: %v", err)
		}
	}
}
