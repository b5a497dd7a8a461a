package query

import (
	"slices"
	"strings"

	"alcove/internal/sheet/table"
)

func among(name, list string) bool { return strings.Contains(list, " "+name+" ") }

const (
	aggregates    = " sum total avg median count min max group_concat string_agg "
	numberCalls   = " round abs ceil ceiling floor trunc sign sqrt pow power exp ln log log10 log2 mod "
	textCalls     = " lower upper trim ltrim rtrim substr substring replace printf format group_concat string_agg concat concat_ws typeof currency "
	digitFormats  = " %Y %m %d %H %M %S %j %w %W %s %u %V %G %e %I %k %l "
	countingCalls = " length instr row_number rank dense_rank ntile percent_rank cume_dist exists "
)

func (r *rewriter) call(n *node, args []operand) meaning {
	name := nameOf(r.words[n.at])
	if among(name, aggregates) {
		r.computes, r.sumsRows = true, true
	}
	if among(name, countingCalls) || len(args) == 0 {
		return meaning{kind: number}
	}
	first := args[0]
	switch name {
	case "sum", "total", "avg", "median":
		return r.aggregate(n, name, first)
	case "min", "max":
		return r.extreme(n, args)
	case "count":
		r.known(first)
		return meaning{kind: number}
	case "coalesce", "ifnull":
		for _, arg := range args[:len(args)-1] {
			r.known(arg)
		}
		m := r.choice(args)
		m.blank, m.summed = args[len(args)-1].blank, false
		r.keepCollation(n, m)
		return m
	case "iif", "if":
		return r.choice(args[1:])
	case "nullif", "lag", "lead", "first_value", "last_value", "nth_value":
		first.via, first.literal = nil, false
		return first.meaning
	case "trim", "ltrim", "rtrim", "lower", "upper", "replace":
		if first.kind == text {
			r.keepCollation(n, first.meaning)
		}
		if len(args) == 1 {
			return meaning{kind: text, spelled: first.keyColumn()}
		}
	case "cast":
		return r.cast(n, first)
	case "as_number":
		if len(args) == 1 && first.column != nil {
			r.wrap(first.node, "", ", "+quoteText(first.column.Decimal))
		}
		return meaning{kind: number, blank: first.column}
	case "hours", "minutes", "seconds":
		r.guard(first, "need_seconds")
		return meaning{kind: number, blank: first.blank, summed: first.summed}
	case "as_date", "date", "datetime", "time", "julianday", "unixepoch", "strftime", "year", "month", "day":
		return r.dateCall(name, args)
	}
	return r.otherCall(name, args)
}

func (r *rewriter) otherCall(name string, args []operand) meaning {
	first := args[0]
	switch {
	case among(name, numberCalls):
		for _, arg := range args {
			r.asNumber(arg)
		}
		return meaning{kind: number, blank: first.blank, summed: first.summed}
	case name == "replace" && first.kind == number && first.column != nil && args[1].literal && r.literalText(args[1]) == ".":
		r.refuse("%s already counts as numbers, however the file spells them. Use it as it is, without replace.", first.name())
	case (name == "substr" || name == "substring") && first.kind == date && first.column != nil && first.column.written.any() && !r.cutsISO(args[1:]):
		r.refuse("%s counts as dates such as 2024-01-31, however the file spells them. For a part use year(%[1]s), month(%[1]s) or strftime('%%Y-%%m', %[1]s).", first.name())
	case name == "printf" || name == "format":
		if strings.ContainsAny(r.words[first.at], "df") && !strings.Contains(r.words[first.at], "%s") {
			for _, arg := range args[1:] {
				r.asNumber(arg)
			}
		}
	}
	if among(name, textCalls) {
		return meaning{kind: text}
	}
	return meaning{}
}

// cutsISO tells whether substr's numbers take whole parts of an ISO date, and not those of the file's own spelling.
func (r *rewriter) cutsISO(args []operand) bool {
	var numbers []string
	for _, arg := range args {
		numbers = append(numbers, r.literalText(arg))
	}
	return slices.Contains([]string{"1 4", "1 7", "1 10", "1 13", "1 16", "6", "6 2", "6 5", "9 2", "12", "12 2", "12 5", "12 8", "0 5", "0 8", "0 11"}, strings.Join(numbers, " "))
}

