package ods

import (
	"strings"

	"alcove/internal/sheet/cell"
)

// styles say what a cell's number means, and which sheets are hidden.
type styles struct {
	cells   map[string]cellStyle
	numbers map[string]numberStyle
	hidden  map[string]bool
}

type cellStyle struct{ parent, number string }

type numberStyle struct {
	// format is the style as Excel would have it, so that a value reads the same in both kinds of file.
	format         cell.Format
	isTime, clocks bool
	shown          string // the code that shows a value as this style does
}

func newStyles() styles {
	return styles{map[string]cellStyle{}, map[string]numberStyle{}, map[string]bool{}}
}

func (r *reader) readStyles() {
	const styleCost = 200
	for element := range r.children {
		name := r.attr("name")
		r.hold(styleCost + len(name))
		switch kind, family := string(element), r.attr("family"); {
		case kind == "style" && family == "table-cell":
			style := cellStyle{r.attr("parent-style-name"), r.attr("data-style-name")}
			r.hold(len(style.parent) + len(style.number))
			r.styles.cells[name] = style
		case kind == "style" && family == "table":
			for range r.children {
				r.styles.hidden[name] = r.styles.hidden[name] || r.attr("display") == "false"
			}
		case kind == "number-style", kind == "currency-style", kind == "percentage-style", kind == "date-style", kind == "time-style", kind == "text-style":
			r.styles.numbers[name] = r.readNumberStyle(kind)
		}
	}
}

const maxDigits, maxCode = 30, 200

var timeCodes = map[string]string{
	"year": "y", "month": "d", "day": "d", "day-of-week": "d", "quarter": "d", "week-of-year": "d", "hours": "h", "minutes": "hm", "seconds": "s",
}

func (r *reader) readNumberStyle(kind string) numberStyle {
	code, shown := "", shownCode{elapsed: r.attr("truncate-on-overflow") == "false", percent: kind == "percentage-style"}
	if shown.elapsed {
		code = "[h]"
	}
	for element := range r.children {
		name := string(element)
		switch {
		case len(code) > maxCode:
		case name != "number":
			code += timeCodes[name]
		case r.attr("grouping") != "true" && kind != "percentage-style":
			code += strings.Repeat("0", min(r.count("min-integer-digits", 0), maxDigits))
			if decimals := min(r.count("decimal-places", 0), maxDigits); decimals > 0 {
				code += "." + strings.Repeat("0", min(r.count("min-decimal-places", decimals), maxDigits))
			}
		}
		shown.add(r, name)
	}
	r.hold(2 * len(shown.String()))
	return numberStyle{cell.ParseFormat(0, code).ShownAs(shown.String()), kind == "date-style" || kind == "time-style", strings.ContainsAny(code, "hs"), shown.String()}
}

// numberOf follows a cell's style up to the one that has a number style.
func (s styles) numberOf(name string) numberStyle {
	const maxAncestors = 16
	for range maxAncestors {
		style, known := s.cells[name]
		if name = style.parent; style.number != "" || !known {
			return s.numbers[style.number]
		}
	}
	return numberStyle{}
}
