package pdf

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math"

	"github.com/klauspost/compress/zlib"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/pdf/pdfium"
)

const (
	maxPixels     = 25_000_000
	maxSide       = 30_000
	defaultDPI    = 96
	pointsPerInch = 72

	// threeBytes is the bitmap format without alpha, and redFirst the flag that gives it the order of a PNG.
	threeBytes      = 2
	redFirst        = 0x10
	withAnnotations = 0x01
	white           = -1
)

func (d *document) picture(request documentapi.PictureRequest) (documentapi.Picture, error) {
	d.engine.Limit(pdfium.MaxMemory)
	p, err := d.requestedPage(request.Page)
	if err != nil {
		return documentapi.Picture{}, err
	}
	defer p.close()
	width, height := p.pixels(request.Side, request.DPI)
	pixels := d.allocate(int(3 * width * height))
	defer d.call("free", pixels)
	bitmap := d.call("FPDFBitmap_CreateEx", width, height, threeBytes, pixels, 3*width)
	defer d.call("FPDFBitmap_Destroy", bitmap)
	if bitmap == 0 {
		d.fail(pdfium.ErrMemory)
	}
	d.call("FPDFBitmap_FillRect", bitmap, 0, 0, width, height, white)
	if request.WithoutText {
		objects := p.readText(nil).objects
		d.each("FPDFPageObj_SetIsActive", len(objects), among(objects), always(0))
		d.call("FPDF_RenderPageBitmap", bitmap, p.handle, 0, 0, width, height, 0, redFirst)
	} else {
		p.joinForm()
		d.call("FPDF_RenderPageBitmap", bitmap, p.handle, 0, 0, width, height, 0, redFirst|withAnnotations)
		d.call("FPDF_FFLDraw", d.form, bitmap, p.handle, 0, 0, width, height, 0, redFirst|withAnnotations)
	}
	if d.err != nil {
		return documentapi.Picture{}, d.err
	}
	png := encodePNG(int(width), int(height), func(y int, row []byte) { d.engine.Read(pixels+int32(y*len(row)), row) })
	return documentapi.Picture{PNG: png, Width: int(width), Height: int(height), Pages: d.pages}, nil
}

func (p *page) pixels(side, dpi int) (width, height int32) {
	longer := max(p.width, p.height)
	scale := min(math.Sqrt(maxPixels/(p.width*p.height))*0.999, maxSide/longer)
	if side <= 0 && dpi <= 0 {
		dpi = defaultDPI
	}
	if side > 0 {
		scale = min(scale, float64(side)/longer)
	}
	if dpi > 0 {
		scale = min(scale, float64(dpi)/pointsPerInch)
	}
	return int32(max(math.Round(p.width*scale), 1)), int32(max(math.Round(p.height*scale), 1))
}

// encodePNG takes a row of red, green and blue at a time. image/png would need the whole picture a second time, and its
// search for each row's best filter takes several times as long as drawing the page.
func encodePNG(width, height int, read func(y int, row []byte)) []byte {
	var packed bytes.Buffer
	deflater, _ := zlib.NewWriterLevel(&packed, 2) // the level is valid, and a buffer takes every write
	row := make([]byte, 1+3*width)                 // its first byte says that it has no filter
	for y := range height {
		read(y, row[1:])
		_, _ = deflater.Write(row)
	}
	_ = deflater.Close()
	png := append(make([]byte, 0, packed.Len()+64), "\x89PNG\r\n\x1a\n"...)
	chunk := func(name string, data []byte) {
		png = append(append(binary.BigEndian.AppendUint32(png, uint32(len(data))), name...), data...)
		png = binary.BigEndian.AppendUint32(png, crc32.ChecksumIEEE(png[len(png)-len(data)-len(name):]))
	}
	const depth, trueColour = 8, 2
	chunk("IHDR", append(binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(width)), uint32(height)), depth, trueColour, 0, 0, 0))
	chunk("IDAT", packed.Bytes())
	chunk("IEND", nil)
	return png
}
