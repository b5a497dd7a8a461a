package unzip

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"compress/gzip"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"testing"
)

func TestAPartReadsAsArchiveZipReadsIt(t *testing.T) {
	var content, packed bytes.Buffer
	for i := 0; content.Len() < 2*worthwhile; i++ {
		fmt.Fprintln(&content, "row", i)
	}
	deflater, _ := flate.NewWriter(&packed, flate.BestSpeed)
	_, _ = deflater.Write(content.Bytes())
	_ = deflater.Close()
	for name, spoil := range map[string]func(*zip.FileHeader, []byte) []byte{
		"whole":          func(_ *zip.FileHeader, b []byte) []byte { return b },
		"padded":         func(_ *zip.FileHeader, b []byte) []byte { return append(b, 0, 0, 0) },
		"cut off":        func(_ *zip.FileHeader, b []byte) []byte { return b[:len(b)/2] },
		"wrong checksum": func(h *zip.FileHeader, b []byte) []byte { h.CRC32++; return b },
		"no checksum":    func(h *zip.FileHeader, b []byte) []byte { h.CRC32 = 0; return b },
		"longer":         func(h *zip.FileHeader, b []byte) []byte { h.UncompressedSize64 = worthwhile; return b },
		"shorter":        func(h *zip.FileHeader, b []byte) []byte { h.UncompressedSize64++; return b },
	} {
		header := zip.FileHeader{Name: "a", Method: zip.Deflate, CRC32: crc32.ChecksumIEEE(content.Bytes()), UncompressedSize64: uint64(content.Len())}
		file := fileOf(t, &header, spoil(&header, bytes.Clone(packed.Bytes())))
		used := false
		quick, _ := openWith(func(wrapped []byte) io.ReadCloser {
			reader, err := gzip.NewReader(bytes.NewReader(wrapped))
			used = err == nil
			return reader
		}, file)
		slow, _ := file.Open()
		got, gotErr := io.ReadAll(quick)
		want, wantErr := io.ReadAll(slow)
		if !used || !errors.Is(gotErr, wantErr) || wantErr == nil && !bytes.Equal(got, want) || uint64(len(got)) > header.UncompressedSize64 {
			t.Errorf("%s: got %d bytes and %v, want %d and %v (gzip used: %t)", name, len(got), gotErr, len(want), wantErr, used)
		}
	}
}

func fileOf(t *testing.T, header *zip.FileHeader, packed []byte) *zip.File {
	t.Helper()
	var raw bytes.Buffer
	header.CompressedSize64 = uint64(len(packed))
	writer := zip.NewWriter(&raw)
	target, _ := writer.CreateRaw(header)
	_, _ = target.Write(packed)
	_ = writer.Close()
	reader, err := zip.NewReader(bytes.NewReader(raw.Bytes()), int64(raw.Len()))
	if err != nil {
		t.Fatal(err)
	}
	return reader.File[0]
}
