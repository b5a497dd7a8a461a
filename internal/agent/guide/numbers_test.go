package guide

import "testing"

func TestChangedByKeepsTheUnitAndTheMark(t *testing.T) {
	for given, want := range map[[2]string]string{
		{"$12.50", "5"}: "$17.50", {"12,50 €", "5"}: "17,50 €", {"15%", "5%"}: "20%", {"200", "10%"}: "220", {"", "4"}: "4", {"-3", "1.5"}: "-1.50",
		{"-0.125", "1"}: "", {"10", "0.125"}: "", {"1,200.50", "1"}: "", {"10", "-5"}: "", {"open", "1"}: "",
	} {
		if got, known := changedBy(given[0], given[1], false); got != want || known != (want != "") {
			t.Errorf("%q gives %q, want %q", given, got, want)
		}
	}
}
