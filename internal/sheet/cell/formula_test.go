package cell

import "testing"

func TestAFormulaIsCopiedAsInExcel(t *testing.T) {
	for text, want := range map[string]string{
		"A1+$A1+A$1+$A$1":                     "B3+$A3+B$1+$A$1",
		"SUM(A1:B2,C:$D,4:$5)*1E5/2.5":        "SUM(B3:C4,D:$D,6:$5)*1E5/2.5",
		`LOG10(A1)&"A1 ""B2"""`:               `LOG10(B3)&"A1 ""B2"""`,
		"'Q1 ''A1'!A1+Q1!A1+Jan:Mar!A1":       "'Q1 ''A1'!B3+Q1!B3+Jan:Mar!B3",
		"Sales[[#This Row],[Q1]]+[1]S!A1+Tax": "Sales[[#This Row],[Q1]]+[1]S!B3+Tax",
		"A1:INDEX(A:A,3)+ZZZ1+Größe1+_A1":     "B3:INDEX(B:B,3)+ZZZ1+Größe1+_A1",
	} {
		if got := ShiftFormula(text, 2, 1); got != want {
			t.Errorf("%s became %s, want %s", text, got, want)
		}
	}
}
