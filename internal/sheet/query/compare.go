package query

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"alcove/internal/sheet/table"
)

func isOrdering(operator string) bool { return among(operator, " < <= > >= between ") }

func (r *rewriter) comparison(n *node, args []operand) {
	subject, others, operator := args[0], args[1:], n.op
	switch {
	case operator == "isnull" || operator == "is" && others[0].kind == nothing:
		r.known(subject)
		return
	case among(operator, " like glob regexp match "):
		r.pattern(n, subject, others[0])
		return
	case operator == "in":
		list := others[0].node
		if others = r.lists[list]; len(others) == 0 {
			return
		}
		if others[0].node == list {
			r.inSubquery(n, subject, others)
			return
		}
	case subject.literal && len(others) == 1:
		subject, others = others[0], []operand{subject}
		operator = strings.NewReplacer("<", ">", ">", "<").Replace(operator)
	}
	unequal := n.negated && operator == "in" || n.op == "!=" || n.op == "<>"
	if !slices.ContainsFunc(others, func(o operand) bool { return !o.literal }) {
		r.withLiterals(subject, others, operator, unequal)
		return
	}
	switch {
	case among(operator, " = == != <> is "):
		r.equality(n, subject, others[0])
	case operator != "in":
		r.withValues(subject, others, operator)
	}
}

// pattern lets a blank be unlike any pattern, and refuses one that was made for the file's spelling of a date.
func (r *rewriter) pattern(n *node, subject, pattern operand) {
	if n.negated && subject.kind == text && subject.blank != nil {
		r.wrap(subject.node, "coalesce(", ", '')")
	}
	beyondASCII := strings.ContainsFunc(r.current(n), func(r rune) bool { return r > unicode.MaxASCII })
	if n.op == "like" && pattern.op != "escape" && (beyondASCII || subject.column == nil || subject.column.Unicode) { // LIKE knows the case of ASCII alone
		r.wrap(subject.node, "folded(", ")")
		r.wrap(pattern.node, "folded(", ")")
	}
	if subject.kind != date || subject.column == nil || !pattern.literal {
		return
	}
	shape := shapeOf(r.literalText(pattern))
	foreign := strings.ContainsAny(shape, "/.") || strings.HasSuffix(shape, "0000") || strings.Contains(shape, "00000") || strings.ToUpper(shape) != strings.ToLower(shape)
	if foreign && (!subject.odd || strings.Contains(shape, "0")) {
		r.refuseDate(subject.meaning)
	}
}

func (r *rewriter) withLiterals(subject operand, literals []operand, operator string, unequal bool) {
	var texts []string
	numbers := false
	for _, literal := range literals {
		text := r.matchLiteral(subject.meaning, literal, operator)
		texts, numbers = append(texts, text), numbers || literal.kind == number && len(text) < 16
		if subject.kind == digits && len(text) == 1 { // '3' is not '03'
			numbers = true
		}
	}
	if slices.Contains(texts, "") && subject.blank != nil && !isOrdering(operator) && literals[0].kind == text {
		r.wrap(subject.node, "coalesce(", ", '') COLLATE "+collationOf(subject.blank.Column))
		return
	}
	switch c := subject.column; {
	case subject.kind == digits && numbers:
		r.wrap(subject.node, "cast(", " AS NUMERIC)")
	case subject.kind == date:
		r.withDates(subject, texts, operator)
	case subject.kind == duration && !isOrdering(operator), subject.kind == duration && !subject.odd:
		r.wrap(subject.node, "", " COLLATE "+byLength)
	case c != nil && c.Order == table.ByVersion:
	case subject.kind == text && isOrdering(operator) && strings.HasPrefix(shapeOf(texts[0]), dayShape) && c != nil:
		r.guard(subject, "need_date")
	case isOrdering(operator) && (numbers || c != nil && c.NoSums != ""):
		r.asNumber(subject)
	case isOrdering(operator):
		r.ordered(subject.node, subject.meaning)
	case numbers && subject.kind == text && isNumeric(c):
		r.wrap(subject.node, "coalesce(as_number(", ", "+quoteText(c.Decimal)+"), '')")
	case unequal && subject.kind == text && subject.blank != nil: // a blank is not "paid" either
		r.wrap(subject.node, "coalesce(", ", '') COLLATE "+collationOf(subject.blank.Column))
	}
}

