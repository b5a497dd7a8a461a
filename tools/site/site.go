// Package site serves the page as a static host would.
package site

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"sync"
	"time"

	"alcove/internal/site/release"
)

// Handler serves the files in dir with the offline cache turned off: the release is empty, and the page starts without
// a service worker. Browsers check each file again on every load, so a rebuild shows at once.
func Handler(dir string) http.Handler {
	return serve(dir, map[string]script{
		"/" + release.Name: func() ([]byte, error) { return release.Script(embed.FS{}) },
		"/boot.js":         func() ([]byte, error) { return []byte(`import "./ui/main.js";`), nil },
	})
}

// Offline serves the files in dir with a release.js that describes them as they are now, so an edit is offered as an
// update.
func Offline(dir string) http.Handler {
	latest := &latestRelease{static: os.DirFS(dir)}
	return serve(dir, map[string]script{"/" + release.Name: latest.script})
}

type script func() ([]byte, error)

func serve(dir string, made map[string]script) http.Handler {
	files := http.FileServer(http.Dir(dir))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-cache")
		write, isMade := made[r.URL.Path]
		if !isMade {
			files.ServeHTTP(w, r)
			return
		}
		text, err := write()
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		w.Header().Set("ETag", fmt.Sprintf(`"%x"`, sha256.Sum256(text)))
		http.ServeContent(w, r, r.URL.Path, time.Time{}, bytes.NewReader(text))
	})
}

// latestRelease hashes the files again only when a name, size or time has changed, since each page load asks.
type latestRelease struct {
	static fs.FS

	mutex       sync.Mutex
	stamp, text []byte
}

func (l *latestRelease) script() ([]byte, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	names, err := release.Files(l.static)
	if err != nil {
		return nil, err
	}
	var stamp []byte
	for _, name := range names {
		info, err := fs.Stat(l.static, name)
		if err != nil {
			return nil, err
		}
		stamp = fmt.Appendln(stamp, name, info.Size(), info.ModTime().UnixNano())
	}
	if l.text == nil || !bytes.Equal(stamp, l.stamp) {
		text, err := release.Script(l.static)
		if err != nil {
			return nil, err
		}
		l.stamp, l.text = stamp, text
	}
	return l.text, nil
}

// Isolate adds the headers without which a page has no shared memory, and wasm no threads.
func Isolate(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")
		// require-corp would block the probe that tells a CORS refusal from a server that is down.
		w.Header().Set("Cross-Origin-Embedder-Policy", "credentialless")
		next.ServeHTTP(w, r)
	})
}
