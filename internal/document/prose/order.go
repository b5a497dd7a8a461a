package prose

import (
	"cmp"
	"slices"
)

// Shape is something on a slide that has been read.
type Shape struct {
	Story *Story
	// Placed is set if the file says where it is: at X and Y, in any unit.
	Placed              bool
	X, Y, Width, Height float64
	Title, Picture      bool
}

// maxArranged bounds the shapes that are searched for rows and columns, which takes quadratic time.
const maxArranged = 300

// AddShapes writes shapes as a person reads them: the title, the others by rows and columns, and last the pictures,
// which often lie behind the rest.
func (s *Story) AddShapes(shapes []Shape) {
	var titles, texts, pictures []Shape
	for _, shape := range shapes {
		switch shape.Story.EndLine(""); {
		case shape.Story.count == 0:
		case shape.Title:
			titles = append(titles, shape)
		case shape.Picture:
			pictures = append(pictures, shape)
		default:
			texts = append(texts, shape)
		}
	}
	for _, group := range [][]Shape{titles, texts, pictures} {
		// One that has no position stays after the one before it in the file.
		for i := 1; i < len(group); i++ {
			if shape, before := &group[i], group[i-1]; !shape.Placed {
				shape.X, shape.Y, shape.Width, shape.Height = before.X, before.Y, before.Width, before.Height
			}
		}
		for _, shape := range arrange(group) {
			s.Append(shape.Story)
		}
	}
}

func arrange(shapes []Shape) (ordered []Shape) {
	if len(shapes) > 1 && len(shapes) <= maxArranged {
		groups := rows(shapes)
		if len(groups) == 1 {
			groups = split(shapes, across)
		}
		if len(groups) > 1 {
			for _, group := range groups {
				ordered = append(ordered, arrange(group)...)
			}
			return ordered
		}
	}
	slices.SortStableFunc(shapes, func(a, b Shape) int { return cmp.Or(cmp.Compare(a.Y, b.Y), cmp.Compare(a.X, b.X)) })
	return shapes
}

// rows splits shapes from the top down, but keeps a row of headings with the columns of text under them.
func rows(shapes []Shape) (found [][]Shape) {
	for _, row := range split(shapes, down) {
		if last := len(found) - 1; last >= 0 && heads(found[last], row) {
			found[last] = append(found[last], row...)
		} else {
			found = append(found, row)
		}
	}
	return found
}

// heads reports whether the shapes above stand each over a column of the taller ones below, unlike the rows of a grid.
func heads(above, below []Shape) bool {
	columns := len(split(slices.Concat(above, below), across))
	tallest := func(shapes []Shape) float64 {
		return slices.MaxFunc(shapes, func(a, b Shape) int { return cmp.Compare(a.Height, b.Height) }).Height
	}
	return columns > 1 && columns == len(above) && columns == len(below) && tallest(below) > 1.5*tallest(above)
}

func across(s Shape) (start, size float64) { return s.X, s.Width }
func down(s Shape) (start, size float64)   { return s.Y, s.Height }

// split cuts shapes apart at the gaps along one direction. Boxes are larger than their text, so their edges may overlap.
func split(shapes []Shape, extent func(Shape) (start, size float64)) (groups [][]Shape) {
	const overlap = 0.3 // of the smaller box
	sorted := slices.SortedStableFunc(slices.Values(shapes), func(a, b Shape) int {
		first, _ := extent(a)
		second, _ := extent(b)
		return cmp.Compare(first, second)
	})
	// The group so far reaches as far as one of its boxes does.
	var reach, reachingSize float64
	for i, shape := range sorted {
		start, size := extent(shape)
		apart := i == 0 || start > reach-overlap*min(size, reachingSize)
		if apart {
			groups = append(groups, nil)
		}
		if groups[len(groups)-1] = append(groups[len(groups)-1], shape); apart || start+size > reach {
			reach, reachingSize = start+size, size
		}
	}
	return groups
}
