package documentapi

import "alcove/internal/module"

var (
	// ChartSVG draws a chart as an SVG file.
	ChartSVG = module.Func[Chart, []byte]{Module: "document", Name: "chart-svg"}
	// ChartDrawing lays the same chart out for Paint.
	ChartDrawing = module.Func[Chart, Drawing]{Module: "document", Name: "chart-drawing"}
	// Paint gives a drawing as a PNG, in the device's fonts. It fails on a character that none of them has.
	Paint = module.Func[Drawing, []byte]{Module: "ocr", Name: "paint"}
)

// Chart is what the chat draws, as in tool.Figure.
type Chart struct {
	Kind, Title, Note string
	Columns           []string
	// Rows is JSON: for each row a label or x, and then a number or null for each series.
	Rows []byte
	// Undated counts the last rows, which stand apart from a time axis.
	Undated int
}

// Drawing is shapes on white, and labels over them. Scale is the number of pixels to each of its units.
type Drawing struct {
	Width, Height, Scale float64
	Shapes               []Shape
	Labels               []Label
}

// Shape is polygons of one colour, or with a Stroke lines of that width with round ends.
type Shape struct {
	// Colour is as in "#12897b".
	Colour string
	Stroke float64
	// Paths each have x and y in turn.
	Paths [][]float64
}

// Label is one line of text, with its baseline at Y.
type Label struct {
	Text, Colour string
	X, Y, Size   float64
	// Anchor is the part of its width that lies left of X: 0, 0.5 or 1.
	Anchor            float64
	Bold, RightToLeft bool
}
