package pdf

import (
	"bytes"
	"errors"
	"io"
	"regexp"

	"github.com/klauspost/compress/zlib"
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
	var inflater io.ReadCloser
	for rest, left := d.file, int64(maxChecked); left > 0; {
		head, body, found := bytes.Cut(rest, []byte("stream"))
		if !found {
			break
		}
		head = head[max(len(head)-100, 0):]
		body, rest, found = bytes.Cut(body, []byte("endstream"))
		if at := bytes.LastIndex(head, []byte("obj")); at < 0 || !drawingHead.Match(head[at:]) {
			continue
		}
		if body = bytes.TrimLeft(body, " \r\n"); len(body) == 0 && found {
			continue
		}
		var err error
		if inflater == nil {
			inflater, err = zlib.NewReader(bytes.NewReader(body))
		} else {
			err = inflater.(zlib.Resetter).Reset(bytes.NewReader(body), nil)
		}
		if err != nil {
			return true
		}
		size, err := io.Copy(io.Discard, io.LimitReader(inflater, left))
		// Some programs leave the checksum out.
		if left -= size; err != nil && (!found || !errors.Is(err, io.ErrUnexpectedEOF)) {
			return true
		}
	}
	return false
}
