package browsertest

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp/kb"

	"alcove/tools/tab"
)

const treeTagName = "<img src=x onerror=alert(1)>.txt"

// treeAsFirefox takes away File System Access, and counts the requests for persistent storage.
const treeAsFirefox = `delete window.showDirectoryPicker; delete window.FileSystemObserver;
	delete DataTransferItem.prototype.getAsFileSystemHandle;
	window.requests = 0; navigator.storage.persist = async () => ++requests > 0;`

func (p *page) treePaste(fill string) {
	p.t.Helper()
	p.run(`{ const clipboardData = new DataTransfer(); ` + fill + `;
		document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true })) }`)
}

func treeUnzip(t *testing.T, data []byte) map[string]string {
	t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	must(t, err)
	found := map[string]string{}
	for _, file := range archive.File {
		reader, err := file.Open()
		must(t, err)
		content, err := io.ReadAll(reader)
		must(t, err)
		found[file.Name] = string(content)
	}
	return found
}

func TestTreeKeepsAWorkspace(t *testing.T) {
	t.Parallel()
	from := newFolder(t, map[string]string{
		"site/index.html": "<p>\r\n", "site/node_modules/x/y.js": "y", "site/.git/HEAD": "ref", treeTagName: "\xff\x00tag", "huge.bin": "",
	})
	must(t, os.Mkdir(filepath.Join(from, "site/empty"), 0o755))
	must(t, os.Truncate(filepath.Join(from, "huge.bin"), 101<<20))
	first := openApp(t, tab.Options{Script: treeAsFirefox + answerConfirm + ";" + axeScript(t)})
	p := first.newTab()
	p.wait("window.alcove")
	p.run("alcove.openWorkspace()")
	p.waitText("The workspace is empty")
	p.treeInspect("workspace-empty")
	p.wantValue("requests", "0")

	p.check(p.DropAll(tab.Role("tree", ""), filepath.Join(from, "site"), filepath.Join(from, "huge.bin"), filepath.Join(from, treeTagName)))
	for _, told := range []string{"Imported 2 files", "huge.bin: It is over the limit of 100 MB", "site/node_modules", "site/.git"} {
		p.waitIn(".files-notice", told)
	}
	p.check(p.Click(treeRow("site")))
	p.treeShows("site", " empty", " index.html", treeTagName)
	p.waitIn(".files-footer", "2 files")
	p.waitIn(".files-footer", "Clearing site data erases the workspace. Storage is persistent.")
	p.treeInspect("workspace-imported")

	p.treePaste(`clipboardData.setData("text/plain", "one")`)
	p.treeDescribes("pasted.txt", "3 B")
	p.treePaste(`clipboardData.setData("text/plain", "other")`)
	p.waitIn(".files-notice", "site/pasted.txt → site/pasted-2.txt")
	p.press(kb.Escape)
	p.treePaste(`clipboardData.items.add(new File(["png"], "image.png", { type: "image/png" }))`)
	p.treeDescribes("image.png", "3 B")
	p.wantValue("requests", "1")

	must(t, p.Close())
	p = first.newTab()
	p.treeShows("site", treeTagName, "image.png")
	p.waitGone(".files img")
	downloads := t.TempDir()
	p.check(tab.Send(p.Tab, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: downloads}))
	p.treeChoose(treeTagName, "Download")
	if got := string(p.downloaded(filepath.Join(downloads, "*.txt"))); got != "\xff\x00tag" {
		t.Errorf("the download holds %q", got)
	}
	p.click("Download as zip")
	want := map[string]string{
		"site/index.html": "<p>\r\n", "site/": "", "site/empty/": "", "site/pasted.txt": "one", "site/pasted-2.txt": "other",
		"image.png": "png", treeTagName: "\xff\x00tag",
	}
	if got := treeUnzip(t, p.downloaded(filepath.Join(downloads, "*.zip"))); !maps.Equal(got, want) {
		t.Errorf("the zip holds %q, want %q", got, want)
	}

	p.click("Clear workspace")
	p.wait(`window.asked?.includes("cannot be undone")`)
	p.waitIn(".files-footer", "5 files")
	p.run("window.agree = true")
	p.click("Clear workspace")
	p.waitText("The workspace is empty")
	p.waitIn(".files-footer", "0 files")
}

// treeHoldImports keeps each batch of an import waiting until the page calls release().
const treeHoldImports = `{
	const call = alcove.call.bind(alcove);
	const held = new Promise((resolve) => { window.release = resolve });
	alcove.call = async (method, params) => { if (method === "files.import") await held; return call(method, params) };
}`

func TestTreeImportsIntoAFolder(t *testing.T) {
	t.Parallel()
	const many = 130 // more than a directory reader gives at once, and more than a batch
	files := map[string]string{"one.txt": "one", "kit/a.txt": "a", "kit/node_modules/b.js": "b"}
	for n := range many {
		files[fmt.Sprintf("many/%d.txt", n)] = fmt.Sprint(n)
	}
	from := newFolder(t, files)
	dir := newFolder(t, map[string]string{"docs/readme.md": "hello"})
	p := openApp(t, tab.Options{Script: axeScript(t)})
	p.openFolder(dir)
	p.check(p.Click(treeRow("docs")))

	p.run(treeHoldImports)
	p.check(p.DragOver(treeRow("readme.md"), filepath.Join(from, "many")))
	p.waitText("Drop to copy into docs")
	p.waitIn(".tree-row.receiving", "docs")
	p.drop(treeRow("readme.md"), filepath.Join(from, "many"))
	p.waitIn(".files-notice", "0 of 130 files")
	p.treeInspect("importing")
	p.click("Stop the import")
	p.run("release()")
	p.waitIn(".files-notice", "Imported 50 files into docs. Stopped with 80 to go.")

	p.drop(treeRow("readme.md"), filepath.Join(from, "many"))
	p.waitIn(".files-notice", "Imported 130 files into docs.")
	for n := range many {
		wantFile(t, dir, fmt.Sprintf("docs/many/%d.txt", n), fmt.Sprint(n))
	}
	p.check(p.Click(treeRow("many")))
	p.treeDescribes("0.txt", "1 B")
	p.press(kb.End)
	p.treeSelects("readme.md")
	p.treeWait(`rows.length < 70 && rows.some((row) => nameOf(row) === "129.txt" && row.ariaPosInSet === "130")`)

	p.check(p.Upload("[name=upload-files]", filepath.Join(from, "one.txt")))
	p.waitIn(".files-notice", "Imported 1 file.")
	wantFile(t, dir, "one.txt", "one")
	p.check(p.Upload("[name=upload-folder]", filepath.Join(from, "kit")))
	p.waitIn(".files-notice", "kit/node_modules")
	wantFile(t, dir, "kit/a.txt", "a")
	if _, err := os.Stat(filepath.Join(dir, "kit/node_modules")); err == nil {
		t.Error("node_modules was imported")
	}
}
