package xlsx

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/recalc"
)

// maxModelCells bounds a workbook whose formulas are computed.
const maxModelCells = 500_000

var errNoModel = errors.New("too many cells to compute")

// A model is a whole workbook in memory, as package recalc reads it.
type model struct {
	recalc.Book
	values   map[recalc.Address]recalc.Value
	sheets   []sheetModel
	textSize int
	filled   int // how many cells hold results
	kept     arena
}

type sheetModel struct {
	height, width int
	hidden        []int
	filtered      []cell.Range
	absent        []recalc.Address // the cells that an array formula fills and the file lacks, by row
}

func (m *model) Stored(at recalc.Address) recalc.Value { return m.values[at] }
func (m *model) Height(sheet int) int                  { return m.sheets[sheet].height }
func (m *model) Width(sheet int) int                   { return m.sheets[sheet].width }

func (m *model) Hidden(sheet, row int) (hidden, byFilter bool) {
	_, hidden = slices.BinarySearch(m.sheets[sheet].hidden, row)
	return hidden, hidden && slices.ContainsFunc(m.sheets[sheet].filtered, func(r cell.Range) bool { return r.FirstRow <= row && row <= r.LastRow })
}

func (w *Workbook) loadModel(ctx context.Context) (*model, error) {
	m := &model{values: map[recalc.Address]recalc.Value{}, sheets: make([]sheetModel, len(w.sheets))}
	m.Cells, m.Date1904 = m, w.date1904
	for sheet := range w.sheets {
		m.Sheets = append(m.Sheets, w.sheets[sheet].Name)
		if err := w.loadSheet(ctx, m, sheet); err != nil {
			return nil, err
		}
		if err := w.loadTables(ctx, m, sheet); err != nil {
			return nil, err
		}
	}
	return m, w.scan(ctx, w.main, smallPart, func(s *scanner) error {
		return s.each("definedNames", func() error { return s.each("definedName", func() error { return m.readName(s) }) })
	})
}

func (w *Workbook) loadSheet(ctx context.Context, m *model, sheet int) error {
	listed := formulaList{size: m.textSize}
	layout, err := w.walkWith(ctx, sheet, walker{listed: &listed, filter: m.sheets[sheet].readFilter, visit: func(c *stored) error {
		value, err := w.operand(ctx, sheet, c, &m.kept)
		if listed.size += len(c.value); listed.size > cell.MaxText {
			return errNoModel
		}
		return cmp.Or(err, m.put(recalc.Address{Sheet: sheet, Row: c.row, Column: c.column}, value))
	}})
	m.sheets[sheet].hidden, m.textSize = layout.HiddenRows, listed.size
	for i := 0; err == nil && i < len(listed.formulas); i++ {
		err = m.addFormula(sheet, listed.formulas[i], w.recalculate)
	}
	slices.SortStableFunc(m.sheets[sheet].absent, func(a, b recalc.Address) int { return a.Row - b.Row })
	return err
}

// operand is a cell as a formula sees it. It is Unknown for a result that cannot be believed, and for an ISO date.
func (w *Workbook) operand(ctx context.Context, sheet int, c *stored, kept *arena) (recalc.Value, error) {
	if c.unsure {
		if believed, err := w.believes(ctx, sheet, c); !believed {
			return unknown, err
		}
	}
	if c.kind == numeric {
		if number, err := strconv.ParseFloat(string(c.value), 64); err == nil && number-number == 0 {
			return recalc.Value{Kind: recalc.Number, Number: number}, nil
		}
		return unknown, nil
	}
	switch value, err := w.value(c, cell.Format{}, kept); {
	case err != nil || c.kind == isoDate:
		return unknown, err
	case value == cell.Boolean(true):
		return recalc.Value{Kind: recalc.Bool, Number: 1}, nil
	case value.Kind == cell.Bool:
		return recalc.Value{Kind: recalc.Bool}, nil
	case value.Kind == cell.Error:
		return recalc.Value{Kind: recalc.Error, Text: value.Text}, nil
	default:
		return recalc.Value{Kind: recalc.Text, Text: value.Text}, nil
	}
}

