package browsertest

import (
	"strings"
	"testing"

	"alcove/internal/document/documenttest"
	"alcove/internal/llm/llmtest"
	"alcove/tools/tab"
)

func TestPageRedlinesAWordFileAndUndoesIt(t *testing.T) {
	t.Parallel()
	const terms = "The tenant pays the rent within 30 days of each invoice, by bank transfer to the account that the landlord has named. "
	lease := string(documenttest.Docx("Lease", terms+strings.Repeat("Either side keeps its records in good order and shows them on request. ", 4), "Signed in May"))
	server := llmtest.Start(t, llmtest.Call("edit", map[string]any{
		"path": "lease.docx", "old_string": "30 days of each invoice, by bank transfer", "new_string": "45 working days of each invoice, by cheque",
		"tracked": true, "comment": "As agreed on the phone",
	}), llmtest.Say("The lease is redlined."))
	dir := newFolder(t, map[string]string{"lease.docx": lease})
	p := openApp(t, tab.Options{Script: axeScript(t)})
	p.useServer(server)
	p.openFolder(dir)
	p.ask("Redline the lease")

	p.waitIn(".approval .diff-line.removed mark", "bank transfer")
	p.waitIn(".approval .diff-line.added mark", "45 working")
	p.waitIn(".approval", "If the file is open in Office")
	p.inspect("word-approval")
	p.click("Allow once")
	p.waitText("The lease is redlined.")
	p.waitIdle()
	p.check(p.Click(tab.CSS(".changes li summary")))
	p.waitIn(".changes .diff-line.added mark", "45 working")
	p.click("Undo this turn")
	p.waitIn(".changes", "Undone")
	wantFile(t, dir, "lease.docx", lease)
}
