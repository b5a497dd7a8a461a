package browsertest

import (
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"alcove/internal/site/release"
)

const (
	offlineBase = "/alcove"
	// offlineOther is a second copy on the same origin.
	offlineOther = "/other"
)

// An offlineHost serves a copy of the site with no isolation or caching headers, and with real hosts' habits: it adds
// a script to pages, shortens their addresses, redirects one module, and declares another as gzip-encoded.
type offlineHost struct {
	t   *testing.T
	dir string

	mutex     sync.Mutex
	requests  map[string]int
	bytes     int
	overrides map[string]http.HandlerFunc
}

func newOfflineHost(t *testing.T) *offlineHost {
	t.Helper()
	must(t, buildVendor())
	must(t, buildCore())
	h := &offlineHost{t: t, dir: t.TempDir(), requests: map[string]int{}, overrides: map[string]http.HandlerFunc{}}
	static := os.DirFS(filepath.Join(repoRoot, "static"))
	names, err := release.Files(static)
	must(t, err)
	for _, name := range names {
		content, err := fs.ReadFile(static, name)
		must(t, err)
		h.add(name, string(content))
	}
	return h
}

// add appends to a file of the site, or makes it.
func (h *offlineHost) add(name, text string) {
	h.t.Helper()
	path := filepath.Join(h.dir, name)
	must(h.t, os.MkdirAll(filepath.Dir(path), 0o755))
	before, _ := os.ReadFile(path)
	must(h.t, os.WriteFile(path, append(before, text...), 0o644))
}

// override answers a path in the host's place, until it is called with nil.
func (h *offlineHost) override(path string, handler http.HandlerFunc) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.overrides[path] = handler
}

func offlineScript(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = w.Write([]byte(text))
	}
}

// served gives the requests by path, and the bytes of body, since the last call.
func (h *offlineHost) served() (requests map[string]int, bytes int) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	requests, bytes, h.bytes = maps.Clone(h.requests), h.bytes, 0
	clear(h.requests)
	return requests, bytes
}

// shortAddresses redirects gate.html to gate, as Cloudflare Pages does. A file server already sends index.html to ./.
func shortAddresses(files http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch path.Base(r.URL.Path) {
		case "gate.html":
			http.Redirect(w, r, "gate", http.StatusPermanentRedirect)
			return
		case "gate":
			r.URL.Path += ".html"
		}
		files.ServeHTTP(w, r)
	})
}

func (h *offlineHost) wrap(files http.Handler) http.Handler {
	files = shortAddresses(files)
	return http.HandlerFunc(func(plain http.ResponseWriter, r *http.Request) {
		w := offlineWriter{plain, h}
		h.mutex.Lock()
		h.requests[r.URL.RequestURI()]++
		override := h.overrides[r.URL.RequestURI()]
		h.mutex.Unlock()
		name, isSite := strings.CutPrefix(strings.Replace(r.URL.Path, offlineOther, offlineBase, 1), offlineBase+"/")
		switch {
		case override != nil:
			override(w, r)
		case isSite && name == "":
			page, _ := os.ReadFile(filepath.Join(h.dir, "index.html"))
			_, _ = w.Write(append(page, `<script type="application/json">"added by the host"</script>`...))
		case name == "index.wasm.gz" && r.URL.RawQuery == "":
			http.Redirect(w, r, r.URL.Path+"?moved", http.StatusFound)
		default:
			if name == "vault.wasm.gz" {
				w.Header().Set("Content-Encoding", "gzip")
			}
			if isSite && name != "gate.html" {
				r.URL.Path = offlineBase + "/" + name
			}
			files.ServeHTTP(w, r)
		}
	})
}

type offlineWriter struct {
	http.ResponseWriter
	host *offlineHost
}

func (w offlineWriter) WriteHeader(status int) {
	for _, name := range []string{"Cache-Control", "ETag", "Last-Modified"} {
		w.Header().Del(name)
	}
	w.ResponseWriter.WriteHeader(status)
}

func (w offlineWriter) Write(body []byte) (int, error) {
	w.host.mutex.Lock()
	w.host.bytes += len(body)
	w.host.mutex.Unlock()
	return w.ResponseWriter.Write(body)
}
