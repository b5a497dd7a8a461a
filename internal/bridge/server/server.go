// Package server puts a bridge behind HTTP on loopback: a WebSocket for the tab, and MCP for agents elsewhere.
package server

import (
	"crypto/rand"
	"crypto/subtle"
	"net/http"
	"slices"
	"strings"
	"sync"

	"alcove/internal/bridge"
	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/bridge/mirror"
	"alcove/internal/extension/mcpserver"
	"alcove/internal/platform/rpc"
)

// Handler serves one tab at a time.
type Handler struct {
	options bridge.Options
	origins []string
	token   string
	mcp     http.Handler

	mu      sync.Mutex
	tab     *socket
	closed  bool
	refused map[string]bool
}

// New admits pages of exactly these origins; see ParseOrigin. It sets the options' Mirrors and Announce, and needs
// their Log.
func New(options bridge.Options, origins []string) *Handler {
	outward := mcpserver.New()
	options.Mirrors = new(mirror.Store)
	options.Announce = func(tab *rpc.Peer) func() { return outward.Attach(tab) }
	return &Handler{options: options, origins: origins, token: rand.Text(), mcp: outward.Handler(), refused: map[string]bool{}}
}

// Token is the secret that the WebSocket and MCP ask for.
func (h *Handler) Token() string { return h.token }

// Close hangs up on the tab, waits for its processes to end, and removes the mirrors.
func (h *Handler) Close() error {
	h.mu.Lock()
	h.closed = true
	last := h.tab
	h.mu.Unlock()
	if last != nil {
		_ = last.conn.CloseNow() // it may be closed already
		<-last.finished
	}
	return h.options.Mirrors.Close()
}

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	origins := r.Header.Values("Origin")
	switch {
	case !isLoopbackHost(r.Host):
		http.Error(w, "Reach the bridge as localhost or by its loopback address.", http.StatusForbidden)
	case len(origins) > 1 || len(origins) == 1 && !slices.Contains(h.origins, origins[0]):
		h.logRefusal(origins[0])
		http.Error(w, "This page may not use the bridge. Start alcove-bridge with --origin to allow it.", http.StatusForbidden)
	case r.URL.Path == "/health":
		h.serveHealth(w, r)
	case r.URL.Path == "/mcp" && h.isBearer(r):
		h.mcp.ServeHTTP(w, r)
	case r.URL.Path == "/mcp":
		refuseToken(w)
	case r.URL.Path != "/":
		http.NotFound(w, r)
	case len(origins) == 0:
		http.Error(w, "This is alcove-bridge. Paste the line that it printed into Alcove, under Settings > Commands.", http.StatusForbidden)
	case !h.offersToken(r):
		refuseToken(w)
	default:
		h.serveTab(w, r)
	}
}

// serveHealth lets a page learn why a WebSocket would fail, which the socket itself never tells it.
func (h *Handler) serveHealth(w http.ResponseWriter, r *http.Request) {
	if origin := r.Header.Get("Origin"); origin != "" {
		w.Header().Set("Access-Control-Allow-Origin", origin)
		w.Header().Set("Access-Control-Allow-Headers", "Authorization")
		w.Header().Set("Access-Control-Allow-Private-Network", "true")
	}
	switch {
	case r.Method != http.MethodGet && r.Method != http.MethodHead && r.Method != http.MethodOptions:
		w.Header().Set("Allow", "GET, HEAD, OPTIONS")
		w.WriteHeader(http.StatusMethodNotAllowed)
	case r.Header.Get("Authorization") != "" && !h.isBearer(r):
		refuseToken(w)
	default:
		w.WriteHeader(http.StatusNoContent)
	}
}

func refuseToken(w http.ResponseWriter) {
	w.Header().Set("WWW-Authenticate", "Bearer")
	http.Error(w, "The token is missing or wrong. The bridge prints a new one each time it starts.", http.StatusUnauthorized)
}

func (h *Handler) isToken(text string) bool {
	return subtle.ConstantTimeCompare([]byte(text), []byte(h.token)) == 1
}

func (h *Handler) isBearer(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.EqualFold(scheme, "Bearer") && h.isToken(token)
}

// offersToken looks among the subprotocols, the only header of a WebSocket that a page can set.
func (h *Handler) offersToken(r *http.Request) bool {
	for offered := range strings.SplitSeq(strings.Join(r.Header.Values("Sec-WebSocket-Protocol"), ","), ",") {
		if token, found := strings.CutPrefix(strings.TrimSpace(offered), bridgeapi.TokenPrefix); found {
			return h.isToken(token)
		}
	}
	return false
}