// keepCollation lets a function's result compare as its column does. SQLite would compare it byte by byte.
func (r *rewriter) keepCollation(n *node, m meaning) {
	if m.column != nil && m.kind != number && m.kind != truth {
		r.wrap(n, "", " COLLATE "+collationOf(m.column.Column))
	}
}

// known makes NULL of a mark such as N/A.
func (r *rewriter) known(o operand) {
	if o.odd && o.kind != text {
		r.wrap(o.node, "known(", ")")
	}
}

func (r *rewriter) aggregate(n *node, name string, o operand) meaning {
	m := meaning{kind: number}
	if o.kind == duration {
		r.guard(o, "need_seconds")
		m = r.asSpan(n, o.short)
	} else {
		r.asNumber(o)
	}
	m.summed = name == "sum"
	return m
}

func (r *rewriter) extreme(n *node, args []operand) meaning {
	for _, arg := range args {
		if arg.column != nil && arg.column.NoSums != "" {
			r.refuse("%s", arg.column.NoSums)
		}
		r.ordered(arg.node, arg.meaning)
	}
	m := r.choice(args)
	if m.odd && m.kind == text {
		m.kind = number
	}
	m.odd, m.extreme = false, true
	r.keepCollation(n, m)
	return m
}

// ordered guards a value whose place among others matters, since SQLite puts any text above every number.
func (r *rewriter) ordered(n *node, m meaning) {
	o := operand{n, m}
	switch {
	case !m.odd:
	case m.kind == date:
		r.guard(o, "need_date")
		r.keepCollation(n, m)
	case m.kind == duration:
		r.guard(o, "need_seconds")
		r.asSpan(n, m.short)
	default:
		r.guard(o, "need_number")
	}
}

func (r *rewriter) cast(n *node, o operand) meaning {
	switch to := n.inner.arms[0].results[0].alias; {
	case strings.Contains(to, "char") || to == "text" || to == "clob":
		return meaning{kind: text, spelled: o.keyColumn()}
	case to == "blob":
		return meaning{}
	case to == "date" || to == "datetime" || to == "timestamp": // SQLite would give the year
		r.refuse("SQLite has no type %s, and a cast to it gives a number. Use date(%s).", to, o.name())
	case o.kind == date && o.column != nil:
		r.refuse("%s holds dates, which a cast does not turn into numbers. Use year(%[1]s), or julianday(%[1]s) for a count of days.", o.name())
	default:
		r.asNumber(o)
	}
	return meaning{kind: number, blank: o.blank, summed: o.summed}
}

func (r *rewriter) dateCall(name string, args []operand) meaning {
	m, format := meaning{kind: number}, ""
	switch name {
	case "as_date":
		return meaning{kind: date}
	case "date", "datetime":
		m.kind = date
	case "time":
		m.kind = duration
	case "strftime":
		if format, m.kind, args = r.literalText(args[0]), text, args[1:]; among(format, digitFormats) {
			m.kind = digits
		}
	}
	if len(args) == 0 || args[0].literal {
		return m
	}
	o := args[0]
	switch {
	case o.kind == number && o.column != nil && len(args) == 1 && name != "julianday":
		r.refuse("%s holds numbers, not dates. If they are a spreadsheet's day numbers, use date('1899-12-30', %[1]s || ' days').", o.name())
	case o.kind == duration:
		r.guard(o, "need_clock")
	case o.odd || o.kind == text || o.kind == unknown:
		r.guard(o, "need_date")
	}
	// SQLite would move to UTC, and so to another day than the file names.
	if o.column != nil && o.column.Zoned && name != "julianday" && name != "unixepoch" && format != "%s" {
		r.wrap(o.node, "wall_clock(", ")")
	}
	return m
}

func isNumeric(c *column) bool { return c != nil && c.Order == table.ByNumber }
