package guide

import (
	"strings"

	"alcove/internal/platform/lazyregexp"
	"alcove/internal/platform/xslices"
)

// A statement is an UPDATE, INSERT or DELETE. Alcove only reads it, and makes the change cell by cell.
type statement struct {
	verb, table string
	// sets are an UPDATE's new values. An INSERT has some for each new row, whose columns may be unnamed.
	sets [][]setting
	// where is met by a row that meets all the conditions of any one group.
	where [][]condition
}

type setting struct{ column, value string }

// A condition is met by a cell that has one of the values.
type condition struct {
	column string
	values []string
	like   bool
}

var (
	updating   = lazyregexp.New(`(?i)^(UPDATE) (.+?) SET (.+?)(?: WHERE (.+))?$`)
	deleting   = lazyregexp.New(`(?i)^(DELETE) FROM (.+?)()(?: WHERE (.+))?$`)
	inserting  = lazyregexp.New(`(?i)^(INSERT) INTO ([^(]+?) ?(?:\((\.*)\))? VALUES ?(\(.+)$`)
	assigning  = lazyregexp.New(`^(.+?) ?= ?(.+)$`)
	comparing  = lazyregexp.New(`(?i)^([^<>!]+?) ?(?:(?:=|IS ) ?|( LIKE )| IN \()('\.*'|[-\d.]+|NULL|\.+)\)?$`)
	negated    = lazyregexp.New(`(?i)(?:^| )NOT `)
	clauseWord = lazyregexp.New(`(?i)\b(?:WHERE|ORDER|LIMIT)\b|\(`)
	comma      = lazyregexp.New(` ?, ?`)
	and, or    = lazyregexp.New(`(?i) AND `), lazyregexp.New(`(?i) OR `)
)

// readStatement reports whether it knows the form.
func readStatement(sql string) (s statement, known bool) {
	sql = strings.ReplaceAll(strings.Trim(strings.Join(strings.Fields(sql), " "), "; "), `\'`, "''")
	parts := partsAt(sql, updating)
	if parts == nil {
		parts = partsAt(sql, deleting)
	}
	if parts == nil {
		return readInsert(sql)
	}
	if clauseWord.MatchString(masked(parts[1])) {
		return s, false
	}
	s = statement{verb: strings.ToUpper(parts[0]), table: parts[1], sets: make([][]setting, 1)}
	for _, one := range splitAt(parts[2], comma) {
		sides := partsAt(one, assigning)
		if sides == nil {
			return s, false
		}
		s.sets[0] = append(s.sets[0], setting{sides[0], sides[1]})
	}
	for _, group := range splitAt(parts[3], or) {
		s.where = append(s.where, nil)
		for _, one := range splitAt(group, and) {
			sides := partsAt(one, comparing)
			if sides == nil || negated.MatchString(masked(one)) {
				return s, false
			}
			s.where[len(s.where)-1] = append(s.where[len(s.where)-1], condition{sides[0], xslices.Map(splitAt(sides[2], comma), plainValue), sides[1] != ""})
		}
	}
	return s, true
}

func readInsert(sql string) (s statement, known bool) {
	parts := partsAt(sql, inserting)
	if parts == nil {
		return s, false
	}
	s = statement{verb: "INSERT", table: parts[1]}
	columns := splitAt(parts[2], comma)
	for _, row := range splitAt(parts[3], comma) {
		values := splitAt(strings.TrimSuffix(strings.TrimPrefix(row, "("), ")"), comma)
		if len(values) == 0 || len(columns) > 0 && len(values) != len(columns) {
			return s, false
		}
		sets := xslices.Map(values, func(value string) setting { return setting{value: value} })
		for i, column := range columns {
			sets[i].column = column
		}
		s.sets = append(s.sets, sets)
	}
	return s, true
}

// plainValue is the text of a literal.
func plainValue(value string) string {
	if strings.EqualFold(value, "NULL") {
		return ""
	}
	if len(value) > 1 && value[0] == '\'' && value[len(value)-1] == '\'' {
		return strings.TrimSpace(strings.ReplaceAll(value[1:len(value)-1], "''", "'"))
	}
	return unquoted(value)
}

// masked has a dot for each byte inside quotes or brackets, so that a pattern finds only what stands outside them.
func masked(sql string) string {
	mask, quote, depth := []byte(sql), byte(0), 0
	for i, b := range mask {
		inside := quote != 0 || depth > 0
		switch {
		case quote != 0 && b == quote:
			quote, inside = 0, depth > 0 || strings.HasPrefix(sql[i+1:], string(b))
		case quote != 0:
		case b == '\'' || b == '"':
			quote, inside = b, inside || i > 0 && sql[i-1] == b
		case b == '(':
			depth++
		case b == ')' && depth > 0:
			depth--
			inside = depth > 0
		}
		if inside {
			mask[i] = '.'
		}
	}
	return string(mask)
}

// partsAt gives the groups of a pattern that is matched outside quotes and brackets, or nil.
func partsAt(sql string, pattern *lazyregexp.Regexp) (parts []string) {
	found := pattern.FindStringSubmatchIndex(masked(sql))
	for i := 2; i < len(found); i += 2 {
		parts = append(parts, strings.TrimSpace(sql[max(found[i], 0):max(found[i+1], 0)]))
	}
	return parts
}

// splitAt splits outside quotes and brackets. An empty text has no parts.
func splitAt(sql string, separator *lazyregexp.Regexp) (parts []string) {
	start := 0
	for _, at := range separator.FindAllStringIndex(masked(sql), -1) {
		parts, start = append(parts, sql[start:at[0]]), at[1]
	}
	if sql == "" {
		return nil
	}
	return append(parts, sql[start:])
}
