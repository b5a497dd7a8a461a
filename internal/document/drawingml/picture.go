package drawingml

import (
	"bytes"
	"fmt"
	"image"
	_ "image/gif" // Word shows these three everywhere.
	_ "image/jpeg"
	_ "image/png"
)

// Pixel is one at 96 to the inch, in the twentieths of a point in which Word measures a page.
const Pixel = 15

// Picture is a file in a Word document's package. Its sizes are in twentieths of a point.
type Picture struct {
	Relationship, Format string
	Width, Height        int
}

// Measure reports false for a file that is damaged, or not a picture that Word shows.
func Measure(data []byte) (Picture, bool) {
	size, format, err := image.DecodeConfig(bytes.NewReader(data))
	whole := err == nil && size.Width > 0 && size.Height > 0 && (format != "png" || bytes.Contains(data, []byte("IEND")))
	return Picture{Format: format, Width: size.Width * Pixel, Height: size.Height * Pixel}, whole
}

// Inline gives what a w:drawing holds: the picture at its own size, or as large as there is room for. The texts must be escaped.
func (p Picture) Inline(id int, description, title string, width, height int) string {
	const drawingUnits, schemas = 635, "http://schemas.openxmlformats.org/"
	scale := drawingUnits * min(1, float64(max(width, Pixel))/float64(p.Width), float64(max(height, Pixel))/float64(p.Height))
	return fmt.Sprintf(`<wp:inline xmlns:wp="%[7]swordprocessingDrawing" distT="0" distB="0" distL="0" distR="0"><wp:extent cx="%[1]d" cy="%[2]d"/>`+
		`<wp:docPr id="%[3]d" name="Picture %[3]d" descr="%[4]s" title="%[5]s"/><a:graphic xmlns:a="%[7]smain"><a:graphicData uri="%[7]spicture">`+
		`<pic:pic xmlns:pic="%[7]spicture"><pic:nvPicPr><pic:cNvPr id="%[3]d" name="Picture %[3]d"/><pic:cNvPicPr/></pic:nvPicPr>`+
		`<pic:blipFill xmlns:r="%[8]s"><a:blip r:embed="%[6]s"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill>`+
		`<pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext cx="%[1]d" cy="%[2]d"/></a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></pic:spPr>`+
		`</pic:pic></a:graphicData></a:graphic></wp:inline>`,
		max(int(float64(p.Width)*scale), 1), max(int(float64(p.Height)*scale), 1), id,
		description, title, p.Relationship, schemas+"drawingml/2006/", schemas+"officeDocument/2006/relationships")
}
