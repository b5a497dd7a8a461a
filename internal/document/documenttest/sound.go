package documenttest

import (
	"archive/zip"
	"bytes"
	"context"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"alcove/internal/document/documentapi"
)

// Sound checks what holds for a reader whatever it is given: an error and no text, or whole lines with places among them.
func Sound(t *testing.T, read func(context.Context, []byte) (documentapi.Text, error), raw []byte) {
	t.Helper()
	text, err := read(t.Context(), raw)
	if len(text.Lines) > 0 && (err != nil || !bytes.HasSuffix(text.Lines, []byte("\n"))) || !utf8.Valid(text.Lines) || bytes.ContainsAny(text.Lines, "\x00\r") {
		t.Errorf("got %q, %v", text.Lines, err)
	}
	before, last := 0, text.LineCount()
	for _, place := range text.Places {
		if place.Line <= before || place.Line > last {
			t.Errorf("the places %v do not fit %q", text.Places, text.Lines)
		}
		before = place.Line
	}
}

// Stored is Zip without compression, which would take most of a fuzzer's time.
func Stored(files map[string]string) []byte { return pack(files, zip.Store) }

var markupPiece = regexp.MustCompile(`<(/?)([\w:]+)(?: [\w:-]+="[^<&"]*")* ?(/?)>|[^<>&]+`)

// Mend makes well-formed XML of a fuzzer's markup, nearly all of which would otherwise get no further than the scanner.
func Mend(markup string) string {
	var mended strings.Builder
	var open []string
	closeLast := func() {
		mended.WriteString("</" + open[len(open)-1] + ">")
		open = open[:len(open)-1]
	}
	for _, piece := range markupPiece.FindAllStringSubmatch(strings.ToValidUTF8(markup, ""), -1) {
		switch whole, closes, name, empty := piece[0], piece[1] != "", piece[2], piece[3] != ""; {
		case closes && len(open) > 0:
			closeLast()
		case closes:
		case name != "" && !empty:
			open = append(open, name)
			fallthrough
		default:
			mended.WriteString(whole)
		}
	}
	for len(open) > 0 {
		closeLast()
	}
	return mended.String()
}