// matchLiteral spells a literal as the values that it is compared with are stored, and gives its text.
func (r *rewriter) matchLiteral(m meaning, literal operand, operator string) string {
	written, c := r.literalText(literal), m.column
	switch {
	case literal.kind == nothing || written == "":
	case m.kind == date:
		return r.matchDate(m, literal, operator)
	case m.kind == duration && literal.kind == number && written == "0":
		r.set(literal.at, "'0:00'")
	case m.kind == duration:
		if _, ok := table.ReadSeconds(written); !ok && (!m.odd || isOrdering(operator) || literal.kind == number) {
			r.refuse("%s holds times. Compare it with one in quotes, as in '1:30:00', or use hours(%[1]s) or minutes(%[1]s).", m.name())
		}
	case m.kind == truth && literal.kind == text && c != nil:
		if v := c.Read(written); v.Type == table.Boolean {
			r.set(literal.at, " "+table.FormatNumber(v.Number)+" ")
		}
	case m.kind == number:
		r.matchNumber(m, literal, operator)
	case c != nil && c.Order == table.ByVersion && literal.op == literalNode && literal.kind == number:
		r.set(literal.at, quoteText(written))
	}
	return written
}

func (r *rewriter) matchNumber(m meaning, literal operand, operator string) {
	written, c := r.literalText(literal), m.column
	if literal.kind == number {
		if value, _ := strconv.ParseFloat(written, 64); c != nil && c.Percents && value > max(c.Greatest, 1) && c.Greatest <= 1 {
			r.refuse("%s holds percentages as fractions, and none reaches %s. For %[2]s%% write %s.", m.name(), written, table.FormatNumber(value/100))
		}
		return
	}
	if strings.HasPrefix(shapeOf(written), "0000-00") && !m.odd {
		r.refuse("%s holds numbers, not dates. If they are a spreadsheet's day numbers, compare date('1899-12-30', %[1]s || ' days').", m.name())
		return
	}
	value, ok, _ := table.ReadNumber(written, ".")
	if c != nil && c.Type != table.Text {
		v := c.Read(written)
		value, ok = v.Number, v.Type != table.Text
	}
	if ok {
		r.set(literal.at, " "+strconv.FormatFloat(value, 'g', -1, 64)+" ")
	} else if isOrdering(operator) {
		r.refuse("%s holds numbers, and %s is none. Compare it with a number.", m.name(), quoteText(written))
	}
}

// withValues guards a comparison of columns or of what is computed from them.
func (r *rewriter) withValues(subject operand, others []operand, operator string) {
	all := append([]operand{subject}, others...)
	typed := all[max(slices.IndexFunc(all, func(o operand) bool { return !o.literal && o.kind >= number }), 0)]
	for _, o := range all {
		switch {
		case o.literal:
			r.matchLiteral(typed.meaning, o, operator)
		case typed.kind == date && o.kind == number:
			r.refuseDate(typed.meaning)
		case typed.kind == number && o.kind == date:
			r.refuseDate(o.meaning)
		case typed.kind == date && o.kind == text && o.column != nil && isOrdering(operator):
			r.guard(o, "need_date")
		case typed.isNumber() && (isOrdering(operator) || o.kind == digits), typed.kind == duration && o.isNumber():
			r.asNumber(o)
			if typed.kind == duration {
				r.asNumber(typed)
			}
		case isOrdering(operator):
			r.ordered(o.node, o.meaning)
		}
	}
	if !slices.ContainsFunc(others, func(o operand) bool { return !matchDays(subject.meaning, o.meaning).applies }) {
		r.wrap(subject.node, "", " COLLATE "+sameDay)
		return
	}
	for _, o := range all {
		if o.column != nil && (o.column.Zoned && o.kind == date || o.column.Order == table.Exact || o.kind == duration) {
			r.wrap(subject.node, "", " COLLATE "+collationOf(o.column.Column))
			break
		}
	}
}
