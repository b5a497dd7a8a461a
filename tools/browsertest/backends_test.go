package browsertest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/storage"

	"alcove/tools/tab"
)

// TestBackEnds runs the js/wasm tests of internal/platform/browser, each group in the setting that it needs.
func TestBackEnds(t *testing.T) {
	t.Parallel()
	module := filepath.Join(t.TempDir(), "browser.test.wasm")
	must(t, goCommand([]string{"GOOS=js", "GOARCH=wasm"}, "test", "-c", "-o", module, "./internal/platform/browser"))
	open := func(t *testing.T, options tab.Options) *page {
		options.Timeout = 5 * time.Minute
		options.Handlers = map[string]http.Handler{
			"/browser.test.wasm": fileHandler(module),
			"/backends.js":       fileHandler("testdata/backends.js"),
		}
		return openBlank(t, options)
	}

	t.Run("on a plain host", func(t *testing.T) {
		dir := awkwardFolder(t)
		p := open(t, tab.Options{})
		p.check(p.Handle("root", dir))
		runInWorker(p, "-test.skip=^Test(OverQuota|PublicPage)")
		checkAwkwardFolder(t, dir)
	})
	t.Run("on an isolated host", func(t *testing.T) {
		runInWorker(open(t, tab.Options{Isolated: true}), "-test.run=^TestTransport")
	})
	t.Run("on a public host", func(t *testing.T) {
		runInWorker(open(t, tab.Options{Public: true}), "-test.run=^TestPublicPage")
	})
	t.Run("with little room", func(t *testing.T) {
		p := open(t, tab.Options{})
		quota := storage.OverrideQuotaForOriginParams{Origin: p.Origin, QuotaSize: new(float64(1 << 20))}
		p.check(tab.Send(p.Tab, storage.OverrideQuotaForOrigin, quota))
		runInWorker(p, "-test.run=^TestOverQuota")
	})
}

func fileHandler(path string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, path) })
}

func runInWorker(p *page, selection string) {
	p.t.Helper()
	result := eval[struct {
		Status int
		Output string
	}](p, `new Promise((resolve, reject) => {
		const worker = new Worker("/backends.js", { type: "module" });
		worker.onmessage = ({ data }) => resolve(data);
		worker.onerror = (event) => reject(new Error(event.message));
		worker.postMessage({ root: globalThis.root, servers: `+tab.Quote(startServers(p.t))+`,
			args: ["-test.v", "-test.timeout=4m", `+tab.Quote(selection)+`] });
	})`)
	p.t.Log(result.Output)
	if result.Status != 0 || !strings.Contains(result.Output, "--- PASS") {
		p.t.Errorf("the tests in the worker ended with status %d", result.Status)
	}
}

var awkwardLinks = map[string]string{
	"links/to-sibling": "real.txt", "links/to-outside": "../../outside.txt", "links/to-nothing": "../../absent.txt",
	"links/to-parent": "..", "links/holder/link": "../real.txt",
}

// awkwardFolder holds what a browser cannot make for itself.
func awkwardFolder(t *testing.T) string {
	t.Helper()
	dir := newFolder(t, map[string]string{
		"../outside.txt": "outside", "links/real.txt": "real", "existing/.git/HEAD": "", "existing/huge": "",
		"existing/run.sh": "old", "existing/run.sh.crswap": "stale", "existing/locked.txt": "locked",
	})
	must(t, os.Chmod(filepath.Join(dir, "existing/run.sh"), 0o755))
	must(t, os.Chmod(filepath.Join(dir, "existing/locked.txt"), 0o444))
	must(t, os.Truncate(filepath.Join(dir, "existing/huge"), 1<<29+1))
	must(t, os.Mkdir(filepath.Join(dir, "links/holder"), 0o755))
	for link, target := range awkwardLinks {
		must(t, os.Symlink(target, filepath.Join(dir, link)))
	}
	return dir
}

func checkAwkwardFolder(t *testing.T, dir string) {
	t.Helper()
	for name, content := range map[string]string{
		"../outside.txt": "outside", "links/real.txt": "real",
		"existing/run.sh": "new\xff\r\n", "existing/run.sh.crswap": "stale", "existing/locked.txt": "locked",
	} {
		wantFile(t, dir, name, content)
	}
	for link, want := range awkwardLinks {
		if target, err := os.Readlink(filepath.Join(dir, link)); err != nil || target != want {
			t.Errorf("%s points to %q, %v; want %q", link, target, err, want)
		}
	}
	if _, err := os.Lstat(filepath.Join(dir, "../absent.txt")); err == nil {
		t.Error("a write went through a dangling link")
	}
	if info, err := os.Stat(filepath.Join(dir, "existing/run.sh")); err != nil || info.Mode().Perm() != 0o755 {
		t.Errorf("run.sh lost its mode: %v, %v", info, err)
	}
	if left, _ := filepath.Glob(filepath.Join(dir, "*", "*.failing*.crswap")); len(left) > 0 {
		t.Errorf("failed writes left %q", left)
	}
}

// startServers gives the addresses of a server that allows any origin, one that allows none, and one that is down.
func startServers(t *testing.T) map[string]string {
	open := httptest.NewServer(allowAnyOrigin(transportRoutes()))
	closed := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"data":[]}`)
	}))
	down := httptest.NewServer(http.NotFoundHandler())
	down.Close()
	t.Cleanup(func() {
		open.CloseClientConnections()
		open.Close()
		closed.Close()
	})
	return map[string]string{"open": open.URL, "closed": closed.URL, "down": down.URL}
}

func allowAnyOrigin(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Access-Control-Allow-Headers", "authorization, content-type")
		w.Header().Set("Access-Control-Expose-Headers", "*")
		if r.Method == http.MethodPost {
			next.ServeHTTP(w, r)
		}
	})
}

func transportRoutes() http.Handler {
	routes := http.NewServeMux()
	hungUp := make(chan struct{}, 2)
	begin := func(w http.ResponseWriter) {
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = io.WriteString(w, "start")
		_ = http.NewResponseController(w).Flush()
	}
	routes.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		content, _ := io.ReadAll(r.Body)
		w.Header().Set("X-Seen", r.Header.Get("Authorization"))
		w.WriteHeader(http.StatusTeapot)
		_, _ = w.Write(content)
	})
	routes.HandleFunc("/endless", func(w http.ResponseWriter, r *http.Request) {
		begin(w)
		<-r.Context().Done()
		hungUp <- struct{}{}
	})
	routes.HandleFunc("/hung-up", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-hungUp:
		case <-r.Context().Done():
		}
	})
	routes.HandleFunc("/broken", func(w http.ResponseWriter, _ *http.Request) {
		begin(w)
		panic(http.ErrAbortHandler)
	})
	routes.HandleFunc("/dropped", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	routes.Handle("/redirect", http.RedirectHandler("/echo", http.StatusTemporaryRedirect))
	return routes
}
