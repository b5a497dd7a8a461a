package phrase

import (
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"
)

// In each text, ⟦ and ⟧ mark the span that must be found. A text without them has no match.
func TestFind(t *testing.T) {
	plain, blind, markup, whole := Options{}, Options{IgnoreCase: true}, Options{Markup: true}, Options{Whole: true}
	for _, one := range []struct {
		text, phrase string
		options      Options
	}{
		{"the ⟦cafe\u0301⟧ opens", "café", plain},
		{"the ⟦CAFÉ⟧ opens", "cafe\u0301", blind},
		{"the cafe\u0301 opens", "cafe", plain},
		{"⟦e\u0323\u0302⟧", "e\u0302\u0323", plain},
		{"⟦\u1112\u1161\u11ab⟧", "한", plain},
		{"Sixty", "sixty", plain},
		{"the ⟦tenant’s 30\u00a0percent⟧", "tenant's  30 percent", plain},
		{"a ⟦„fine“⟧ day", `"fine"`, plain},
		{"with ⟦sixty \r\n  days⟧ of", "sixty days", plain},
		{"> with ⟦sixty\n> days⟧ of", "sixty days", plain},
		{"sixtydays", "sixty days", plain},
		{"sixty days", "sixtydays", plain},
		{"on ⟦termi-\nnation⟧", "termination", plain},
		{"on ⟦termination⟧", "termi-\nnation", plain},
		{"a ⟦well-\nknown⟧ fact", "well-known", plain},
		{"on ⟦termi\u00adnation⟧", "termination", plain},
		{"re-sign", "resign", plain},
		{"10-\n20", "1020", plain},
		{"⟦10 – 20⟧", "10-20", plain},
		{"owes 5, then ⟦−5⟧", "-5", plain},
		{"owes -5", "owes 5", markup},
		{"| owes | -5 |", "owes 5", markup},
		{"the ⟦ﬁnal oﬀer⟧", "final offer", plain},
		{"10²", "102", plain},
		{"⟦50 µg⟧", "50 μg", plain},
		{"⟦契約を\n解除⟧する", "契約を解除", whole},
		{"⟦ΟΔΟΣ⟧", "οδος", blind},
		{"is **⟦six**ty days⟧", "sixty days", markup},
		{"six**ty", "sixty", plain},
		{"| ⟦Rent |\n| --- |\n| 500⟧ |", "Rent 500", markup},
		{"⟦Rent 500⟧", "| Rent | 500 |", markup},
		{"~~500~~300", "500300", markup},
		{"⟦120.50[?] EUR⟧", "120.50 EUR", markup},
		{"2*3", "23", markup},
		{"⟦21^st May⟧", "21st May", markup},
		{"⟦40 m^2⟧", "40 m2", markup},
		{"10^2", "102", markup},
		{"⟦C₆H₁₂O₆⟧", "C6H12O6", markup},
		{"1011₂", "10112", markup},
		{"⟦1011₂⟧", "1011₂", markup},
		{"snake_case", "snakecase", markup},
		{"⟦see [the terms](http://a.example/b)[^1] now⟧", "see the terms now", markup},
		{"⟦sixty\n\n[Page 2 of 9]\ndays⟧", "sixty days", markup},
		{"# ⟦Terms\n- pay⟧", "Terms pay", markup},
		{"1,500 or 500.25 or 5000 or ⟦500⟧.", "500", whole},
		{"unpaid", "paid", whole},
		{"a - b", " - ", markup},
	} {
		text := strings.NewReplacer("⟦", "", "⟧", "").Replace(one.text)
		got := text
		if start, end, found := Find([]byte(text), one.phrase, one.options); found {
			got = text[:start] + "⟦" + text[start:end] + "⟧" + text[end:]
		}
		if got != one.text {
			t.Errorf("%q with %+v: got %q, want %q", one.phrase, one.options, got, one.text)
		}
	}
}

func TestWordsAreFoundHoweverTheyAreSet(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.StringMatching(`[a-cé1ñệ한я.']{1,6}`), 1, 8).Draw(t, "words")
		text := "§"
		for _, word := range words {
			form := rapid.SampledFrom([]norm.Form{norm.NFC, norm.NFD}).Draw(t, "form")
			text += rapid.SampledFrom([]string{" ", "\n", "\u202f", " \r\n\t", " | ", "** "}).Draw(t, "gap") + form.String(word)
		}
		if _, end, found := Find([]byte(text), strings.Join(words, " "), Options{Markup: true}); !found || end != len(text) {
			t.Fatalf("in %q: found is %v, up to %d", text, found, end)
		}
	})
}

func TestAnIndexOfWordsMissesNoMatch(t *testing.T) {
	pieces := strings.Split("a,bc,é,e,\u0301,ﬁ,fi,日,本,ﾊﾟ,パ,1, ,\n,-,-\n,\u00ad,\u200b,**,[^1],’,.,\u1112,\u1161", ",")
	usual := strings.NewReplacer("-\n", "", "\u00ad", "", "\u200b", "", "**", "", "[^1]", "")
	rapid.Check(t, func(t *rapid.T) {
		parts := rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 12).Draw(t, "parts")
		text := []byte(strings.Join(parts, ""))
		phrase := norm.NFKC.String(usual.Replace(strings.Join(parts[rapid.IntRange(0, len(parts)-1).Draw(t, "from"):], "")))
		start, _, found := Find(text, phrase, Options{Markup: true})
		// Nobody asks for a phrase that starts in the middle of a letter.
		if !found || runeBefore(text, start) == '^' || !norm.NFC.PropertiesString(phrase).BoundaryBefore() {
			return
		}
		held := string(text) + "\n" + string(Respelled(nil, text, true))
		for _, word := range Words(phrase, true) {
			if !strings.Contains(held, word) {
				t.Fatalf("%q is found, but %q is not in %q", phrase, word, held)
			}
		}
	})
}

func FuzzFind(f *testing.F) {
	f.Add("a-\n[b](c) ﬁ e\u0301 \xff", "ab fi é")
	f.Fuzz(func(t *testing.T, text, phrase string) {
		Respelled(nil, []byte(text), true)
		for start, end := range New(phrase, Options{IgnoreCase: true, Markup: true}).All([]byte(text)) {
			if start < 0 || start >= end || end > len(text) {
				t.Fatalf("the span is %d to %d", start, end)
			}
		}
	})
}
