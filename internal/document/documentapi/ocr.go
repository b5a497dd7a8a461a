package documentapi

import (
	"errors"

	"alcove/internal/module"
)

// In the tab this module is JavaScript: static/host/ocr/worker.js.
var (
	// OCRWords makes out the words in a PNG, JPEG, GIF or WebP picture.
	OCRWords = module.Func[[]byte, Recognition]{Module: "ocr", Name: "words"}
	// OCRLanguages gives a text that changes whenever the user's languages do. It does not load the engine.
	OCRLanguages = module.Func[module.None, string]{Module: "ocr", Name: "languages"}
	// Shrink gives a picture upright and without its metadata, as a PNG, or as a JPEG where that would be large.
	Shrink = module.Func[ShrinkRequest, []byte]{Module: "ocr", Name: "shrink"}
)

// LargestPNG is the size in bytes above which Shrink makes a JPEG.
const LargestPNG = 1 << 20

// ShrinkRequest has a picture file, and the most pixels that its longer side may keep.
type ShrinkRequest struct {
	File []byte
	Side int
}

// ErrNoOCR is the answer outside the tab.
var ErrNoOCR = errors.New("recognising the words in a picture (OCR) needs Alcove's page")

// Doubtful directly follows a recognised figure that may have been misread.
const Doubtful = "[?]"

// Recognition is what OCR made of a picture, once it was turned upright.
type Recognition struct {
	// Lines are in the engine's order of reading.
	Lines []RecognisedLine
	// Rules are the level and upright lines, such as a table's.
	Rules []struct{ Left, Top, Right, Bottom float64 }
	// Problem says what is wrong with the picture itself. The call's errors, in contrast, may pass.
	Problem string
}

// RecognisedLine is a run of words on one baseline. Its measures are in pixels from the top left corner.
type RecognisedLine struct {
	Words []RecognisedWord
	// Baseline is taken at the line's middle, and Height is that of its type.
	Baseline, Height float64
	// Sideways marks a line that runs up or down the page.
	Sideways bool
}

// RecognisedWord is a word with its box.
type RecognisedWord struct {
	Text        string
	Left, Right float64
	// Confidence is from 0 to 100.
	Confidence float64
}
