package search_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"alcove/internal/index/search"
	"alcove/internal/workspace/text/charset"
)

func encoded(t *testing.T, label, text string) string {
	t.Helper()
	encoding, _, err := charset.Lookup(label)
	check(t, err)
	raw, err := encoding.NewEncoder().String(text)
	check(t, err)
	return raw
}

func TestWordsAreFoundInOtherForms(t *testing.T) {
	for _, one := range []struct{ name, content, query, want string }{
		{"a.txt", "x\nwith sixty\r\n  days of\nsixty days\n", "sixty days", "2:with sixty days of 4:sixty days"},
		{"a.txt", "on termi-\nnation\n", "termination", "1:on termi- nation"},
		{"a.txt", "the cafe\u0301\n", "CAFÉ", ""},
		{"a.txt", "the Cafe\u0301\n", "café", "1:the Cafe\u0301"},
		{"a.txt", "the café\n", "cafe\u0301", "1:the café"},
		{"a.txt", "the oﬃce\n", "office", "1:the oﬃce"},
		{"a.txt", "契約を\n解除\n", "を解除", "1:契約を 解除"},
		{"a.txt", "Срок\u00a0оплаты\n", "срок оплаты", "1:Срок\u00a0оплаты"},
		{"a.txt", encoded(t, "windows-1252", "the tenant’s share\n"), "tenant's share", "1:the tenant’s share"},
		{"a.txt", encoded(t, "windows-1251", "Срок оплаты\n"), "срок", "1:Срок оплаты(windows-1251)"},
		{"a.txt", encoded(t, "shift_jis", "契約を解除\n"), "解除", "1:契約を解除(shift_jis)"},
		{"a.txt", encoded(t, "windows-1250", "w Łodzi\n"), "łodzi", "1:w Łodzi(windows-1250)"},
		{"a.md", "is **six**ty days\n", "sixty days", "1:is **six**ty days"},
		{"a.html", "<p\nid=a>is <b>six</b>ty&nbsp;days</p>\n", "sixty days", "2:is sixty\u00a0days "},
		{"a.html", "<p>caf&eacute;<script>x</script>\n", "café", "1:café "},
		{"a.html", "<p>is <b>six</b>ty\n<i>sixty</i>\n", "sixty", "1:is sixty 2:<i>sixty</i>"},
		{"a.html", "<p>" + strings.Repeat("a", 150_000) + strings.Repeat("<b></b>", 20_000) + "\nhel<b></b>lo\n", "hello", "2:hello"},
		{"a.js", "f('x')\nf(\"x\")\n", `f("x")`, `2:f("x")`},
		{"a.js", "a - b\na-b\n", "a-b", "2:a-b"},
		{"a.js", "a  = b\n", "a = b", ""},
	} {
		found, err := project(t, map[string]string{one.name: one.content}, nil).Find(t.Context(), search.Query{Text: one.query})
		check(t, err)
		var got []string
		for _, match := range found.Matches {
			got = append(got, strings.TrimSuffix(fmt.Sprintf("%d:%s(%s)", match.Line, match.Text, match.Place.Label), "()"))
		}
		equal(t, one.query+" in "+one.content, strings.Join(got, " "), one.want)
	}
}

func TestTheIndexHidesNoPhrase(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		words := rapid.SliceOfN(rapid.SampledFrom([]string{"notice", "résumé", "final", "of", "срок", "2024", "日本"}), 1, 4).Draw(r, "words")
		// The phrase lies about where the first block of lines ends.
		fillers := rapid.IntRange(1015, 1025).Draw(r, "fillers")
		content := strings.Repeat("=======\n", fillers)
		for i, word := range words {
			if i > 0 {
				content += rapid.SampledFrom([]string{" ", "\n", "\u00a0", "\r\n        "}).Draw(r, "gap")
			}
			content += rapid.SampledFrom([]string{
				word, strings.ToUpper(word), norm.NFD.String(word), strings.Replace(word, "fi", "ﬁ", 1),
				strings.Replace(word, "ti", "-\nti", 1), strings.Replace(word, "ро", "р\u00adо", 1),
			}).Draw(r, "form")
		}
		name := rapid.SampledFrom([]string{"a.txt", "a.md", "a.html"}).Draw(r, "name")
		found, err := project(t, map[string]string{name: content + "\n"}, nil).Find(t.Context(), search.Query{Text: strings.Join(words, " ")})
		if err != nil || found.Total == 0 || found.Matches[0].Line != fillers+1 {
			r.Fatalf("got %v: %v", found.Matches, err)
		}
	})
}
