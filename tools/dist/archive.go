package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"strings"
	"testing/fstest"
	"time"
)

// stamp dates every entry, so that the same sources give the same checksums.
var stamp = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

// archive packs the files within one directory, in the format that the platform opens unaided.
func archive(program, platform string, files fstest.MapFS) (name string, data []byte, err error) {
	name = program + "-" + strings.ReplaceAll(platform, "/", "-")
	tree := fstest.MapFS{name: {Mode: fs.ModeDir | 0o755, ModTime: stamp}}
	for base, file := range files {
		tree[name+"/"+base] = &fstest.MapFile{Data: file.Data, Mode: file.Mode, ModTime: stamp}
	}
	var packed bytes.Buffer
	if isWindows(platform) {
		writer := zip.NewWriter(&packed)
		err = errors.Join(writer.AddFS(tree), writer.Close())
		return name + ".zip", packed.Bytes(), err
	}
	compressor := gzip.NewWriter(&packed)
	writer := tar.NewWriter(compressor)
	err = errors.Join(writer.AddFS(tree), writer.Close(), compressor.Close())
	return name + ".tar.gz", packed.Bytes(), err
}
