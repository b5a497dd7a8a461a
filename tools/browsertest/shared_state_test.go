package browsertest

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"alcove/internal/llm/llmtest"
	"alcove/tools/tab"
)

// pause gives a step that waits for release, and a channel that is closed when it has been asked for.
func pause(t *testing.T, step llmtest.Step) (_ llmtest.Step, asked chan struct{}, release func()) {
	asked, released := make(chan struct{}), make(chan struct{})
	return step.Before(func() {
		close(asked)
		select {
		case <-released:
		case <-t.Context().Done():
		}
	}), asked, func() { close(released) }
}

func (p *page) cutRecords(pattern string) {
	p.t.Helper()
	p.run(`import("/host/store.js").then(async ({ openStore }) => {
		const store = openStore("alcove");
		for (const key of (await store.keys("")).split(" ")) if (` + pattern + `.test(key)) await store.put(key, (await store.get(key)).slice(0, 20));
	})`)
}

func TestTheUsersLatestWordBindsEveryTab(t *testing.T) {
	t.Parallel()
	first, server, dir := openChat(t, tab.Options{Script: axeScript(t)})
	first.run(`alcove.configure({ permissionMode: "edits" })`)
	second := first.newTab()
	second.wait("window.alcove?.state.project")

	remove := llmtest.Call("file", map[string]string{"action": "delete", "path": "list.md"})
	step, asked, release := pause(t, remove)
	server.Add(step, llmtest.Status(http.StatusBadRequest, "out of order"), llmtest.Say("Kept."))
	second.ask("Delete the list")
	<-asked
	second.press("No! keep it")
	second.press(kb.Enter)
	second.waitIn(".waiting", "No! keep it")
	release()
	second.click("Try again")
	second.waitText("Kept.")
	wantFile(t, dir, "list.md", shoppingList)
	if sent := server.Requests()[2]; strings.Count(sent.Body, "Delete the list") != 1 || !strings.HasSuffix(sent.Last().Content, "No! keep it") {
		t.Errorf("Try again sent %s", sent.Body)
	}
	second.inspect("retried")

	step, asked, release = pause(t, remove)
	server.Add(step, llmtest.Say("I may not."))
	second.ask("Delete it after all")
	<-asked
	first.run(`alcove.configure({ permissionMode: "read-only" })`)
	second.waitIn(".composer-mode", "Read only")
	release()
	second.waitText("I may not.")
	wantFile(t, dir, "list.md", shoppingList)
	second.run(`alcove.configure({ context: 4096, guidance: "off" })`)
	first.wait(`alcove.state.settings.context === 4096 && alcove.state.settings.permissionMode === "read-only"`)

	second.run(`alcove.configure({ permissionMode: "all" })`)
	first.wait(`alcove.state.settings.permissionMode === "all"`)
	second.cutRecords(`/^settings$|\/summaries\/|\/00000002$/`)
	second.reload()
	second.waitIn(".note.warning", "It held the settings.")
	second.waitIn(".composer-mode", "Read only")
	second.waitIn(".chat-log", "One entry of this conversation was damaged")
	second.waitText("I may not.")
	second.inspect("damaged")
	second.click("Dismiss")
	second.waitGone(".note[role=alert]")
}

func TestAttachmentsStayWithTheirProject(t *testing.T) {
	t.Parallel()
	p, server, one := openChat(t, tab.Options{})
	other := filepath.Join(t.TempDir(), "other")
	must(t, os.Mkdir(other, 0o755))
	wantSeen := func(want string) {
		t.Helper()
		p.wait(`alcove.call("files.paths").then(({ paths }) => (paths ?? []).filter((path) => path !== "list.md").join(" ") === ` + tab.Quote(want) + `)`)
	}
	p.check(p.DropAll(attachChat, attachFiles(t, map[string]string{"offer.txt": "For the first"})...))
	p.attachWaitPills(1)
	attachWantTexts(t, p.attachSend(server, "Read."), "For the first")
	p.run(`alcove.call("files.create", { path: "workspace:/attachments/own.md" })`)
	p.run(`alcove.call("files.move", { path: "workspace:/attachments/own.md", to: "workspace:/shared.md" })`)
	p.run(`alcove.call("files.delete", { path: "workspace:/attachments/offer.txt" }).then(({ turn }) => alcove.undo({ turn }))`)
	p.check(p.DropAll(attachChat, attachFiles(t, map[string]string{"unsent.txt": "Later"})...))
	p.attachWaitPills(1)

	p.openFolder(other)
	p.attachWaitPills(0)
	wantSeen("workspace:/shared.md")
	if found := eval[string](p, `alcove.tool("search", { query: "first", path: "workspace:" }).then(({ text }) => text)`); strings.Contains(found, "offer") {
		t.Errorf("a search in another project found %q", found)
	}
	p.check(p.DropAll(attachChat, attachFiles(t, map[string]string{"offer.txt": "For the other"})...))
	p.attachWaitPills(1)
	attachWantTexts(t, p.attachSend(server, "Read too."), "workspace:/attachments/offer.txt", "For the other")
	p.run(`alcove.openWorkspace()`)
	wantSeen("shared.md")
	p.run(`alcove.call("workspace.clear")`)
	wantSeen("")

	p.openFolder(one)
	p.attachWaitPills(1)
	wantSeen("workspace:/attachments/offer.txt workspace:/attachments/unsent.txt")
	p.run(`alcove.call("workspace.clear")`)
	wantSeen("")

	// Before projects had attachments of their own, all were in one directory and no project bore the mark.
	p.run(`alcove.openWorkspace()`)
	p.run(`alcove.call("files.import", { files: ["offer.txt", "anothers.txt"].map((name) => ({ path: "attachments/" + name, data: new Blob(["Old"]) })) })`)
	p.run(`import("/host/store.js").then(async ({ openStore }) => {
		const store = openStore("alcove");
		for (const key of (await store.keys("attachments/")).split(" ")) await store.delete(key);
	})`)
	for dir, want := range map[string]string{one: "Old", other: "For the other"} {
		p.openFolder(dir)
		wantSeen("workspace:/attachments/offer.txt")
		p.wait(`alcove.call("files.open", { path: "workspace:/attachments/offer.txt" }).then(({ text }) => text === ` + tab.Quote(want) + `)`)
	}
}
