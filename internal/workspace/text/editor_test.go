package text

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"
)

// editorFile is a file as a list of lines, each with its ending.
type editorFile struct {
	bom   string
	order binary.AppendByteOrder
	lines []string
}

func (f editorFile) raw() []byte {
	joined := strings.Join(f.lines, "")
	if f.order == nil {
		return []byte(f.bom + joined)
	}
	raw := []byte(f.bom)
	for _, unit := range utf16.Encode([]rune(joined)) {
		raw = f.order.AppendUint16(raw, unit)
	}
	return raw
}

func drawEditorFile(t *rapid.T) editorFile {
	file := rapid.SampledFrom([]editorFile{
		{}, {bom: byteOrderMark}, {bom: "\xFF\xFE", order: binary.LittleEndian}, {bom: "\xFE\xFF", order: binary.BigEndian},
	}).Draw(t, "encoding")
	words := []string{"a", "b", " ", "\t", "é", "😀", "\uFFFD", "\u2028"}
	if file.order == nil {
		words = append(words, "\xE9", "\xF0\x9F")
	}
	for range rapid.IntRange(0, 12).Draw(t, "lines") {
		line := strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 0, 4).Draw(t, "line"), "")
		line += rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "ending")
		if line == "\n" && len(file.lines) > 0 && strings.HasSuffix(file.lines[len(file.lines)-1], "\r") {
			line = "\r\n"
		}
		file.lines = append(file.lines, line)
	}
	file.lines = append(file.lines, rapid.SampledFrom([]string{"", "last"}).Draw(t, "unended"))
	return file
}

func saved(t *rapid.T, raw []byte, edit func(lines []string) []string) []byte {
	doc, err := Decode(raw)
	if err != nil {
		t.Fatal(err)
	}
	content := strings.Join(edit(strings.Split(doc.ForEditor(), "\n")), "\n")
	if raw, err = doc.FromEditor(content); err != nil {
		t.Fatal(err)
	}
	if doc, err = Decode(raw); err != nil || doc.ForEditor() != content {
		t.Fatalf("%q was saved as %q (%v)", content, raw, err)
	}
	return raw
}

func TestSavingWhatWasOpenedChangesNoByte(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		raw := drawEditorFile(t).raw()
		if rapid.Bool().Draw(t, "noise") {
			raw = append(raw, rapid.SliceOf(rapid.ByteRange(1, 255)).Draw(t, "bytes")...)
		}
		if got := saved(t, raw, slices.Clone); !bytes.Equal(got, raw) {
			t.Fatalf("%q became %q", raw, got)
		}
	})
}

func TestSavingOneLineTouchesOnlyThatLine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		file := drawEditorFile(t)
		at := rapid.IntRange(0, len(file.lines)-1).Draw(t, "at")
		got := saved(t, file.raw(), func(lines []string) []string {
			lines[at] = "new " + lines[at]
			return lines
		})
		if file.lines[at] = "new " + file.lines[at]; !bytes.Equal(got, file.raw()) {
			t.Fatalf("got %q, want %q", got, file.raw())
		}
	})
}

func TestAnySaveOpensAsItWasTyped(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		saved(t, drawEditorFile(t).raw(), func(lines []string) []string {
			from := rapid.IntRange(0, len(lines)).Draw(t, "from")
			to := rapid.IntRange(from, len(lines)).Draw(t, "to")
			return slices.Replace(lines, from, to, rapid.SliceOfN(rapid.SampledFrom([]string{"", "a", "b a"}), 0, 3).Draw(t, "typed")...)
		})
	})
}

func TestFromEditor(t *testing.T) {
	for _, c := range []struct{ raw, content, want string }{
		{"red\r\nblue\r\n", "red\nteal\nblue\n", "red\r\nteal\r\nblue\r\n"},
		{"a\rb\r", "a\nx\nb\n", "a\rx\rb\r"},
		{"a\rb\n", "a\n\n", "a\r\r\n"},
		{"p\nq", "P\nq", "P\nq"},
		{"\uFEFF\uFEFFx=1\n", "x=2\n", "\uFEFF\uFEFFx=2\n"},
		{"\xFF\xFEo\x00k\x00\x01", "ok!", "\xFF\xFEo\x00k\x00!\x00\x01"},
		{"caf\xE9\n", "caf\uFFFD\né\n", ""},
		{"a\n", "a\x00\n", ""},
	} {
		doc, _ := Decode([]byte(c.raw))
		got, err := doc.FromEditor(c.content)
		if string(got) != c.want || errors.Is(err, ErrUnencodable) != (c.want == "") {
			t.Errorf("%q saved over %q gives %q (%v), want %q", c.content, c.raw, got, err, c.want)
		}
	}
}
