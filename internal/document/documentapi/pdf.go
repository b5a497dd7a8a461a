package documentapi

import "alcove/internal/module"

// The module keeps the last file open, so consecutive calls on the same bytes parse them once.
var (
	// PDFPicture draws a page as a person sees it, with its notes and form fields.
	PDFPicture = module.Func[PictureRequest, Picture]{Module: "pdf", Name: "picture"}
	// PDFBoxes finds a passage in the text that PDFText gives for a page. There are no boxes if it is not there.
	PDFBoxes = module.Func[BoxesRequest, []Box]{Module: "pdf", Name: "boxes"}
)

// PictureRequest names a page, from 1, and the size to draw it at. With both Side and DPI the smaller picture is
// made, and with neither one of 96 dpi. No picture has more than 25 million pixels.
type PictureRequest struct {
	File []byte
	Page int
	// Side is the length of the longer side, in pixels.
	Side int
	DPI  int
	// WithoutText leaves out what PDFText gives, so that OCR does not read it a second time.
	WithoutText bool
}

// Picture is a drawn page, turned as it is shown.
type Picture struct {
	PNG []byte
	// Width and Height are in pixels.
	Width, Height int
	// Pages is the number of pages in the file.
	Pages int
}

// BoxesRequest names a passage on a page, from 1.
type BoxesRequest struct {
	File    []byte
	Page    int
	Passage string
	// Nth is the number of earlier matches on the page to pass over.
	Nth int
}

// Box surrounds a run of words on one line, in fractions of the page's picture from its top left corner.
type Box struct {
	Left   float64 `json:"left"`
	Top    float64 `json:"top"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}
