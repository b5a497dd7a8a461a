// Package unzip opens a part of a zip file. In the tab a large one is unpacked and checked by the browser, which does
// that several times as fast as Go on wasm.
package unzip

import (
	"archive/zip"
	"encoding/binary"
	"errors"
	"io"
)

// Below worthwhile bytes, the crossing to the browser costs more than it saves.
const worthwhile = 256 << 10

// Open is file.Open, with the same bytes and the same errors. The caller has checked the file's declared size.
func Open(file *zip.File) (io.ReadCloser, error) { return openWith(hostGunzip, file) }

func openWith(gunzip func([]byte) io.ReadCloser, file *zip.File) (io.ReadCloser, error) {
	if gunzip != nil && file.Method == zip.Deflate && file.UncompressedSize64 >= worthwhile && file.CompressedSize64 < file.UncompressedSize64 {
		if gzip, err := asGzip(file); err == nil {
			if quick := gunzip(gzip); quick != nil {
				return &part{ReadCloser: quick, file: file}, nil
			}
		}
	}
	return file.Open()
}

// asGzip puts the packed bytes in the one wrapping whose checksum is a zip's.
func asGzip(file *zip.File) ([]byte, error) {
	const header, trailerSize, trusted = "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff", 8, 256 << 20
	packed, err := file.OpenRaw()
	if err != nil || file.CompressedSize64 > trusted {
		return nil, errors.Join(err, zip.ErrFormat)
	}
	size := len(header) + int(file.CompressedSize64)
	gzip := make([]byte, size, size+trailerSize)
	_, err = io.ReadFull(packed, gzip[copy(gzip, header):])
	gzip = binary.LittleEndian.AppendUint32(gzip, file.CRC32)
	return binary.LittleEndian.AppendUint32(gzip, uint32(file.UncompressedSize64)), err
}

// A part leaves whatever the browser finds fault with to archive/zip, so that the tab and the command judge alike.
type part struct {
	io.ReadCloser
	file  *zip.File // nil once archive/zip has taken over
	given uint64
}

func (p *part) Read(into []byte) (int, error) {
	n, err := p.ReadCloser.Read(into)
	if p.file == nil {
		return n, err
	}
	if total := p.given + uint64(n); err == nil && total <= p.file.UncompressedSize64 || errors.Is(err, io.EOF) && total == p.file.UncompressedSize64 {
		p.given = total
		return n, err
	}
	slow, err := p.file.Open()
	if err != nil {
		return 0, err
	}
	_ = p.Close()
	p.ReadCloser, p.file = slow, nil
	if _, err := io.CopyN(io.Discard, slow, int64(p.given)); err != nil {
		return 0, err
	}
	return slow.Read(into)
}
