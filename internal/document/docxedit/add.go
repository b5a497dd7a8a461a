package docxedit

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"alcove/internal/document/docx"
)

var (
	errNoteLine = errors.New("a note, a comment, a header or a footer cannot be added or removed as a line. Change its words, or use comment")
	errInTable  = errors.New("a paragraph cannot go between the rows of a table. Write a row, as | a | b |, or add the paragraph after the last row")

	labelPattern = regexp.MustCompile(`^\[(?:Header|Footer)(?:, not shown)?\] |` + noteMark)
	// firstNumber starts a list anew.
	firstNumber = regexp.MustCompile(`^\(?[1aA][.)] $`)
)

// A gap is where new paragraphs and rows go: beside a line's paragraph or row, or in an empty story.
type gap struct {
	part *part
	// point moves on with each one that is added. In a story without lines its node is the story.
	point
	// at is the place in the old text, and like a character of the same story.
	at   int32
	like docx.Char
}

func (g *gap) put(block *node) {
	switch {
	case g.is("body"):
		g.insert(block, g.child("sectPr"))
	case g.after:
		g.putAfter(block)
	default:
		g.putBefore(block)
	}
	g.point, g.part.changed = point{block, true}, append(g.part.changed, block)
}

// gapBeside gives the gap after or before a line. Its node is nil if the reader has made that line.
func (e *editor) gapBeside(l line, after bool) gap {
	c, at := l.source[l.end-1], e.endOf(l.source[l.end-1])
	if !after {
		c, at = l.source[min(l.start+l.marker, l.end-1)], l.chars()[0].At
	}
	if l.row != nil {
		p := e.open(l.row.Part)
		like := docx.Char{}
		for _, one := range l.chars() {
			if one.Paragraph != 0 {
				like = one
			}
		}
		return gap{p, point{p.elements[l.row.Offset], after}, at, like}
	}
	if c.Paragraph == 0 {
		return gap{}
	}
	block := e.paragraphOf(c)
	// A control that holds one paragraph, such as a title's, is not meant to get another.
	for block != nil && block.parent.is("sdtContent") && block.parent.first == block.parent.last && l.marker == 0 {
		block = block.parent.parent
	}
	return gap{e.partOf(c), point{block, after}, at, c}
}

// addLines adds paragraphs and rows between two lines. They go with the neighbour that the change has named.
func (e *editor) addLines(s stretch, g group) error {
	at := g.from
	after := at > s.from || at == s.to && at > 0
	neighbour, step := at, 1
	if after {
		neighbour, step = at-1, -1
	}
	for neighbour >= 0 && neighbour < len(s.all) && e.gapBeside(s.all[neighbour], after).node == nil {
		neighbour += step
	}
	if neighbour < 0 || neighbour >= len(s.all) {
		return errGenerated
	}
	for _, lines := range e.withRepeats(s.all[neighbour : neighbour+1]) {
		if err := e.addAt(e.gapBeside(lines[0], after), s.all, neighbour, g.wanted); err != nil {
			return err
		}
	}
	return nil
}

// addAt fills a gap, with the lines around the one at near as models.
func (e *editor) addAt(g gap, all []line, near int, wanted []wantedLine) error {
	if g.is("tr") && g.within("tbl") == nil {
		return errMisread
	}
	if err := e.checkControls(g.parent); err != nil {
		return err
	}
	models := map[string]*line{}
	for _, one := range wanted {
		text := one.text
		var err error
		switch {
		case labelPattern.MatchString(text):
			return errNoteLine
		case e.pictureOf(text) != nil:
			if err = g.leaveTable(); err == nil {
				err = e.addPicture(&g, text)
			}
		case e.refuseTypedPicture("", text) != nil:
			return errPicturePlace
		case isRow(text) && (g.is("tr") || g.within("tc") == nil):
			err = e.addRow(&g, all, near, text)
		default:
			if err = g.leaveTable(); err == nil {
				e.addParagraph(&g, all, near, text, models)
			}
		}
		if err != nil {
			return err
		}
	}
	// A body or a cell cannot end in a table, and two tables in a row would be one.
	if table := g.within("tbl"); g.is("tr") && e.made[table] && !beside(table, true).is("p") {
		table.putAfter(e.newParagraph(g.part, nil))
	}
	return nil
}

// leaveTable moves a gap from beside a table's first or last row to beside the table.
func (g *gap) leaveTable() error {
	if !g.is("tr") {
		return nil
	}
	table := g.within("tbl")
	if beside(g.under(table), g.after).is("tr", "sdt", "customXml") {
		return errInTable
	}
	g.node = table
	return nil
}

