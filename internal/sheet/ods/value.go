package ods

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"time"

	"alcove/internal/document/xmlscan"
	"alcove/internal/sheet/cell"
)

const (
	maxCellText   = 16 << 20
	secondsInADay = 86_400
)

// value reads the cell that has just started. What it shows counts only where it has no typed value.
func (r *reader) value(style string) cell.Cell {
	var kind, stored, spelled string
	hasFormula := false
	for _, attribute := range r.Attributes {
		switch value := attribute.Value; string(xmlscan.Local(attribute.Name)) {
		case "value-type":
			// LibreOffice adds one of its own, which alone knows errors.
			if kind == "" || string(value) == "error" {
				kind = string(value)
			}
		case "value", "date-value", "time-value", "boolean-value":
			stored = string(value)
		case "string-value":
			spelled = string(value)
		case "style-name":
			style = string(value)
		case "formula":
			hasFormula = true
		}
	}
	if kind != "" && kind != "string" && kind != "error" && kind != "void" && stored != "" {
		value, ok := typed(kind, stored, r.styles.numberOf(style))
		if !ok {
			r.fail(fmt.Errorf("%.30q is not a value of the type %.30q", stored, kind))
		}
		return value
	}
	shown, hasParagraph := r.shown()
	switch {
	case kind == "error":
		return cell.Cell{Kind: cell.Error, Text: cmp.Or(shown, "#N/A")}
	case hasFormula && kind != "string" && !hasParagraph:
		return cell.Uncalculated
	}
	return cell.Cell{Kind: cell.Text, Text: cmp.Or(spelled, shown)}
}

// shown gives a cell's paragraphs, without its comment and its drawings.
func (r *reader) shown() (text string, hasParagraph bool) {
	r.text = r.text[:0]
	for name := range r.children {
		if string(name) != "p" && string(name) != "h" {
			continue
		}
		if hasParagraph {
			r.text = append(r.text, '\n')
		}
		hasParagraph = true
		r.inline()
	}
	return string(r.text), hasParagraph
}

func (r *reader) inline() {
	for name := range r.content {
		switch string(name) {
		case "":
			r.text = append(r.text, r.Text...)
		case "s":
			r.text = fmt.Appendf(r.text, "%*s", min(r.count("c", 1), 1<<16), "")
		case "tab":
			r.text = append(r.text, '\t')
		case "line-break":
			r.text = append(r.text, '\n')
		case "annotation", "ruby-text", "frame":
		default:
			r.inline()
		}
		if len(r.text) > maxCellText {
			r.fail(fmt.Errorf("%w: one value passes %d MB", cell.ErrTooLarge, maxCellText>>20))
		}
	}
}

func typed(kind, stored string, style numberStyle) (cell.Cell, bool) {
	switch kind {
	case "boolean":
		truth, err := strconv.ParseBool(stored)
		return cell.Boolean(truth), err == nil
	case "date":
		return date(stored, style), true
	case "time":
		return duration(stored, style)
	}
	if style.isTime {
		style = numberStyle{}
	}
	return style.format.NumberText(stored, false)
}

var (
	dateOnly, dateAndClock = cell.ParseFormat(0, "y"), cell.ParseFormat(0, "y h")
	elapsed                = cell.ParseFormat(0, "[h]:mm:ss")
	// start1904 begins the system of serial numbers that has no false leap day.
	start1904 = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	period    = regexp.MustCompile(`^(-?)P(?:0+Y)?(?:0+M)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?)?$`)
)

// date keeps the wall clock of a moment with a zone, and leaves as text a year that has not four digits.
func date(stored string, style numberStyle) cell.Cell {
	for _, layout := range []string{time.DateOnly, "2006-01-02T15:04:05", time.RFC3339, "2006-01-02T15:04", "2006-01-02Z07:00"} {
		moment, err := time.Parse(layout, stored)
		if err != nil {
			continue
		}
		format := dateOnly
		if style.clocks {
			format = dateAndClock
		}
		_, offset := moment.Zone()
		millis := moment.Round(time.Millisecond).UnixMilli() + 1000*int64(offset) - start1904.UnixMilli()
		if value := format.Number(float64(millis)/1000/secondsInADay, true); value.Kind == cell.Date {
			value.Code = cell.CodeOf(style.shown)
			return value
		}
	}
	return cell.Cell{Kind: cell.Text, Text: stored}
}

func duration(stored string, style numberStyle) (cell.Cell, bool) {
	match := period.FindStringSubmatch(stored)
	if match == nil {
		return cell.Cell{}, false
	}
	seconds := 0.0
	for i, unit := range []float64{secondsInADay, 3600, 60, 1} {
		amount, err := strconv.ParseFloat(cmp.Or(match[i+2], "0"), 64)
		if err != nil {
			return cell.Cell{}, false
		}
		seconds += amount * unit
	}
	if match[1] != "" {
		seconds = -seconds
	}
	if !style.isTime {
		style.format = elapsed
	}
	return style.format.Number(seconds/secondsInADay, false), true
}
