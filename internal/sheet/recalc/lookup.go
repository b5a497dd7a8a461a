package recalc

import (
	"strings"

	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/formula"
)

func lookupFunctions() map[string]function {
	return map[string]function{
		"INDEX":    {"rnnn", site.index},
		"OFFSET":   {"rnnnn", offset},
		"INDIRECT": {"tc", site.indirect},
		"ROW":      {"r", func(s site, args []operand) operand { return s.positions(args, false) }},
		"COLUMN":   {"r", func(s site, args []operand) operand { return s.positions(args, true) }},
		"ROWS":     {"r", func(_ site, args []operand) operand { return extent(args[0], false) }},
		"COLUMNS":  {"r", func(_ site, args []operand) operand { return extent(args[0], true) }},
		"VLOOKUP":  {"vrnc", func(s site, args []operand) operand { return s.lookUpIn(args, false) }},
		"HLOOKUP":  {"vrnc", func(s site, args []operand) operand { return s.lookUpIn(args, true) }},
		"XLOOKUP":  {"vrrbnn", site.xlookup},
		"MATCH": {"vrn", func(s site, args []operand) operand {
			return one(s.find(args[0].Value, args[1], optional(args, 2, ascending)*given(args, 2)))
		}},
		"LOOKUP": {"vrr", func(s site, args []operand) operand {
			found := s.find(args[0].Value, args[1], ascending)
			if found.failed() {
				return one(found)
			}
			return s.index([]operand{append(args, args[1])[2], one(found)})
		}},
	}
}

// given is 0 for an argument that is left empty after its comma, which is not the same as leaving it out.
func given(args []operand, i int) float64 {
	if i < len(args) && args[i].omitted {
		return 0
	}
	return 1
}

func extent(o operand, across bool) operand {
	rows, columns := o.size()
	switch {
	case o.failed():
		return o
	case across:
		return one(number(columns))
	}
	return one(number(rows))
}

func (s site) positions(args []operand, across bool) operand {
	areas := append(args, referenceTo(s.Fills))[0].areas
	if len(areas) != 1 {
		return one(unknown)
	}
	first, last, columns := areas[0].FirstRow, areas[0].LastRow, 1
	if across {
		first, last = areas[0].FirstColumn, areas[0].LastColumn
		columns = last - first + 1
	}
	if !s.array || first == last {
		return one(number(first + 1))
	}
	if s.spend(last - first); last-first > maxMatrix {
		return one(unknown)
	}
	result := operand{columns: columns}
	for ; first <= last; first++ {
		result.matrix = append(result.matrix, number(first+1))
	}
	return result
}

// part gives one row or column of an operand, or one cell. They count from 1, and 0 stands for all.
func part(o operand, row, column float64) operand {
	rows, columns := o.size()
	switch {
	case o.failed():
		return o
	case row < 0 || column < 0:
		return one(wrongValue)
	case row >= float64(rows+1) || column >= float64(columns+1):
		return one(wrongRef)
	case len(o.areas) > 1:
		return one(unknown)
	case o.isValue():
		return o
	}
	area := Area{Range: cell.Range{LastRow: rows - 1, LastColumn: columns - 1}}
	if o.areas != nil {
		area = o.areas[0]
	}
	if row >= 1 {
		area.FirstRow += int(row) - 1
		area.LastRow = area.FirstRow
	}
	if column >= 1 {
		area.FirstColumn += int(column) - 1
		area.LastColumn = area.FirstColumn
	}
	if o.areas != nil {
		return referenceTo(area)
	}
	var result operand
	_, result.columns = area.Size()
	for at := range area.Each {
		result.matrix = append(result.matrix, o.matrix[at.Row*columns+at.Column])
	}
	return result
}

func (s site) index(args []operand) operand {
	switch rows, columns := args[0].size(); {
	case len(args) == 2 && rows == 1:
		return part(args[0], 1, args[1].Number)
	case len(args) == 2 && columns > 1, len(args) == 4:
		return one(unknown)
	}
	return part(args[0], args[1].Number, optional(args, 2, 0))
}

func offset(_ site, args []operand) operand {
	if len(args[0].areas) != 1 {
		return one(unknown)
	}
	area := args[0].areas[0]
	rows, columns := area.Size()
	whole := func(i, fallback int) int { return int(max(min(optional(args, i, float64(fallback)), 1<<30), -1<<30)) }
	height, width := whole(3, rows), whole(4, columns)
	area.FirstRow, area.FirstColumn = area.FirstRow+whole(1, 0), area.FirstColumn+whole(2, 0)
	area.LastRow, area.LastColumn = area.FirstRow+height-1, area.FirstColumn+width-1
	switch {
	case height < 0 || width < 0:
		return one(unknown)
	case height == 0 || width == 0 || area.FirstRow < 0 || area.FirstColumn < 0 || area.LastRow >= cell.MaxRows || area.LastColumn >= cell.MaxColumns:
		return one(wrongRef)
	}
	return referenceTo(area)
}

