package sheet

import (
	"archive/zip"
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"alcove/internal/sheet/cell"
)

const (
	schemas       = "http://schemas.openxmlformats.org"
	mainNamespace = `xmlns="` + schemas + `/spreadsheetml/2006/main"`
	linkType      = schemas + "/officeDocument/2006/relationships"
	linksStart    = `<Relationships xmlns="` + schemas + `/package/2006/relationships">`
	contentType   = "application/vnd.openxmlformats-officedocument.spreadsheetml"
	// maxCellLength is in UTF-16 units. Excel calls a file with a longer cell damaged.
	maxCellLength = 32767
	// maxDigits is how many digits of a number Excel keeps.
	maxDigits = 15
)

// dateFormats are the spellings stored as dates. Each has the style of its index plus one.
var dateFormats = []struct{ layout, code string }{
	{time.DateOnly, `yyyy\-mm\-dd`}, {time.DateTime, `yyyy\-mm\-dd\ hh:mm:ss`}, {time.TimeOnly, "hh:mm:ss"}, {"15:04", "hh:mm"},
}

var fixedParts = [][2]string{
	{"[Content_Types].xml", `<Types xmlns="` + schemas + `/package/2006/content-types">` +
		`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
		`<Override PartName="/xl/workbook.xml" ContentType="` + contentType + `.sheet.main+xml"/>` +
		`<Override PartName="/xl/styles.xml" ContentType="` + contentType + `.styles+xml"/>` +
		`<Override PartName="/xl/worksheets/sheet1.xml" ContentType="` + contentType + `.worksheet+xml"/></Types>`},
	{"_rels/.rels", linksStart + `<Relationship Id="rId1" Type="` + linkType + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`},
	{"xl/_rels/workbook.xml.rels", linksStart +
		`<Relationship Id="rId1" Type="` + linkType + `/worksheet" Target="worksheets/sheet1.xml"/>` +
		`<Relationship Id="rId2" Type="` + linkType + `/styles" Target="styles.xml"/></Relationships>`},
	{"xl/workbook.xml", `<workbook ` + mainNamespace + ` xmlns:r="` + linkType + `">` +
		`<sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets></workbook>`},
}

// formats lists a workbook's number formats. Each has the style of its index plus one, after General.
type formats []string

// maxFormats is below the 200 or so that every version of Excel can hold.
const maxFormats = 180

// style gives 0 when there is no room for another format.
func (f *formats) style(code string) int {
	if !slices.Contains(*f, code) && len(*f) < maxFormats {
		*f = append(*f, code)
	}
	return slices.Index(*f, code) + 1
}

func (f *formats) styles() string {
	codes := *f
	const firstCustomID = 164
	var formats, uses strings.Builder
	for i, code := range codes {
		fmt.Fprintf(&formats, `<numFmt numFmtId="%d" formatCode="%s"/>`, firstCustomID+i, strings.ReplaceAll(Escape(code), `"`, "&quot;"))
		fmt.Fprintf(&uses, `<xf numFmtId="%d" applyNumberFormat="1"/>`, firstCustomID+i)
	}
	return fmt.Sprintf(`<styleSheet %s><numFmts count="%d">%s</numFmts>`+
		`<fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>`+
		`<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>`+
		`<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>`+
		`<cellXfs count="%d"><xf numFmtId="0"/>%s</cellXfs>`+
		`<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`,
		mainNamespace, len(codes), &formats, len(codes)+1, &uses)
}

// WriteXLSX gives a workbook of one sheet. Text is never a formula, and a number that Excel would change, such as
// 007, 1E5 or one of twenty digits, is stored as text. 1.10 is a number that shows two decimals.
func WriteXLSX(rows [][]cell.Cell) ([]byte, error) { return WriteXLSXShowing(rows, nil) }

// WriteXLSXShowing is WriteXLSX with a number format for some cells. Where codeOf gives a code, the cell is a number in
// that format, or the given text if the workbook cannot hold another format.
func WriteXLSXShowing(rows [][]cell.Cell, codeOf func(row, column int) (code, text string)) ([]byte, error) {
	var used formats
	for _, format := range dateFormats {
		used.style(format.code)
	}
	for decimals := 1; decimals <= maxDigits; decimals++ {
		used.style("0." + strings.Repeat("0", decimals))
	}
	content := func(row, column int) string {
		value := rows[row][column]
		if codeOf == nil {
			return stored(value)
		}
		switch code, text := codeOf(row, column); {
		case code == "":
		case used.style(code) > 0 && FitsExcel(value.Text):
			return fmt.Sprintf(` s="%d"><v>%s</v>`, used.style(code), value.Text)
		default:
			value = cell.Cell{Kind: cell.Text, Text: text}
		}
		return stored(value)
	}
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, fixed := range fixedParts {
		part, err := archive.Create(fixed[0])
		if err != nil {
			return nil, err
		}
		if _, err := io.WriteString(part, fixed[1]); err != nil {
			return nil, err
		}
	}
	part, err := archive.Create("xl/worksheets/sheet1.xml")
	if err != nil {
		return nil, err
	}
	if err := writeSheet(part, rows, content); err != nil {
		return nil, fmt.Errorf("%w; save as CSV instead", err)
	}
	if part, err = archive.Create("xl/styles.xml"); err != nil {
		return nil, err
	}
	_, err = io.WriteString(part, used.styles())
	err = errors.Join(err, archive.Close())
	return out.Bytes(), err
}

func writeSheet(part io.Writer, rows [][]cell.Cell, content func(row, column int) string) error {
	out := bufio.NewWriter(part) // keeps its first error for Flush
	// The columns are wide enough for a date and time, which Excel would otherwise show as ####.
	_, _ = out.WriteString(`<worksheet ` + mainNamespace + `><sheetFormatPr defaultColWidth="19" defaultRowHeight="15"/><sheetData>`)
	for row, cells := range rows {
		if row >= cell.MaxRows || len(cells) > cell.MaxColumns {
			return fmt.Errorf("%w: a sheet holds %d rows and %d columns", cell.ErrTooLarge, cell.MaxRows, cell.MaxColumns)
		}
		_, _ = fmt.Fprintf(out, `<row r="%d">`, row+1)
		for column, value := range cells {
			if len(value.Text) > maxCellLength && len(utf16.Encode([]rune(value.Text))) > maxCellLength {
				return fmt.Errorf("%w: cell %s has more than %d characters", cell.ErrTooLarge, cell.Name(row, column), maxCellLength)
			}
			if value.Text != "" {
				_, _ = out.WriteString(`<c r="` + cell.Name(row, column) + `"` + content(row, column) + "</c>")
			}
		}
		_, _ = out.WriteString("</row>")
	}
	_, _ = out.WriteString("</sheetData></worksheet>")
	return out.Flush()
}

// stored gives the rest of a cell's start tag, and its content.
func stored(value cell.Cell) string {
	switch {
	case value.Kind == cell.Number && FitsExcel(value.Text):
		return "><v>" + value.Text + "</v>"
	case value.Kind == cell.Number && cell.Decimals(value.Text) > 0:
		return fmt.Sprintf(` s="%d"><v>%s</v>`, len(dateFormats)+cell.Decimals(value.Text), value.Text)
	case value == cell.Boolean(true):
		return ` t="b"><v>1</v>`
	case value == cell.Boolean(false):
		return ` t="b"><v>0</v>`
	case value.Kind == cell.Date:
		if serial, style := serialOf(value.Text); style > 0 {
			return fmt.Sprintf(` s="%d"><v>%v</v>`, style, serial)
		}
	}
	return ` t="inlineStr"><is><t xml:space="preserve">` + Escape(value.Text) + "</t></is>"
}

// FitsExcel reports whether Excel would hold a number exactly, and spell it the same.
func FitsExcel(number string) bool {
	value, err := strconv.ParseFloat(number, 64)
	isLongWhole := !strings.ContainsAny(number, ".e") && len(strings.TrimPrefix(number, "-")) > maxDigits
	return err == nil && !isLongWhole && cell.Format{}.Number(value, false).Text == number
}

// serialOf gives style 0 for what Excel cannot show as a date.
func serialOf(date string) (serial float64, style int) {
	for i, format := range dateFormats {
		moment, err := time.Parse(format.layout, date)
		switch {
		case err != nil || moment.Format(format.layout) != date:
		case strings.HasPrefix(format.layout, "15"):
			return moment.Sub(moment.Truncate(24*time.Hour)).Hours() / 24, i + 1
		case moment.Year() >= 1900:
			return cell.Serial(moment), i + 1
		}
	}
	return 0, 0
}

// Escape spells a text for XML. It also writes what XML cannot hold, and what looks like such an escape, as _xHHHH_.
func Escape(text string) string {
	var out strings.Builder
	for i, r := range text {
		switch {
		case r == '&' || r == '<' || r == '>' || r == '\r':
			fmt.Fprintf(&out, "&#%d;", r)
		case r < ' ' && r != '\n' && r != '\t', r == 0xFFFE, r == 0xFFFF, strings.HasPrefix(text[i:], "_x") && len(text) >= i+6 && isHex(text[i+2:i+6]):
			fmt.Fprintf(&out, "_x%04X_", r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func isHex(text string) bool { return strings.Trim(text, "0123456789abcdefABCDEF") == "" }
