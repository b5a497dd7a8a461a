package pdf

import (
	"math"

	"alcove/internal/document/pdf/layout"
)

// The kinds of a page's objects, and of a path's segments.
const (
	textObject  = 1
	pathObject  = 2
	imageObject = 3
	formObject  = 5

	lineSegment = 0
	moveSegment = 2
)

const (
	maxObjects = 1_000_000
	// A page with more segments than this is a drawing, and the rest are not searched for a table's rules.
	maxSegments = 20_000
	// thin, in points, is the most that a filled rectangle measures across if it is a rule.
	thin = 3
)

// shapes is what a page draws.
type shapes struct {
	rules []layout.Rect
	// texts are the text objects.
	texts []int32
	// pictured is the area that pictures cover.
	pictured float64
	// objects counts all, the text's too.
	objects, segments int
	// curved counts the points of curves.
	curved int
}

func (p *page) readShapes() (found shapes) {
	p.addShapes(&found, "FPDFPage", p.handle, p.shown)
	return found
}

// addShapes goes through the objects of the page, or of a form within it. PDFium limits how deeply those nest.
func (p *page) addShapes(found *shapes, kind string, holder int32, shown matrix) {
	count := int(max(p.call(kind+"_CountObjects", holder), 0))
	if found.objects += count; found.objects > maxObjects {
		p.fail(errCrowded)
		return
	}
	objects := p.each(kind+"_GetObject", count, always(holder), counting)
	var byType [formObject + 1][]int32
	for i, objectType := range p.each("FPDFPageObj_GetType", count, among(objects)) {
		if 0 < objectType && objectType <= formObject {
			byType[objectType] = append(byType[objectType], objects[i])
		}
	}
	found.texts = append(found.texts, byType[textObject]...)
	for _, m := range p.matrices(byType[imageObject], shown) {
		r := m.surround(0, 0, 1, 1)
		found.pictured += max(min(r.Right, p.width)-max(r.Left, 0), 0) * max(min(r.Bottom, p.height)-max(r.Top, 0), 0)
	}
	p.addRules(found, byType[pathObject], shown)
	for i, m := range p.matrices(byType[formObject], shown) {
		p.addShapes(found, "FPDFFormObj", byType[formObject][i], m)
	}
}

func (p *page) matrices(objects []int32, shown matrix) []matrix {
	matrices, written := make([]matrix, len(objects)), p.eachRecord("FPDFPageObj_GetMatrix", len(objects), 1, 6, among(objects))
	for i := range matrices {
		own := written.matrix(i)
		matrices[i] = own.then(shown)
	}
	return matrices
}

// addRules finds the straight lines that are stroked, and the thin rectangles that are filled.
func (p *page) addRules(found *shapes, paths []int32, shown matrix) {
	counts := p.each("FPDFPath_CountSegments", len(paths), among(paths))
	var owners, indexes []int32
	for i, count := range counts {
		if found.segments += int(count); count < 0 || found.segments > maxSegments {
			counts[i] = 0
		}
		for index := range counts[i] {
			owners, indexes = append(owners, paths[i]), append(indexes, index)
		}
	}
	if len(owners) == 0 {
		return
	}
	segments := p.each("FPDFPath_GetPathSegment", len(owners), among(owners), among(indexes))
	types, matrices := p.each("FPDFPathSegment_GetType", len(segments), among(segments)), p.matrices(paths, shown)
	p.eachWriting("FPDFPath_GetDrawMode", len(paths), 2, 4, among(paths))
	modes := readRoom[int32](p.library, nil, 2*len(paths))
	points, at := p.eachRecord("FPDFPathSegment_GetPoint", len(segments), 2, 1, among(segments)), 0
	for i, count := range counts {
		var last, outline layout.Rect
		stroked := modes[2*i+1] != 0
		for end := at + int(count); at < end; at++ {
			x, y := matrices[i].apply(points.float(2*at), points.float(2*at+1))
			point := layout.Rect{Left: x, Top: y, Right: x, Bottom: y}
			switch types[at] {
			case moveSegment:
				outline = point
			case lineSegment:
				if stroked {
					found.addRule(last.Union(point))
				}
			default:
				found.curved++
			}
			if last, outline = point, outline.Union(point); !stroked && (at+1 == end || types[at+1] == moveSegment) {
				found.addRule(outline)
			}
		}
	}
}

func (s *shapes) addRule(r layout.Rect) {
	width, height := r.Right-r.Left, r.Bottom-r.Top
	if min(width, height) <= thin && max(width, height) > thin && !math.IsInf(width+height, 0) {
		s.rules = append(s.rules, r)
	}
}
