package extract

import (
	"strconv"
	"strings"
	"testing"

	"alcove/internal/document/documentapi"
)

// seenIn places each word where it stands in a fixed-width text. A confidence may follow it after a backslash.
func seenIn(rows ...string) (seen documentapi.Recognition) {
	for y, row := range rows {
		line, x := documentapi.RecognisedLine{Baseline: float64(50 + 14*y), Height: 10}, 0.0
		for word := range strings.SplitSeq(row, " ") {
			text, told, _ := strings.Cut(word, `\`)
			confidence, err := strconv.ParseFloat(told, 64)
			if err != nil {
				confidence = 95
			}
			width := 5 * float64(len([]rune(text)))
			if text != "" {
				line.Words = append(line.Words, documentapi.RecognisedWord{Text: text, Left: x, Right: x + width, Confidence: confidence})
			}
			x += width + 5
		}
		seen.Lines = append(seen.Lines, line)
	}
	return seen
}

func TestRecognisedWordsBecomeLines(t *testing.T) {
	for _, test := range []struct {
		name string
		rows []string
		want string
	}{
		{
			"an empty cell keeps its column",
			[]string{"Item      Debit     Credit", "Rent      500.00", `Wage                900.00\70`, "Food      120.18"},
			"| Item | Debit | Credit |\n| --- | --- | --- |\n| Rent | 500.00 |  |\n| Wage |  | 900.00[?] |\n| Food | 120.18 |  |\n",
		},
		{"a figure is doubted sooner than a word", []string{`Pay the sum\70 of 1,200\70 by Moy\30`}, "Pay the sum of 1,200[?] by Moy[?]\n"},
		{"guesses are not passed off as words", []string{"Signed by the tenant", `Jxhn\10 Q\5 Smth\20`, `~\5`, `17\20`}, "Signed by the tenant\n[illegible]\n\n17[?]\n"},
		{"Chinese has no spaces", []string{"合同 金额 500 元"}, "合同金额 500 元\n"},
		{"Hebrew keeps its order", []string{"שלום עולם"}, "שלום עולם\n"},
		{"a lone figure", []string{"42"}, "42\n"},
		{"a photo's texture", []string{`ML\2 Fv\29 we`, `Vhw\25 40\32 4`, `Seon\57 454\44`}, noWordsLine},
		{"nothing", nil, noWordsLine},
	} {
		if got := strings.TrimPrefix(string(linesOf(seenIn(test.rows...))), recognisedLine); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}
