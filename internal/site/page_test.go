package site

import (
	"bytes"
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/fstest"

	"alcove/internal/site/pack"
)

func sample(script string) fstest.MapFS {
	return fstest.MapFS{
		"index.html":           {Data: []byte(`<meta http-equiv="Content-Security-Policy" content="default-src 'none'">`)},
		"core.wasm.gz":         {Data: []byte("packed")},
		"core.wasm":            {Data: []byte("\x00asm")},
		"manifest.webmanifest": {Data: []byte("{}")},
		"release.js":           {Data: []byte("stale")},
		"vendor/model.wasm":    {Data: []byte("\x00asm")},
		"vendor/wasm_exec.js":  {Data: []byte(script)},
		"vendor/preact.d.ts":   {Data: []byte("export {};")},
	}
}

func serving(t *testing.T, files fstest.MapFS) http.Handler {
	t.Helper()
	snapshot, err := pack.Snapshot(files)
	if err != nil {
		t.Fatal(err)
	}
	archive, err := pack.Zip(snapshot)
	if err != nil {
		t.Fatal(err)
	}
	handler, err := Handler(archive)
	if err != nil {
		t.Fatal(err)
	}
	return handler
}

func ask(handler http.Handler, method, target, knownTag string) *httptest.ResponseRecorder {
	request, response := httptest.NewRequest(method, target, nil), httptest.NewRecorder()
	request.Header.Set("If-None-Match", knownTag)
	handler.ServeHTTP(response, request)
	return response
}

func TestServesExactBytesWithTheirTypeAndIsolation(t *testing.T) {
	files := sample("one")
	handler := serving(t, files)
	for _, c := range []struct{ target, name, contentType string }{
		{"/?x=1", "index.html", "text/html; charset=utf-8"},
		{"/index.html", "index.html", "text/html; charset=utf-8"},
		{"/core.wasm.gz", "core.wasm.gz", "application/gzip"},
		{"/manifest.webmanifest", "manifest.webmanifest", "application/manifest+json"},
		{"/vendor/model.wasm", "vendor/model.wasm", "application/wasm"},
		{"/vendor/wasm_exec.js", "vendor/wasm_exec.js", "text/javascript; charset=utf-8"},
	} {
		got := ask(handler, http.MethodGet, c.target, "")
		if got.Code != http.StatusOK || !bytes.Equal(got.Body.Bytes(), files[c.name].Data) {
			t.Errorf("%s: status %d, body %q", c.target, got.Code, got.Body)
		}
		for name, want := range map[string]string{
			"Content-Type": c.contentType, "Content-Encoding": "", "Cache-Control": "no-cache",
			"Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "credentialless",
		} {
			if value := got.Header().Get(name); value != want {
				t.Errorf("%s: %s is %q, want %q", c.target, name, value, want)
			}
		}
	}
}

func TestServesNothingButThePage(t *testing.T) {
	handler := serving(t, sample("one"))
	for _, target := range []string{"/vendor", "/vendor/", "/core.wasm", "/vendor/preact.d.ts", "/../page.go", "/missing.js"} {
		if got := ask(handler, http.MethodGet, target, ""); got.Code != http.StatusNotFound {
			t.Errorf("%s: status %d", target, got.Code)
		}
	}
	if got := ask(handler, http.MethodPost, "/", ""); got.Code != http.StatusMethodNotAllowed {
		t.Errorf("POST: status %d", got.Code)
	}
}

func TestOnlyChangedFilesAreSentAgain(t *testing.T) {
	before, after := serving(t, sample("one")), serving(t, sample("two"))
	for target, want := range map[string]int{"/": http.StatusNotModified, "/vendor/wasm_exec.js": http.StatusOK, "/release.js": http.StatusOK} {
		tag := ask(before, http.MethodHead, target, "").Header().Get("ETag")
		if got := ask(after, http.MethodGet, target, tag); got.Code != want {
			t.Errorf("%s: status %d, want %d", target, got.Code, want)
		}
	}
}

func TestLoopbackOnlyAnswersToThisMachinesNames(t *testing.T) {
	handler := LoopbackOnly(serving(t, sample("one")))
	for host, allowed := range map[string]bool{
		"127.0.0.1:8321": true, "127.0.0.2": true, "[::1]:8321": true, "LocalHost:8321": true, "alcove.localhost": true,
		"example.com:8321": false, "localhost.example.com": false, "127.0.0.1.example.com": false, "notlocalhost": false,
	} {
		if got := ask(handler, http.MethodGet, "http://"+host+"/", ""); (got.Code == http.StatusOK) != allowed {
			t.Errorf("%s: status %d", host, got.Code)
		}
	}
}

func TestAnUnbuiltPageIsNotPacked(t *testing.T) {
	files := sample("one")
	delete(files, "core.wasm.gz")
	if _, err := pack.Snapshot(files); !errors.Is(err, pack.ErrNotBuilt) {
		t.Errorf("got %v", err)
	}
}
