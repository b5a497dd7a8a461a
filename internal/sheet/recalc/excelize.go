package recalc

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"alcove/internal/sheet/cell"
)

// delegated are the functions that excelize computes, by their parameters and the kind of their result. Nothing can
// interrupt it on wasm, so each does work in step with its arguments.
var delegated = map[string]string{
	"|n>n": `ABS ACOS ASIN ATAN COS DEGREES EFFECT EVEN EXP FV HOUR IPMT LN LOG LOG10 MINUTE MOD NOMINAL NPER ODD PI PMT POWER PPMT PV QUOTIENT
		RADIANS RATE SECOND SIGN SIN SLN SQRT SYD TAN TIME ATAN2 COSH SINH TANH PDURATION RRI STANDARDIZE
		NORMSDIST MROUND FACT COMBIN DDB`,
	"|n>c":   "ISEVEN ISODD",
	"nnn>d":  "DATE",
	"dn>n":   "DAY MONTH YEAR WEEKDAY ISOWEEKNUM",
	"dn>d":   "EDATE EOMONTH",
	"ddv>n":  "DAYS DATEDIF YEARFRAC",
	"ddr>n":  "NETWORKDAYS",
	"dnr>d":  "WORKDAY",
	"tnn>t":  "LEFT RIGHT MID LOWER UPPER PROPER CLEAN",
	"tttn>t": "SUBSTITUTE",
	"tnnt>t": "REPLACE",
	"ttn>n":  "LEN FIND CODE",
	"tt>c":   "EXACT",
	"n>t":    "CHAR",
	"rr>n":   "CORREL INTERCEPT RSQ SLOPE",
	"nrr>n":  "FORECAST",
	"|r>n":   "GEOMEAN MEDIAN PRODUCT STDEV STDEV.P STDEV.S STDEVP SUMSQ VAR VAR.P VAR.S VARP",
	"rn>n":   "LARGE SMALL PERCENTILE PERCENTILE.INC QUARTILE QUARTILE.INC",
	"nrn>n":  "RANK RANK.EQ",
}

func excelizeFunctions() map[string]function {
	all := map[string]function{}
	for types, names := range delegated {
		params, result, _ := strings.Cut(types, ">")
		for name := range strings.FieldsSeq(names) {
			all[name] = function{signature(params), func(s site, args []operand) operand {
				return one(s.delegate(name, signature(params), result[0], args))
			}}
		}
	}
	return all
}

const (
	scratchSheet = "Sheet1"
	// The work of a call and of each value that is handed over, in reads of a cell.
	callCost, valueCost = 150, 50
	// firstSureDay is 1900-03-01. Before it, Excel has a leap day that excelize lacks.
	firstSureDay, lastDay = 61, 2958465
)

// delegate puts each argument in a column of a scratch sheet, so that excelize has only the one call to read.
func (s site) delegate(name string, params signature, result byte, args []operand) (value Value) {
	defer func() {
		if recover() != nil {
			value, s.scratch = unknown, nil
		}
	}()
	if s.scratch == nil {
		s.scratch = excelize.NewFile()
	}
	if !s.isSafe(name, args) {
		return unknown
	}
	ranges := make([]string, len(args))
	for i, arg := range args {
		values := s.valuesFor(arg, params.at(i), strings.ContainsRune(string(params), aDate))
		if failure, failed := firstFailure(values...); failed {
			return failure
		}
		if s.spend(valueCost * len(values)); len(values) == 0 || s.spent() || s.put(i+1, values) != nil {
			return unknown
		}
		if ranges[i] = cell.Name(0, i+1); params.at(i) == anyRange {
			ranges[i] += ":" + cell.Name(len(values)-1, i+1)
		}
	}
	s.spend(callCost)
	if s.scratch.SetCellFormula(scratchSheet, "A1", name+"("+strings.Join(ranges, ",")+")") != nil {
		return unknown
	}
	spelled, err := s.scratch.CalcCellValue(scratchSheet, "A1", excelize.Options{RawCellValue: true})
	n, isNumber := plainNumber(spelled)
	switch {
	case err != nil && name == "FIND":
		return wrongValue
	case err != nil: // its errors are often not Excel's
	case result == aText:
		return text(spelled)
	case result == aCondition:
		return asBool(text(spelled))
	case isNumber && result == aNumber:
		return number(n)
	case isNumber && n >= firstSureDay+s.dayOffset() && n <= lastDay:
		return number(n - s.dayOffset())
	}
	return unknown
}

// isSafe turns away the calls that excelize is known to get wrong, or to take long over.
func (s site) isSafe(name string, args []operand) bool {
	switch name {
	case "CORREL", "INTERCEPT", "RSQ", "SLOPE", "FORECAST": // leaving out a blank would pair the wrong values
		_, _, paired := s.pairs(args[len(args)-2], args[len(args)-1])
		return paired
	case "CHAR": // the rest depends on the system
		return args[0].Number >= ' ' && args[0].Number <= '~' || args[0].Number == '\n'
	case "CODE":
		return args[0].Text != "" && args[0].Text[0] <= '~'
	case "FACT", "COMBIN":
		return args[0].Number <= 170
	case "SUBSTITUTE":
		return args[1].Text != "" && strings.Count(args[0].Text, args[1].Text)*len(args[2].Text) <= maxText
	case "FIND":
		return !hasWildcards(args[0].Value)
	case "DATE":
		return args[0].Number >= 1900
	case "NETWORKDAYS":
		s.spend(int(min(math.Abs(args[1].Number-args[0].Number), maxWork)))
	case "DDB":
		s.spend(int(min(math.Abs(args[3].Number), maxWork)))
	case "WORKDAY", "IPMT", "PPMT":
		s.spend(int(min(math.Abs(args[1].Number), maxWork)))
	}
	return true
}

// valuesFor gives an argument's numbers if it is a range, and counts dates from 1900.
func (s site) valuesFor(arg operand, param byte, rangeHasDates bool) (values []Value) {
	s.each(arg, func(v Value, _ Address) {
		if param == anyRange && arg.isValue() {
			v = s.asNumber(v)
		}
		if v.Kind == Number && (param == aDate || param == anyRange && rangeHasDates) {
			if v.Number = math.Floor(v.Number) + s.dayOffset(); v.Number < firstSureDay || v.Number > lastDay {
				v = unknown
			}
		}
		if param != anyRange || v.Kind == Number || v.failed() {
			values = append(values, v)
		}
	})
	return values
}

func (s site) put(column int, values []Value) (err error) {
	for row, v := range values {
		if name := cell.Name(row, column); v.Kind == Text {
			err = cmp.Or(err, s.scratch.SetCellStr(scratchSheet, name, v.Text))
		} else {
			err = cmp.Or(err, s.scratch.SetCellDefault(scratchSheet, name, strconv.FormatFloat(v.Number, 'f', -1, 64)))
		}
	}
	return err
}
