package newdocx

import (
	"fmt"

	"github.com/yuin/goldmark/ast"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/drawingml"
)

// highestPicture leaves room for a heading on the same page.
const highestPicture = textHeight * 85 / 100

// drawing gives the markup of a picture. Several drawings may show one file.
func (w *writer) drawing(node *ast.Image, room int) string {
	address := unescape(node.Destination)
	one, known := w.pictures[address]
	if !known {
		data := w.given[address]
		if one, known = drawingml.Measure(data); !known {
			w.refuse(node, "the picture %.200s is damaged. Open it in another program and save it again", address)
			return ""
		}
		name := fmt.Sprintf("media/image%d.%s", len(w.media)+1, one.Format)
		one.Relationship = w.relate("image", name, "")
		w.pictures[address], w.media = one, append(w.media, documentapi.File{Path: "word/" + name, Data: data})
	}
	w.drawings++
	return "<w:drawing>" + one.Inline(w.drawings, w.escape(w.plain(node)), w.escape(unescape(node.Title)), room, highestPicture) + "</w:drawing>"
}
