// Package pack gathers the page's files for shipping. It is apart from package page so that the build tools do
// not embed what they make.
package pack

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"os"
	"testing/fstest"

	"alcove/internal/site/release"
)

// EmbeddedPath is where package page expects its archive, from the top of the checkout.
const EmbeddedPath = "internal/site/built/page.zip"

// ErrNotBuilt says that static/ lacks its generated files.
var ErrNotBuilt = errors.New("the page is not built; run `make build`")

// Snapshot reads the site's files into memory, with a release.js that describes exactly those bytes.
func Snapshot(static fs.FS) (fstest.MapFS, error) {
	for _, generated := range []string{"core.wasm.gz", "vendor/wasm_exec.js"} {
		if _, err := fs.Stat(static, generated); errors.Is(err, fs.ErrNotExist) {
			return nil, ErrNotBuilt
		}
	}
	names, err := release.Files(static)
	if err != nil {
		return nil, err
	}
	files := fstest.MapFS{}
	for _, name := range names {
		data, err := fs.ReadFile(static, name)
		if err != nil {
			return nil, err
		}
		files[name] = &fstest.MapFile{Data: data}
	}
	script, err := release.Script(files)
	files[release.Name] = &fstest.MapFile{Data: script}
	return files, err
}

// Zip stores the site's files as they are, uncompressed, to be served in place. The same files give the same bytes.
func Zip(static fs.FS) ([]byte, error) {
	names, err := release.Files(static)
	if err != nil {
		return nil, err
	}
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for _, name := range names {
		data, err := fs.ReadFile(static, name)
		if err != nil {
			return nil, err
		}
		entry, err := writer.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		if err != nil {
			return nil, err
		}
		if _, err := entry.Write(data); err != nil {
			return nil, err
		}
	}
	err = writer.Close()
	return archive.Bytes(), err
}

// IsEmbedded says whether the archive at EmbeddedPath holds exactly these files. It is much quicker than a Snapshot.
func IsEmbedded(static fs.FS) bool {
	current, err := Zip(static)
	embedded, _ := os.ReadFile(EmbeddedPath)
	return err == nil && bytes.Equal(embedded, current)
}
