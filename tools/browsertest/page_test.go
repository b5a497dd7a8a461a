package browsertest

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"alcove/internal/llm/llmtest"
	"alcove/tools/tab"
)

const shoppingList = "# Shopping\r\n- milk\r\n- eggs\r\n"

func editList(from, to string) llmtest.Step {
	return llmtest.Call("edit", map[string]string{"path": "list.md", "old_string": from, "new_string": to})
}

// openChat shows the workbench on a folder that holds list.md, with a scripted model that must ask before changes.
func openChat(t *testing.T, options tab.Options, steps ...llmtest.Step) (p *page, server *llmtest.Server, dir string) {
	t.Helper()
	server = llmtest.Start(t, steps...)
	dir = newFolder(t, map[string]string{"list.md": shoppingList})
	p = openApp(t, options)
	p.useServer(server)
	p.openFolder(dir)
	return p, server, dir
}

func (p *page) useServer(server *llmtest.Server) {
	p.t.Helper()
	settings := map[string]string{"provider": "openai", "baseUrl": server.URL, "model": llmtest.Model, "permissionMode": "ask"}
	p.run("alcove.configure(" + tab.Quote(settings) + ")")
}

func (p *page) ask(text string) {
	p.t.Helper()
	p.waitIdle()
	p.fill("Message", text)
	p.press(kb.Enter)
}

func (p *page) waitIdle() {
	p.t.Helper()
	p.wait(`document.querySelector("[aria-label=Send]")`)
}

// waitIn waits until some element that matches the selector shows the text.
func (p *page) waitIn(selector, text string) {
	p.t.Helper()
	p.wait("[...document.querySelectorAll(" + tab.Quote(selector) + ")].some((e) => e.innerText.includes(" + tab.Quote(text) + "))")
}

func (p *page) waitGone(selector string) {
	p.t.Helper()
	p.wait("!document.querySelector(" + tab.Quote(selector) + ")")
}

func (p *page) waitTyped(text string) {
	p.t.Helper()
	p.wait(`document.querySelector("textarea:not(.monaco-editor *)").value === ` + tab.Quote(text))
}

func TestPageFromFirstVisitToChangedBytes(t *testing.T) {
	t.Parallel()
	server := llmtest.Start(t,
		llmtest.All(llmtest.Think("The list needs a look."), llmtest.Call("read", map[string]string{"path": "list.md"})),
		editList("milk", "oat milk"),
		llmtest.Say("It now says **oat milk**."))
	dir := newFolder(t, map[string]string{"list.md": shoppingList})
	p := openApp(t, tab.Options{})

	p.click("On a server")
	p.fill("Base URL", server.URL)
	p.click("Test connection")
	p.waitText("Alcove is set to use scripted")
	p.drop(tab.CSS(".drop-zone"), dir)
	p.ask("Make the milk oat milk")

	p.waitIn(".approval .diff-line.removed", "- milk")
	p.waitIn(".approval .diff-line.added", "- oat milk")
	p.waitIn(".approval .diff-line.added mark", "oat")
	wantFile(t, dir, "list.md", shoppingList)
	p.click("Allow once")
	p.waitIn(".markdown strong", "oat milk")
	p.waitIdle()
	wantFile(t, dir, "list.md", "# Shopping\r\n- oat milk\r\n- eggs\r\n")

	p.reload()
	p.waitIn(".message-user", "Make the milk oat milk")
	p.waitIn(".markdown", "It now says oat milk.")
	p.click("Thinking")
	p.waitText("The list needs a look.")
	p.click("Edit list.md")
	p.waitIn(".fold .diff-line.added", "- oat milk")
	p.waitIn(".fold .output", `"new_string": "oat milk"`)
}

func TestPageDeclinesWithAReason(t *testing.T) {
	t.Parallel()
	p, server, dir := openChat(t, tab.Options{}, editList("milk", "cream"), llmtest.Say("Left as it was."))
	p.ask("Go on")
	p.click("Decline…")
	p.press(kb.Escape)
	p.click("Decline…")
	p.fill("Reason for declining", "too rich for me")
	p.press(kb.Enter)

	p.waitText("Left as it was.")
	p.waitIn("summary", "not done")
	wantFile(t, dir, "list.md", shoppingList)
	if told := server.Requests()[1].Last().Content; !strings.Contains(told, "too rich for me") {
		t.Errorf("the model was told %q, without the reason", told)
	}
}

