package look

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestTermsMatchAtTheStartOfWords(t *testing.T) {
	for content, want := range map[string]bool{"listenPort": true, "HTTP_PORT": true, "import ports": true, "import": false, "EXPORT": false, "the": false} {
		if got := TermsOf("the ports").Fit(content) > 0; got != want {
			t.Errorf("%q matches: %t", content, got)
		}
	}
}

func TestWordsMatchDespiteEndingsAccentsAndSlips(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"batteries", "Batterie"}: true, {"reciepts", "receipts"}: true, {"cardiologo", "cardiólogo"}: true, {"Bestellung", "Vorbestellungen"}: true,
		{"shop", "shopping"}: true, {"09", "9"}: true, {"list", "Lister"}: false, {"repairs", "Repaint"}: false, {"contact", "contract"}: false, {"109", "1090"}: false, {"internet", "interest"}: false,
	} {
		if got := TermsOf(pair[0]).Held(pair[1]) > 0; got != want {
			t.Errorf("%q matches: %t", pair, got)
		}
	}
}

func TestLanguage(t *testing.T) {
	for _, one := range [][3]string{
		{"make that 13h from now on", "French", "English"}, {"quítalo de las suscripciones porfa", "English", "Spanish"},
		{"ok", "German", "German"}, {"is dat de prijs die er in staat", "Dutch", "Dutch"},
	} {
		if got := Language(one[0], one[1]); got != one[2] {
			t.Errorf("%q is %s", one[0], got)
		}
	}
}

func TestNamed(t *testing.T) {
	paths := []string{"Makefile", "a.md", "data.md", "docs/a.md", "x/my notes.txt", "y/my notes.txt"}
	for text, want := range map[string]string{
		"fix A.md.": "a.md", "fix docs/a.md": "docs/a.md", "fix data.md": "data.md", "a.md.bak and a.mdx": "", "the makefile": "",
		"see (my notes.txt)": "x/my notes.txt,y/my notes.txt",
	} {
		if got := strings.Join(Named(text, paths), ","); got != want {
			t.Errorf("%q names %q, want %q", text, got, want)
		}
	}
}

func TestListFoldsFamiliesAndKeepsToItsRoom(t *testing.T) {
	var files []string
	for n := range 300 {
		files = append(files, fmt.Sprintf("photos/IMG_%03d.jpg", n), fmt.Sprintf("deep/%d/note.txt", n))
	}
	listing := List(files, []string{"deep/299/note.txt"}, 200)
	if len(listing.Text) > 230 || !slices.Contains(listing.Patterns, "photos/IMG_*.jpg") || !slices.Contains(listing.Files, "deep/299/note.txt") ||
		!slices.Contains(listing.Folders, "deep") || !strings.HasSuffix(listing.Text, "more folders") {
		t.Errorf("%+v", listing)
	}
}

func TestChooseShowsTheBestLineWithItsHeading(t *testing.T) {
	filler := strings.Repeat("other = 1\n", 200)
	lines := Lines("title\n" + filler + "[mail]\n" + filler + "port = 25\n[web]\n" + filler + "last\n")
	excerpt := Choose(lines, Focus{Terms: TermsOf("mail port"), Room: 100, End: true})
	for _, want := range []string{"title\n", "...\n", "[mail]\n", "port = 25\n", "\nlast"} {
		if !strings.Contains(excerpt.String(), want) {
			t.Errorf("want %q in %q", want, excerpt)
		}
	}
	if excerpt.Whole || excerpt.Best().Text != "port = 25" {
		t.Errorf("the best is %+v", excerpt.Best())
	}
}

func TestPiecesLieInTheirLines(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	valid := []string{"rent ", "is due. The ", "é", "。", "家賃", "😀", "  ", "\t", "\u00a0", "|", "# ", strings.Repeat("x", 150), "… [9 more bytes]"}
	for round := range 400 {
		alphabet := valid
		if round%2 == 1 {
			alphabet = append(slices.Clip(valid), "\xff", "\xe5\xae", "\x80")
		}
		lines := make([]string, random.IntN(4))
		for n := range lines {
			for range random.IntN(80) {
				lines[n] += alphabet[random.IntN(len(alphabet))]
			}
		}
		if excerpt := Choose(lines, Focus{Terms: TermsOf("rent"), Room: random.IntN(2000)}); !strings.Contains(excerpt.String(), excerpt.Best().Text) {
			t.Fatalf("round %d: the best piece is not shown", round)
		}
		rest := slices.Clone(lines)
		for _, piece := range slices.Backward(piecesOf(lines)) {
			line := rest[piece.Line]
			if piece.Text == "" || len(piece.Text) > longestPiece || piece.Start > len(line) || !strings.HasPrefix(line[piece.Start:], piece.Text) ||
				utf8.ValidString(lines[piece.Line]) && !utf8.ValidString(piece.Text) {
				t.Fatalf("round %d: %+v is not in %q", round, piece, line)
			}
			rest[piece.Line] = line[:piece.Start] + line[piece.Start+len(piece.Text):]
		}
		if left := strings.TrimSpace(strings.ToValidUTF8(strings.Join(rest, ""), "")); left != "" {
			t.Fatalf("round %d: %q is in no piece", round, left)
		}
	}
}
