package newdocx

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/docx"
)

func blankPNG(width, height int) []byte {
	var out bytes.Buffer
	_ = png.Encode(&out, image.NewGray(image.Rect(0, 0, width, height)))
	return out.Bytes()
}

var pictures = []documentapi.File{
	{Path: "wide.png", Data: blankPNG(2000, 500)}, {Path: "tall.png", Data: blankPNG(100, 4000)},
	{Path: "small.png", Data: blankPNG(96, 48)}, {Path: "torn.png", Data: blankPNG(96, 48)[:50]},
}

// Word refuses properties out of this order, which LibreOffice would forgive.
var schemaOrder = map[string]string{
	"pPr":   "pStyle keepNext keepLines widowControl numPr pBdr shd bidi spacing ind contextualSpacing jc outlineLvl",
	"rPr":   "rStyle rFonts b bCs i iCs strike noProof color sz szCs u shd vertAlign rtl lang",
	"tblPr": "tblStyle bidiVisual tblW tblInd tblBorders tblLayout tblCellMar tblLook",
	"style": "name basedOn next semiHidden qFormat pPr rPr tblPr tblStylePr",
}

// made gives a document's text as read shows it, and all its XML, which it has checked.
func made(t *testing.T, markdown string) (text, markup string, err error) {
	t.Helper()
	written, err := Write(t.Context(), documentapi.Markdown{Text: markdown, Pictures: pictures})
	if err != nil {
		return "", "", err
	}
	archive, err := zip.NewReader(bytes.NewReader(written.Data), int64(len(written.Data)))
	if err != nil {
		t.Fatal(err)
	}
	for _, part := range archive.File {
		if !strings.Contains(part.Name, "media") {
			reader, _ := part.Open()
			content, _ := io.ReadAll(reader)
			if err := checkXML(content); err != nil {
				t.Fatalf("%s of %q: %v", part.Name, markdown, err)
			}
			markup += string(content)
		}
	}
	if written.OnlyPictures {
		return "", markup, nil
	}
	read, err := docx.Text(t.Context(), written.Data)
	return string(read.Rejoined()), markup, err
}

func checkXML(content []byte) error {
	type open struct {
		name string
		last int
	}
	stack := []open{{}}
	for decoder := xml.NewDecoder(bytes.NewReader(content)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		switch token := token.(type) {
		case xml.StartElement:
			if parent := &stack[len(stack)-1]; schemaOrder[parent.name] != "" {
				at := slices.Index(strings.Fields(schemaOrder[parent.name]), token.Name.Local) + 1
				if at <= parent.last {
					return fmt.Errorf("%s is out of place in %s", token.Name.Local, parent.name)
				}
				parent.last = at
			}
			stack = append(stack, open{name: token.Name.Local})
		case xml.EndElement:
			stack = stack[:len(stack)-1]
		case nil:
			return err
		}
	}
}

func TestMarkdownReadsBack(t *testing.T) {
	long := "This line is long enough to have been wrapped by an editor at its"
	for markdown, want := range map[string]string{
		"A & B <ok> &copy; \\* &amp;lt;":                  "A & B <ok> © * &lt;",
		"<div>\n**a**\n</div>\n\n<!-- b -->":              "<div>\na\n</div>\n<!-- b -->",
		"\ufeffAda Byron\r\n12 High St\r\nLondon":         "Ada Byron\n12 High St\nLondon",
		long + "\nedge, and " + long + "\nOwn end.":       long + " edge, and " + long + " Own end.",
		long + "\nDate: today":                            long + "\nDate: today",
		"a<br>b<br/>\nc":                                  "a\nb\nc",
		"3. a\n4. b\n\ntext\n\n1. c\n1. d\n   1. e\n1. f": "3. a\n4. b\ntext\n1. c\n2. d\n  1. e\n3. f",
		"1) a\n2) b\n5) c\n6) d":                          "1) a\n2) b\n5) c\n6) d",
		"1. a\n  - b\n2. c":                               "1. a\n  - b\n2. c",
		"- [x] a\n- [ ] b":                                "☒\ta\n☐\tb",
		"~~gone~~ 5~10 or 20~30":                          "~~gone~~ 5~10 or 20~30",
		"**注意：**请看":                                       "注意：请看",
		"bell\a &#27;":                                    "bell␇ ␛",
		"a[^1]\n\n[^1]: Ibid.\n\n[Date]: tomorrow":        "a[^1]\n[^1]: Ibid.\n[Date]: tomorrow",
		"[a](javascript:x) [b](//host/c) <file:///d>":     "a (javascript:x) b (//host/c) <file:///d>",
		"```go\nif a < b {\n\t**c**\n```":                 "if a < b {\n\t**c**",
		"`a\\*&amp;`":                                     "a\\*&amp;",
	} {
		text, _, err := made(t, markdown)
		if text, _, _ = strings.Cut(text, "[Footer]"); err != nil || strings.TrimSpace(text) != want {
			t.Errorf("%q reads as %q, want %q (%v)", markdown, text, want, err)
		}
	}
}

