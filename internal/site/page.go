// Package site serves the copy of the page that the build embeds in the command.
package site

import (
	"archive/zip"
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"strings"
	"time"
)

//go:embed all:built
var built embed.FS

// types are fixed here because the mime package asks the system, and Windows may call a script plain text.
var types = map[string]string{
	".css":         "text/css; charset=utf-8",
	".gz":          "application/gzip",
	".html":        "text/html; charset=utf-8",
	".js":          "text/javascript; charset=utf-8",
	".json":        "application/json",
	".png":         "image/png",
	".py":          "text/plain; charset=utf-8",
	".svg":         "image/svg+xml",
	".ttf":         "font/ttf",
	".wasm":        "application/wasm",
	".webmanifest": "application/manifest+json",
	".zip":         "application/zip",
}

// Embedded serves the page that is part of this program.
func Embedded() (http.Handler, error) {
	archive, err := built.ReadFile("built/page.zip")
	if err != nil {
		return nil, errors.New("this program was built without the page; run `make build` in a checkout, and use its bin/alcove")
	}
	return Handler(archive)
}

// Handler serves the files of an uncompressed zip archive.
func Handler(archive []byte) (http.Handler, error) {
	reader, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return nil, fmt.Errorf("read the page: %w", err)
	}
	files := site{}
	for _, entry := range reader.File {
		offset, err := entry.DataOffset()
		if err != nil {
			return nil, fmt.Errorf("read the page's %s: %w", entry.Name, err)
		}
		files["/"+entry.Name] = file{
			content:     io.NewSectionReader(bytes.NewReader(archive), offset, int64(entry.UncompressedSize64)),
			contentType: cmp.Or(types[path.Ext(entry.Name)], "application/octet-stream"),
			tag:         fmt.Sprintf(`"%x-%08x"`, entry.UncompressedSize64, entry.CRC32),
		}
	}
	files["/"] = files["/index.html"]
	return files, nil
}

type file struct {
	content          *io.SectionReader
	contentType, tag string
}

type site map[string]file

func (s site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header, file := w.Header(), s[r.URL.Path]
	if file.content == nil {
		http.NotFound(w, r)
		return
	}
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		header.Set("Allow", "GET, HEAD")
		http.Error(w, "This server only hands out files.", http.StatusMethodNotAllowed)
		return
	}
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Cross-Origin-Embedder-Policy", "credentialless")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "no-cache")
	header.Set("Content-Type", file.contentType)
	header.Set("ETag", file.tag)
	http.ServeContent(w, r, "", time.Time{}, io.NewSectionReader(file.content, 0, file.content.Size()))
}

// LoopbackOnly refuses requests that call this machine by another name, as a site does that rebinds its own.
func LoopbackOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
		address, _ := netip.ParseAddr(name)
		if !address.IsLoopback() && name != "localhost" && !strings.HasSuffix(name, ".localhost") {
			http.Error(w, "Open this page as localhost or by its loopback address.", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}
