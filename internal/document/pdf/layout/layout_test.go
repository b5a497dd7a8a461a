package layout

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestWordsKeepTheirColumns(t *testing.T) {
	word := func(text string, x, y float64) Word { return Word{text, Rect{x, y, x + 5*float64(len(text)), y + 11}} }
	var page Page
	for _, w := range []Word{
		word("Item", 0, 0), word("Debit", 100, 0), word("Credit", 200, 0),
		word("May", 0, 14), word("rent", 18, 14), word("500", 100, 14), word("Wage", 0, 28), word("900", 200, 28), word("שלום", 0, 200),
	} {
		page.Glyphs = w.AppendGlyphs(page.Glyphs)
	}
	got := page.Text()
	if want := "| Item | Debit | Credit |\n| --- | --- | --- |\n| May rent | 500 |  |\n| Wage |  | 900 |\n\nשלום\n"; string(got) != want {
		t.Errorf("got %q", got)
	}
}

// scatter makes a page of words and rules, from five bytes each. Places are coarse, so that they often line up.
func scatter(data []byte) (page Page) {
	words := []string{"1.", "12.50", "rent", "the tenant shall pay it", "Name:", "אב 12", "日本語", "|", "e´", "a-", "\u05b0ב"}
	for b := range slices.Chunk(data[:len(data)/5*5], 5) {
		x, y, size := float64(b[0]%32)*14, float64(b[1]%64)*6, []float64{10, 10, 10, 6, 30}[b[2]%5]
		if b[3] > 230 {
			page.Rules = append(page.Rules, Rect{x, y, x + float64(b[4]%2)*200, y + float64(1-b[4]%2)*200})
			continue
		}
		angle := []float64{math.Pi / 2, 0.02, 1, 0}[min(b[4]%32, 3)]
		for i, letter := range []rune(words[int(b[3])%len(words)]) {
			if along := float64(i) * size / 2; letter != ' ' {
				page.Glyphs = append(page.Glyphs, Glyph{
					Rune: letter, X: x + along*math.Cos(angle), Y: y + along*math.Sin(angle), Advance: size / 2, Size: size, Angle: angle,
				})
			}
		}
	}
	return page
}

// FuzzEveryGlyphIsWrittenOnce allows a glyph to be missing only if it is an accent, or its twin is printed beside it.
func FuzzEveryGlyphIsWrittenOnce(f *testing.F) {
	random := rand.New(rand.NewPCG(1, 2))
	for size := range 100 {
		data := make([]byte, 10*size)
		for i := range data {
			data[i] = byte(random.Uint32())
		}
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		page := scatter(data)
		text, sources := page.Trace()
		written := make([]bool, len(page.Glyphs))
		for _, source := range sources {
			if written[source.Glyph] {
				t.Fatalf("glyph %d is twice in %q", source.Glyph, text)
			}
			written[source.Glyph] = true
		}
		for i, g := range page.Glyphs {
			if !written[i] && g.Rune != '´' && !slices.ContainsFunc(sources, func(s Source) bool {
				twin := page.Glyphs[s.Glyph]
				return twin.Rune == g.Rune && math.Hypot(twin.X-g.X, twin.Y-g.Y) < 2*max(g.Size, twin.Size)
			}) && !strings.ContainsRune("e\u05b0", g.Rune) {
				t.Fatalf("%+v is not in %q", g, text)
			}
		}
		if plain := page.Text(); !bytes.Equal(plain, text) || !utf8.Valid(text) || len(text) > 0 && text[len(text)-1] != '\n' {
			t.Fatalf("the text is %q, and with its sources %q", plain, text)
		}
	})
}
