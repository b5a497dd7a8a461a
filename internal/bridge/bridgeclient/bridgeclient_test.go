package bridgeclient_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"alcove/internal/bridge/bridgeclient"
	"alcove/internal/privacy/egress"
	"alcove/internal/privacy/mask"
)

func TestParseCode(t *testing.T) {
	for pasted, want := range map[string]string{
		"ws://127.0.0.1:8765/#TOKEN":                         "127.0.0.1:8765 TOKEN",
		" \"ws://localhost:1#a-b_c\".\r\n":                   "localhost:1 a-b_c",
		"Paste the ws:// line:\n\n ws://[::1]:9/#TOKEN\nMCP": "[::1]:9 TOKEN",
		"ws://127.0.0.1.other.test:8765/#TOKEN":              "another machine",
		"ws://127.0.0.1:1@other.test/#TOKEN":                 "not a pairing code",
		"ws://127.0.0.1:8765/":                               "not a pairing code",
		"":                                                   "not a pairing code",
	} {
		host, token, err := bridgeclient.ParseCode(pasted)
		if got := fmt.Sprint(host, " ", token, " ", err); !strings.Contains(got, want) {
			t.Errorf("%q gives %s, want %s", pasted, got, want)
		}
	}
}

func FuzzParseCode(f *testing.F) {
	f.Add("see ws://127.0.0.1:8765/#TOKEN")
	f.Fuzz(func(t *testing.T, pasted string) {
		if host, token, err := bridgeclient.ParseCode(pasted); err == nil && (token == "" || !egress.IsLoopback("http://"+host)) {
			t.Errorf("%q gives %q and %q", pasted, host, token)
		}
	})
}

func printed(masks *mask.Set, room int, pieces ...string) (shown, coloured, plain string) {
	output := bridgeclient.NewOutput(masks, func(text string) { shown += text })
	for _, piece := range pieces {
		output.Add(piece)
	}
	coloured, plain = output.End(room)
	return shown, coloured, plain
}

func TestTheModelGetsPlainLines(t *testing.T) {
	const raw = "\x1b]0;títle\a\x1b[31mred\x1b[0m\r\n10%\r\x1b[K99%\x1b[1Gdone\n\x1b(B\x1b[?25lend\b"
	shown, coloured, plain := printed(nil, 100, strings.Split(raw, "")...)
	if plain != "red\ndone\nend" || shown != coloured || coloured != "\x1b[31mred\x1b[0m\r\n10%\r\x1b[K99%\rdone\nend" {
		t.Errorf("shown %q, kept %q, plain %q", shown, coloured, plain)
	}
}

func TestWholeLinesAndOverwrittenOnesMix(t *testing.T) {
	if _, _, plain := printed(nil, 100, "a", "b\nc\n10%", "\r", "done\nd", "\ne"); plain != "ab\nc\ndone\nd\ne" {
		t.Errorf("got %q", plain)
	}
}

func TestLongOutputKeepsItsEnds(t *testing.T) {
	shown, coloured, plain := printed(nil, 500, "first\n", strings.Repeat("é line\n", 100_000), "last\n")
	for text, room := range map[string]int{shown: 2 * bridgeclient.Kept, coloured: bridgeclient.Kept, plain: 500} {
		if len(text) > room || !utf8.ValidString(text) || !strings.HasPrefix(text, "first\n") ||
			!strings.HasSuffix(text, "\nlast\n") || !strings.Contains(text, " bytes left out]") {
			t.Errorf("%d bytes for a room of %d: %.200q", len(text), room, text)
		}
	}
}

func TestAnEndedLineIsShownAtOnce(t *testing.T) {
	masks, shown := new(mask.Set), make(chan string, 1)
	masks.Add("KEY", "a-long-secret-value")
	bridgeclient.NewOutput(masks, func(text string) { shown <- text }).Add("started\na-long")
	if got := <-shown; got != "started\n" {
		t.Errorf("got %q", got)
	}
}

func TestNoCutOrColourHidesASecret(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		masks, secret := new(mask.Set), rapid.SampledFrom([]string{"ZQ12", "ZQ1ZQ2ZQ3é", "Z\nQ1\nZQ"}).Draw(t, "secret")
		masks.Add("KEY", secret)
		whole := strings.Join(rapid.SliceOf(rapid.SampledFrom([]string{secret, "\n", "é", " text "})).Draw(t, "words"), "")
		pieces := []string{""}
		for _, letter := range whole {
			last := len(pieces) - 1
			pieces[last] += string(letter)
			switch rapid.IntRange(0, 4).Draw(t, "after") {
			case 0:
				pieces = append(pieces, "")
			case 1:
				pieces[last] += "\x1b[1;3"
				pieces = append(pieces, "1m")
			}
		}
		shown, coloured, plain := printed(masks, bridgeclient.Kept, pieces...)
		if want := masks.Text(whole); plain != want || bridgeclient.Uncoloured(shown) != want || bridgeclient.Uncoloured(coloured) != want {
			t.Fatalf("shown %q, kept %q, plain %q; want %q", shown, coloured, plain, want)
		}
	})
}

func FuzzOutput(f *testing.F) {
	f.Add("a\x1b[31", "mb\x1b]8;;c\x1b\\\r")
	f.Fuzz(func(t *testing.T, first, second string) {
		_, _, inPieces := printed(nil, 200, first, second)
		if _, _, whole := printed(nil, 200, first+second); whole != inPieces || len(whole) > 200 || strings.ContainsAny(whole, "\x1b\r") {
			t.Errorf("%q in pieces, %q whole", inPieces, whole)
		}
	})
}
