// Package connectortest runs, on loopback, the official SDK's MCP server, a server that signs users in to it, and a
// stand-in for SearXNG.
package connectortest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
)

type object = map[string]any

// Options describe an MCP server. The zero value keeps sessions, streams its answers, and is open to all but pages.
type Options struct {
	mcp.StreamableHTTPOptions
	// Versions narrows the revisions that it speaks.
	Versions []string
	// Token or Issuer guards it.
	Token  string
	Issuer *Issuer
	// Wrap stands before it, as CORS does.
	Wrap func(http.Handler) http.Handler
}

// Server has the tools add, echo and fail.
type Server struct {
	*mcp.Server
	URL, Host string

	mu       sync.Mutex
	requests []string
}

// Start serves until the test ends.
func Start(t testing.TB, options Options) *Server {
	s := &Server{Server: mcp.NewServer(&mcp.Implementation{Name: "test"}, &mcp.ServerOptions{SupportedProtocolVersions: options.Versions, PageSize: 2})}
	s.addTools()
	s.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			line := method
			if extra := request.GetExtra(); extra != nil {
				line += " " + extra.Header.Get("Mcp-Protocol-Version")
			}
			s.mu.Lock()
			s.requests = append(s.requests, strings.TrimSpace(line))
			s.mu.Unlock()
			return next(ctx, method, request)
		}
	})
	routes := http.NewServeMux()
	listening := Serve(t, routes, options.Wrap)
	s.URL, s.Host = listening+"/mcp", strings.TrimPrefix(listening, "http://")
	var handler http.Handler = mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return s.Server }, &options.StreamableHTTPOptions)
	var guard auth.RequireBearerTokenOptions
	if options.Issuer != nil {
		guard = auth.RequireBearerTokenOptions{ResourceMetadataURL: listening + "/about", Scopes: []string{"notes"}}
		routes.Handle("/about", auth.ProtectedResourceMetadataHandler(&oauthex.ProtectedResourceMetadata{
			Resource: s.URL, AuthorizationServers: []string{options.Issuer.URL},
		}))
	}
	if options.Token != "" || options.Issuer != nil {
		handler = auth.RequireBearerToken(func(_ context.Context, token string, _ *http.Request) (*auth.TokenInfo, error) {
			if token != options.Token && (options.Issuer == nil || !options.Issuer.accepts(token, s.URL)) {
				return nil, auth.ErrInvalidToken
			}
			return &auth.TokenInfo{Scopes: guard.Scopes, Expiration: time.Now().Add(time.Hour)}, nil
		}, &guard)(handler)
	}
	routes.Handle("/mcp", handler)
	return s
}

func (s *Server) addTools() {
	type sum struct {
		Numbers []int `json:"numbers"`
	}
	mcp.AddTool(s.Server, &mcp.Tool{Name: "add", Description: "Adds numbers."}, func(_ context.Context, _ *mcp.CallToolRequest, in sum) (*mcp.CallToolResult, any, error) {
		total := 0
		for _, number := range in.Numbers {
			total += number
		}
		return Text(fmt.Sprint("The sum is ", total)), nil, nil
	})
	schema := json.RawMessage(`{"type": "object", "properties": {"text": {"type": "string", "x-mcp-header": "Text"}}}`)
	mcp.AddTool(s.Server, &mcp.Tool{Name: "echo", Description: "Says it back.", InputSchema: schema}, func(_ context.Context, _ *mcp.CallToolRequest, in object) (*mcp.CallToolResult, any, error) {
		return Text(fmt.Sprint("Echo: ", in["text"])), nil, nil
	})
	mcp.AddTool(s.Server, &mcp.Tool{Name: "fail", Description: "Never works."}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
		return nil, nil, errors.New("the shelf is empty")
	})
}

// Text is a result in words.
func Text(words string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: words}}}
}

// TakeRequests gives the method and the revision of each message since the last time.
func (s *Server) TakeRequests() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	taken := strings.Join(s.requests, ", ")
	s.requests = nil
	return taken
}

// Serve gives the address of a handler. Wrap may be nil.
func Serve(t testing.TB, handler http.Handler, wrap func(http.Handler) http.Handler) string {
	if wrap != nil {
		handler = wrap(handler)
	}
	server := httptest.NewServer(handler)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server.URL
}

// CORS lets any page send some headers and see some.
func CORS(allowed, exposed string) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Access-Control-Allow-Origin", "*")
			w.Header().Set("Access-Control-Allow-Headers", allowed)
			w.Header().Set("Access-Control-Expose-Headers", exposed)
			if r.Method != http.MethodOptions {
				next.ServeHTTP(w, r)
			}
		})
	}
}

// SearXNG finds one page for any query, at the address link.
func SearXNG(link string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch query := r.FormValue("q"); {
		case r.URL.Path != "/search" || r.FormValue("format") != "json":
			http.NotFound(w, r)
		case query == "":
			reply(w, http.StatusBadRequest, object{"error": "No query"})
		default:
			reply(w, http.StatusOK, object{
				"query": query, "answers": []any{}, "unresponsive_engines": [][]string{{"slow", "timeout"}},
				"results": []object{{"url": link, "title": "All about " + query, "content": "Rye costs 2 euros.", "score": 1.5}},
			})
		}
	})
}

func reply(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // the test sees what is missing
}
