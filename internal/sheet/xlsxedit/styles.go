package xlsxedit

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/splice"
)

// styles are only ever added to, so that no other cell changes its look.
type styles struct {
	part    *document // nil if the workbook has none
	formats []splice.Element
	known   map[int]style
	derived map[derivation]int
}

// A style is what a cell's s attribute says about its value.
type style struct {
	cell.Format
	code                              string
	isGeneral, isText, isTime, isOpen bool
	// order is 'd' or 'm' if the workbook itself puts the day or the month first. Excel's own formats follow the computer's region.
	order byte
}

type derivation struct {
	from int
	code string
}

func (s style) isPercent() bool {
	return strings.Contains(s.code, "%") && !strings.Contains(s.code, `%"`) && !strings.Contains(s.code, `\%`)
}

const (
	general       = "General"
	firstCustomID = 164
	someDay       = 100 // with which to try a format
	contentType   = "application/vnd.openxmlformats-officedocument.spreadsheetml."
	xmlHeader     = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\n"
)

var dateOrder = regexp.MustCompile(`^(?:\[\$-[\da-e]{3,4}\])?(?:(dd?)[\\"./-]+mm?|(mm?)[\\"./-]+dd?)[\\"./-]+yy`)

// styleOrder is that of a style sheet's children after numFmts.
var styleOrder = strings.Fields("fonts fills borders cellStyleXfs cellXfs cellStyles dxfs tableStyles colors extLst")

func (w *workbook) readStyles() (err error) {
	w.styles = &styles{known: map[int]style{}, derived: map[derivation]int{}}
	if name := w.partOf("styles"); name != "" {
		if w.styles.part, err = w.document(name); err == nil {
			w.styles.formats = w.styles.part.root.Child("cellXfs").All("xf")
		}
	}
	return err
}

func (s *styles) at(index int) style {
	found, known := s.known[index]
	if known {
		return found
	}
	id, code := 0, ""
	if index >= 0 && index < len(s.formats) {
		id, found.isOpen = s.formats[index].Int("numFmtId", 0), !s.formats[index].Child("protection").Flag("locked", true)
		for _, format := range s.part.root.Child("numFmts").All("numFmt") {
			if format.Int("numFmtId", -1) == id {
				code = format.Attr("formatCode")
			}
		}
	}
	const textID = 49
	found.Format = cell.ParseFormat(id, code)
	sample := found.Number(someDay, false)
	found.code, found.isTime = sample.Code.String(), sample.Kind == cell.Date
	found.isText, found.isGeneral = code == "@" || id == textID && code == "", id == 0 && code == "" || strings.EqualFold(code, general)
	if parts := dateOrder.FindStringSubmatch(strings.ToLower(code)); parts != nil {
		found.order = (parts[1] + parts[2])[0]
	}
	s.known[index] = found
	return found
}

// namespace is that of the workbook's own elements, which differs in a Strict file.
func (w *workbook) namespace() string {
	prefix, _, _ := strings.Cut(string(w.main.root.New("x")[1:]), "x/>")
	return cmp.Or(w.main.root.Attr(strings.TrimSuffix("xmlns:"+prefix, ":")), "http://schemas.openxmlformats.org/spreadsheetml/2006/main")
}

// editStyles gives a workbook without styles the least that Excel asks of them.
func (w *workbook) editStyles() *styles {
	s := w.styles
	if s.part == nil {
		name := path.Join(path.Dir(w.main.name), "styles.xml")
		raw := []byte(xmlHeader + `<styleSheet xmlns="` + w.namespace() + `"><fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>` +
			`<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>` +
			`<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>` +
			`<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`)
		if w.parts.Add(name, contentType+"styles+xml", raw); targetOf(w.links, "styles") == "" {
			w.parts.Relate(w.main.name, "styles", name)
		}
		root, _ := splice.Root(raw)
		s.part = &document{name, raw, root}
		w.documents = append(w.documents, s.part)
	}
	if len(s.formats) == 0 {
		s.add(s.part.root.New("xf", "numFmtId", "0"))
	}
	return s
}

