package pdf

import (
	"bytes"
	"errors"
	"hash/adler32"
	"io"
	"regexp"

	"github.com/klauspost/compress/flate"
)

// maxChecked bounds the bytes that are inflated to check one file.
const maxChecked = 16 << 20

// drawingHead matches the end of the dictionary of a deflated stream that says nothing else of itself. A page's drawing
// is such a stream, while pictures and most fonts are not.
var drawingHead = regexp.MustCompile(`obj\s*<<(\s*/Length\s+\d+(\s+\d+\s+R)?|\s*/Filter\s*(/FlateDecode|\[\s*/FlateDecode\s*\])){2}\s*>>\s*$`)

// hasTornStream reports whether a page's drawing fails to inflate. PDFium reads up to the damage, and says nothing.
func (d *document) hasTornStream() bool {
	if d.call("FPDF_GetSecurityHandlerRevision", d.handle) >= 0 {
		return false // the streams are encrypted
	}
	for rest, left := d.file, int64(maxChecked); left > 0; {
		head, body, found := bytes.Cut(rest, []byte("stream"))
		if !found {
			break
		}
		head = head[max(len(head)-100, 0):]
		body, rest, _ = bytes.Cut(body, []byte("endstream"))
		if at := bytes.LastIndex(head, []byte("obj")); at >= 0 && drawingHead.Match(head[at:]) {
			size, whole := d.inflate(bytes.TrimLeft(body, " \r\n"), left)
			if left -= size; !whole {
				return true
			}
		}
	}
	return false
}

// inflate goes through zlib data, up to a limit. It forgives a missing end or checksum, as some programs leave them out.
func (l *library) inflate(data []byte, limit int64) (size int64, whole bool) {
	const header, flushed = 2, "\x00\x00\xff\xff"
	if len(data) <= header {
		return 0, true
	}
	rest, sum := bytes.NewReader(data[header:]), adler32.New()
	if l.inflater == nil {
		l.inflater = flate.NewReader(rest)
	}
	_ = l.inflater.(flate.Resetter).Reset(rest, nil) // it never fails
	size, err := io.Copy(sum, io.LimitReader(l.inflater, limit))
	if err != nil {
		return size, errors.Is(err, io.ErrUnexpectedEOF) && bytes.HasSuffix(bytes.TrimRight(data, "\r\n"), []byte(flushed))
	}
	tail := data[len(data)-rest.Len():]
	return size, size == limit || len(tail) < adler32.Size || bytes.HasPrefix(tail, sum.Sum(nil))
}
