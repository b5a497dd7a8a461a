package recalc

import (
	"slices"
	"strconv"
	"strings"

	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/formula"
)

// An operand is a value, references to cells, or a matrix of values.
type operand struct {
	Value
	areas   []Area
	matrix  []Value
	columns int
	omitted bool
}

func one(v Value) operand { return operand{Value: v} }

func referenceTo(areas ...Area) operand {
	if len(areas) == 0 {
		return one(unknown)
	}
	return operand{areas: areas}
}

func (o operand) size() (rows, columns int) {
	switch {
	case o.areas != nil:
		return o.areas[0].Size()
	case o.matrix != nil:
		return len(o.matrix) / o.columns, o.columns
	}
	return 1, 1
}

func (o operand) isSingle() bool {
	rows, columns := o.size()
	return rows == 1 && columns == 1
}

func (o operand) isValue() bool { return o.areas == nil && o.matrix == nil }

// A site is the place from which a formula, or a name within it, is read.
type site struct {
	*engine
	*node
	down, right, depth int
	// array is set where a range stands for all its cells, and not for the one in the formula's row or column.
	array bool
}

func (e *engine) siteOf(n *node) site {
	return site{engine: e, node: n, down: n.Down, right: n.Right, array: n.IsArray}
}

func (e *engine) evaluate(n *node) []Value {
	if n.Inputs != nil || e.spent() {
		return nil
	}
	s := e.siteOf(n)
	result := s.eval(e.tree(n.Text))
	if !n.IsArray {
		result = one(s.scalar(result))
	}
	// An array of another size may have to spill further, which only Excel can do.
	rows, columns := result.size()
	height, width := n.Fills.Size()
	if repeats := n.IsFixed && rows*columns == 1; !repeats && (rows != height || columns != width) {
		return nil
	}
	values := make([]Value, height*width)
	for i := range values {
		values[i] = s.hold(s.item(result, i/width%rows, i%width%columns))
		values[i].Kind = max(values[i].Kind, Number) // a blank cell gives 0
	}
	return values
}

// item counts from an operand's first cell.
func (s site) item(o operand, row, column int) Value {
	switch {
	case len(o.areas) == 1:
		return s.read(Address{o.areas[0].Sheet, o.areas[0].FirstRow + row, o.areas[0].FirstColumn + column})
	case o.areas != nil:
		return unknown
	case o.matrix != nil:
		return o.matrix[row*o.columns+column]
	}
	return o.Value
}

// scalar takes from a range the cell in the formula's own row or column.
func (s site) scalar(o operand) Value {
	if o.areas == nil {
		return s.item(o, 0, 0)
	}
	rows, columns := o.size()
	row, column := 0, 0
	if rows > 1 {
		row = s.At.Row - o.areas[0].FirstRow
	}
	if columns > 1 {
		column = s.At.Column - o.areas[0].FirstColumn
	}
	if row < 0 || row >= rows || column < 0 || column >= columns {
		return wrongValue
	}
	return s.item(o, row, column)
}

// filled is an operand's size without the blank cells past its sheet's end.
func (s site) filled(o operand) (rows, columns int) {
	if o.areas == nil {
		return o.size()
	}
	rows, columns = s.used(o.areas[0]).Size()
	return max(rows, 0), max(columns, 0)
}

func (s site) eval(n *formula.Node) operand {
	if s.spend(2); n == nil || s.spent() {
		return one(unknown)
	}
	switch n.Kind {
	case formula.Number:
		value, _ := strconv.ParseFloat(n.Text, 64)
		return one(number(value))
	case formula.String:
		return one(text(strings.ReplaceAll(n.Text[1:len(n.Text)-1], `""`, `"`)))
	case formula.Bool:
		return one(truth(strings.EqualFold(n.Text, "true")))
	case formula.Error:
		return one(Value{Kind: Error, Text: n.Text})
	case formula.Omitted:
		return operand{omitted: true}
	case formula.Array:
		result := operand{columns: len(n.Args[0].Args)}
		for _, row := range n.Args {
			for _, item := range row.Args {
				result.matrix = append(result.matrix, s.eval(item).Value)
			}
		}
		return result
	case formula.Function:
		return s.call(n)
	case formula.Operator:
		return s.operator(n)
	case formula.Name:
		if root, inner, defined := s.definition(n.Token); defined {
			inner.array = true
			return inner.eval(root)
		}
	}
	return referenceTo(s.areasOf(n.Token)...)
}

