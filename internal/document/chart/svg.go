package chart

import (
	"bytes"
	"context"
	"encoding/xml"
	"fmt"

	"alcove/internal/document/documentapi"
)

var anchors = map[float64]string{0: "start", 0.5: "middle", 1: "end"}

// SVG draws a chart as a file whose labels are text.
func SVG(ctx context.Context, chart documentapi.Chart) ([]byte, error) {
	drawing, err := Lay(ctx, chart)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	text := func(words string) { _ = xml.EscapeText(&out, []byte(words)) } // a Buffer takes everything
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" width="%v" height="%v" viewBox="0 0 %[1]v %[2]v" role="img" `+
		`font-family="Arial, Helvetica, sans-serif" stroke-linecap="round" stroke-linejoin="round">`+"\n<title>", drawing.Width, drawing.Height)
	text(chart.Title)
	fmt.Fprintf(&out, "</title>\n"+`<rect width="%v" height="%v" fill="#ffffff"/>`+"\n", drawing.Width, drawing.Height)
	for _, shape := range drawing.Shapes {
		if shape.Stroke > 0 {
			fmt.Fprintf(&out, `<path fill="none" stroke="%s" stroke-width="%v" d="`, shape.Colour, shape.Stroke)
		} else {
			fmt.Fprintf(&out, `<path fill="%s" d="`, shape.Colour)
		}
		for _, path := range shape.Paths {
			for i := 0; i < len(path); i += 2 {
				fmt.Fprintf(&out, "%c%v %v", "ML"[min(i, 1)], path[i], path[i+1])
			}
		}
		out.WriteString("\"/>\n")
	}
	for _, label := range drawing.Labels {
		fmt.Fprintf(&out, `<text x="%v" y="%v" font-size="%v" fill="%s" text-anchor="%s"`, label.X, label.Y, label.Size, label.Colour, anchors[label.Anchor])
		if label.Bold {
			out.WriteString(` font-weight="bold"`)
		}
		// Viewers disagree on what the direction attribute does to an anchor, but all follow Unicode's marks.
		if out.WriteByte('>'); label.RightToLeft {
			label.Text = "\u202b" + label.Text + "\u202c"
		}
		text(label.Text)
		out.WriteString("</text>\n")
	}
	out.WriteString("</svg>\n")
	return out.Bytes(), nil
}
