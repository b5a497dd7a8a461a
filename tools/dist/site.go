package main

import (
	"fmt"
	"os"
	"path/filepath"
	"testing/fstest"

	"alcove/internal/site/pack"
)

const maxFileSize = 25_000_000

// headers is read by Cloudflare Pages and Netlify. Elsewhere the service worker supplies isolation.
const headers = `/*
  Cross-Origin-Opener-Policy: same-origin
  Cross-Origin-Embedder-Policy: credentialless
  X-Content-Type-Options: nosniff
  Cache-Control: no-cache
`

// exactBytes stops git from changing line endings, which would fail the files' integrity hashes.
const exactBytes = "* -text\n"

func makeSite(o options) error {
	files, err := pack.Snapshot(os.DirFS("static"))
	if err != nil {
		return err
	}
	files[".nojekyll"] = textFile("")
	files[".gitattributes"] = textFile(exactBytes)
	files["_headers"] = textFile(headers)
	return publish(filepath.Join(o.out, "site"), files)
}

// publish writes a copy of the page with its licences.
func publish(dir string, files fstest.MapFS) error {
	for name, file := range files {
		if len(file.Data) > maxFileSize {
			return fmt.Errorf("%s has %d bytes, and some hosts allow a file only %d; shrink or split it", name, len(file.Data), maxFileSize)
		}
	}
	used, err := pageComponents()
	if err != nil {
		return err
	}
	if err := addLicences(files, used); err != nil {
		return err
	}
	return replace(dir, files)
}
