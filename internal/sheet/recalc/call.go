package recalc

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"alcove/internal/sheet/formula"
)

// A signature has a letter for each parameter. Those after a bar are repeated.
type signature string

// An error in a number, a text or a condition is the call's result.
const (
	aNumber    = 'n'
	aDate      = 'd'
	aText      = 't'
	aCondition = 'c'
	anyValue   = 'v'
	anyRange   = 'r'
	aBranch    = 'b' // handed on as it is, unless another argument is spread
)

func (s signature) at(i int) byte {
	fixed, repeated, _ := strings.Cut(string(s), "|")
	switch {
	case i < len(fixed):
		return fixed[i]
	case repeated == "":
		return anyValue
	}
	return repeated[(i-len(fixed))%len(repeated)]
}

type function struct {
	params signature
	apply  func(s site, args []operand) operand
}

// functions is filled in init, since they call eval and eval calls them.
var functions = map[string]function{}

func init() {
	for _, some := range []map[string]function{logicFunctions(), lookupFunctions(), totalFunctions(), scalarFunctions(), cashFlowFunctions(), excelizeFunctions()} {
		maps.Copy(functions, some)
	}
}

// caches hold only what follows from cells whose values are final.
type caches struct {
	results map[string]operand
	tallies map[Area]tally
	indexes map[Area]map[Value]int
}

func newCaches() caches {
	return caches{map[string]operand{}, map[Area]tally{}, map[Area]map[Value]int{}}
}

// takesArrays are the functions within which a range stands for all its cells, in any formula.
var takesArrays = []string{"SUMPRODUCT", "LOOKUP"}

func (s site) call(n *formula.Node) operand {
	name := n.Called()
	f, known := functions[name]
	if _, err := formula.CheckCall(name, len(n.Args)); !known || err != nil {
		return one(unknown)
	}
	inner := s
	inner.array = s.array || slices.Contains(takesArrays, name)
	args, spreads := make([]operand, len(n.Args)), false
	for i, arg := range n.Args {
		args[i] = inner.eval(arg)
		switch param := f.params.at(i); {
		case param == anyRange && args[i].Kind == Unknown:
			return one(unknown)
		case param != anyRange && param != aBranch:
			spreads = spreads || s.spreads(args[i])
		}
	}
	switch {
	case !spreads:
		return s.apply(name, f, args)
	case name == "IF" && !s.IsArray && args[0].matrix != nil && s.array:
		return one(unknown) // outside an array formula IF takes one cell even here
	}
	return s.spread(args, f.params, func(each []operand) operand { return s.apply(name, f, slices.Clone(each)) })
}

// apply converts the arguments, and remembers a result that took a long range.
func (s site) apply(name string, f function, args []operand) operand {
	const longRange = 256
	isLong, hasMatrix := false, false
	for i, arg := range args {
		param := f.params.at(i)
		if param == anyRange || param == aBranch {
			rows, columns := arg.size()
			isLong, hasMatrix = isLong || param == anyRange && rows*columns > longRange, hasMatrix || arg.matrix != nil
			continue
		}
		value := s.convert(s.scalar(arg), param)
		if value.Kind == Unknown || value.failed() && param != anyValue {
			return one(value)
		}
		args[i] = operand{Value: value, omitted: arg.omitted}
	}
	if !isLong || hasMatrix || slices.Contains(quickFunctions, name) {
		return f.apply(s, args)
	}
	key := fmt.Sprintf("%s%#v", name, args)
	s.spend(len(key))
	result, known := s.results[key]
	if unsure := s.unsure; !known {
		if result = f.apply(s, args); s.unsure == unsure {
			s.results[key] = result
		}
	}
	return result
}

// quickFunctions have a cache of their own, or read few cells of their ranges.
var quickFunctions = strings.Fields("SUM AVERAGE COUNT COUNTA MIN MAX INDEX OFFSET ROW ROWS COLUMN COLUMNS MATCH VLOOKUP HLOOKUP XLOOKUP LOOKUP")

func (s site) convert(value Value, param byte) Value {
	switch param {
	case aNumber, aDate:
		return s.asNumber(value)
	case aText:
		return asText(value)
	case aCondition:
		return asBool(value)
	}
	return value
}

// optional gives an argument's number, or the fallback if it was left out.
func optional(args []operand, i int, fallback float64) float64 {
	if i < len(args) && !args[i].omitted {
		return args[i].Number
	}
	return fallback
}

// each yields an operand's values, without the blank cells past a sheet's end.
func (s site) each(o operand, visit func(v Value, at Address)) {
	for _, area := range o.areas {
		for at := range s.used(area).Each {
			if visit(s.read(at), at); s.spent() {
				visit(unknown, at)
				return
			}
		}
	}
	for _, v := range o.matrix {
		visit(v, Address{Sheet: -1})
	}
	if o.isValue() {
		visit(o.Value, Address{Sheet: -1})
	}
}

// Shape tells how a formula must be stored for Excel to read it as it reads one that is typed: as an array if it
// works through a range cell by cell, and as one that spills if it also gives several values.
func (t Tracer) Shape(f *Formula) (isArray, spills bool) {
	spills = t.e.siteOf(&node{Formula: f}).isSeveral(t.e.tree(f.Text), &isArray)
	return isArray || spills, spills
}

func (s site) isSeveral(n *formula.Node, isArray *bool) (several bool) {
	if n == nil || n.Kind == formula.Array {
		return n != nil && len(n.Args)*len(n.Args[0].Args) > 1
	}
	if n.Kind == formula.Name {
		if root, inner, defined := s.definition(n.Token); defined {
			return inner.isSeveral(root, new(bool))
		}
	}
	if n.Kind == formula.Name || n.Kind == formula.Reference || n.Kind == formula.Table {
		return !referenceTo(s.areasOf(n.Token)...).isSingle()
	}
	params, name := signature("|v"), ""
	if n.Kind == formula.Function {
		if name, params = n.Called(), functions[n.Called()].params; params == "" {
			params = "|r"
		}
		s.array = s.array || slices.Contains(takesArrays, name)
	}
	for i, arg := range n.Args {
		if s.isSeveral(arg, isArray) && params.at(i) != anyRange {
			several = true
			*isArray = *isArray || params.at(i) != aBranch && !joinsRanges(n) && (!s.array || name == "IF")
		}
	}
	return several || formula.Spills(name)
}
