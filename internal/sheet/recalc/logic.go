package recalc

import "slices"

func logicFunctions() map[string]function {
	is := func(test func(Value) bool) function {
		return function{"v", func(_ site, args []operand) operand { return one(truth(test(args[0].Value))) }}
	}
	ofKind := func(kind Kind) function { return is(func(v Value) bool { return v.Kind == kind }) }
	constant := func(v Value) function { return function{"v", func(site, []operand) operand { return one(v) }} }
	unless := func(fails func(Value) bool) function {
		return function{"vb", func(_ site, args []operand) operand {
			if fails(args[0].Value) {
				return args[1]
			}
			return args[0]
		}}
	}
	return map[string]function{
		"TRUE": constant(truth(true)), "FALSE": constant(truth(false)), "NA": constant(notFound),
		"ISBLANK": ofKind(Blank), "ISNUMBER": ofKind(Number), "ISTEXT": ofKind(Text), "ISLOGICAL": ofKind(Bool), "ISERROR": ofKind(Error),
		"ISNA":      is(func(v Value) bool { return v == notFound }),
		"ISERR":     is(func(v Value) bool { return v.Kind == Error && v != notFound }),
		"ISNONTEXT": is(func(v Value) bool { return v.Kind != Text }),
		"NOT":       {"c", func(_ site, args []operand) operand { return one(truth(args[0].Number == 0)) }},
		"AND":       connective(func(yes, all int) bool { return yes == all }),
		"OR":        connective(func(yes, _ int) bool { return yes > 0 }),
		"XOR":       connective(func(yes, _ int) bool { return yes%2 == 1 }),
		"IFERROR":   unless(Value.failed),
		"IFNA":      unless(func(v Value) bool { return v == notFound }),
		"IF":        {"cbb", func(_ site, args []operand) operand { return append(args, one(truth(false)))[2-int(args[0].Number)] }},
		"IFS":       {"|vb", firstTrue},
		"SWITCH":    {"v|b", site.switchOn},
		"CHOOSE": {"n|b", func(_ site, args []operand) operand {
			if at := args[0].Number; at >= 1 && at < float64(len(args)) {
				return args[int(at)]
			}
			return one(wrongValue)
		}},
	}
}

func connective(holds func(yes, all int) bool) function {
	return function{"|r", func(s site, args []operand) operand {
		var conditions []Value
		for _, arg := range args {
			s.each(arg, func(v Value, _ Address) {
				if arg.isValue() || v.Kind != Text && v.Kind != Blank {
					conditions = append(conditions, asBool(v))
				}
			})
		}
		if failure, failed := firstFailure(conditions...); failed {
			return one(failure)
		}
		all := len(conditions)
		if all == 0 {
			return one(wrongValue)
		}
		return one(truth(holds(len(slices.DeleteFunc(conditions, func(v Value) bool { return v.Number == 0 })), all)))
	}}
}

func firstTrue(_ site, args []operand) operand {
	for pair := range slices.Chunk(args, 2) {
		if condition := asBool(pair[0].Value); condition.failed() {
			return one(condition)
		} else if condition.Number != 0 {
			return pair[1]
		}
	}
	return one(notFound)
}

func (s site) switchOn(args []operand) operand {
	if args[0].failed() {
		return args[0]
	}
	for pair := range slices.Chunk(args[1:], 2) {
		if len(pair) == 1 {
			return pair[0]
		}
		if same := s.operate("=", args[0].Value, s.scalar(pair[0])); same.failed() {
			return one(same)
		} else if same.Number != 0 {
			return pair[1]
		}
	}
	return one(notFound)
}
