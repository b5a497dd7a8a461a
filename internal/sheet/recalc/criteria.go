package recalc

import (
	"regexp"
	"slices"
	"strings"

	"alcove/internal/sheet/cell"
)

// shaped gives a range the size of another.
func (s site) shaped(o, like operand) operand {
	if len(o.areas) != 1 {
		return one(unknown)
	}
	area := o.areas[0]
	rows, columns := like.size()
	area.LastRow, area.LastColumn = min(area.FirstRow+rows, cell.MaxRows)-1, min(area.FirstColumn+columns, cell.MaxColumns)-1
	return referenceTo(area)
}

// matching visits the places that meet all pairs of a range and a criterion. It counts those past the sheet's end.
func (s site) matching(pairs []operand, others []operand, visit func(row, column int)) (past int, sure bool) {
	var ranges []operand
	var tests []func(Value) Value
	matchesBlank := true
	for pair := range slices.Chunk(pairs, 2) {
		test := s.criterion(pair[1].Value)
		if test == nil || len(pair[0].areas) != 1 {
			return 0, false
		}
		ranges, tests, matchesBlank = append(ranges, pair[0]), append(tests, test), matchesBlank && test(Value{}).Number != 0
	}
	sure = true
	past, ok := s.together(slices.Concat(ranges, others), func(row, column int) {
		for i, test := range tests {
			met := s.item(ranges[i], row, column)
			if met.Kind != Unknown {
				met = test(met)
			}
			if sure = sure && met.Kind != Unknown; met.Number == 0 {
				return
			}
		}
		visit(row, column)
	})
	if !matchesBlank {
		past = 0
	}
	return past, sure && ok
}

func (s site) countIfs(pairs []operand) operand {
	count := 0
	past, sure := s.matching(pairs, nil, func(int, int) { count++ })
	if !sure {
		return one(unknown)
	}
	return one(number(count + past))
}

func (s site) totalIfs(name string, values operand, pairs []operand) Value {
	var all tally
	if _, sure := s.matching(pairs, []operand{values}, func(row, column int) { all.add(s.item(values, row, column)) }); !sure {
		return unknown
	}
	return all.result(name)
}

// localSpelling matches what Excel may read as a number or a date, according to its language.
var localSpelling = regexp.MustCompile(`^[\d\s.,/:%()$€£¥+-]*\d[\d\s.,/:%()$€£¥+-]*$|^#`)

// criterion gives the test that a criterion such as ">5" stands for, or nil if that is not certain.
func (s site) criterion(wanted Value) func(Value) Value {
	operator := "="
	wanted.Kind = max(wanted.Kind, Number)
	if wanted.Kind == Text {
		whole := wanted.Text
		for _, sign := range []string{"<>", "<=", ">=", "=", "<", ">"} {
			if rest, found := strings.CutPrefix(whole, sign); found {
				operator, wanted.Text = sign, rest
				break
			}
		}
		switch numeric, boolean := s.asNumber(wanted), asBool(wanted); {
		case whole == "":
			return func(v Value) Value { return truth(v.Kind == Blank || v == text("")) }
		case whole == "=" || whole == "<>":
			return func(v Value) Value { return truth((v.Kind == Blank) == (whole == "=")) }
		case numeric.Kind == Number:
			wanted = numeric
		case boolean.Kind == Bool:
			wanted = boolean
		case localSpelling.MatchString(wanted.Text):
			return nil
		}
	}
	same := matcher(wanted)
	return func(v Value) Value {
		switch {
		case operator == "=" && wanted.Kind == Number && v.Kind == Text:
			n, ok := plainNumber(v.Text)
			return truth(ok && n == wanted.Number)
		case operator == "=" || operator == "<>":
			return truth(same(v) == (operator == "="))
		case v.Kind != wanted.Kind:
			return truth(false)
		}
		return compareWith(operator, v, wanted)
	}
}

func hasWildcards(v Value) bool { return v.Kind == Text && strings.ContainsAny(v.Text, "*?~") }

// matcher tests for a value of the same kind, in any letter case and with wildcards.
func matcher(wanted Value) func(Value) bool {
	if hasWildcards(wanted) {
		pattern := wildcards("^", wanted.Text, "$")
		return func(v Value) bool { return v.Kind == Text && pattern.MatchString(v.Text) }
	}
	return func(v Value) bool {
		if v.Kind != wanted.Kind || v.Kind != Number {
			return v.Kind == wanted.Kind && v.Number == wanted.Number && strings.EqualFold(v.Text, wanted.Text)
		}
		order, _ := compare(v, wanted)
		return order == 0
	}
}

var wildcardPiece = regexp.MustCompile(`(?s)~[*?~]|.`)

func wildcards(before, pattern, after string) *regexp.Regexp {
	spelled := wildcardPiece.ReplaceAllStringFunc(strings.ToValidUTF8(pattern, "?"), func(piece string) string {
		switch {
		case piece == "*":
			return ".*"
		case piece == "?":
			return "."
		case len(piece) == 2 && piece[0] == '~':
			piece = piece[1:]
		}
		return regexp.QuoteMeta(piece)
	})
	return regexp.MustCompile("(?is)" + before + spelled + after)
}
