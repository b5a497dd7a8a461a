package pdf

import (
	"bytes"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/pdf/layout"
	"alcove/internal/document/phrase"
)

func (d *document) boxes(request documentapi.BoxesRequest) (boxes []documentapi.Box, err error) {
	p, err := d.requestedPage(request.Page)
	if err != nil {
		return nil, err
	}
	defer p.close()
	c := p.content()
	lines, sources := c.Trace()
	start, end := findNth(c.appendNotes(lines, nil), request.Passage, request.Nth)
	var found []layout.Rect
	last := -1
	for _, source := range sources {
		if source.Offset < start || source.Offset >= end {
			continue
		}
		g := c.Glyphs[source.Glyph]
		if box := g.Box(); last >= 0 && !bytes.ContainsAny(lines[last:source.Offset], "\n\t|") && continues(found[len(found)-1], box, g.Size) {
			found[len(found)-1] = found[len(found)-1].Union(box)
		} else {
			found = append(found, box)
		}
		last = source.Offset
	}
	c.appendNotes(lines, func(from, to int, at layout.Rect) {
		if from < end && start < to {
			found = append(found, at)
		}
	})
	for _, r := range found {
		left, top, right, bottom := max(r.Left/p.width, 0), max(r.Top/p.height, 0), min(r.Right/p.width, 1), min(r.Bottom/p.height, 1)
		if left < right && top < bottom {
			boxes = append(boxes, documentapi.Box{Left: left, Top: top, Width: right - left, Height: bottom - top})
		}
	}
	return boxes, nil
}

// findNth gives the last match if there are too few, and an empty span if there is none.
func findNth(text []byte, passage string, skip int) (start, end int) {
	for start, end = range phrase.New(passage, phrase.Options{IgnoreCase: true, Markup: true}).All(text) {
		if skip--; skip < 0 {
			break
		}
	}
	return start, end
}

// continues reports whether a glyph is next to the box so far, and not on the next line of a table's cell.
func continues(sofar, next layout.Rect, size float64) bool {
	joined := sofar.Union(next)
	return min(joined.Bottom-joined.Top-(sofar.Bottom-sofar.Top), joined.Right-joined.Left-(sofar.Right-sofar.Left)) < size/2 &&
		min(joined.Bottom-joined.Top, joined.Right-joined.Left) < 2*size
}
