package markup

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"alcove/internal/document/officexml"
	"alcove/internal/sheet/cell"
)

// namedFormats gives the codes of the formats that go by a name. Those for numbers are here so
// that their letters are not read as a date's.
var namedFormats = map[string]string{
	"General Date": "yyyy-mm-dd hh:mm", "Long Date": "yyyy-mm-dd", "Medium Date": "yyyy-mm-dd", "Short Date": "yyyy-mm-dd",
	"Long Time": "hh:mm:ss", "Medium Time": "hh:mm", "Short Time": "hh:mm",
	"General Number": "0", "Currency": "0", "Euro Currency": "0", "Fixed": "0", "Standard": "0", "Percent": "0",
	"Scientific": "0", "Yes/No": "0", "True/False": "0", "On/Off": "0",
}

func (w *workbook) style(element xml.StartElement) error {
	id := officexml.Attr(element, "ID")
	w.formats[id] = w.formats[officexml.Attr(element, "Parent")]
	return w.each("NumberFormat", func(format xml.StartElement) error {
		code := officexml.Attr(format, "Format")
		w.formats[id] = cell.ParseFormat(0, cmp.Or(namedFormats[code], code))
		return nil
	})
}

type worksheet struct {
	*workbook
	*sheet
	columns    []styledColumns
	tableStyle string
	nextRow    int
	unsolved   cell.List // formulas with no stored value
}

type styledColumns struct {
	first, end int
	style      string
}

func (s *worksheet) read() error {
	err := s.children(func(element xml.StartElement) error {
		switch element.Name.Local {
		case "Table":
			s.tableStyle = officexml.Attr(element, "StyleID")
			return s.children(s.line)
		case "WorksheetOptions":
			return s.each("Visible", func(xml.StartElement) error {
				s.Hidden = strings.Contains(s.Text(), "Hidden")
				return nil
			})
		}
		return nil
	})
	if s.unsolved.Total > 0 {
		s.notes = []string{cell.UncalculatedNote(s.unsolved)}
	}
	return err
}

func (s *worksheet) line(element xml.StartElement) error {
	switch element.Name.Local {
	case "Column":
		next := 0
		if len(s.columns) > 0 {
			next = s.columns[len(s.columns)-1].end
		}
		first, end, err := extent(element, "Span", next)
		s.columns = append(s.columns, styledColumns{first, end, officexml.Attr(element, "StyleID")})
		return err
	case "Row":
		return s.row(element)
	}
	return nil
}

func (s *worksheet) columnStyle(column int) string {
	at, _ := slices.BinarySearchFunc(s.columns, column+1, func(c styledColumns, end int) int { return c.end - end })
	if at == len(s.columns) || s.columns[at].first > column {
		return ""
	}
	return s.columns[at].style
}

func (s *worksheet) row(element xml.StartElement) error {
	row, end, err := extent(element, "Span", s.nextRow)
	if err != nil {
		return err
	}
	s.nextRow = end
	if officexml.Attr(element, "Hidden") == "1" {
		s.layout.Hide(row)
	}
	rowStyle, nextColumn := officexml.Attr(element, "StyleID"), 0
	return s.each("Cell", func(element xml.StartElement) error {
		column, end, err := extent(element, "MergeAcross", nextColumn)
		if err != nil {
			return fmt.Errorf("in row %d of %q, %w", row+1, s.Name, err)
		}
		nextColumn = end
		down, _ := strconv.ParseUint(strings.TrimSpace(officexml.Attr(element, "MergeDown")), 10, 31)
		merged := cell.Range{FirstRow: row, FirstColumn: column, LastRow: min(row+int(down), cell.MaxRows-1), LastColumn: end - 1}
		if err := s.layout.Merge(merged); err != nil {
			return err
		}
		style := cmp.Or(officexml.Attr(element, "StyleID"), rowStyle, s.columnStyle(column), s.tableStyle, "Default")
		return s.readCell(element, row, column, s.formats[style])
	})
}

func (s *worksheet) readCell(element xml.StartElement, row, column int, format cell.Format) error {
	solved := officexml.Attr(element, "Formula") == ""
	err := s.each("Data", func(data xml.StartElement) error {
		text := s.Text()
		if s.Err != nil {
			return s.Err
		}
		kind := officexml.Attr(data, "Type")
		solved = solved || text != "" || kind == "String"
		return s.grid.Put(row, column, typed(kind, text, format))
	})
	if err != nil || solved {
		return err
	}
	s.unsolved.Add(cell.Name(row, column))
	return s.grid.Put(row, column, cell.Uncalculated)
}

// typed keeps as text whatever is not of the type it claims.
func typed(kind, text string, format cell.Format) cell.Cell {
	trimmed := strings.TrimSpace(text)
	switch kind {
	case "Number":
		if number, ok := format.NumberText(trimmed, false); ok {
			return number
		}
	case "DateTime":
		for _, layout := range []string{"2006-01-02T15:04:05", time.DateOnly} {
			if moment, err := time.Parse(layout, trimmed); err == nil {
				return dated(moment, format)
			}
		}
	case "Boolean":
		if trimmed == "0" || trimmed == "1" {
			return cell.Boolean(trimmed == "1")
		}
	case "Error":
		return cell.Cell{Kind: cell.Error, Text: trimmed}
	}
	return cell.Cell{Kind: cell.Text, Text: text}
}

func dated(moment time.Time, format cell.Format) cell.Cell {
	serial := cell.Serial(moment)
	// A time of day is written as a moment on 1899-12-31, the day before the first.
	if serial >= 1 && moment.Year() == 1899 {
		serial--
	}
	const dateID, dateTimeID = 14, 22
	if value := format.Number(serial, false); value.Kind == cell.Date {
		return value
	}
	if serial >= 0 && serial < 1 {
		return cell.ParseFormat(dateTimeID, "").Number(serial, false)
	}
	return cell.ParseFormat(dateID, "").Number(serial, false)
}