func (s site) operator(n *formula.Node) operand {
	operator, left := n.Text, s.eval(n.Args[0])
	var right operand
	switch {
	case len(n.Args) == 2:
		right = s.eval(n.Args[1])
	case operator == "+":
		return left
	case operator == "%":
		operator, right = "/", one(number(100))
	default:
		operator, right = "*", one(number(-1))
	}
	switch {
	case joinsRanges(n):
		return joinRanges(operator, left, right)
	case !s.spreads(left) && !s.spreads(right):
		return one(s.operate(operator, s.scalar(left), s.scalar(right)))
	}
	return s.spread([]operand{left, right}, "vv", func(args []operand) operand { return one(s.operate(operator, args[0].Value, args[1].Value)) })
}

func joinsRanges(n *formula.Node) bool { return n.Text == ":" || n.Text == "," || n.Text == " " }

func joinRanges(operator string, left, right operand) operand {
	if failure, failed := firstFailure(left.Value, right.Value); failed {
		return one(failure)
	}
	if operator == "," && left.areas != nil && right.areas != nil {
		return referenceTo(slices.Concat(left.areas, right.areas)...)
	}
	if len(left.areas) != 1 || len(right.areas) != 1 || left.areas[0].Sheet != right.areas[0].Sheet {
		return one(unknown)
	}
	a, b := left.areas[0], right.areas[0]
	switch {
	case operator == ":":
		return referenceTo(Area{a.Sheet, cell.Range{
			FirstRow: min(a.FirstRow, b.FirstRow), FirstColumn: min(a.FirstColumn, b.FirstColumn),
			LastRow: max(a.LastRow, b.LastRow), LastColumn: max(a.LastColumn, b.LastColumn),
		}})
	case !a.Overlaps(b):
		return one(Value{Kind: Error, Text: "#NULL!"})
	}
	a.FirstRow, a.FirstColumn = max(a.FirstRow, b.FirstRow), max(a.FirstColumn, b.FirstColumn)
	a.LastRow, a.LastColumn = min(a.LastRow, b.LastRow), min(a.LastColumn, b.LastColumn)
	return referenceTo(a)
}

// spreads reports whether an operand has several values, each of which gets a result of its own.
func (s site) spreads(o operand) bool { return !o.isSingle() && (s.array || o.matrix != nil) }

// maxMatrix bounds the memory of one result.
const maxMatrix = 1 << 19

// spread applies a function to each value of those arguments that should be single.
func (s site) spread(args []operand, params signature, apply func([]operand) operand) operand {
	rows, columns := 1, 1
	for i, arg := range args {
		if params.at(i) == anyRange {
			continue
		}
		if !s.spreads(arg) {
			args[i].Value, args[i].areas, args[i].matrix = s.scalar(arg), nil, nil
		}
		height, width := args[i].size()
		if height > 1 && rows > 1 && height != rows || width > 1 && columns > 1 && width != columns {
			return one(unknown)
		}
		rows, columns = max(rows, height), max(columns, width)
	}
	if rows*columns > maxMatrix {
		return one(unknown)
	}
	result, each := operand{matrix: make([]Value, rows*columns), columns: columns}, slices.Clone(args)
	for at := range result.matrix {
		for i, arg := range args {
			if height, width := arg.size(); params.at(i) != anyRange && !arg.isValue() {
				each[i] = one(s.item(arg, at/columns%height, at%columns%width))
			}
		}
		if s.spend(4); s.spent() {
			return one(unknown)
		}
		item := apply(each)
		if !item.isSingle() {
			return one(unknown)
		}
		result.matrix[at] = s.hold(s.item(item, 0, 0))
	}
	return result
}