func TestMarkdownBecomesWordsOwnMarkup(t *testing.T) {
	for markdown, want := range map[string]string{
		"## a":                              `"Heading2"/></w:pPr><w:r><w:t[^>]*>a<`,
		"***a***":                           `<w:b/><w:bCs/><w:i/><w:iCs/></w:rPr><w:t[^>]*>a<`,
		"m<sup>2</sup>":                     `"superscript"/></w:rPr><w:t[^>]*>2<`,
		"[a][x]\n\n[x]: https://e.org/?a&b": `Target="https://e.org/\?a&amp;b" TargetMode`,
		"ada@e.org":                         `Target="mailto:ada@e.org"`,
		"[a](#the-end)\n\n# The end":        `w:anchor="_Heading1".*w:name="_Heading1"`,
		"|a|b|\n|-|:-:|\n|c|d|":             `<w:tblHeader/>.*"center"/></w:pPr><w:r><w:t[^>]*>d<`,
		"|a|b|\n|-|-|\n|c|$1,200.50|":       `"right"/></w:pPr><w:r><w:t[^>]*>\$1,200`,
		"![A \"b\"](small.png)":             `cx="914400" cy="457200"/><wp:docPr[^>]*descr="A &#34;b&#34;"`,
		"![](wide.png)":                     `<wp:extent cx="57315\d\d" cy="14328\d\d"`,
		"![](tall.png)":                     `<wp:extent cx="\d+" cy="75336\d\d"`,
		"שלום, Word 7 עולם.":                `<w:bidi/>.*<w:rtl/></w:rPr><w:t[^>]*>שלום, </w:t></w:r><w:r><w:t[^>]*>Word 7</w:t>.*> עולם\.<`,
		"|اسم|\n|-|\n|a|":                   `<w:bidiVisual/>`,
		"これは日本語":                            `w:eastAsia="ja-JP"`,
		"a\n\n\\newpage\n\nb":               `<w:br w:type="page"/>`,
	} {
		if _, markup, err := made(t, markdown); err != nil || !regexp.MustCompile(want).MatchString(markup) {
			t.Errorf("%q lacks %s (%v)", markdown, want, err)
		}
	}
}

func TestWhatWouldBeLostIsRefused(t *testing.T) {
	for markdown, want := range map[string]string{
		"a\n\n|a|b|\n|-|-|\n|1|2|3|": "line 5: this row has more cells",
		"![](torn.png)":              "torn.png is damaged",
		strings.Repeat("|a", 64) + "\n" + strings.Repeat("|-", 64): "at most 63 columns",
		strings.Repeat("a", maxMarkdown+1):                         "more than 2 MB",
	} {
		if _, _, err := made(t, markdown); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gives %v, want %s", markdown, err, want)
		}
	}
}

func TestEveryWordComesBackInOrder(t *testing.T) {
	starts := []string{"", "", "\n", "# ", "- ", "  - ", "1. ", "   7) ", "> ", "> - ", "- [ ] ", "    ", "---\n", "<div>", "[W]: ", "\n|W|W|\n|-|-|\n|W|", "\n```\nW\n```\n"}
	pieces := []string{"W", "W", "**W**", "*W", "W_", "~~W~~", "`W`", "[W](https://e.org)", "[W]", "<W>", "<u>W</u>", "<!--W-->", "&W;", "\\W", "שW", "字W", "\x01W", "<br>"}
	word := regexp.MustCompile(`w\d+x`)
	rapid.Check(t, func(r *rapid.T) {
		var lines []string
		for range rapid.IntRange(1, 12).Draw(r, "lines") {
			words := rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 4).Draw(r, "words")
			lines = append(lines, rapid.SampledFrom(starts).Draw(r, "start")+strings.Join(words, " "))
		}
		count := 0
		markdown := regexp.MustCompile("W").ReplaceAllStringFunc(strings.Join(lines, "\n"), func(string) string { count++; return fmt.Sprintf("w%dx", count) })
		text, _, err := made(t, markdown)
		if err != nil && strings.Contains(err.Error(), "more cells") {
			return
		}
		if !slices.Equal(word.FindAllString(text, -1), word.FindAllString(markdown, -1)) {
			r.Fatalf("%q reads as %q (%v)", markdown, text, err)
		}
	})
}

func FuzzWrite(f *testing.F) {
	f.Add(sample(f))
	f.Add("- [ ]\n99999. a\n\n[]()<u></u>![![](small.png)](wide.png)\n\n||\n|-|")
	f.Fuzz(func(t *testing.T, markdown string) {
		_, _, _ = made(t, markdown) // it checks whatever is not refused
	})
}

func sample(t testing.TB) string {
	raw, err := os.ReadFile("testdata/report.md")
	if err != nil {
		t.Fatal(err)
	}
	return string(raw)
}

func TestLibreOfficeCountsTheListsAsTyped(t *testing.T) {
	written, err := Write(t.Context(), documentapi.Markdown{Text: sample(t), Pictures: pictures})
	dir := t.TempDir()
	if err := errors.Join(err, os.WriteFile(filepath.Join(dir, "report.docx"), written.Data, 0o644)); err != nil {
		t.Fatal(err)
	}
	office := exec.CommandContext(t.Context(), "soffice", "-env:UserInstallation=file://"+dir, "--headless", "--convert-to", "txt:Text (encoded):UTF8", "report.docx")
	office.Dir = dir
	said, err := office.CombinedOutput()
	text, unread := os.ReadFile(filepath.Join(dir, "report.txt"))
	if err := errors.Join(err, unread); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	for _, want := range []string{"1. Close the books", "2. Count the stock", "1. Leeds", "3. Send the report", "7. Seventh", "1. First again", "A & B <ok>", "$12,400.50", "مرحبا"} {
		if !bytes.Contains(text, []byte(want)) {
			t.Errorf("LibreOffice does not show %q in\n%s", want, text)
		}
	}
}
