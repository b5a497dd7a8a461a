package document

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"context"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"time"

	"alcove/internal/document/documentapi"
	"alcove/internal/workspace/filetype"
)

// Zip packs files into an archive.
func Zip(ctx context.Context, files []documentapi.File) ([]byte, error) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	// The user waits for a download that never leaves their machine, so speed counts for more than size.
	compressor, err := flate.NewWriter(nil, flate.BestSpeed)
	if err != nil {
		return nil, err
	}
	archive.RegisterCompressor(zip.Deflate, func(out io.Writer) (io.WriteCloser, error) {
		compressor.Reset(out)
		return compressor, nil
	})
	for _, file := range files {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		entry, err := archive.CreateHeader(zipHeader(file))
		if err == nil {
			_, err = entry.Write(file.Data)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.Path, err)
		}
	}
	err = archive.Close()
	return packed.Bytes(), err
}

// zipEpoch is the earliest time that a zip can hold.
var zipEpoch = time.Date(1980, time.January, 1, 0, 0, 0, 0, time.UTC)

func zipHeader(file documentapi.File) *zip.FileHeader {
	header := &zip.FileHeader{Name: file.Path, Method: zip.Deflate, Modified: time.Unix(file.Modified, 0)}
	if header.Modified.Before(zipEpoch) {
		header.Modified = zipEpoch
	}
	if filetype.Image(file.Data) != "" {
		header.Method = zip.Store
	}
	header.SetMode(0o644)
	if strings.HasSuffix(file.Path, "/") {
		header.SetMode(fs.ModeDir | 0o755)
	}
	return header
}
