package browsertest

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"alcove/tools/tab"
)

func greyPicture(t *testing.T, width int) string {
	t.Helper()
	var picture bytes.Buffer
	must(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, width, 40))))
	return picture.String()
}

func TestSuggestionsPreviewsAndRecentFolders(t *testing.T) {
	t.Parallel()
	p := openApp(t, tab.Options{Script: axeScript(t) + ";" + lapseAfterReload, Handlers: map[string]http.Handler{
		"/sample.json": http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<p>A host's own page")) }),
		"/outside.png": http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the preview fetched a picture") }),
	}})
	p.click("Try it on a sample folder")
	p.waitIn("[role=alert]", "The sample folder could not be loaded")

	dir := newFolder(t, map[string]string{
		"docs/guide.md": "# Guide\n\n![Plan](../img/floor%20plan.png) [![Badge](/img/badge.svg)](../wiki) <img src='..\\img\\floor plan.png' width=20 alt=Small onload='window.ran=1'>\n\n" +
			"![Embedded](data:image/png;base64," + base64.StdEncoding.EncodeToString([]byte(greyPicture(t, 7))) + ") ![Far](" + p.Origin + "/outside.png) " +
			"<img src=" + p.Origin + "/outside.png> ![Gone](gone.png) ![Above](../../img/badge.svg) ![Cut](cut.png)\n\n" +
			"[Prices](<Q&A 100%.md#prices-1>), [line](../list.txt#L2), [later](later.md) and [script](javascript:window.ran=1).\n",
		"docs/Q&A 100%.md":   "# Prices\n\n" + strings.Repeat("Filler.\n\n", 80) + "## Prices\n\n[Top](#prices) or [back](guide)\n",
		"docs/cut.png":       "\x89PNG",
		"img/floor plan.png": greyPicture(t, 900),
		"img/badge.svg":      `<svg xmlns="http://www.w3.org/2000/svg" width="30" height="20"><script>top.ran = 1</script></svg>`,
		"wiki/README.md":     "# Wiki\n",
		"list.txt":           "one\ntwo\n",
	})
	p.openFolder(dir)
	p.suggestionsFollowTheFiles(dir)
	p.previewShowsPictures(dir)
	p.previewFollowsLinks(dir)
	p.namesakesDiffer()
}

func (p *page) suggestionsFollowTheFiles(dir string) {
	const offered = `[...document.querySelectorAll(".suggestions button")].map((button) => button.innerText).join("|") === `
	p.wait(offered + `"Summarise wiki/README.md"`)
	for _, name := range []string{"My costs.csv", "~$lock.xlsx"} {
		must(p.t, os.WriteFile(filepath.Join(dir, name), []byte("a,b\n"), 0o644))
	}
	p.run(`dispatchEvent(new Event("focus"))`)
	const chart = `Draw a chart of the main figures in "My costs.csv"`
	p.wait(offered + tab.Quote(chart+"|Summarise wiki/README.md"))
	p.fill("Message", "My own words")
	p.click("Summarise")
	p.run(`document.querySelector(".chat-scroll").focus()`)
	p.activate("Draw a chart")
	p.waitTyped("My own words\n" + chart)
	p.wait(`document.activeElement.name === "prompt"`)

	const photos = "a/1.jpg a/2.JPG a/3.heic"
	for _, c := range []struct {
		paths    string
		readOnly bool
		want     string
	}{
		{"", false, ""},
		{photos, false, "Sort the photos in a into a folder for each month"},
		{photos, true, ""},
		{strings.ReplaceAll(photos, "a/", "2024/05/"), false, ""},
		{photos + " main.go util.go README.md", false, "Explain how the code here is laid out|Summarise README.md"},
		{"a.pdf b.docx old/c.pdf", false, "For each document in this folder, say what it is about and which dates matter|Summarise old/c.pdf"},
	} {
		call := `suggest({ paths: ` + tab.Quote(strings.Fields(c.paths)) + ` }, ` + tab.Quote(c.readOnly) + `)`
		if got := eval[string](p, `import("/ui/chat/suggestions.js").then(({ suggest }) => `+call+`.map(({ text }) => text).join("|"))`); got != c.want {
			p.t.Errorf("for %s the chat suggests %q, want %q", c.paths, got, c.want)
		}
	}
}

func (p *page) previewShowsPictures(dir string) {
	const pictures = `[...document.querySelectorAll(".editor-page img")].map(({ alt, naturalWidth }) => alt + naturalWidth).join() === `
	p.editorOpen("docs/guide.md")
	p.click("Preview")
	p.wait(pictures + `"Plan900,Badge30,Small900,Embedded7"`)
	p.wait(`document.querySelector("img[alt=Small]").width === 20 && document.querySelector("a img[alt=Badge]")`)
	p.waitIn(".editor-page", "Image: Gone (gone.png is not in this project)")
	p.waitIn(".editor-page", "Image: Above (../../img/badge.svg is not in this project)")
	p.waitIn(".editor-page", "Image: Cut (cut.png is damaged")
	p.waitIn(".editor-page a[target=_blank]", "Image: Far")
	p.inspect("markdown-pictures")
	p.wait(`!window.ran && ((page) => page.scrollWidth <= page.clientWidth)(document.querySelector(".editor-page"))`)

	must(p.t, os.WriteFile(filepath.Join(dir, "img/floor plan.png"), []byte(greyPicture(p.t, 50)), 0o644))
	p.wait(pictures + `"Plan50,Badge30,Small50,Embedded7"`)
}

func (p *page) previewFollowsLinks(dir string) {
	const links = `[...document.querySelectorAll(".editor-page a.file-link")].map(({ title }) => title.slice(5)).join() === `
	p.wait(links + `"wiki/README.md,docs/Q&A 100%.md,list.txt"`)
	must(p.t, os.WriteFile(filepath.Join(dir, "docs/later.md"), nil, 0o644))
	p.wait(links + `"wiki/README.md,docs/Q&A 100%.md,list.txt,docs/later.md"`)

	p.run(`document.querySelector(".editor-page").focus()`)
	p.activate("Prices")
	p.wait(`document.activeElement.matches("h2") && document.querySelector(".editor-page").scrollTop > 1000`)
	p.activate("Top")
	p.wait(`document.activeElement.matches("h1") && document.querySelector(".editor-page").scrollTop < 100`)
	p.activate("back")
	p.wait(`document.activeElement.ariaLabel === "Preview of docs/guide.md"`)
	p.follow("line")
	p.waitIn(".editor-status", "Ln 2")
}

func (p *page) namesakesDiffer() {
	p.openFolder(newFolder(p.t, map[string]string{"list.txt": "", "invoices/a.txt": ""}))
	p.waitText("invoices")
	p.click("Switch folder")
	p.waitIn(".recent-folder", "Holds invoices")

	// A folder whose grant has lapsed cannot be listed any more.
	p.reload()
	p.waitIn(".recent-folder", "Needs your permission again")
	p.waitIn(".recent-folder", "Holds docs, img")
	p.run(`document.querySelector("[aria-label^=Forget]").focus()`)
	p.activate("Label project (Holds docs, img)")
	p.wait(`document.activeElement.matches("input")`)
	p.inspect("namesakes")
	p.press("Handbook" + kb.Enter)
	p.wait(`document.activeElement.ariaLabel === "Label project (Handbook)"`)
	p.run(`window.answer = "granted"`)
	p.activate("Reconnect project (Handbook)")
	p.waitIn("[role=tree]", "wiki")
}