var unknown = recalc.Value{Kind: recalc.Unknown}

func (m *model) put(at recalc.Address, value recalc.Value) error {
	s := &m.sheets[at.Sheet]
	s.height, s.width = max(s.height, at.Row+1), max(s.width, at.Column+1)
	if m.values[at] = value; len(m.values) > maxModelCells {
		return errNoModel
	}
	return nil
}

func (m *model) addFormula(sheet int, f cell.Formula, stale bool) error {
	own, fills := recalc.Address{Sheet: sheet, Row: f.FirstRow, Column: f.FirstColumn}, recalc.Area{Sheet: sheet, Range: f.Range}
	m.Formulas = append(m.Formulas, recalc.Formula{
		At: own, Text: strings.TrimPrefix(f.Text, "="), Down: f.Down, Right: f.Right, Fills: fills, IsArray: f.Array,
	})
	isOpen := stale || m.values[own] == unknown
	for at := range fills.Each {
		if m.filled++; m.filled > maxModelCells {
			return errNoModel
		}
		if _, found := m.values[at]; found {
			continue
		}
		value := recalc.Value{Kind: recalc.Text} // the walker passes over a result that is an empty text
		if isOpen {
			value, m.sheets[sheet].absent = unknown, append(m.sheets[sheet].absent, at)
		}
		if err := m.put(at, value); err != nil {
			return err
		}
	}
	return nil
}

func (m *model) readName(s *scanner) error {
	name := recalc.Name{Name: string(s.Attribute("name")), Sheet: -1}
	if sheet, ok := whole(s.Attribute("localSheetId")); ok {
		name.Sheet = sheet
	}
	text, err := s.appendText(nil)
	name.Text = strings.TrimPrefix(string(unescape(text)), "=")
	m.Names = append(m.Names, name)
	return err
}

// readFilter notes the range of an <autoFilter> that filters by some column.
func (m *sheetModel) readFilter(s *scanner) error {
	cells, pending := rangeOf(s.Attribute("ref"))
	return s.each("filterColumn", func() error {
		if pending {
			m.filtered, pending = append(m.filtered, cells), false
		}
		return s.skip()
	})
}

func (w *Workbook) loadTables(ctx context.Context, m *model, sheet int) error {
	if w.sheetParts[sheet] == "" {
		return nil
	}
	links, err := w.links(ctx, w.sheetParts[sheet])
	for _, l := range links {
		if err == nil && l.kind == "table" {
			err = w.scan(ctx, l.target, smallPart, func(s *scanner) error { return m.readTable(s, sheet) })
		}
	}
	return err
}

func (m *model) readTable(s *scanner, sheet int) error {
	table := recalc.Table{Name: cmp.Or(string(s.Attribute("displayName")), string(s.Attribute("name"))), Headers: 1}
	cells, ok := rangeOf(s.Attribute("ref"))
	if string(s.Attribute("headerRowCount")) == "0" {
		table.Headers = 0
	}
	if string(s.Attribute("totalsRowCount")) == "1" {
		table.Totals = 1
	}
	err := s.children(func() error {
		switch string(s.Name) {
		case "autoFilter":
			return m.sheets[sheet].readFilter(s)
		case "tableColumns":
			return s.each("tableColumn", func() error {
				table.Columns = append(table.Columns, Unescape(string(s.Attribute("name"))))
				return s.skip()
			})
		}
		return s.skip()
	})
	if table.Area = (recalc.Area{Sheet: sheet, Range: cells}); ok {
		m.Tables = append(m.Tables, table)
	}
	if m.textSize += tableColumnCost * len(table.Columns); m.textSize > cell.MaxText {
		return errNoModel
	}
	return err
}

const tableColumnCost = 80
