package docx

import (
	"strings"

	"alcove/internal/document/officezip"
)

const (
	// maxSpan is above the 63 columns that Word allows.
	maxSpan = 256
	// cellCost is the memory that even an empty cell takes.
	cellCost = 16
)

// within calls visit for the elements of one name, also where content controls and the like wrap them.
func (r *reader) within(name string, visit func(), other func(element)) {
	for child := range r.children {
		switch child.name {
		case name:
			visit()
		case "sdt", "sdtContent", "customXml", "ins", "moveTo":
			r.within(name, visit, other)
		default:
			other(child)
		}
	}
}

// table writes a row to a line. In another table's cell, a row is "[a; b]".
func (r *reader) table() {
	r.endLine(paragraphFormat{})
	first := true
	r.within("tr", func() {
		cells := r.row()
		switch {
		case len(cells) == 0:
		case r.out.inCell:
			r.emit("[" + strings.Join(cells, "; ") + "]")
		default:
			for i := range cells {
				cells[i] = strings.ReplaceAll(cells[i], "|", `\|`)
			}
			if r.emit("| " + strings.Join(cells, " | ") + " |"); first {
				r.emit(strings.Repeat("| --- ", len(cells)) + "|")
			}
			first = false
		}
	}, func(element) {})
	r.out.needsGap = true
}

// row gives a cell for each column of the grid, so that merged cells leave the others under their headings.
func (r *reader) row() (cells []string) {
	deleted, size := false, 0
	r.within("tc", func() {
		content, span := r.cell()
		if size += len(content) + span*cellCost; size > officezip.MaxText {
			r.Err = officezip.ErrTooLarge
		}
		cells = append(append(cells, content), make([]string, span-1)...)
	}, func(child element) {
		if child.name != "trPr" {
			return
		}
		for property := range r.children {
			if deleted = deleted || property.name == "del"; property.name == "gridBefore" {
				cells = make([]string, number(property.attr("val"), 0, maxSpan))
			}
		}
	})
	if deleted {
		return nil
	}
	return cells
}

func (r *reader) cell() (content string, span int) {
	outer, lines := r.story, flow{inCell: true}
	r.story, span = story{out: &lines}, 1
	continues := false
	for child := range r.children {
		if child.name != "tcPr" {
			r.visit(child)
			continue
		}
		for property := range r.children {
			if continues = continues || property.name == "vMerge" && property.attr("val") != "restart"; property.name == "gridSpan" {
				span = max(number(property.attr("val"), 1, maxSpan), 1)
			}
		}
	}
	r.endLine(paragraphFormat{})
	r.story = outer
	if continues && lines.Len() == 0 {
		return "(merged with above)", span
	}
	return lines.join("<br>"), span
}
