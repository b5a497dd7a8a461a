package query

import (
	"sort"

	"github.com/ncruces/go-sqlite3"

	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/table"
)

// formats holds the number formats of a column's values, at each row where the format changes.
type formats []formatFrom

type formatFrom struct {
	row  int
	code cell.Code
}

func (f *formats) set(row int, v table.Value) {
	if v.Type != "" && (len(*f) == 0 || (*f)[len(*f)-1].code != v.Code) {
		*f = append(*f, formatFrom{row, v.Code})
	}
}

func (f formats) at(row int) cell.Code {
	if after := sort.Search(len(f), func(i int) bool { return f[i].row > row }); after > 0 {
		return f[after-1].code
	}
	return 0
}

// formatOf gives the number format of a value of the current row. Without its place, a value has one only if all
// the cells that it can come from agree, since 100 may be $100 in one row and €100 in the next.
func (o origin) formatOf(row *sqlite3.Stmt, at int) (agreed cell.Code) {
	m := o.outputs[at]
	if o.places[at] > 0 {
		return m.column.formats.at(row.ColumnInt(o.places[at]) - 1)
	}
	for i, c := range m.origins {
		if len(c.formats) != 1 || i > 0 && c.formats[0].code != agreed {
			return 0
		}
		agreed = c.formats[0].code
	}
	return agreed
}
