// Package sheettest builds workbooks for tests and benchmarks.
package sheettest

import (
	"fmt"
	"html"
	"strings"
	"time"

	"alcove/internal/document/documenttest"
	"alcove/internal/sheet/cell"
)

// The styles that every workbook has, for the s attribute of a cell.
const (
	Date     = 1
	Padded   = 2 // 00000
	Money    = 3 // #,##0.00
	DateTime = 4
)

// Sheet has either Rows, of string, int, float64, bool, time.Time, Formula or nil, or the XML inside sheetData.
type Sheet struct {
	Name   string
	Hidden bool
	Rows   [][]any
	XML    string
}

// Formula is a formula with no stored value, without its equals sign.
type Formula string

// Book is a workbook. Its strings are shared unless it is Inline.
type Book struct {
	Sheets           []Sheet
	Inline, Date1904 bool
}

// XLSX gives the file of a workbook with these sheets.
func XLSX(sheets ...Sheet) []byte { return Zip(Book{Sheets: sheets}.Parts()) }

const (
	schemas   = "http://schemas.openxmlformats.org"
	namespace = `xmlns="` + schemas + `/spreadsheetml/2006/main"`
	office    = schemas + "/officeDocument/2006/relationships"
	mime      = "application/vnd.openxmlformats-officedocument.spreadsheetml"
)

// Parts gives the files inside the workbook, to be changed and zipped.
func (b Book) Parts() map[string]string {
	parts, shared := map[string]string{}, &sharedStrings{index: map[string]int{}}
	var sheets, links, types strings.Builder
	links.WriteString(link("styles", "styles", "styles.xml") + link("strings", "sharedStrings", "sharedStrings.xml"))
	types.WriteString(override("workbook", "sheet.main") + override("styles", "styles") + override("sharedStrings", "sharedStrings"))
	for i, sheet := range b.Sheets {
		part, state := fmt.Sprint("worksheets/sheet", i+1), "visible"
		if sheet.Hidden {
			state = "hidden"
		}
		fmt.Fprintf(&sheets, `<sheet name="%s" sheetId="%d" state="%s" r:id="r%[2]d"/>`, html.EscapeString(sheet.Name), i+1, state)
		links.WriteString(link(fmt.Sprint("r", i+1), "worksheet", part+".xml"))
		types.WriteString(override(part, "worksheet"))
		parts["xl/"+part+".xml"] = `<worksheet ` + namespace + `><sheetData>` + sheet.XML + b.rows(sheet.Rows, shared) + `</sheetData></worksheet>`
	}
	const relationships = `<Relationships xmlns="` + schemas + `/package/2006/relationships">%s</Relationships>`
	parts["[Content_Types].xml"] = `<Types xmlns="` + schemas + `/package/2006/content-types">` +
		`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` + types.String() + `</Types>`
	parts["_rels/.rels"] = fmt.Sprintf(relationships, link("book", "officeDocument", "xl/workbook.xml"))
	parts["xl/_rels/workbook.xml.rels"] = fmt.Sprintf(relationships, links.String())
	parts["xl/workbook.xml"] = fmt.Sprintf(`<workbook %s xmlns:r="%s"><workbookPr date1904="%t"/><sheets>%s</sheets></workbook>`,
		namespace, office, b.Date1904, sheets.String())
	parts["xl/sharedStrings.xml"] = `<sst ` + namespace + `>` + shared.xml.String() + `</sst>`
	parts["xl/styles.xml"] = `<styleSheet ` + namespace + `><numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts>` +
		`<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="4"/><xf numFmtId="22"/></cellXfs></styleSheet>`
	return parts
}

func link(id, kind, target string) string {
	return fmt.Sprintf(`<Relationship Id="%s" Type="%s/%s" Target="%s"/>`, id, office, kind, target)
}

func override(part, kind string) string {
	return fmt.Sprintf(`<Override PartName="/xl/%s.xml" ContentType="%s.%s+xml"/>`, part, mime, kind)
}

type sharedStrings struct {
	index map[string]int
	xml   strings.Builder
}

func (s *sharedStrings) add(text string) int {
	if _, known := s.index[text]; !known {
		s.index[text] = len(s.index)
		s.xml.WriteString("<si>" + textElement(text) + "</si>")
	}
	return s.index[text]
}

func textElement(text string) string {
	if strings.TrimSpace(text) != text {
		return `<t xml:space="preserve">` + html.EscapeString(text) + "</t>"
	}
	return "<t>" + html.EscapeString(text) + "</t>"
}

func (b Book) rows(rows [][]any, shared *sharedStrings) string {
	var out strings.Builder
	for row, values := range rows {
		fmt.Fprintf(&out, `<row r="%d">`, row+1)
		for column, value := range values {
			if value != nil {
				fmt.Fprintf(&out, `<c r="%s"%s</c>`, cell.Name(row, column), b.value(value, shared))
			}
		}
		out.WriteString("</row>")
	}
	return out.String()
}

// value gives the rest of a cell's start tag, and its content.
func (b Book) value(value any, shared *sharedStrings) string {
	switch value := value.(type) {
	case string:
		if b.Inline {
			return ` t="inlineStr"><is>` + textElement(value) + "</is>"
		}
		return fmt.Sprintf(` t="s"><v>%d</v>`, shared.add(value))
	case bool:
		return fmt.Sprintf(` t="b"><v>%d</v>`, map[bool]int{true: 1}[value])
	case Formula:
		return "><f>" + html.EscapeString(string(value)) + "</f>"
	case time.Time:
		serial, style := cell.Serial(value), DateTime
		if serial == float64(int(serial)) {
			style = Date
		}
		if b.Date1904 {
			serial -= 1462
		}
		return fmt.Sprintf(` s="%d"><v>%v</v>`, style, serial)
	}
	return fmt.Sprintf("><v>%v</v>", value)
}

// Zip packs the parts of a workbook.
func Zip(parts map[string]string) []byte { return documenttest.Zip(parts) }
