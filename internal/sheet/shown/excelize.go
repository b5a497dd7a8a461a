package shown

import (
	"cmp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/xuri/excelize/v2"

	"alcove/internal/sheet/cell"
)

// date takes a cell's ISO date, time or duration. What has no serial number in Excel stays as it is.
func (s *section) date(text string) string {
	serial, ok := serialOf(text)
	if !ok {
		return text
	}
	shown := byExcelize(s.code, serial)
	if shown == strconv.FormatFloat(serial, 'f', -1, 64) { // its answer to a format that it does not know
		return text
	}
	return cmp.Or(tidy(shown), text)
}

func serialOf(text string) (float64, bool) {
	for _, layout := range []string{time.DateOnly, time.DateTime} {
		if moment, err := time.Parse(layout, text); err == nil {
			const firstOfMarch1900 = 61 // before it, excelize and Excel count differently
			return cell.Serial(moment), cell.Serial(moment) >= firstOfMarch1900
		}
	}
	days, unit := 0.0, 24.0
	for part := range strings.SplitSeq(text, ":") {
		amount, err := strconv.ParseFloat(part, 64)
		if err != nil || part[0] == '-' {
			return 0, false
		}
		days, unit = days+amount/unit, unit*60
	}
	return days, true
}

// scratch is a workbook of one cell, since excelize formats only what is in one.
var scratch struct {
	sync.Mutex
	book   *excelize.File
	styles map[string]int
}

// mostStyles keeps excelize's search among a workbook's styles short.
const mostStyles = 200

func byExcelize(code string, value float64) (text string) {
	const sheet, place = "Sheet1", "A1"
	plain := strconv.FormatFloat(value, 'f', -1, 64)
	scratch.Lock()
	defer scratch.Unlock()
	defer func() {
		if recover() != nil { // it may still hold a lock of its own
			scratch.book, text = nil, plain
		}
	}()
	if scratch.book == nil || len(scratch.styles) > mostStyles {
		scratch.book, scratch.styles = excelize.NewFile(), map[string]int{}
	}
	var err error
	style, known := scratch.styles[code]
	if !known {
		if style, err = scratch.book.NewStyle(&excelize.Style{CustomNumFmt: &code}); err != nil {
			return plain
		}
		scratch.styles[code] = style
	}
	if cmp.Or(scratch.book.SetCellDefault(sheet, place, plain), scratch.book.SetCellStyle(sheet, place, place, style)) != nil {
		return plain
	}
	if text, err = scratch.book.GetCellValue(sheet, place); err != nil {
		return plain
	}
	return text
}
