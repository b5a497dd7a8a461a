package tool

import (
	"archive/zip"
	"bytes"
	"image"
	"image/jpeg"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"alcove/internal/document/documenttest"
	"alcove/internal/workspace/journal"
)

func (b *bench) onDisk(name string) []byte {
	raw, _ := os.ReadFile(filepath.Join(b.dir, name))
	return raw
}

func TestWriteMakesAWordDocumentAndReplacesOnlyItsOwn(t *testing.T) {
	b := newBench(t, map[string]string{"theirs.docx": string(documenttest.Docx("Terms")), "empty.docx": ""})
	plan, err := b.plan("write", `{"path": "a.docx", "content": "# Report\n\nA & **B** <ok>"}`)
	if err != nil || !strings.Contains(plan.Diffs[0].Unified, "+# Report\n+A & B <ok>\n") {
		t.Fatalf("the plan shows %+v, %v", plan.Diffs, err)
	}
	b.documentCall("write", `{"path": "a.docx", "content": "One\u0007"}`, true, "U+0007")
	b.documentCall("write", `{"path": "a.docx", "content": "Two"}`, true, "Replaced a.docx")
	b.documentCall("write", `{"path": "empty.docx", "content": "Two"}`, true, "Replaced empty.docx")
	b.put("a.docx", string(documenttest.Docx("Two")))
	for _, name := range []string{"a.docx", "theirs.docx"} {
		b.documentCall("read", `{"path": "`+name+`"}`, true, "1\tT")
		b.documentCall("write", `{"path": "`+name+`", "content": "Three"}`, false, "Change it with edit or append")
	}
	for _, marker := range []string{"[secret:#abcd]", `\\[secret\\:#abcd]`, "[a](https://e.org '[secret:KEY]')"} {
		b.documentCall("write", `{"path": "b.docx", "content": "`+marker+`"}`, false, "stands for a hidden value")
	}
	for _, name := range []string{"b.pdf", "b.xlsx", "b.pptx", "b.odt", "b.DOC", "b.docm", "b.rtf", "b.epub", "b.png", "b.zip"} {
		b.documentCall("write", `{"path": "`+name+`", "content": "# Text"}`, false, "was not written")
	}
	b.env.Turn = "next"
	b.documentCall("write", `{"path": "new/c.docx", "content": "Four"}`, true, "Created")
	if _, err := b.env.Journal.Undo(t.Context(), journal.Selection{Turn: "next"}); err != nil || b.onDisk("new/c.docx") != nil {
		t.Errorf("undo left the document: %v", err)
	}
}

func TestWriteEmbedsOnlyTheProjectsPictures(t *testing.T) {
	var drawn, photo bytes.Buffer
	_ = png.Encode(&drawn, image.NewGray(image.Rect(0, 0, 8, 8)))
	_ = jpeg.Encode(&photo, image.NewGray(image.Rect(0, 0, 40, 20)), nil)
	const turnedRight = "\xFF\xD8\xFF\xE1\x00\x22Exif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	b := newBench(t, map[string]string{
		"docs/my logo.png": drawn.String(), "photo.jpg": turnedRight + photo.String()[2:], ".ssh/id_rsa": drawn.String(), "a.svg": "<svg/>",
	})
	b.documentCall("write", `{"path": "docs/a.docx", "content": "![](my%20logo.png) ![](photo.jpg) ![](../photo.jpg) ![](<docs/my logo.png>)"}`, true, "Created")
	raw := b.onDisk("docs/a.docx")
	archive, err := zip.NewReader(bytes.NewReader(raw), int64(len(raw)))
	if err != nil {
		t.Fatal(err)
	}
	logo, _ := fs.ReadFile(archive, "word/media/image1.png")
	upright, _ := fs.ReadFile(archive, "word/media/image2.png")
	if size, _ := png.DecodeConfig(bytes.NewReader(upright)); size.Width != 20 || size.Height != 40 || !bytes.Equal(logo, drawn.Bytes()) {
		t.Errorf("the photo is %d by %d, and the logo has %d bytes", size.Width, size.Height, len(logo))
	}
	for address, want := range map[string]string{
		"foto.jpg": "photo.jpg", "https://example.org/a.png": "nothing is fetched", ".ssh/id_rsa": "secret file",
		"../../outside.png": "outside", "a.svg": "not a PNG", "docs": "directory",
	} {
		b.documentCall("write", `{"path": "docs/b.docx", "content": "Text ![](`+address+`)"}`, false, want)
	}
}
