package documenttest

import (
	"bytes"
	"context"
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
