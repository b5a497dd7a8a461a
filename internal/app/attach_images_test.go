package app_test

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"alcove/internal/agent/guide/guidetest"
	"alcove/internal/agent/transcript"
	"alcove/internal/llm/llmtest"
)

const attachedPNG = "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR and its pixels"

var attachedBase64 = base64.StdEncoding.EncodeToString([]byte(attachedPNG))

func (w *world) storedImages() (count int) {
	keys, err := w.store.Keys(w.t.Context(), "conversations/")
	w.must(err)
	return strings.Count(fmt.Sprint(keys), "/images/")
}

func TestAnImageIsKeptOnceWithItsConversation(t *testing.T) {
	w := newWorld(t, files{"a.png": attachedPNG, "huge.png": attachedPNG + strings.Repeat("\x00", 20<<20)}, finished, finished, finished)
	c := w.open("ask")
	c.attach("What is this?", "a.png", "huge.png")()
	c.attach("And again?", "a.png")()
	wantText(t, c.attachments(), "a.png image", "huge.png none The images of one message are limited to 20 MB")
	var export struct{ Text string }
	id := c.entries()[0].Conversation
	c.do("conversation.export", object{"id": id, "format": "json"}, &export)
	wantText(t, export.Text, "a.png", "!"+attachedBase64)
	if fill := transcript.LastFill(c.entries()); fill.Used < 2400 || w.storedImages() != 1 {
		t.Errorf("%d images are stored, and the fill is %+v", w.storedImages(), fill)
	}

	w.must(os.Remove(filepath.Join(w.dir, "a.png")))
	c = w.open("ask")
	c.say("Its colour?")(transcript.Done)
	wantText(t, fmt.Sprint(w.model.Requests()[2].Messages[1].Images), "[data:image/png;base64,"+attachedBase64+"]")
	if c.do("conversation.delete", object{"id": id}, nil); w.storedImages() != 0 {
		t.Error("the image outlived its conversation")
	}
}

func TestAModelThatCannotSeeIsToldSo(t *testing.T) {
	w := newWorld(t, files{"a.png": attachedPNG}, finished, finished)
	w.open("ask").attach("What is this?", "a.png")()
	w.model.Serve("/props", `{"default_generation_settings": {"n_ctx": 8192}, "modalities": {"vision": false}}`)
	c := w.open("ask")
	c.attach("And now?", "a.png")()
	wantText(t, w.model.Requests()[1].Body, "!"+attachedBase64, "The images were left out", "could not be attached: This model cannot view")
	wantText(t, c.attachments()+c.notices(), "a.png none This model cannot view", "images: Alcove goes on without")
}

func TestRefusedImagesAreLeftOutFromThenOn(t *testing.T) {
	c := guided(t, "ask", files{"a.png": attachedPNG}, llmtest.Status(500, "image input is not supported"), finished, finished)
	c.attach("What is this?", "a.png")()
	c.work("What else is there?", "small talk")
	requests := c.small.Asked(guidetest.Other)
	wantText(t, requests[0].Body, attachedBase64)
	wantText(t, requests[1].Body+requests[2].Body, "!"+attachedBase64, "The images were left out")
	wantText(t, c.notices(), "image input is not supported")
}

func TestCompactionDropsImagesAndAttachedText(t *testing.T) {
	c := windowed(t, 8192, files{"a.png": attachedPNG, "a.txt": attachedRows(900)}, read("a.txt"), llmtest.Call("read", object{"path": "a.txt", "start": 300}), finished, finished)
	c.attach("Check the figures", "a.png", "a.txt")()
	requests := c.model.Requests()
	wantText(t, requests[1].Body, attachedBase64)
	wantText(t, requests[len(requests)-1].Body, "!"+attachedBase64, "!row 0002", "a.png, a.txt", "Check the figures")
}
