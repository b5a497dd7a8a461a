package guide

import "testing"

func TestChangedByKeepsTheUnitAndTheMark(t *testing.T) {
	for _, one := range []struct {
		old, sign string
		by        float64
		want      string
	}{
		{"$12.50", "+", 5, "$17.50"}, {"12,50 €", "+", 5, "17,50 €"}, {"15%", "+", 5, "20%"}, {"200", "*", 1.1, "220"}, {"", "+", 4, "4"},
		{"-3", "+", 1.5, "-1.50"}, {"3", "-", 5, "-2"}, {"-0.125", "+", 1, ""}, {"10", "+", 0.125, ""}, {"1,200.50", "+", 1, ""}, {"open", "+", 1, ""},
	} {
		if got, known := changedBy(one.old, one.sign, one.by); got != one.want || known != (one.want != "") {
			t.Errorf("%v gives %q", one, got)
		}
	}
}
