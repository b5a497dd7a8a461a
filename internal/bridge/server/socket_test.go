package server

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"alcove/internal/bridge"
	"alcove/internal/bridge/bridgeapi"
)

// hijackable hands a connection in memory to a WebSocket, so that a test can run on a fake clock.
type hijackable struct {
	http.ResponseWriter
	conn net.Conn
}

func (h hijackable) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	return h.conn, bufio.NewReadWriter(bufio.NewReader(h.conn), bufio.NewWriter(h.conn)), nil
}

func TestATabThatAnswersNoPingIsDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, far := net.Pipe()
		go func() { _, _ = io.Copy(io.Discard, near) }()
		request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/", nil)
		for name, value := range map[string]string{
			"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13",
			"Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==", "Sec-WebSocket-Protocol": bridgeapi.Subprotocol,
		} {
			request.Header.Set(name, value)
		}
		began := time.Now()
		New(bridge.Options{Log: func(string) {}}, nil).serveTab(hijackable{httptest.NewRecorder(), far}, request)
		if waited := time.Since(began); waited != pingEvery+patience {
			t.Errorf("it was dropped after %v", waited)
		}
	})
}
