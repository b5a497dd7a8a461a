package passage

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"alcove/internal/document/documentapi"
)

func TestSplitHoldsEveryLineOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOf(rapid.StringMatching(`[a.# ]{0,30}\n`)).Draw(t, "lines")
		page := rapid.IntRange(1, len(lines)+1).Draw(t, "page")
		text := documentapi.Text{Lines: []byte(strings.Join(lines, "")), Places: []documentapi.Place{{Line: page, Page: 2}}}
		next := 1
		for _, one := range Split(text, 40) {
			if one.First != next || string(text.Lines[one.Start:one.End]) != strings.Join(lines[one.First-1:one.Last], "") ||
				text.PlaceOf(one.First) != text.PlaceOf(one.Last) {
				t.Fatalf("after line %d comes %+v", next-1, one)
			}
			next = one.Last + 1
		}
		if next != len(lines)+1 {
			t.Fatalf("the passages end before line %d", next)
		}
	})
}

func TestRankPutsTheAnswerFirst(t *testing.T) {
	lines := []string{
		"What the tenant pays is the rent, and the tenant pays it monthly.",
		"This agreement renews automatically unless the tenant objects.",
		"Die Kündigungen sind schriftlich einzureichen.",
		"Les re\u0301siliations se font par courrier.",
		"Арендатор оплачивает договоры.",
		"この契約は自動的に更新されます。",
		"The ﬁnal indemni\u00adfication is capped.",
	}
	text := documentapi.Text{Lines: []byte(strings.Join(lines, "\n") + "\n")}
	for question, want := range map[string]int{
		"What is the tenant's automatic renewal?": 2, "Kündigung": 3, "resiliation": 4, "договор": 5, "更新はいつ": 6, "約": 6,
		"finals": 7, "indemnification": 7, "what": 1, "zebra": 0, "?": 0,
	} {
		got := 0
		if ranked := Rank(text, question, 1); len(ranked) > 0 {
			got = ranked[0].First
		}
		if got != want {
			t.Errorf("%q: line %d comes first, want %d", question, got, want)
		}
	}
	if ranked := Rank(documentapi.Text{Lines: []byte("on termi-\nnation\n")}, "terminate", Size); len(ranked) != 1 {
		t.Errorf("a broken word gives %v", ranked)
	}
}

func TestTitleTellsLikePassagesApart(t *testing.T) {
	text, ranking := documentapi.Text{Lines: []byte("The notice is sixty days.\n")}, NewRanking("notice for Birch")
	for number, title := range []string{"acme.pdf", "birch_lease.pdf", "cedar.pdf"} {
		ranking.Add(number, title, text.Lines, Split(text, Size))
	}
	if best := ranking.Best(); len(best) != 3 || best[0].Text != 1 {
		t.Errorf("got %+v", best)
	}
}
