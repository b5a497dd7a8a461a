package xlsx

import (
	"bytes"

	"alcove/internal/sheet/cell"
)

const maxStyles = 64 << 20

// readFormats finds the number format of each cell style.
func (w *Workbook) readFormats(s *scanner) error {
	var ids []int
	codes := map[int]string{}
	id := func() int {
		number, _ := whole(bytes.TrimSpace(s.Attribute("numFmtId")))
		return number
	}
	err := s.children(func() error {
		switch string(s.Name) {
		case "numFmts":
			return s.each("numFmt", func() error {
				codes[id()] = string(s.Attribute("formatCode"))
				return s.skip()
			})
		case "cellXfs":
			return s.each("xf", func() error {
				ids = append(ids, id())
				return s.skip()
			})
		}
		return s.skip()
	})
	parsed := map[int]cell.Format{}
	for _, id := range ids {
		if _, known := parsed[id]; !known {
			parsed[id] = cell.ParseFormat(id, codes[id])
		}
		w.formats = append(w.formats, parsed[id])
	}
	return err
}
