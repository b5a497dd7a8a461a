package browsertest

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"alcove/internal/document/documenttest"
	"alcove/tools/tab"
)

func TestSearchLooksInsideDocumentsAndKeepsTheirText(t *testing.T) {
	t.Parallel()
	lease := documenttest.PDF("Lease", "Either side may end this with sixty\ndays of notice, by post.")
	dir := newFolder(t, map[string]string{
		"terms.docx": string(documenttest.Docx("Terms", "Pay within sixty days.")), "cut.pdf": string(lease[:60]), "notes.txt": "sixty days\n",
	})
	writeLease := func(content []byte) {
		path, longAgo := filepath.Join(dir, "lease.pdf"), time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
		if err := errors.Join(os.WriteFile(path, content, 0o644), os.Chtimes(path, longAgo, longAgo)); err != nil {
			t.Fatal(err)
		}
	}
	writeLease(lease)
	p := openApp(t, tab.Options{})
	p.openFolder(dir)
	p.shellShortcut("f", kb.ModifierShift)
	p.fill("Search in files", "sixty days")
	p.waitText("3 lines in 3 files")
	p.waitText("1 document not fully searched")
	p.check(p.Click(tab.CSS(".search-unread summary")))
	p.waitIn(".search-unread", "damaged")
	p.waitIn(".search-hit", "page 2")
	p.check(p.Click(tab.CSS(".search-hit")))
	p.waitIn(".editor-tab", "lease.pdf")

	// With its size and time as they were, only the kept text can give the lease's words.
	p.run("alcove.folders.close()")
	writeLease(make([]byte, len(lease)))
	p.openFolder(dir)
	got := eval[string](p, `alcove.tool("search", {query: "How is it ended?", ranked: true}).then((result) => result.text)`)
	if !strings.Contains(got, "lease.pdf, page 2, lines") {
		t.Errorf("got %q", got)
	}
}
