package xlsx

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"alcove/internal/sheet/cell"
)

// A formula is spelled for the cell at row and column, which for a shared formula is another than its own.
// It has no text if it is of a kind that is not computed.
type formula struct {
	text        string
	row, column int
}

type address struct{ sheet, row, column int }

// An area is the cells between two corners, both included.
type area struct{ first, last address }

// computable are the functions whose work is in step with their arguments. Nothing can interrupt excelize on wasm,
// so those that make their own work, such as REPT, INDIRECT and OFFSET, are left out.
//
//nolint:misspell // AVERAGEIFS is a function
var computable = strings.Fields(`ABS AND AVERAGE AVERAGEA AVERAGEIF AVERAGEIFS CEILING CHAR CHOOSE CLEAN CODE CONCAT
	CONCATENATE COS COUNT COUNTA COUNTBLANK COUNTIF COUNTIFS DATE DATEDIF DAY DAYS EDATE EOMONTH EXACT EXP FALSE FIND
	FLOOR FV HLOOKUP HOUR IF IFERROR IFNA IFS INDEX INT ISBLANK ISERROR ISEVEN ISNA ISNUMBER ISODD LARGE LEFT LEN
	LN LOG LOG10 LOWER MATCH MAX MAXIFS MEDIAN MID MIN MINIFS MINUTE MOD MONTH NOT NOW NPV OR PI PMT POWER PRODUCT PROPER
	PV RANK RIGHT ROUND ROUNDDOWN ROUNDUP SEARCH SECOND SIGN SIN SMALL SQRT STDEV STDEV.P STDEV.S SUBSTITUTE SUM SUMIF
	SUMIFS SUMPRODUCT SWITCH TAN TEXT TEXTJOIN TIME TODAY TRIM TRUE TRUNC UPPER VALUE VAR VLOOKUP WEEKDAY XLOOKUP YEAR`)

var (
	// A word is a string, a function, a number, a name or a reference, or a sign of a table or of another file.
	wordPattern   = regexp.MustCompile(`"[^"]*"|(?:('(?:[^']|'')+'|[\pL\d_.]+)!)?([\pL\d_.$:]+)(\(?)|[\[!#]`)
	cornerPattern = regexp.MustCompile(`^(?:(\$?)([A-Za-z]{1,3}))?(?:(\$?)(\d{1,7}))?$`)
)

// maxFormula is Excel's own limit.
const maxFormula = 8192

// translate spells a formula for its own cell and the model's sheet names, and lists the areas that it reads.
func (c *calculator) translate(f formula, own address) (text string, reads []area, ok bool) {
	if f.text == "" || len(f.text) > maxFormula {
		return "", nil, false
	}
	ok = true
	text = wordPattern.ReplaceAllStringFunc(f.text, func(word string) string {
		parts := wordPattern.FindStringSubmatch(word)
		sheetName, name, upper := parts[1], parts[2], strings.ToUpper(parts[2])
		switch {
		case parts[3] != "":
			ok = ok && sheetName == "" && slices.Contains(computable, strings.TrimPrefix(upper, "_XLFN."))
			return upper + "("
		case word[0] == '"', upper == "TRUE", upper == "FALSE":
			return word
		case name != "" && strings.Trim(upper, "0123456789.E") == "" && upper[0] != 'E':
			return word
		}
		read, found := c.area(sheetName, name, own.sheet, own.row-f.row, own.column-f.column)
		reads, ok = append(reads, read), ok && found
		reference := modelName(read.first.sheet) + "!" + cell.Name(read.first.row, read.first.column)
		if strings.Contains(name, ":") {
			reference += ":" + cell.Name(read.last.row, read.last.column)
		}
		return reference
	})
	text, expressible := forExcelize(text)
	return text, reads, ok && expressible
}

// area resolves a reference, moved down and right where it is relative. Whole rows and columns end with the values.
func (c *calculator) area(sheetName, reference string, sheet, down, right int) (area, bool) {
	if sheetName != "" {
		if sheetName[0] == '\'' {
			sheetName = strings.ReplaceAll(sheetName[1:len(sheetName)-1], "''", "'")
		}
		sheet = slices.IndexFunc(c.sheets, func(s cell.Sheet) bool { return strings.EqualFold(s.Name, sheetName) })
	}
	from, to, isRange := strings.Cut(reference, ":")
	if !isRange {
		to = from
	}
	if _, _, size := referencePrefix([]byte(strings.ReplaceAll(from, "$", ""))); sheet < 0 || !isRange && size == 0 {
		return area{}, false
	}
	a, firstOK := corner(from, address{sheet, 0, 0}, down, right)
	b, lastOK := corner(to, address{sheet, c.last.row, c.last.column}, down, right)
	if !firstOK || !lastOK {
		return area{}, false
	}
	return area{address{sheet, min(a.row, b.row), min(a.column, b.column)}, address{sheet, max(a.row, b.row), max(a.column, b.column)}}, true
}

// corner replaces as much of at as the text names.
func corner(text string, at address, down, right int) (address, bool) {
	parts := cornerPattern.FindStringSubmatch(text)
	if parts == nil || text == "" {
		return at, false
	}
	if parts[2] != "" {
		var size int
		if _, at.column, size = referencePrefix([]byte(parts[2] + "1")); size == 0 {
			return at, false
		}
		if parts[1] == "" {
			at.column += right
		}
	}
	if number, err := strconv.Atoi(parts[4]); err == nil {
		if at.row = number - 1; parts[3] == "" {
			at.row += down
		}
	}
	return at, at.row >= 0 && at.row < cell.MaxRows && at.column >= 0 && at.column < cell.MaxColumns
}

// rangeOf reads a reference such as A1:B2, within one sheet.
func rangeOf(reference []byte) (area, bool) {
	from, to, isRange := strings.Cut(string(reference), ":")
	if !isRange {
		to = from
	}
	first, firstOK := corner(from, address{}, 0, 0)
	last, lastOK := corner(to, address{0, cell.MaxRows - 1, cell.MaxColumns - 1}, 0, 0)
	return area{first, last}, firstOK && lastOK
}
