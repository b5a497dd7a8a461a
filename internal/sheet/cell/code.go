package cell

import (
	"strings"
	"sync"
)

// Code stands for a number format such as #,##0.00, so that a cell can carry it at no cost in size.
// It has a meaning only within one process. The zero value is General.
type Code uint32

// maxCode is Excel's own limit on the characters of a format, at four bytes for each.
const maxCode = 4 * 255

var codes = struct {
	sync.RWMutex
	texts []string
	known map[string]Code
}{texts: []string{""}, known: map[string]Code{}}

// CodeOf gives the same Code for the same text.
func CodeOf(text string) Code {
	if text == "" || text == "@" || len(text) > maxCode || strings.EqualFold(text, "General") {
		return 0
	}
	codes.Lock()
	defer codes.Unlock()
	code, known := codes.known[text]
	if !known {
		code, text = Code(len(codes.texts)), strings.Clone(text) //nolint:gosec // Memory ends long before.
		codes.texts, codes.known[text] = append(codes.texts, text), code
	}
	return code
}

// String gives the format's text, which is empty for General.
func (c Code) String() string {
	codes.RLock()
	defer codes.RUnlock()
	return codes.texts[c]
}

// builtInCodes leaves out the dates whose look depends on the reader's country, such as 14. They show as ISO dates.
// The currencies from 5 to 8 depend on it too, but a file that uses one gives its code.
var builtInCodes = map[int]string{
	1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?", 13: "# ??/??",
	5: `"$"#,##0;("$"#,##0)`, 6: `"$"#,##0;("$"#,##0)`, 7: `"$"#,##0.00;("$"#,##0.00)`, 8: `"$"#,##0.00;("$"#,##0.00)`,
	15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss", 22: "yyyy-mm-dd hh:mm",
	37: "#,##0;(#,##0)", 38: "#,##0;(#,##0)", 39: "#,##0.00;(#,##0.00)", 40: "#,##0.00;(#,##0.00)",
	41: `#,##0;(#,##0);"-"`, 42: `"$"* #,##0;"$"* (#,##0);"$"* "-"`, 43: `#,##0.00;(#,##0.00);"-"`, 44: `"$"* #,##0.00;"$"* (#,##0.00);"$"* "-"`,
	45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0", 48: "##0.0E+0",
}
