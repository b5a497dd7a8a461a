package query

import (
	"slices"
	"strings"

	"alcove/internal/sheet/table"
)

const dayShape = "0000-00-00"

func shapeOf(text string) string {
	return strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return '0'
		}
		return r
	}, text)
}

func (r *rewriter) refuseDate(m meaning) {
	r.refuse("%s holds dates. Compare it with a whole date in quotes, as in '2024-01-31', or use strftime('%%Y-%%m', %[1]s) = '2024-01' for a month.", m.name())
}

// matchDate spells a literal as an ISO date. Another spelling is taken only if the column itself has it.
func (r *rewriter) matchDate(m meaning, literal operand, operator string) string {
	written, c := r.literalText(literal), m.column
	shape := shapeOf(written)
	iso, ok, _ := table.ReadDate(written)
	switch {
	case literal.kind == text && (shape == "0000" || shape == "0000-00") && (operator == ">=" || operator == "<"):
		return written
	case literal.kind == text && shape == dayShape: // also the 31st of a shorter month
		return written
	case ok && literal.kind == text && strings.HasPrefix(shape, dayShape):
	case c != nil && (c.Compact && ok && len(shape) == 8 || c.written.has(written)):
		iso = c.Read(written).Text
	case m.odd && literal.kind == text && !isOrdering(operator) && !ok && (!strings.Contains(shape, "0") || r.db.holds(c, written)):
		return written
	default:
		r.refuseDate(m)
		return written
	}
	r.set(literal.at, quoteText(iso))
	return iso
}

func (r *rewriter) withDates(subject operand, literals []string, operator string) {
	c := subject.column
	if subject.odd && isOrdering(operator) {
		r.guard(subject, "need_date")
	}
	onlyDays := !slices.ContainsFunc(literals, func(text string) bool { return shapeOf(text) != dayShape })
	offsets := slices.ContainsFunc(literals, hasOffset)
	hasTimes := c != nil && c.Timed || c == nil && r.words[subject.at] == "datetime"
	switch {
	case hasTimes && onlyDays && !r.namesMidnight(subject):
		r.wrap(subject.node, "", " COLLATE "+sameDay) // a day stands for all its hours
	case c != nil && c.Zoned && !offsets && !r.namesUTC(subject):
		r.wrap(subject.node, "wall_clock(", ")")
	case c == nil || c.Zoned || offsets:
		r.wrap(subject.node, "", " COLLATE "+byInstant)
	}
}

// namesMidnight and namesUTC look at the literals as they were typed, since their ISO spelling drops both.
func (r *rewriter) namesMidnight(subject operand) bool {
	return r.comparesWith(subject, func(word string) bool { return strings.Contains(word, "00:00") })
}

func (r *rewriter) namesUTC(subject operand) bool {
	return r.comparesWith(subject, func(word string) bool { return strings.HasSuffix(word, "z'") || strings.HasSuffix(word, "+00:00'") })
}

func (r *rewriter) comparesWith(subject operand, is func(word string) bool) bool {
	return subject.parent != nil && slices.ContainsFunc(r.words[subject.parent.first:subject.parent.last+1], is)
}

func hasOffset(iso string) bool {
	return len(iso) > len(dayShape) && strings.ContainsAny(iso[len(dayShape):], "+-")
}
