package newdocx

import (
	"bytes"
	"fmt"
	"image"
	_ "image/gif" // Word shows these three everywhere.
	_ "image/jpeg"
	_ "image/png"

	"github.com/yuin/goldmark/ast"

	"alcove/internal/document/documentapi"
)

const (
	// A pixel at 96 to the inch in twentieths of a point, and one of those in the units of a drawing.
	pixel, drawingUnits = 15, 635
	// highestPicture leaves room for a heading on the same page.
	highestPicture = textHeight * 85 / 100
)

// picture is a file in the package, which several drawings may show.
type picture struct {
	id            string
	width, height int
}

// drawing gives the markup of a picture, at its own size or as large as there is room for.
func (w *writer) drawing(node *ast.Image, room int) string {
	address := unescape(node.Destination)
	one, known := w.pictures[address]
	if !known {
		data := w.given[address]
		size, format, err := image.DecodeConfig(bytes.NewReader(data))
		if err != nil || size.Width == 0 || size.Height == 0 || format == "png" && !bytes.Contains(data, []byte("IEND")) {
			w.refuse(node, "the picture %.200s is damaged. Open it in another program and save it again", address)
			return ""
		}
		name := fmt.Sprintf("media/image%d.%s", len(w.media)+1, format)
		one = picture{w.relate("image", name, ""), size.Width * pixel, size.Height * pixel}
		w.pictures[address], w.media = one, append(w.media, documentapi.File{Path: "word/" + name, Data: data})
	}
	scale := drawingUnits * min(1, float64(max(room, pixel))/float64(one.width), highestPicture/float64(one.height))
	w.drawings++
	return fmt.Sprintf(`<w:drawing><wp:inline distT="0" distB="0" distL="0" distR="0"><wp:extent cx="%[1]d" cy="%[2]d"/>`+
		`<wp:docPr id="%[3]d" name="Picture %[3]d" descr="%[4]s" title="%[5]s"/><a:graphic xmlns:a="%[7]smain"><a:graphicData uri="%[7]spicture">`+
		`<pic:pic xmlns:pic="%[7]spicture"><pic:nvPicPr><pic:cNvPr id="%[3]d" name="Picture %[3]d"/><pic:cNvPicPr/></pic:nvPicPr>`+
		`<pic:blipFill><a:blip r:embed="%[6]s"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill>`+
		`<pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext cx="%[1]d" cy="%[2]d"/></a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></pic:spPr>`+
		`</pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing>`,
		max(int(float64(one.width)*scale), 1), max(int(float64(one.height)*scale), 1), w.drawings,
		w.escape(w.plain(node)), w.escape(unescape(node.Title)), one.id, schemas+"drawingml/2006/")
}
