package cell

import "strings"

// Format is what a number format says about a value's meaning. The zero value is General.
//
// Go keeps a struct of up to four fields in registers. On wasm, copying a larger one for each cell slows reading by a fifth.
type Format struct {
	timeParts
	width    int // whole numbers are padded with zeros to this many digits
	decimals int // how many are always shown
	code     Code
}

type timeParts struct{ date, clock, seconds, elapsed bool }

// ParseFormat reads a number format. A code wins over the built-in meaning of the id; pass "" if there is none.
func ParseFormat(id int, code string) Format {
	if code == "" {
		return Format{timeParts: builtIn(id)}.ShownAs(builtInCodes[id])
	}
	symbols, elapsed := symbolsOf(strings.ToLower(code))
	has := func(letters string) bool { return strings.ContainsAny(symbols, letters) }
	f := Format{timeParts: timeParts{elapsed: elapsed, seconds: has("s"), clock: has("hs")}}
	f.date = has("yd") || has("m") && !f.clock && !elapsed
	if !elapsed && strings.ContainsAny(withoutSplitSeconds.Replace(symbols), "0#?") {
		// Digits beside letters, as in 0.0 m, are a unit that its writer did not quote.
		f = Format{}
	}
	if !f.isTime() && !has(".,%/e") {
		f.width = strings.Count(symbols, "0")
	}
	if decimals, fixed := strings.CutPrefix(symbols, "0."); fixed && strings.Trim(decimals, "0") == "" {
		f.decimals = len(decimals)
	}
	return f.ShownAs(code)
}

// ShownAs gives a format that spells values as f does, and has them shown by another code.
func (f Format) ShownAs(code string) Format {
	f.code = CodeOf(code)
	return f
}

func (f Format) isTime() bool { return f.date || f.clock || f.elapsed }

// builtIn includes the ids that East Asian and Thai editions of Excel use.
func builtIn(id int) timeParts {
	switch id {
	case 14, 15, 16, 17, 27, 28, 29, 30, 31, 34, 35, 36, 50, 51, 52, 53, 54, 55, 56, 57, 58, 71, 72, 73, 74, 81:
		return timeParts{date: true}
	case 18, 20, 32, 75:
		return timeParts{clock: true}
	case 19, 21, 33, 45, 47, 76, 78, 80:
		return timeParts{clock: true, seconds: true}
	case 22, 77:
		return timeParts{date: true, clock: true}
	case 46, 79:
		return timeParts{clock: true, seconds: true, elapsed: true}
	}
	return timeParts{}
}

var withoutSplitSeconds = strings.NewReplacer("s.000", "", "s.00", "", "s.0", "", "s,000", "", "s,00", "", "s,0", "")

var formatWords = strings.NewReplacer("general", "#", "am/pm", "h", "a/p", "h")

// symbolsOf gives a code's first section without its literals, colours, conditions and locale.
func symbolsOf(code string) (symbols string, elapsed bool) {
	var kept strings.Builder
	for code != "" && code[0] != ';' {
		first := code[0]
		code = code[1:]
		switch first {
		case '"':
			_, code, _ = strings.Cut(code, `"`)
		case '\\', '_', '*':
			code = code[min(1, len(code)):]
		case '[':
			var inside string
			inside, code, _ = strings.Cut(code, "]")
			if inside != "" && strings.Trim(inside, "hms") == "" {
				elapsed = true
				kept.WriteString(inside)
			}
		default:
			kept.WriteByte(first)
		}
	}
	return formatWords.Replace(kept.String()), elapsed
}
