package xlsxedit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"alcove/internal/sheet"
	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/recalc"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/sheet/splice"
)

func (w *workbook) sheetNamed(name string) *worksheet {
	if at := slices.IndexFunc(w.sheets, func(s *worksheet) bool { return strings.EqualFold(s.name, name) }); at >= 0 {
		return w.sheets[at]
	}
	return nil
}

func (w *workbook) sheetList() (names cell.List) {
	for _, s := range w.sheets {
		names.Add(strconv.Quote(s.name))
	}
	return names
}

// findSheet gives nil for a new name. Without a name it gives the sheet that read shows first.
func (w *workbook) findSheet(name string) (*worksheet, error) {
	words := func(text string) []string {
		return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r == '_' || unicode.IsSpace(r) })
	}
	tests := []func(*worksheet) bool{
		func(s *worksheet) bool { return strings.EqualFold(s.name, name) },
		func(s *worksheet) bool { return slices.Equal(words(s.name), words(name)) }, // as a query spells it
	}
	if name == "" {
		tests = []func(*worksheet) bool{
			func(s *worksheet) bool {
				return !s.hidden && slices.ContainsFunc(s.rows, func(r *row) bool { return !r.isBlank() })
			},
			func(s *worksheet) bool { return !s.hidden && s.frame != nil },
			func(*worksheet) bool { return true },
		}
	}
	for _, matches := range tests {
		if at := slices.IndexFunc(w.sheets, matches); at >= 0 && w.sheets[at].frame == nil {
			return nil, fmt.Errorf("the sheet %q is a chart or a macro, and has no cells to change", w.sheets[at].name)
		} else if at >= 0 {
			return w.sheets[at], nil
		}
	}
	// read takes a sheet's number too, which here would make a sheet named 2.
	if number, _ := strconv.Atoi(name); number >= 1 && number <= len(w.sheets) && !slices.ContainsFunc(w.sheets, func(s *worksheet) bool { return isDigits(s.name) }) {
		return nil, fmt.Errorf("give the sheet by its name. Sheet %d is %q", number, w.sheets[number-1].name)
	}
	return nil, nil
}

func checkSheetName(name string) error {
	const longest = 31
	if name == "" || len(utf16.Encode([]rune(name))) > longest || strings.ContainsAny(name, `:\/?*[]`) || strings.ContainsFunc(name, unicode.IsControl) ||
		strings.Trim(name, "'") != name || strings.EqualFold(name, "History") || !utf8.ValidString(name) {
		return fmt.Errorf(`Excel does not allow %.60q as a sheet's name. Use up to %d characters, and none of : \ / ? * [ ]`, name, longest)
	}
	return nil
}

// create opens a new workbook, whose one sheet has a name.
func create(ctx context.Context, name string) (*workbook, error) {
	raw, err := sheet.WriteXLSX(nil)
	if err := cmp.Or(err, checkSheetName(name)); err != nil {
		return nil, err
	}
	w, err := open(ctx, raw)
	if err == nil {
		w.main.root = w.main.root.With(w.main.root.Child("sheets").Map(func(entry splice.Element) splice.Element { return entry.Set("name", name) }))
		w.sheets[0].name, w.sheets[0].changed = name, true
	}
	return w, err
}

func (w *workbook) addSheet(name string) (*worksheet, error) {
	list := w.main.root.Child("sheets")
	switch {
	case w.main.root.Child("workbookProtection").Flag("lockStructure", false):
		return nil, errors.New("it is protected against new sheets. Ask the user to lift the protection")
	case w.sheetNamed(name) != nil:
		return nil, fmt.Errorf("it has a sheet %q already, which is never replaced. Choose another name", w.sheetNamed(name).name)
	}
	if err := checkSheetName(name); err != nil {
		return nil, err
	}
	s := &worksheet{workbook: w, index: len(w.sheets), name: name, changed: true}
	for _, other := range w.sheets {
		s.id = max(s.id, other.id+1)
	}
	for number := s.index + 1; s.part == "" || w.parts.Has(s.part); number++ {
		s.part = path.Join(path.Dir(w.main.name), "worksheets", fmt.Sprintf("sheet%d.xml", number))
	}
	raw := []byte(xmlHeader + `<worksheet xmlns="` + w.namespace() + `"><dimension ref="A1"/><sheetData/></worksheet>`)
	w.parts.Add(s.part, contentType+"worksheet+xml", raw)
	links := "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	if strings.Contains(w.namespace(), "purl.oclc.org") {
		links = "http://purl.oclc.org/ooxml/officeDocument/relationships"
	}
	entry := list.New("sheet", "name", name, "sheetId", strconv.Itoa(s.id), "r:id", w.parts.Relate(w.main.name, "worksheet", s.part))
	if w.main.root.Attr("xmlns:r") != links {
		entry = entry.Set("xmlns:r", links)
	}
	w.main.root, w.sheets = w.main.root.With(list.WithInner(list.Inner(), entry)), append(w.sheets, s)
	return s, s.parse(raw)
}