func (s site) indirect(args []operand) operand {
	root := s.tree(args[0].Text)
	s.down, s.right = 0, 0
	switch {
	case len(args) > 1 && args[1].Number == 0:
	case args[0].Text == "":
		return one(wrongRef)
	case root != nil && (root.Kind == formula.Reference || root.Kind == formula.Name || root.Kind == formula.Table):
		if result := s.eval(root); result.areas != nil {
			return result
		}
	}
	return one(unknown)
}

// The orders of MATCH.
const exact, ascending = 0, 1

// find gives a value's position in one row or column, from 1.
func (s site) find(wanted Value, in operand, order float64) Value {
	if failure, failed := firstFailure(wanted, in.Value); failed {
		return failure
	}
	switch rows, columns := in.size(); {
	case rows > 1 && columns > 1 || len(in.areas) > 1 || wanted.Kind == Blank && order != exact:
		return unknown
	case wanted.Kind == Blank:
		return notFound
	case order == exact && !hasWildcards(wanted):
		return s.findExactly(wanted, in)
	}
	found, position, same := notFound, 0, matcher(wanted)
	var previous Value
	s.each(in, func(v Value, _ Address) {
		position++
		switch {
		case found.Kind == Unknown || order == exact && found != notFound:
		case v.Kind == Unknown:
			found = unknown
		case order == exact && same(v):
			found = number(position)
		case order != exact && v.Kind == wanted.Kind:
			// Excel halves the range, so what it finds in one that is not sorted is a matter of chance.
			side, sure := compare(v, wanted)
			if step, sorted := compare(previous, v); !sure || previous.Kind != Blank && (!sorted || float64(step)*order > 0) {
				found = unknown
			} else if previous = v; float64(side)*order <= 0 {
				found = number(position)
			}
		}
	})
	return found
}

func (s site) findExactly(wanted Value, in operand) Value {
	key := func(v Value) Value { return Value{v.Kind, v.Number, strings.ToLower(v.Text)} }
	var index map[Value]int
	if in.areas != nil {
		index = s.indexes[in.areas[0]]
	}
	if index == nil {
		const cost = 8
		position, unsure := 0, s.unsure
		index = map[Value]int{}
		s.each(in, func(v Value, _ Address) {
			s.spend(cost)
			if position++; index[key(v)] == 0 {
				index[key(v)] = position
			}
		})
		if in.areas != nil && s.unsure == unsure && len(s.indexes) < maxIndexes {
			s.indexes[in.areas[0]] = index
		}
	}
	switch position, doubt := index[key(wanted)], index[unknown]; {
	case doubt > 0 && (position == 0 || doubt < position):
		return unknown
	case position > 0:
		return number(position)
	}
	return notFound
}

const maxIndexes = 200

func (s site) lookUpIn(args []operand, across bool) operand {
	at := func(along, other float64) operand {
		if across {
			return part(args[1], other, along)
		}
		return part(args[1], along, other)
	}
	found := s.find(args[0].Value, at(0, 1), optional(args, 3, ascending)*given(args, 3))
	switch {
	case found.failed():
		return one(found)
	case args[2].Number < 1:
		return one(wrongValue)
	}
	return one(s.item(at(found.Number, args[2].Number), 0, 0))
}

func (s site) xlookup(args []operand) operand {
	rows, columns := args[1].size()
	height, width := args[2].size()
	if failure, failed := firstFailure(args[0].Value, args[1].Value, args[2].Value); failed {
		return one(failure)
	}
	isColumn := columns == 1 && rows == height
	if optional(args, 4, 0) != 0 || optional(args, 5, 1) != 1 || args[0].Kind == Blank || len(args[1].areas) > 1 || !isColumn && (rows > 1 || columns != width) {
		return one(unknown)
	}
	switch found := s.findExactly(args[0].Value, args[1]); {
	case found == notFound && len(args) > 3 && !args[3].omitted:
		return args[3]
	case found.failed():
		return one(found)
	case isColumn:
		return part(args[2], found.Number, 0)
	default:
		return part(args[2], 0, found.Number)
	}
}
