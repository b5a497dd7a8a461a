package docx

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"alcove/internal/document/officezip"
	"alcove/internal/document/prose"
)

// option is a property that may be left to a style.
type option[T comparable] struct {
	value T
	given bool
}

func given[T comparable](value T) option[T] { return option[T]{value, true} }

// runFormat is what a run or a style says of the properties that change a text's meaning.
type runFormat struct {
	style                        string
	struck, double, hidden, caps option[bool]
	script, position             option[prose.Shift]
	ascii, latin, asian, complex option[prose.Font]
}

// attributes is an element of a stream or of a tree.
type attributes interface{ Attr(name string) string }

func (f *runFormat) read(r *officezip.Reader) {
	for property := range r.Children {
		f.set(property.Name, r)
	}
}

var scripts = map[string]prose.Shift{"superscript": prose.Raised, "subscript": prose.Lowered}

func (f *runFormat) set(property string, from attributes) {
	switch property {
	case "rStyle":
		f.style = officezip.Short(from.Attr("val"))
	case "strike":
		f.struck = given(officezip.IsOn(from.Attr("val")))
	case "dstrike":
		f.double = given(officezip.IsOn(from.Attr("val")))
	case "vanish":
		f.hidden = given(officezip.IsOn(from.Attr("val")))
	case "caps":
		f.caps = given(officezip.IsOn(from.Attr("val")))
	case "vertAlign":
		f.script = given(scripts[from.Attr("val")])
	case "position":
		f.position = given(shiftBy(from.Attr("val")))
	case "rFonts":
		f.ascii, f.latin = font(from, "ascii", "asciiTheme"), font(from, "hAnsi", "hAnsiTheme")
		f.asian, f.complex = font(from, "eastAsia", "eastAsiaTheme"), font(from, "cs", "cstheme")
	}
}

// font reads one of a run's fonts. A theme's takes precedence, and is one for text.
func font(from attributes, name, theme string) option[prose.Font] {
	if from.Attr(theme) != "" {
		return given(prose.Font(0))
	}
	if named := from.Attr(name); named != "" {
		return given(prose.FontNamed(named))
	}
	return option[prose.Font]{}
}

// shiftBy reads a distance from the line, in half points unless it says "pt". Converters from PDF nudge text by up to a point.
func shiftBy(written string) prose.Shift {
	written, inPoints := strings.CutSuffix(written, "pt")
	points, _ := strconv.ParseFloat(written, 64)
	if !inPoints {
		points /= 2
	}
	if math.Abs(points) > 1 {
		return prose.Shift(cmp.Compare(points, 0))
	}
	return 0
}

// over fills in what f leaves open from the format beneath it.
func (f runFormat) over(base runFormat) runFormat {
	return runFormat{
		f.style,
		cmp.Or(f.struck, base.struck), cmp.Or(f.double, base.double), cmp.Or(f.hidden, base.hidden), cmp.Or(f.caps, base.caps),
		cmp.Or(f.script, base.script), cmp.Or(f.position, base.position),
		cmp.Or(f.ascii, base.ascii), cmp.Or(f.latin, base.latin), cmp.Or(f.asian, base.asian), cmp.Or(f.complex, base.complex),
	}
}

// toggle settles a property that the styles of a table, a paragraph and a run each turn over, so that two cancel out.
// They do not where the document's default is on.
func toggle(byDefault option[bool], styles ...option[bool]) option[bool] {
	var settled option[bool]
	for _, style := range styles {
		if style.given {
			settled = given(settled.value != style.value || byDefault.value && style.value)
		}
	}
	return cmp.Or(settled, byDefault)
}

// lookOf settles a run's format: its own, over its style's, the paragraph's style, the table's and the document's default.
func (r *reader) lookOf(own runFormat) prose.Look {
	styles := &r.doc.styles
	defaults, paragraph, character := styles.defaults, styles.ofParagraph(r.format.style).run, styles.byID[own.style].run
	styled := character.over(paragraph).over(r.cell).over(defaults)
	styled.struck = toggle(defaults.struck, r.cell.struck, paragraph.struck, character.struck)
	styled.hidden = toggle(defaults.hidden, r.cell.hidden, paragraph.hidden, character.hidden)
	styled.caps = toggle(defaults.caps, r.cell.caps, paragraph.caps, character.caps)
	f := own.over(styled)
	look := prose.Look{
		Struck: f.struck.value || f.double.value, Hidden: f.hidden.value || r.concealed, Caps: f.caps.value, Placeholder: r.unfilled,
		Shift: cmp.Or(f.script.value, f.position.value),
		ASCII: f.ascii.value, Latin: f.latin.value, Private: cmp.Or(f.ascii.value, f.latin.value, f.complex.value, f.asian.value),
	}
	// A drop cap is lowered only to stand beside its lines.
	if look.Shift != 0 && r.isDropCap() {
		look.Shift = 0
	}
	return look
}
