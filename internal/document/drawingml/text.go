// Package drawingml reads what Word and PowerPoint draw in the same way: text in shapes, tables, charts and SmartArt. It also writes a picture for Word.
package drawingml

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"alcove/internal/document/officezip"
	"alcove/internal/document/omml"
	"alcove/internal/document/prose"
)

type node = officezip.Node

// levels is how deep lists go.
const levels = 9

// Text says how to read the text of a shape.
type Text struct {
	Part officezip.Part
	// Inherited has the list styles that apply after the shape's own, the nearest first.
	Inherited     []*node
	Title, Hidden bool
}

// A format is the properties of a paragraph or a run, the nearest first.
type format []*node

func (f format) attr(name string) string {
	for _, properties := range f {
		if value := properties.Attr(name); value != "" {
			return officezip.Short(value)
		}
	}
	return ""
}

// child gives the nearest of some properties that exclude each other, or nil.
func (f format) child(names ...string) *node {
	for _, properties := range f {
		for _, name := range names {
			if found := properties.Child(name); found != nil {
				return found
			}
		}
	}
	return nil
}

// Write writes the paragraphs of a text body.
func (t Text) Write(to *prose.Story, body *node) {
	styles := append([]*node{body.Child("lstStyle")}, t.Inherited...)
	var counts numbering
	var inherited [levels]struct{ paragraph, run format }
	for paragraph := range body.All("p") {
		own := paragraph.Child("pPr")
		level := officezip.Number(own.Attr("lvl"), 0, levels-1)
		known := &inherited[level]
		if known.paragraph == nil {
			for _, style := range styles {
				properties := style.Child("lvl" + strconv.Itoa(level+1) + "pPr")
				known.paragraph, known.run = append(known.paragraph, properties), append(known.run, properties.Child("defRPr"))
			}
		}
		t.runs(to, paragraph, known.run)
		switch {
		case to.IsBlank():
			to.EndLine("")
		case t.Title:
			to.EndLine("# ")
		default:
			to.EndLine(counts.next(level, append(format{own}, known.paragraph...)))
		}
	}
}

// Line gives a text body on one line.
func (t Text) Line(within *prose.Story, body *node) string {
	story := within.Sub()
	t.Write(story, body)
	return story.Join(" ")
}

func (t Text) runs(to *prose.Story, paragraph *node, inherited format) {
	var link string
	var start prose.Anchor
	for _, run := range paragraph.Children() {
		own := run.Child("rPr")
		if target := t.target(own.Child("hlinkClick")); target != link {
			to.Link(start, link)
			link, start = target, to.Anchor()
		}
		switch look := t.look(append(format{own}, inherited...)); {
		case run.Name == "r" || run.Name == "fld":
			to.Write(run.Child("t").Text(), look)
		case run.Name == "br" && t.Title:
			to.Mark(" ", look)
		case run.Name == "br":
			to.Mark("\n", look)
		case run.Name == "m":
			for _, equation := range run.Children() {
				to.WriteLines(omml.Linear(equation, t.mathRun), prose.Look{Hidden: t.Hidden})
			}
		case run.Name == "AlternateContent":
			t.runs(to, cmp.Or(run.Child("Choice"), run.Child("Fallback")), inherited)
		}
	}
	to.Link(start, link)
}

func (t Text) mathRun(run *node) string {
	var properties format
	for own := range run.All("rPr") {
		properties = append(properties, own)
	}
	return t.look(properties).Alone(run.Child("t").Text())
}

// target gives a link's address. One with an action stays within the presentation.
func (t Text) target(link *node) string {
	if link == nil || link.Attr("action") != "" {
		return ""
	}
	return t.Part.Target(link.Attr("r:id"))
}

func (t Text) look(run format) prose.Look {
	latin := prose.FontNamed(run.child("latin").Attr("typeface"))
	look := prose.Look{
		Struck: cmp.Or(run.attr("strike"), "noStrike") != "noStrike",
		Caps:   run.attr("cap") == "all",
		Hidden: t.Hidden,
		ASCII:  latin, Latin: latin, Private: prose.FontNamed(run.child("sym").Attr("typeface")),
	}
	// The height is in thousandths of a percent of the font's, or in Strict files in percent.
	const leastShift = 5000
	written, inPercent := strings.CutSuffix(run.attr("baseline"), "%")
	if written == "" {
		return look
	}
	height, _ := strconv.ParseFloat(written, 64)
	if inPercent {
		height *= 1000
	}
	if math.Abs(height) >= leastShift {
		look.Shift = prose.Shift(cmp.Compare(height, 0))
	}
	return look
}

// numbering has the latest number at each level of a text body.
type numbering [levels]struct {
	scheme       string
	start, value int
}

var numberSamples = map[string]string{"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}

// next counts a paragraph, and gives the indent and marker that go before it.
func (n *numbering) next(level int, paragraph format) string {
	clear(n[level+1:])
	bullet := paragraph.child("buNone", "buAutoNum", "buChar", "buBlip")
	if bullet == nil || bullet.Name != "buAutoNum" {
		if clear(n[level:]); bullet == nil || bullet.Name == "buNone" {
			return ""
		}
		return prose.Indent(level) + prose.Bullet(bullet.Attr("char"), prose.FontNamed(paragraph.child("buFont").Attr("typeface"))) + " "
	}
	count, scheme, start := &n[level], bullet.Attr("type"), officezip.Number(bullet.Attr("startAt"), 1, prose.MaxStart)
	if count.value++; count.scheme != scheme || count.start != start {
		count.scheme, count.start, count.value = scheme, start, start
	}
	marker := prose.Number(count.value, cmp.Or(numberSamples[scheme[:min(len(scheme), len("alphaLc"))]], "1"))
	switch {
	case strings.HasSuffix(scheme, "ParenBoth"):
		marker = "(" + marker + ")"
	case strings.HasSuffix(scheme, "ParenR"):
		marker += ")"
	case strings.HasSuffix(scheme, "Period"):
		marker += "."
	}
	return prose.Indent(level) + marker + " "
}

// WriteTable writes a table, which has a cell for each place of its grid, merged or not.
func (t Text) WriteTable(to *prose.Story, grid *node) {
	table := to.Table()
	for row := range grid.All("tr") {
		for cell := range row.All("tc") {
			content := table.NewCell()
			switch {
			case officezip.IsTrue(cell.Attr("hMerge")):
			case officezip.IsTrue(cell.Attr("vMerge")):
				content.Add(prose.MergedAbove)
			default:
				t.Write(content, cell.Child("txBody"))
			}
			table.Add(content.Cell(), 1)
		}
		table.EndRow(1)
	}
	table.End()
}
