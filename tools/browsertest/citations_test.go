package browsertest

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"alcove/internal/document/documenttest"
	"alcove/internal/llm/llmtest"
	"alcove/tools/tab"
)

const citedReply = `The lease says "**Notice** is 45 days" (My lease.pdf, page 2), not "Notice is 5 days".

| File | Quote |
|---|---|
| [terms](terms.docx) | “Pay within 21 days” |

See also costs.csv, cell B3, and ` + "`My lease.pdf`" + ` p. 40.`

// unrulyDocx has a passage in three runs, among all that a document must not be able to do.
func unrulyDocx() []byte {
	const office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	parts := documenttest.Parts(strings.Repeat(documenttest.Paragraph("Filler"), 120) +
		`<w:p>` + documenttest.Run("So: Pay wi") + `<w:r><w:rPr><w:b/></w:rPr><w:t>thin 21</w:t></w:r>` + documenttest.Run(" days.") + `</w:p>` +
		`<w:p>` + documenttest.Run("50 ") + `<w:r><w:rPr><w:rFonts w:ascii="Symbol"/></w:rPr><w:t>m</w:t></w:r>` + documenttest.Run("g") + `</w:p>` +
		`<w:p><w:hyperlink r:id="link">` + documenttest.Run("Click") + `</w:hyperlink></w:p><w:altChunk r:id="chunk"/>`)
	parts["word/_rels/document.xml.rels"] = `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">` +
		`<Relationship Id="link" Type="` + office + `/hyperlink" Target="javascript:top.ran=1" TargetMode="External"/>` +
		`<Relationship Id="chunk" Type="` + office + `/aFChunk" Target="chunk.html"/>` +
		`<Relationship Id="styles" Type="` + office + `/styles" Target="styles.xml"/></Relationships>`
	parts["word/chunk.html"] = `<script>top.ran=1</script><img src="/unruly-chunk">`
	parts["word/styles.xml"] = documenttest.Part("styles", `<w:style w:type="paragraph" w:styleId="a"><w:rPr>`+
		`<w:color w:val="000;} .workbench{display:none} section{background-image:url(/unruly-style)} a{b:c"/></w:rPr></w:style>`)
	return documenttest.Zip(parts)
}

// follow does without the mouse, since the middle of a link that wraps is not on it.
func (p *page) follow(text string) {
	p.t.Helper()
	link := `[...document.querySelectorAll(".markdown a")].find((link) => link.textContent === ` + tab.Quote(text) + `)`
	p.wait(link)
	p.run(link + ".click()")
}

func TestCitationsOpenTheirPassages(t *testing.T) {
	t.Parallel()
	pages := make([]string, 60)
	for i := range pages {
		pages[i] = fmt.Sprint("This is sheet ", i+1)
	}
	pages[29] += strings.Repeat("\nFiller", 50) + "\nNotice is 45 days."
	var strays atomic.Int32
	p := openApp(t, tab.Options{Wrap: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasPrefix(r.URL.Path, "/unruly") {
				strays.Add(1)
			}
			next.ServeHTTP(w, r)
		})
	}})
	read := func(path string) llmtest.Step { return llmtest.Call("read", map[string]string{"path": path}) }
	p.useServer(llmtest.Start(t, llmtest.All(read("My lease.pdf"), read("terms.docx"), read("costs.csv")), llmtest.Say(citedReply)))
	p.openFolder(newFolder(t, map[string]string{
		"My lease.pdf": string(documenttest.PDF(pages...)), "terms.docx": string(unrulyDocx()), "costs.csv": "Item,Cost\nDoor,300\nRoof,1200\n",
		"bomb.docx": string(documenttest.Docx(strings.Repeat(" ", 5<<20))),
	}))
	p.ask("What is the notice?")
	p.waitIn(".verdict.elsewhere", "Found in My lease.pdf, page 30, not on page 2")
	p.waitIn(".verdict.missing", "Not found in My lease.pdf")
	p.wait(`document.querySelector("td .verdict.found") && !document.querySelector(".quote.missing a") && !/\d{6}x\d/.test(document.body.innerText)`)

	p.follow("Notice is 45 days")
	const inView = `((box, height) => box.width > 0 && box.top > 0 && box.bottom < height)`
	p.wait(`document.querySelector("[data-page='30'] mark") && ` + inView + `(document.querySelector(".pdf-page mark").getBoundingClientRect(), innerHeight)`)
	p.wait(`document.querySelectorAll(".pdf-page").length <= 6`)
	p.wait(`((page) => Math.abs(page.naturalWidth - page.width * devicePixelRatio) < 2)(document.querySelector("[data-page='30'] img"))`)
	p.click("Text")
	p.wait(`document.querySelector(".editor-surface .passage")`)
	p.waitIn(".view-line", "45")
	p.follow("p. 40")
	p.wait(`document.querySelector("input[aria-label=Page]")?.value === "40" && document.activeElement.matches(".pdf-pane")`)
	p.press(kb.End)
	p.wait(`document.querySelector("[data-page='60'] img")`)

	p.follow("B3")
	p.waitIn("[data-marked]", "1200")

	p.follow("Pay within 21 days")
	const frame = `document.querySelector(".word-pane iframe")?.contentWindow`
	const passage = `[...(` + frame + `?.CSS.highlights.get("passage") ?? [])][0]`
	p.wait(`String(` + passage + `) === "Pay within 21 days" && ` + inView + `(` + passage + `.getBoundingClientRect(), ` + frame + `.innerHeight)`)
	p.wait(frame + `.document.body.innerText.includes("50 μg") && !` + frame + `.document.querySelector("a[href], iframe")`)
	p.press("+")
	p.wait(`document.querySelector(".zoom-level").title.startsWith("Fit")`)
	p.wait(`!window.ran && document.querySelector(".workbench").offsetHeight > 0`)
	for _, message := range p.TakeErrors() {
		if !strings.Contains(message, "unruly-style") {
			t.Errorf("page error: %s", message)
		}
	}
	if strays.Load() > 0 {
		t.Error("the document fetched something")
	}

	p.click("bomb.docx")
	p.waitIn(".editor-placeholder", "too large")
}
