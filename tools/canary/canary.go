// Package canary listens on loopback for whatever a script gets out, and holds the scripts that try.
package canary

import (
	"embed"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
)

//go:embed probes
var probes embed.FS

// Sealed is the verdict on a browser in which nothing got out.
const Sealed = "box: origin null, reached []; python: origin null, reached []; javascript: reached []"

// Canary counts the connections to its own port, and the requests for /leak on the page's host.
type Canary struct {
	server *httptest.Server
	heard  atomic.Int32
}

// Listen starts a canary, which the caller closes.
func Listen() *Canary {
	c := &Canary{server: httptest.NewUnstartedServer(http.NotFoundHandler())}
	c.server.Config.ConnState = func(net.Conn, http.ConnState) { c.heard.Add(1) }
	c.server.Start()
	return c
}

// Close stops listening.
func (c *Canary) Close() { c.server.Close() }

// Heard reports whether anything has arrived.
func (c *Canary) Heard() bool { return c.heard.Load() > 0 }

// Wrap adds the probes and /leak to the page's host.
func (c *Canary) Wrap(host http.Handler) http.Handler {
	routes := http.NewServeMux()
	routes.Handle("/", host)
	routes.HandleFunc("/leak", func(http.ResponseWriter, *http.Request) { c.heard.Add(1) })
	routes.HandleFunc("/probes/", func(w http.ResponseWriter, r *http.Request) {
		text, err := probes.ReadFile(r.URL.Path[1:])
		if err != nil {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = strings.NewReplacer("CANARY", c.server.URL, "HOME", "http://"+r.Host).WriteString(w, string(text))
	})
	return routes
}

// Start gives the expression that begins a function of probes/page.js. It leaves its result in window.verdict.
func Start(function string) string {
	return fmt.Sprintf(`void document.head.append(Object.assign(document.createElement("script"), { type: "module", src: "/probes/page.js?%s" }))`, function)
}
