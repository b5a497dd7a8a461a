package extract

import (
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"alcove/internal/document/documentapi"
	"alcove/internal/privacy/mask"
	"alcove/internal/sheet/cell"
)

func TestWrapLosesOnlySpaces(t *testing.T) {
	bare := strings.NewReplacer(" ", "", "\n", "")
	rapid.Check(t, func(t *rapid.T) {
		paragraphs := strings.Repeat(rapid.StringMatching(`[aé日😀 ]{1,9}`).Draw(t, "unit"), rapid.IntRange(0, 900).Draw(t, "count")) + "\nend\n"
		text := wrap(documentapi.Text{Lines: []byte(paragraphs), Places: []documentapi.Place{{Line: 1, Page: 1}, {Line: 2, Page: 2}}})
		wrapped, last := string(text.Lines), text.LineCount()
		if text.PlaceOf(last).Page != 2 || text.PlaceOf(last-1).Page != 1 {
			t.Fatalf("the places of %d lines are %v", last, text.Places)
		}
		for line := range strings.Lines(wrapped) {
			if len(line) > wrapWidth+1 || !utf8.ValidString(line) {
				t.Fatalf("a line is %q", line)
			}
		}
		if bare.Replace(wrapped) != bare.Replace(paragraphs) {
			t.Fatalf("got %q", wrapped)
		}
	})
}

func TestCellsKeepTheirNamesWhenARowIsWrapped(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sheet := documentapi.Place{Line: 1, Label: "attachment a.ods, " + documentapi.SheetLabel("S"), Sheet: "S", Row: 7, Column: 1}
		text := documentapi.Text{Places: []documentapi.Place{sheet}}
		for row := range 3 {
			for column := range rapid.IntRange(1, 30).Draw(t, "columns") {
				filler := strings.Repeat("word ", rapid.IntRange(0, 300).Draw(t, "words"))
				text.Lines = append(text.Lines, filler+"@"+cell.Name(6+row, column)+"\t"...)
			}
			text.Lines = append(text.Lines, '\n')
		}
		text = wrap(text)
		for i, line := range strings.Split(string(text.Lines), "\n") {
			for _, at := range cellMark.FindAllStringIndex(line, -1) {
				if got, want := text.Where(i+1, at[0]), "attachment a.ods, S!"+line[at[0]+1:at[1]]; got != want {
					t.Fatalf("%s is called %s", want, got)
				}
			}
		}
	})
}

var cellMark = regexp.MustCompile(`@\w+`)

func TestMasksSeeWhatWrapHasBroken(t *testing.T) {
	const secret = "Rr5tYu8iO3pAs"
	rapid.Check(t, func(t *rapid.T) {
		filler := func() string {
			return strings.Repeat(rapid.SampledFrom([]string{"word ", "日本", "~~gone~~ "}).Draw(t, "unit"), rapid.IntRange(0, 400).Draw(t, "count"))
		}
		token := "ey" + "JhbGciOiJIUzI1NiJ9.ey" + "J" + strings.Repeat(secret, rapid.IntRange(2, 600).Draw(t, "length")) + "." + secret + secret
		mark := rapid.SampledFrom([]string{"", "~~"}).Draw(t, "mark")
		plain := "first\n" + filler() + " Password: " + secret + "1 then " + filler() + "\n" +
			"| Site | Notes | Password |\n| a | " + filler() + " | " + secret + "2 |\n\n" + mark + "Use " + token + " now" + mark + "\n" + filler() + "end\n"
		text := wrap(documentapi.Text{Lines: []byte(plain)})
		if again := wrap(text); string(text.Rejoined()) != plain || !reflect.DeepEqual(again, text) {
			t.Fatalf("got %q, and then %q", text.Lines, again.Lines)
		}
		masks := new(mask.Set)
		masked := string(text.Masked(func(lines []byte) []byte { return masks.File("a.docx", lines, false) }))
		before, after := strings.Split(string(text.Lines), "\n"), strings.Split(masked, "\n")
		if len(before) != len(after) || strings.Contains(masked, secret[:6]) || strings.Contains(masked, secret[7:]) {
			t.Fatalf("got %q", masked)
		}
		for i, line := range after {
			if line != before[i] && !strings.Contains(line, mask.Marker) || strings.Count(before[i], "~~")%2 == 1 || len(before[i]) > wrapWidth {
				t.Fatalf("%q is masked as %q", before[i], line)
			}
		}
	})
}

func TestRecognisedPagesKeepEveryBreak(t *testing.T) {
	long := strings.Repeat("word ", 500) + "\n"
	text := wrap(documentapi.Text{Lines: []byte("one\ntwo\n" + long), Places: []documentapi.Place{{Line: 1, Page: 1}, {Line: 2, Page: 2}}})
	text = wrap(withPage(text, 1, []byte(long)))
	if got := string(text.Rejoined()); got != "one\n"+long+"two\n"+long {
		t.Errorf("got %q", got)
	}
	if parts := recognisedParts(text); len(parts) != 1 || string(parts[0]) != long {
		t.Errorf("got %q", parts)
	}
}
