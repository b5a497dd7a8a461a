package cite

import (
	"testing"

	"alcove/internal/document/documentapi"
)

func TestFind(t *testing.T) {
	for _, c := range []struct {
		text, quote string
		want        bool
	}{
		{"Notice is 45 days.", "notice is 45 days,", true},
		{"Notice is 45 days.", "5 days", false},
		{"Notice is 45 days.", "Notice is 4", false},
		{"Notice is 45 days.", "Notice is 54 days", false},
		{"Notice is 4.5 days.", "5 days", false},
		{"Notice is twenty-five days.", "five days", false},
		{"Notice is 30–45 days.", "45 days", false},
		{"Notice is 30-45 days.", "Notice is 30", false},
		{"Rent is 1 500 EUR.", "500 EUR", false},
		{"Rent is 1 500 EUR.", "Rent is 1", false},
		{"Rent is 1'500 CHF.", "500 CHF", false},
		{"In 2024 500 crates came.", "500 crates came", true},
		{"The balance is -500 EUR.", "500 EUR", false},
		{"The area is 10² m.", "The area is 10", false},
		{"通知期限为45天。", "5天", false},
		{"通知期限为四十五天。", "五天", false},
		{"通知期限为45天。", "期限为45天", true},
		{"承租人不得转租房屋。", "转租房屋", false},
		{"45 days, or 5 days abroad", "5 days", true},
		{"The fee is non-refundable here.", "refundable here", false},
		{"The tenant can't sublet.", "The tenant can", false},
		{"Il loue l'immeuble entier.", "immeuble entier", true},
		{"The tenant may not sublet the flat.", "The tenant may sublet the flat", false},
		{"The tenant may not sublet the flat.", "The tenant may … sublet the flat", false},
		{"The tenant shall not, in any case, sublet the flat.", "The tenant shall [...] sublet the flat", false},
		{"No pets are allowed.", "pets are allowed", false},
		{"We shall not be liable for damage.", "liable for damage", false},
		{"Der Vermieter haftet nicht.", "Der Vermieter haftet", false},
		{"Pay the rent not later than May.", "Pay the rent", true},
		{"Rent is due monthly and is not refundable. Notice is 30 days.", "Rent is due monthly... Notice is 30 days", true},
		{"Rent is due monthly. Notice is 30 days.", "Notice is 30 days … Rent is due", false},
		{"The rent is 900. The deposit is 500.", "The rent is … 500", false},
		{"Wait... then sign.", "Wait... then sign", true},
		{"The ﬁnal pay-\nment is due\n[Page 2 of 2]\nin May.", "…[t]he **final** payment is due in May.", true},
		{"Pay ~~500~~ 300 now", "Pay 500", false},
		{"Pay ~~500~~ 300 now", "Pay 300 now", true},
		{"The fee is ~~500~~300 euros.", "The fee is ~~500~~300 euros.", true},
		{"The fee is ~~500~~300 euros.", "The fee is 500 ~~300~~ euros.", false},
		{"The fee is ~~500~~300 euros.", "The fee is ~~500 300~~ euros.", false},
		{"The fee is ~~500~~300 euros.", "~~The~~ fee is 500", false},
		{"The fee is ~~500~~300 euros.", "The fee is [^never] 300 euros.", false},
		{"You shall not sublet.", "You shall ~~not~~ sublet.", false},
		{"~~The buyer pays on the~~\n~~day of signing.~~", "~~The buyer pays on the day of signing.~~", true},
		{"~~The buyer pays a sum on the day of signing.~~", "~~The buyer pays … the day of signing~~", true},
		{"~~The buyer pays on the~~\n~~day of signing.~~", "day of signing", false},
		{"The fee[^1] is 300 euros.", "The fee[^1] is 300 euros", true},
		{"The fee is 300 euros.", "The fee is 300 euros[^1]", true},
		{"The fee is 300 euros.", "The fee is [^1]300 euros", false},
		{"The fee is 300 euros.", "The fee is](never) 300 euros", false},
		{"The fee is 300 euros.", "[Page never] The fee is 300 euros", false},
		{"See [the terms](https://a.test) first.", "See [the terms](https://a.test) first", true},
		{"anything", "…", false},
	} {
		if _, found := Find([]byte(c.text), c.quote); found != c.want {
			t.Errorf("%q in %q: %v", c.quote, c.text, found)
		}
	}
}

func TestLocate(t *testing.T) {
	source := paged("😀 rent here\nrent is\n", "due now\nthe rent, the rent\n")
	for name, c := range map[string]struct {
		place Place
		want  []Mark
		found bool
	}{
		"columns in UTF-16": {Place{Passage: "rent"}, []Mark{{Place{Line: 2, Page: 1, Passage: "rent"}, 4, 2, 8, 0}}, true},
		"nearest the line":  {Place{Line: 3, Passage: "RENT"}, []Mark{{Place{Line: 3, Page: 1, Passage: "rent"}, 1, 3, 5, 1}}, true},
		"part of a word":    {Place{Page: 2, Passage: "ren"}, []Mark{{Place{Line: 6, Page: 2, Passage: "ren"}, 5, 6, 8, 0}}, true},
		"across pages": {Place{Passage: "rent is due"}, []Mark{
			{Place{Line: 3, Page: 1, Passage: "rent is"}, 1, 3, 8, 0}, {Place{Line: 5, Page: 2, Passage: "due"}, 1, 5, 4, 0},
		}, true},
		"a line":         {Place{Line: 5, Passage: "gone"}, []Mark{{Place{Line: 5, Page: 2, Passage: "due now"}, 1, 5, 8, 0}}, false},
		"a page":         {Place{Page: 2}, []Mark{{Place{Line: 4, Page: 2}, 1, 4, 1, 0}}, false},
		"beyond the end": {Place{Line: 99}, nil, false},
	} {
		marks, found := source.Locate(c.place)
		if found != c.found || len(marks) != len(c.want) {
			t.Errorf("%s: got %+v, %v", name, marks, found)
			continue
		}
		for i, mark := range marks {
			if mark != c.want[i] {
				t.Errorf("%s: got %+v", name, mark)
			}
		}
	}
	if marks, _ := (&Source{Text: documentapi.Text{}}).Locate(Place{Line: 1, Page: 1, Passage: "a"}); len(marks) > 0 {
		t.Errorf("an empty text has %v", marks)
	}
}
