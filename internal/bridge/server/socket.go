package server

import (
	"context"
	"net/http"
	"time"

	"github.com/coder/websocket"

	"alcove/internal/bridge"
	"alcove/internal/bridge/bridgeapi"
)

const (
	// statusReplaced tells a tab not to reconnect.
	statusReplaced websocket.StatusCode = 4001

	pingEvery = 10 * time.Second
	// patience is how long a tab may take to answer a ping or to accept a message.
	patience = 20 * time.Second
)

// A socket is the rpc.Pipe to a tab.
type socket struct {
	conn *websocket.Conn
	// finished closes once this tab and all before it have no process left.
	finished chan struct{}
}

func (h *Handler) serveTab(w http.ResponseWriter, r *http.Request) {
	// ServeHTTP has checked the origin, more strictly than the library would.
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{bridgeapi.Subprotocol}, InsecureSkipVerify: true})
	if err != nil {
		return // Accept has answered
	}
	defer func() { _ = conn.CloseNow() }()
	if conn.Subprotocol() != bridgeapi.Subprotocol {
		_ = conn.Close(websocket.StatusProtocolError, "update both the page and alcove-bridge")
		return
	}
	conn.SetReadLimit(bridgeapi.MaxMessage)
	tab := &socket{conn, make(chan struct{})}
	defer close(tab.finished)
	if !h.admit(tab) {
		return
	}
	h.options.Log("A tab has connected.")
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go tab.watch(ctx)
	_ = bridge.NewSession(h.options, tab).Serve(ctx) // every end of a socket is an error
	h.options.Log("The tab has gone, and its commands are stopped.")
}

// admit puts the tab in the place of the one before, and waits for that one's processes to end.
func (h *Handler) admit(tab *socket) bool {
	h.mu.Lock()
	former, closed := h.tab, h.closed
	if !closed {
		h.tab = tab
	}
	h.mu.Unlock()
	if former != nil && !closed {
		_ = former.conn.Close(statusReplaced, "another tab has paired") // it may be closed already
		<-former.finished
	}
	return !closed
}

// watch hangs up on a tab that has stopped answering.
func (s *socket) watch(ctx context.Context) {
	for ticks := time.Tick(pingEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			_ = s.orHangUp(s.conn.Ping)
		}
	}
}

func (s *socket) Receive(ctx context.Context) ([]byte, error) {
	_, message, err := s.conn.Read(ctx)
	return message, err
}

func (s *socket) Send(message []byte) error {
	return s.orHangUp(func(ctx context.Context) error { return s.conn.Write(ctx, websocket.MessageText, message) })
}

func (s *socket) orHangUp(act func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	err := act(ctx)
	if ctx.Err() != nil {
		_ = s.conn.CloseNow()
	}
	return err
}