// addParagraph adds one that looks like the nearest with the same kind of marker. Models has those that are settled.
func (e *editor) addParagraph(g *gap, all []line, near int, text string, models map[string]*line) {
	marker := e.markerOf(text)
	model, settled := models[shapeOf(marker)]
	if !settled {
		model = e.modelFor(all, near, marker, g)
		models[shapeOf(marker)] = model
	}
	var like, format *node
	if model != nil {
		like, format = e.paragraphOf(model.body()[0]), e.usualFormat(model.body())
		if model.marker > 0 && !labelPattern.MatchString(model.prefix()) {
			text = text[len(marker):]
		}
	}
	paragraph := e.newParagraph(g.part, like)
	if level := strings.Count(marker, "#"); isHeading(marker) && (model == nil || model.marker == 0) {
		text, format = text[level+1:], e.makeHeading(g.part, paragraph, level)
	}
	paragraph.format().without("pageBreakBefore", "framePr")
	order := beforeLine
	if g.after {
		order = afterLine
	}
	e.expect(g.at, order, g.like, "\n"+text+"\n")
	g.put(paragraph.add(e.newRuns(g.part, text, format, e.placeNear(g.at))))
}

// modelFor gives the nearest line of the same story with such a marker, or else with none, or nil.
func (e *editor) modelFor(all []line, near int, marker string, g *gap) *line {
	for _, shape := range []string{shapeOf(marker), ""} {
		for distance := range all {
			for _, i := range []int{near - distance, near + distance} {
				if i < 0 || i >= len(all) || all[i].paragraph() == 0 || e.storyOf(all[i].body()[0]) != e.storyOf(g.like) {
					continue
				}
				own := all[i].prefix()
				if labelPattern.MatchString(own) {
					own = ""
				} else if own == "" {
					own = typedMarker.FindString(e.spell(all[i]))
				}
				// A new list must not go on counting from one elsewhere.
				if shapeOf(own) == shape && (distance <= 1 || all[i].marker == 0 || !firstNumber.MatchString(marker)) {
					return &all[i]
				}
			}
		}
		if isHeading(marker) {
			break
		}
	}
	return nil
}

// usualFormat copies the look that most of some letters have, leaving out those with marks.
func (e *editor) usualFormat(chars []docx.Char) *node {
	counts := map[string]int{}
	var best *node
	most, look := 0, ""
	for i, c := range chars {
		if c.Kind != docx.Letter || c.Marked {
			continue
		}
		format := e.leafOf(c).within("r").format()
		if n := e.nodeOf(c); n != nil {
			format = n.within("r").format()
		}
		if i == 0 || c.Leaf != chars[i-1].Leaf {
			look = format.String()
		}
		if counts[look]++; counts[look] > most {
			best, most = format, counts[look]
		}
	}
	return e.formatOf(best)
}

// makeHeading uses the document's style for a level. Without one, it gives the look for the heading's text.
func (e *editor) makeHeading(p *part, paragraph *node, level int) (format *node) {
	settings := p.ensure(paragraph, "pPr", nil)
	for property := range settings.children {
		if !property.is("rPr") {
			property.remove()
		}
	}
	first := settings.first
	if style := e.layout.Headings[level-1]; style != "" {
		settings.insert(p.element("pStyle", "val", style), first)
		return nil
	}
	settings.insert(p.element("keepNext"), first)
	settings.insert(p.element("outlineLvl", "val", strconv.Itoa(level-1)), first)
	return p.element("rPr").add(p.element("b"))
}

// addToBody adds lines after the last one of the body.
func (e *editor) addToBody(text string) error {
	main := e.open(e.layout.Main)
	body := main.root.child("body")
	if body == nil {
		return errGenerated
	}
	g, near := gap{part: main, point: point{body, true}}, 0
	for i := len(e.lines) - 1; i >= 0 && g.node == body; i-- {
		if l := e.lines[i]; l.row != nil || l.paragraph() != 0 && e.storyOf(l.body()[0]) == e.storyOf(docx.Char{}) {
			if found := e.gapBeside(l, true); found.under(body) != nil && found.within("txbxContent") == nil {
				g, near = found, i
			}
		}
	}
	if !g.is("tr", "body") {
		g.node = g.under(body)
	}
	return e.addAt(g, e.lines, near, e.wantedLines(text, nil))
}
