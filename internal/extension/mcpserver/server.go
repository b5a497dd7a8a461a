// Package mcpserver offers the tools of an attached tab to agents elsewhere, over MCP. It checks no token
// and no origin: whoever mounts the handler does.
package mcpserver

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/platform/rpc"
)

const (
	// maxRequest leaves room to pass the arguments on in one message.
	maxRequest  = bridgeapi.MaxMessage / 2
	idleSession = 24 * time.Hour

	instructions = "These tools work on the project that is open in the user's Alcove tab. Paths are relative to its root. " +
		"A call may wait until the user approves it there."
)

var (
	errNoTab    = errors.New("no tab is attached. Open the project in Alcove, and paste the line that alcove-bridge printed into Settings > Commands")
	errDetached = errors.New("the tab closed the project or disconnected before it answered. Once it is attached again, check whether the call took effect")
)

// Tab answers bridgeapi.MethodTools and bridgeapi.MethodTool. An *rpc.Peer is one.
type Tab interface {
	Call(ctx context.Context, method string, params, result any, output func(string)) error
}

// Server outlives tabs, so that a client stays connected while the page reloads.
type Server struct {
	mcp     *mcp.Server
	handler http.Handler

	mu       sync.Mutex
	attached *attachment
}

type attachment struct {
	tab  Tab
	life context.Context
}

// New gives a server with no tab, and so no tools.
func New() *Server {
	s := &Server{mcp: mcp.NewServer(&mcp.Implementation{Name: "alcove", Title: "Alcove", Version: "1"}, &mcp.ServerOptions{
		Instructions: instructions,
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{ListChanged: true}},
	})}
	s.mcp.AddReceivingMiddleware(s.relay)
	s.handler = mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return s.mcp },
		&mcp.StreamableHTTPOptions{SessionTimeout: idleSession, MaxRequestBodyBytes: maxRequest})
	return s
}

// Handler speaks Streamable HTTP. Clients keep a request open, so http.Server.Shutdown would wait for them.
func (s *Server) Handler() http.Handler { return s.handler }

// Attach replaces any earlier tab, and asks nothing of this one yet. Detaching cancels the tab's calls; it
// may be repeated, and leaves a later tab attached.
func (s *Server) Attach(tab Tab) (detach func()) {
	life, end := context.WithCancel(context.Background())
	mine := &attachment{tab, life}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.attached = mine
	s.announce()
	return func() {
		end()
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.attached == mine {
			s.attached = nil
			s.announce()
		}
	}
}

// announce tells clients to list the tools again. The SDK does that only when its own list changes, which
// relay keeps every client from seeing.
func (s *Server) announce() {
	s.mcp.AddTool(&mcp.Tool{Name: "unlisted", InputSchema: &jsonschema.Schema{Type: "object"}}, nil)
}

// ask puts a request to the tab that is attached now.
func (s *Server) ask(ctx context.Context, method string, params, result any) error {
	s.mu.Lock()
	attached := s.attached
	s.mu.Unlock()
	if attached == nil {
		return errNoTab
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(attached.life, cancel)()
	err := attached.tab.Call(ctx, method, params, result, nil)
	if err != nil && (attached.life.Err() != nil || errors.Is(err, rpc.ErrLost)) {
		return errDetached
	}
	return err
}
