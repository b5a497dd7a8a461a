package xlsxedit

import (
	"strconv"
	"strings"

	"alcove/internal/sheet"
	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/recalc"
	"alcove/internal/sheet/splice"
	"alcove/internal/sheet/xlsx"
)

// sharedStrings are found as far as they are needed. They are never changed, since a new text goes into its own cell.
type sharedStrings struct {
	xml   splice.Element
	next  int
	items []splice.Element
}

func (w *workbook) readStrings() error {
	name := w.partOf("sharedStrings")
	if name == "" {
		return nil
	}
	raw, err := w.read(name)
	w.strings.xml, _ = splice.Root(raw)
	w.strings.next = splice.TagEnd(w.strings.xml, 0)
	return err
}

func (s *sharedStrings) at(index int) (text string, found bool) {
	for len(s.items) <= index {
		start := splice.NextTag(s.xml, s.next)
		if start < 0 || s.xml[start+1] == '/' {
			return "", false
		}
		if s.next = splice.End(s.xml, start); s.xml[start:].Is("si") {
			s.items = append(s.items, s.xml[start:s.next])
		}
	}
	return richText(s.items[index]), true
}

// richText leaves out the phonetic guides.
func richText(rich splice.Element) string {
	var text strings.Builder
	for _, child := range rich.Children() {
		if child.Is("r") {
			child = child.Child("t")
		}
		if child.Is("t") {
			text.WriteString(child.Text())
		}
	}
	return xlsx.Unescape(text.String())
}

func isBlank(c splice.Element) bool {
	return c.Child("f") == nil && len(c.Child("v").Inner()) == 0 && richText(c.Child("is")) == ""
}

var unknown = recalc.Value{Kind: recalc.Unknown}

func textValue(text string) recalc.Value { return recalc.Value{Kind: recalc.Text, Text: text} }

func numberValue(number float64) recalc.Value {
	return recalc.Value{Kind: recalc.Number, Number: number}
}

func boolValue(yes bool) recalc.Value {
	if yes {
		return recalc.Value{Kind: recalc.Bool, Number: 1}
	}
	return recalc.Value{Kind: recalc.Bool}
}

func (w *workbook) valueOf(c splice.Element) recalc.Value {
	kind, stored := string(c.Raw("t")), c.Child("v")
	if inline := c.Child("is"); kind == "inlineStr" && inline != nil {
		return textValue(richText(inline))
	}
	if stored != nil && (kind == "str" || kind == "inlineStr") {
		return textValue(xlsx.Unescape(stored.Text()))
	}
	text := strings.TrimSpace(string(stored.Inner()))
	switch {
	case text == "" && c.Child("f") == nil:
		return recalc.Value{}
	case text == "":
	case kind == "s":
		if index, err := strconv.Atoi(text); err == nil && index >= 0 {
			if shared, found := w.strings.at(index); found {
				return textValue(shared)
			}
		}
	case kind == "b":
		return boolValue(text == "1" || strings.EqualFold(text, "true"))
	case kind == "e" && len(c.Raw("vm")) == 0: // otherwise it stands for a picture or a linked record
		return recalc.Value{Kind: recalc.Error, Text: text}
	case kind == "d":
		if serial, _, ok := w.serialOf(strings.TrimSuffix(text, "Z")); ok {
			return numberValue(serial)
		}
	default:
		if number, err := strconv.ParseFloat(text, 64); err == nil && number-number == 0 {
			return numberValue(number)
		}
	}
	return unknown
}

// spelled gives a value as read shows it in a cell of a style.
func (w *workbook) spelled(value recalc.Value, style int) string {
	switch value.Kind {
	case recalc.Number:
		return w.styles.at(style).Number(value.Number, w.date1904).Text
	case recalc.Bool:
		return cell.Boolean(value.Number != 0).Text
	}
	return value.Text
}

func (w *workbook) textOf(c splice.Element) string { return w.spelled(w.valueOf(c), c.Int("s", 0)) }

// withValue keeps a cell's formula, and whatever else it has besides its value. An Unknown value is left out.
func withValue(c splice.Element, value recalc.Value, isResult bool) splice.Element {
	kind, text := "", strconv.FormatFloat(value.Number, 'f', -1, 64)
	switch c = c.Without("v", "is").Set("vm", ""); value.Kind {
	case recalc.Blank, recalc.Unknown:
		return c.Set("t", "")
	case recalc.Bool:
		kind = "b"
	case recalc.Error:
		kind, text = "e", sheet.Escape(value.Text)
	case recalc.Text:
		if kind, text = "str", sheet.Escape(value.Text); !isResult {
			inline := c.New("is").WithInner(c.New("t", "xml:space", "preserve").WithInner([]byte(text)))
			return c.Set("t", "inlineStr").With(inline, "extLst")
		}
	case recalc.Number:
		if len(text) > 24 {
			text = strconv.FormatFloat(value.Number, 'E', -1, 64)
		}
	}
	return c.Set("t", kind).With(c.New("v").WithInner([]byte(text)), "extLst")
}
