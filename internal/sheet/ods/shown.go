package ods

import "strings"

// A shownCode respells the parts of a number style as one of Excel's format codes.
type shownCode struct {
	elapsed, percent bool
	sections, own    string
}

func (c *shownCode) String() string { return c.sections + c.own }

// letters has each part of a date or time in its short and its long form.
var letters = map[string][2]string{
	"year": {"yy", "yyyy"}, "month": {"m", "mm"}, "day": {"d", "dd"}, "day-of-week": {"ddd", "dddd"},
	"hours": {"h", "hh"}, "minutes": {"m", "mm"}, "seconds": {"s", "ss"}, "am-pm": {"AM/PM", "AM/PM"}, "text-content": {"@", "@"},
}

// add takes the element that has just started, and may read on into it.
func (c *shownCode) add(r *reader, element string) {
	if len(c.sections)+len(c.own) > 4*maxCode {
		return
	}
	repeat := func(symbol, attribute string) string {
		return strings.Repeat(symbol, min(r.count(attribute, 0), maxDigits))
	}
	switch element {
	case "number":
		c.own += withEmbedded(r, digits(r))
	case "scientific-number":
		c.own += digits(r) + "E+" + repeat("0", "min-exponent-digits")
	case "fraction":
		c.own += "# " + repeat("?", "min-numerator-digits") + "/" + repeat("?", "min-denominator-digits")
	case "fill-character":
		c.own += "* "
	case "text", "currency-symbol":
		literal := quoted(r)
		if c.percent {
			literal = strings.Replace(literal, "%", `"%"`, 1)
		}
		c.own += strings.ReplaceAll(literal, `""`, "")
	case "map":
		condition := strings.Replace(strings.TrimPrefix(r.attr("condition"), "value()"), "!=", "<>", 1)
		if condition = "[" + condition + "]"; condition == "[>=0]" || condition == "[>0]" || condition == "[<0]" && c.sections != "" || condition == "[=0]" && c.sections != "" {
			condition = "" // what the order of the sections says anyway
		}
		c.sections += condition + r.styles.numbers[r.attr("apply-style-name")].shown + ";"
	default:
		c.addTime(r, element)
	}
}

func (c *shownCode) addTime(r *reader, element string) {
	part := letters[element][0]
	if r.attr("style") == "long" {
		part = letters[element][1]
	}
	if r.attr("textual") == "true" {
		part += "mm"
	}
	if c.elapsed && part != "" {
		part, c.elapsed = "["+part+"]", false
	}
	if decimals := min(r.count("decimal-places", 0), 3); decimals > 0 {
		part += "." + strings.Repeat("0", decimals)
	}
	c.own += part
}

func digits(r *reader) string {
	if r.Attribute("decimal-places") == nil && r.attr("grouping") != "true" && r.count("min-integer-digits", 0) < 2 {
		return "General"
	}
	code := "#" + strings.Repeat("0", min(r.count("min-integer-digits", 0), maxDigits))
	if r.attr("grouping") == "true" {
		code = "#,#" + code
	} else if len(code) > 1 {
		code = code[1:]
	}
	if places := min(r.count("decimal-places", 0), maxDigits); places > 0 {
		always := min(r.count("min-decimal-places", places), places)
		code += "." + strings.Repeat("0", always) + strings.Repeat("#", places-always)
	}
	if factor := r.attr("display-factor"); factor != "" {
		code += strings.Repeat(",", min(strings.Count(factor, "000"), 4))
	}
	return code
}

// quoted reads the text of the element that has just started, as a literal.
func quoted(r *reader) string {
	r.text = r.text[:0]
	r.inline()
	return `"` + strings.ReplaceAll(string(r.text), `"`, `"\""`) + `"`
}

// withEmbedded puts in the texts that stand between digits, as in 000-00-0000. Each says how many digits follow it.
func withEmbedded(r *reader, code string) string {
	texts := map[int]string{}
	for range r.children {
		if following := r.count("position", 0); following <= maxDigits {
			texts[following] = quoted(r)
		}
	}
	if len(texts) == 0 || code == "General" {
		return code
	}
	whole, _, _ := strings.Cut(code, ".")
	laid := code[len(whole):]
	whole = strings.ReplaceAll(whole, ",", "")
	for following := 0; following < len(whole) || len(texts) > 0; following++ {
		digit := "#"
		if following < len(whole) {
			digit = whole[len(whole)-1-following:][:1]
		}
		laid = digit + texts[following] + laid
		delete(texts, following)
	}
	return laid
}