// appendTo gives the index of an entry in one of the lists, and adds it unless it is there.
func (s *styles) appendTo(name string, entry splice.Element) int {
	list := s.part.root.Child(name)
	if list == nil {
		list = s.part.root.New(name, "count", "0")
	}
	entries := list.All(entry.Name())
	if at := slices.IndexFunc(entries, func(other splice.Element) bool { return bytes.Equal(other, entry) }); at >= 0 {
		return at
	}
	s.part.root = s.part.root.With(list.WithInner(list.Inner(), entry).Counted(), styleOrder[slices.Index(styleOrder, name)+1:]...)
	return len(entries)
}

func (s *styles) add(format splice.Element) int {
	index := s.appendTo("cellXfs", format)
	if index == len(s.formats) {
		s.formats = append(s.formats, format)
		delete(s.known, index)
	}
	return index
}

// withFormat gives a style like another, but for its number format.
func (s *styles) withFormat(from int, code string) int {
	if from < 0 || from >= len(s.formats) {
		from = 0
	}
	index, known := s.derived[derivation{from, code}]
	if !known {
		index = s.add(s.formats[from].SetInt("numFmtId", s.formatID(code)).Set("applyNumberFormat", "1"))
		s.derived[derivation{from, code}] = index
	}
	return index
}

func (s *styles) formatID(code string) int {
	if code == general {
		return 0
	}
	id := firstCustomID
	s.part.root.MapAll(func(e splice.Element) splice.Element { // those of conditional formats share the numbers
		if e.Is("numFmt") {
			id = max(id, e.Int("numFmtId", 0)+1)
		}
		return e
	})
	for _, format := range s.part.root.Child("numFmts").All("numFmt") {
		if format.Attr("formatCode") == code {
			return format.Int("numFmtId", 0)
		}
	}
	s.appendTo("numFmts", s.part.root.New("numFmt", "numFmtId", strconv.Itoa(id), "formatCode", code))
	return id
}

// bold is the style of a new sheet's headings.
func (s *styles) bold() int {
	font := s.part.root.Child("fonts").Child("font").Without("b")
	if font == nil {
		return 0
	}
	return s.add(s.formats[0].SetInt("fontId", s.appendTo("fonts", font.WithInner(font.New("b"), font.Inner()))).Set("applyFont", "1"))
}

// styleAt is the style of a cell, which it has from its row or column if it is not in the file.
func (s *worksheet) styleAt(number, column int, columns []splice.Element) int {
	r := s.row(number)
	if c := r.cell(column); c != nil {
		return c.Int("s", 0)
	}
	if r != nil && r.xml.Flag("customFormat", false) {
		return r.xml.Int("s", 0)
	}
	for _, some := range columns {
		if some.Int("min", 0) <= column+1 && column+1 <= some.Int("max", 0) {
			return some.Int("style", 0)
		}
	}
	return 0
}

func styled(c splice.Element, style int) splice.Element {
	if c.Int("s", 0) == style {
		return c
	}
	return c.SetInt("s", style)
}

// copyLook gives a row without values the height and the styles of another, where it has none of its own.
func (s *worksheet) copyLook(number int, model *row) {
	r := s.edit(number)
	for name := range strings.FieldsSeq("s customFormat ht customHeight outlineLevel") {
		if r.xml.Attr(name) == "" && !model.xml.Flag("hidden", false) {
			r.xml = r.xml.Set(name, model.xml.Attr(name))
		}
	}
	for _, c := range model.all() {
		if style := c.xml.Int("s", 0); style != 0 && r.cell(c.column).Int("s", 0) == 0 {
			s.put(number, c.column, styled(s.cellOrNew(number, c.column), style))
		}
	}
}

func (s *worksheet) cellOrNew(number, column int) splice.Element {
	if c := s.cell(number, column); c != nil {
		return c
	}
	return s.frame.New("c", "r", cell.Name(number, column))
}