// fitColumns makes a new sheet's columns wide enough for their first values, which would otherwise show as ####.
func (s *worksheet) fitColumns() {
	const sampled, narrowest, widest, margin = 200, 10, 60, 4
	var widths []int
	for _, r := range s.rows[:min(len(s.rows), sampled)] {
		for _, c := range r.all() {
			widths = append(widths, make([]int, max(c.column+1-len(widths), 0))...)
			widths[c.column] = max(widths[c.column], utf8.RuneCountInString(s.textOf(c.xml))+margin)
		}
	}
	var columns []byte
	for i, width := range widths {
		number := strconv.Itoa(i + 1)
		columns = append(columns, s.frame.New("col", "min", number, "max", number, "width", strconv.Itoa(min(max(width, narrowest), widest)), "customWidth", "1")...)
	}
	if columns != nil {
		s.setFrame(s.frame.With(s.frame.New("cols").WithInner(columns), "sheetData"))
	}
}

// fill writes rows of data into an empty sheet, below bold headings that stay in view.
func (j *job) fill(rows *sheetapi.TypedRows) error {
	s, number := j.target, 0
	for values := range rows.All() {
		if number >= cell.MaxRows || len(values) > cell.MaxColumns {
			return fmt.Errorf("%w: a sheet holds %d rows and %d columns. Save as CSV instead", cell.ErrTooLarge, cell.MaxRows, cell.MaxColumns)
		}
		var cells []byte
		for column, typed := range values {
			if typed.Text == "" {
				continue
			}
			value, style, err := j.fromData(typed)
			if err != nil {
				return fmt.Errorf("%s: %w", cell.Name(number, column), err)
			}
			if number == 0 && style == 0 {
				style = j.editStyles().bold()
			}
			c := styled(s.frame.New("c", "r", cell.Name(number, column)), style)
			if typed.Kind == cell.Number && value.Kind == recalc.Number { // 1.10 keeps its spelling
				c = c.WithInner(c.New("v").WithText(typed.Text))
			} else {
				c = withValue(c, value, false)
			}
			cells = append(cells, c...)
			if number >= listedRows {
				j.changed.More++
			}
		}
		s.rows = append(s.rows, s.newRow(number, cells))
		if number++; j.pacer.Step(j.ctx) != nil {
			return j.ctx.Err()
		}
	}
	pane := s.frame.New("pane", "ySplit", "1", "topLeftCell", "A2", "activePane", "bottomLeft", "state", "frozen")
	if j.main.root.Child("bookViews") != nil { // a sheet's view must belong to one of these
		s.setFrame(s.frame.With(s.frame.New("sheetViews").WithInner(s.frame.New("sheetView", "workbookViewId", "0").WithInner(pane)), "sheetFormatPr", "sheetData"))
	}
	return nil
}

// fromData never gives a formula. A number that Excel would change, such as 007 or one of twenty digits, stays text.
func (w *workbook) fromData(typed sheetapi.TypedValue) (value recalc.Value, style int, err error) {
	value, code := textValue(typed.Text), ""
	switch decimals := cell.Decimals(typed.Text); typed.Kind {
	case cell.Number:
		if number, _ := strconv.ParseFloat(typed.Text, 64); sheet.FitsExcel(typed.Text) {
			value, code = numberValue(number), typed.Code
		} else if decimals > 0 {
			value, code = numberValue(number), cmp.Or(typed.Code, "0."+strings.Repeat("0", decimals))
		}
	case cell.Date:
		if serial, shows, ok := w.serialOf(typed.Text); ok {
			value, code = numberValue(serial), cmp.Or(typed.Code, shows)
		}
	case cell.Bool:
		value = boolValue(strings.EqualFold(typed.Text, "true"))
	}
	if code != "" {
		style = w.editStyles().withFormat(0, code)
	}
	return value, style, checkLength(value.Text)
}
