package app_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"slices"
	"strings"
	"testing"

	"alcove/internal/agent/transcript"
	"alcove/internal/llm/llmtest"
)

func greyPNG(width int) string {
	var file bytes.Buffer
	_ = png.Encode(&file, image.NewGray(image.Rect(0, 0, width, 8)))
	return file.String()
}

func TestAPictureThatWasReadIsKeptWithItsConversation(t *testing.T) {
	w := newWorld(t, files{"a.png": greyPNG(8)}, read("a.png"), finished, finished)
	w.open("ask").say("What does it show?")(transcript.Done)
	c := w.open("ask")
	c.say("And its colour?")(transcript.Done)
	entries := c.entries()
	var stored struct{ Base64 string }
	c.do("conversation.image", object{"id": entries[slices.IndexFunc(entries, func(one transcript.Entry) bool { return one.Picture != nil })].Picture.ID}, &stored)
	if data, _ := base64.StdEncoding.DecodeString(stored.Base64); !bytes.HasPrefix(data, []byte("\x89PNG")) || w.storedImages() != 1 {
		t.Fatalf("%d images are stored, and this one is %q", w.storedImages(), data)
	}
	wantText(t, w.model.Requests()[2].Body, "data:image/png;base64,"+stored.Base64)
}

func TestATurnGoesOnWithoutAPictureThatTheServerRefuses(t *testing.T) {
	w := newWorld(t, files{"a.png": greyPNG(8)}, read("a.png"), llmtest.Status(400, "Unexpected role 'user' after role 'tool'"), read("a.png"), finished)
	w.open("ask").say("What does it show?")(transcript.Done)
	wantText(t, w.model.Requests()[3].Body, "!base64", "no longer shown", "OCR needs")
}

func TestOnlyTheLatestPicturesAreSent(t *testing.T) {
	pictures, steps := files{}, []llmtest.Step{}
	for i := range 13 {
		pictures[fmt.Sprint(i, ".png")], steps = greyPNG(i+1), append(steps, read(fmt.Sprint(i, ".png")))
	}
	c := windowed(t, 200_000, pictures, append(steps, finished)...)
	c.say("Look at each")(transcript.Done)
	for request, want := range map[int]int{12: 12, 13: 7} {
		if got := strings.Count(c.model.Requests()[request].Body, "data:image/png"); got != want {
			t.Errorf("request %d has %d pictures, want %d", request, got, want)
		}
	}
}
