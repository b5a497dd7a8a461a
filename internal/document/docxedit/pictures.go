package docxedit

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/drawingml"
)

var (
	errPicturePlace = errors.New("a new picture needs a line of its own, outside tables")
	errPictureFile  = errors.New("a new picture is damaged. Open it in another program and save it again")
	errStrict       = errors.New("a picture cannot be added to a Strict Open XML document. Do it in Word")

	picturePattern = regexp.MustCompile(`!\[[^\]\n]*\]\([^)\n]+\)`)
	drawingID      = regexp.MustCompile(`docPr\s[^>]*?\bid="(\d{1,9})"`)
)

// pictureShape keeps a picture's line from being taken for another wording of an old one.
const pictureShape = "!"

// pictureOf gives the file that a new line asks for, or nil.
func (e *editor) pictureOf(line string) []byte {
	_, address := documentapi.PictureLine(line)
	if at := slices.IndexFunc(e.pictures, func(file documentapi.File) bool { return file.Path == address }); at >= 0 {
		return e.pictures[at].Data
	}
	return nil
}

// refuseTypedPicture stops new text whose picture would only be typed.
func (e *editor) refuseTypedPicture(old, wanted string) error {
	if !e.filling && len(picturePattern.FindAllString(wanted, -1)) > len(picturePattern.FindAllString(old, -1)) {
		return errPicturePlace
	}
	return nil
}

// addPicture adds a paragraph with a picture. It has the default style, since another may fix the height of a line and cut the picture off.
func (e *editor) addPicture(g *gap, line string) error {
	data := e.pictureOf(line)
	picture, whole := drawingml.Measure(data)
	switch {
	case !whole:
		return errPictureFile
	case g.part.space == strictSpace:
		return errStrict
	case g.within("tc", "txbxContent") != nil:
		return errPicturePlace
	}
	name := ""
	for n := 1; name == "" || e.file.Has(name); n++ {
		name = path.Join(path.Dir(e.layout.Main), fmt.Sprintf("media/image%d.%s", n, picture.Format))
	}
	e.file.Add(name, "image/"+picture.Format, data)
	picture.Relationship = e.file.Relate(g.part.name, "image", name)
	description, _ := documentapi.PictureLine(line)
	width, height := e.roomAt(g.node)
	markup := picture.Inline(e.newDrawingID(), attributeEscaper.Replace(description), "", width, height)
	run := g.part.element("r").add(g.part.element("drawing").add(&node{text: markup}))
	e.expect(g.at, afterLine, g.like, "")
	g.put(e.newParagraph(g.part, nil).add(e.asInsertion(g.part, run)))
	return nil
}

// newDrawingID gives a number that no drawing has, in headers and notes too.
func (e *editor) newDrawingID() int {
	if e.lastDrawing == 0 {
		for _, name := range e.file.Names() {
			if path.Dir(name) != path.Dir(e.layout.Main) {
				continue
			}
			raw, _ := e.file.Read(name, maxMarkup) // one that cannot be read has no ids
			for _, found := range drawingID.FindAllSubmatch(raw, -1) {
				id, _ := strconv.Atoi(string(found[1]))
				e.lastDrawing = max(e.lastDrawing, id)
			}
		}
	}
	e.lastDrawing++
	return e.lastDrawing
}

// roomAt gives the width of a column in the section of a block, and most of its height. What the file does not say is as on A4.
func (e *editor) roomAt(block *node) (width, height int) {
	body := e.open(e.layout.Main).root.child("body")
	section := body.child("sectPr")
	for n := block.under(body); n != nil; n = n.next {
		if n.is("p") && endsSection(n) {
			section = n.format().child("sectPr")
			break
		}
	}
	number := func(element, name string, usual int) int {
		value, _ := strconv.Atoi(section.child(element).attr(name))
		return cmp.Or(max(value, 0), usual)
	}
	const a4Width, a4Height, inch = 11906, 16838, 1440
	columns := number("cols", "num", 1)
	width = number("pgSz", "w", a4Width) - number("pgMar", "left", inch) - number("pgMar", "right", inch) - (columns-1)*number("cols", "space", inch/2)
	height = number("pgSz", "h", a4Height) - number("pgMar", "top", inch) - number("pgMar", "bottom", inch)
	return width / columns, height * 85 / 100
}