func TestPageAllowsAlways(t *testing.T) {
	t.Parallel()
	p, _, dir := openChat(t, tab.Options{}, editList("milk", "tea"), editList("eggs", "jam"), llmtest.Say("Both done."))
	p.ask("Go on")
	p.click("Allow always")
	p.waitText("Both done.")
	wantFile(t, dir, "list.md", "# Shopping\r\n- tea\r\n- jam\r\n")
}

func TestPageApprovalLeavesEnterToTheTypist(t *testing.T) {
	t.Parallel()
	p, _, dir := openChat(t, tab.Options{}, editList("milk", "tea\u202e"), llmtest.Hang("Then"))
	p.ask("Go on")
	p.waitIn(".approval .diff-line.added", "tea‹U+202E›")
	p.press("and")
	p.press(kb.Enter)
	p.waitIn(".markdown", "Then")
	p.waitGone(".approval")
	p.waitIn("summary", "not done")

	p.press("then")
	p.press(kb.Enter)
	p.press(" jam")
	p.waitIn(".waiting", "then")
	p.waitTyped(" jam")
	p.press(kb.Escape)
	p.waitText("Stopped")
	p.waitTyped("then\n jam")
	wantFile(t, dir, "list.md", shoppingList)
}

func TestPageStopsAReply(t *testing.T) {
	t.Parallel()
	p, _, _ := openChat(t, tab.Options{}, llmtest.Hang("Once upon a time"), llmtest.Say("Still here."))
	p.ask("Tell a story")
	p.waitIn(".markdown", "Once upon a time")
	p.click("Stop")
	p.waitText("Stopped")
	p.ask("Hello?")
	p.waitText("Still here.")
}

func TestPageSwitchesConversationsAndFolders(t *testing.T) {
	t.Parallel()
	p, _, _ := openChat(t, tab.Options{}, llmtest.Say("First answer."), llmtest.Say("Second answer."))
	p.run(`alcove.prompt("First question")`)
	p.waitText("First answer.")
	p.click("New conversation")
	p.waitGone(".message-user")
	p.ask("Second question")
	p.waitText("Second answer.")

	p.click("Conversations")
	p.click("First question")
	p.wait(`[...document.querySelectorAll(".message-user, .markdown")].map((e) => e.innerText).join() === "First question,First answer."`)
	p.click("Switch folder")
	p.click("Forget project")
	p.waitGone("[aria-label='Open project']")
}

func TestPageSettingsReachTheCore(t *testing.T) {
	t.Parallel()
	p, _, _ := openChat(t, tab.Options{})
	p.click("Ask before changes")
	p.check(p.Click(tab.Role("radio", "Read only")))
	p.wait(`alcove.state.settings.permissionMode === "read-only"`)

	p.click("Context")
	p.fill("Context size", "lots")
	p.press(kb.Enter)
	p.waitIn("[role=alert]", "Enter a whole number")
	p.fill("Context size", "16384")
	p.press(kb.Enter)
	p.wait("alcove.state.settings.context === 16384")

	p.press(kb.Escape)
	p.waitGone("dialog")
	p.wait(`document.activeElement.innerText === "Read only"`)
}

const keepWorkers = `window.workers = [];
	window.Worker = class extends Worker { constructor(...args) { super(...args); workers.push(this); } }`

// crashCore sends a message that makes the worker throw.
const crashCore = "workers.at(-1).postMessage(null)"

func TestPageRestartsAfterACrash(t *testing.T) {
	t.Parallel()
	p, _, _ := openChat(t, tab.Options{Script: keepWorkers},
		llmtest.Say("Before the crash."), llmtest.Hang("Half a"), llmtest.Say("After the crash."))
	p.ask("One")
	p.waitText("Before the crash.")
	p.ask("Two")
	p.waitText("Half a")
	p.fill("Message", "not sent yet")

	p.run(crashCore)
	p.waitIn("dialog", "TypeError")
	p.click("Restart")
	p.waitGone("dialog")
	p.waitText("Before the crash.")
	p.waitText("The turn was interrupted")
	p.waitTyped("not sent yet")
	p.click("Continue")
	p.waitText("After the crash.")
}
