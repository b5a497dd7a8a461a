package table

import (
	"fmt"
	"slices"
	"strings"

	"alcove/internal/sheet/cell"
)

// findShifted looks for rows of a text file with more fields than the header, as a separator outside quotes leaves.
// It joins the fields where the file shows which they are, and otherwise puts the table in doubt.
func (t *Table) findShifted(s shape, header row, separator rune) {
	even, spaced := 0, 0
	for _, r := range t.rows {
		if r.fields <= header.fields {
			even++
			spaced += min(int(r.spaced), 1)
		}
	}
	var joined, shifted tally
	for i := range t.rows {
		r := &t.rows[i]
		if r.fields <= header.fields {
			continue
		}
		cells := r.unpack(nil)
		// A separator at the end of a line adds an empty field, and moves nothing.
		harmless := len(cells) <= int(header.fields) && (2*even <= len(t.rows) || s.fits(cells) && (r.spaced == 0 || spaced > 0))
		if harmless {
			continue
		}
		// People type a space after a comma, and programs do not.
		if at := int(r.spaced); at > 0 && at < len(cells) && spaced == 0 && even > 0 && r.fields == header.fields+1 {
			whole := cell.Cell{Kind: cell.Text, Text: cells[at-1].Text + string(separator) + " " + cells[at].Text}
			if mended := slices.Replace(slices.Clone(cells), at-1, at+1, whole); s.fits(mended) {
				r.packed = string(pack(nil, mended))
				joined.addCell(r.line, at-1, whole.Text)
				continue
			}
		}
		r.kind = shiftedRow
		shifted.addRow(*r)
	}
	joined.note(&t.Notes, "Read as one value, though it lacks its quotes")
	if shifted.count > 0 {
		t.Doubt = fmt.Sprintf("The header has %d fields, and there are more in %s, so values may stand in the wrong columns. "+
			"Put quotes around a value that holds %q, or add the missing name to the header. To go on without those rows, query %s where row_kind = 'data'.",
			header.fields, shifted.String(), string(separator), Quote(t.Table+AllSuffix))
	}
}

// fits tells whether no word of a row stands in a column of numbers or dates.
func (s shape) fits(cells []cell.Cell) bool {
	names, _ := s.contrast(cells)
	return names == 0
}

// onlySpaced gives the one field after the first that starts with a space, or 0.
func onlySpaced(cells []cell.Cell) (at int) {
	for i := 1; i < len(cells); i++ {
		if strings.HasPrefix(cells[i].Text, " ") {
			if at > 0 {
				return cell.MaxColumns // several, so the file pads its fields
			}
			at = i
		}
	}
	return at
}
