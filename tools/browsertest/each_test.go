package browsertest

import (
	"testing"

	"alcove/internal/document/documenttest"
	"alcove/internal/llm/llmtest"
	"alcove/tools/tab"
)

func TestEachShowsRowsAsTheyArriveAndGoesOnAfterAReload(t *testing.T) {
	t.Parallel()
	const notice, renews = "Either side may end this with sixty days of notice.", "This lease renews every year."
	report := func(quote, answer string) llmtest.Step {
		return llmtest.Call("report", map[string]any{
			"quote1": renews, "stated1": true, "answer1": "Yes", "quote2": quote, "stated2": answer != "", "answer2": answer,
		})
	}
	server := llmtest.Start(t,
		llmtest.Call("each", map[string]string{"glob": "leases", "ask": "Does it renew, and on what notice?", "columns": "renews, notice", "save": "out.csv"}),
		report(notice, "60 days"), llmtest.Hang(""), report("Notice is <b>a week</b>.", "7 days"), report("", ""), llmtest.Say("All three renew."))
	lease := string(documenttest.Docx("Lease", renews, notice))
	p := openApp(t, tab.Options{Script: axeScript(t)})
	p.useServer(server)
	p.openFolder(newFolder(t, map[string]string{
		"leases/Alder.docx": lease, "leases/Birch.docx": lease, "leases/Cedar.txt": renews, "leases/Damaged.docx": "cut",
	}))
	p.ask("Which leases renew?")
	p.waitIn(".answers", "60 days")
	p.waitText("1 of 4 done")
	for len(server.Requests()) < 3 {
		p.run("new Promise(requestAnimationFrame)")
	}
	p.reload()
	p.waitText("The turn was interrupted")
	p.click("Continue")
	p.waitIn(".answers", "Not read")
	p.click("Allow once")
	p.waitText("All three renew.")
	p.waitIn(".answers", "This quote is not in the file")
	p.waitIn(".answers", "<b>a week</b>")
	p.inspect("each")
	p.check(p.Click(tab.CSS(".answers .source a")))
	p.waitIn(".editor-tab", "Alder.docx")
}
