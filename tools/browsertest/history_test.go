package browsertest

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"alcove/internal/llm/llmtest"
	"alcove/tools/tab"
)

// waitSaid waits until the chat shows these messages and replies, and no others.
func (p *page) waitSaid(texts ...string) {
	p.t.Helper()
	p.wait(`[...document.querySelectorAll(".message-user, .chat .markdown")].map((e) => e.innerText).join("|") === ` + tab.Quote(strings.Join(texts, "|")))
	p.waitIdle()
}

func (p *page) waitFocus(name string) {
	p.t.Helper()
	p.wait(`(document.activeElement.ariaLabel ?? document.activeElement.innerText).trim().startsWith(` + tab.Quote(name) + ")")
}

// activateAbove presses the nearest control of that name before the focus, by keyboard.
func (p *page) activateAbove(name string) {
	p.t.Helper()
	for range 20 {
		p.check(p.Press(kb.Tab, kb.ModifierShift))
		if eval[string](p, `document.activeElement.ariaLabel ?? ""`) == name {
			p.press(kb.Enter)
			return
		}
	}
	p.t.Fatalf("Shift+Tab does not reach %q", name)
}

func TestConversationsHaveAddressesAndAreSearched(t *testing.T) {
	t.Parallel()
	p, server, _ := openChat(t, tab.Options{Script: axeScript(t)},
		llmtest.Say("The rent is due on the first."), llmtest.Say("Milk and eggs."), llmtest.Say("Three months."), llmtest.Hang("Well"))
	lease, list := []string{"What does the lease say?", "The rent is due on the first."}, []string{"What is on the list?", "Milk and eggs."}
	p.ask(lease[0])
	p.waitSaid(lease...)
	bookmark := eval[string](p, "location.hash")
	p.click("New conversation")
	p.waitSaid()
	p.ask(list[0])
	p.waitSaid(list...)

	p.run("history.back()")
	p.waitSaid(lease...)
	p.reload()
	p.waitSaid(lease...)
	p.run("history.forward()")
	p.waitSaid(list...)

	other := p.newTab()
	other.waitSaid(list...)
	p.run("history.back()")
	p.waitSaid(lease...)
	other.run("location.hash = " + tab.Quote(bookmark))
	other.waitSaid(lease...)
	other.ask("And the notice?")
	longer := []string{lease[0], lease[1], "And the notice?", "Three months."}
	other.waitSaid(longer...)
	p.run(`dispatchEvent(new Event("focus"))`)
	p.waitSaid(longer...)

	// What one tab closes or opens is not where the other comes back.
	other.click("Switch folder")
	other.click("Work without a folder")
	other.wait(`location.hash === "#/workspace/new"`)
	other.run("history.go(-2)")
	other.waitSaid(longer...)
	other.click("Switch folder")
	other.waitText("Recent folders")
	other.run(`location.hash = "#/unknown/new"`)
	other.waitIn(".address-notice", "does not remember")
	must(t, other.Close())
	p.check(p.Navigate("/"))
	p.waitSaid(longer...)

	p.run(`location.hash = location.hash + "0"`)
	p.waitIn(".address-notice", "no longer has that conversation")
	p.wait(`location.hash.endsWith("/new")`)
	p.inspect("address")
	p.reload()
	p.waitText("What shall we do")

	p.activate("Conversations")
	p.tabTo("Search conversations")
	p.press("EGGS rent")
	p.waitText("Nothing found")
	p.press(kb.Escape + "Months lease")
	p.waitText("Found in 1 conversation")
	p.press(kb.ArrowDown + kb.Enter)
	p.waitSaid(longer...)
	p.waitFocus("Found by your search")
	p.fill("Search conversations", "the")
	p.waitText("Found in 2 conversations")
	p.inspect("conversation-search")

	// Back cannot leave a running turn, and the address goes on saying where the tab is.
	p.ask("Go on")
	p.waitText("Well")
	p.run("history.back()")
	p.waitIn(".address-notice", "still working")
	p.wait("location.hash === " + tab.Quote(bookmark))
	if body := server.Requests()[3].Body; !strings.Contains(body, "Three months") || strings.Contains(body, list[1]) {
		t.Errorf("the message went on from %s", body)
	}
}

func TestMessagesAreEditedRetriedAndRewound(t *testing.T) {
	t.Parallel()
	p, server, dir := openChat(t, tab.Options{Script: answerConfirm + ";" + axeScript(t)},
		llmtest.Say("Hello."), llmtest.Say("Hi there."), editList("milk", "tea"), llmtest.Say("Tea it is."),
		editList("milk", "tea, green"), llmtest.Say("Green tea it is."))
	p.run(`alcove.configure({ permissionMode: "edits" })`)
	p.ask("Hi")
	p.waitSaid("Hi", "Hello.")
	p.press("half typed")
	p.activateAbove("Retry this reply")
	p.waitSaid("Hi", "Hi there.")
	p.press(kb.ArrowUp)
	p.waitTyped("half typed")
	p.activateAbove("Previous version")
	p.waitSaid("Hi", "Hello.")
	p.waitFocus("Previous version")
	p.activate("Next version")
	p.waitSaid("Hi", "Hi there.")
	p.waitFocus("Next version")

	p.ask("Swap the milk for tea")
	p.waitSaid("Hi", "Hi there.", "Swap the milk for tea", "Tea it is.")
	for _, step := range [][2]string{{kb.ArrowUp, "Swap the milk for tea"}, {kb.ArrowUp + kb.ArrowUp, "Hi"}, {kb.ArrowDown + kb.ArrowDown, ""}} {
		p.press(step[0])
		p.waitTyped(step[1])
	}

	// An edit survives Escape, a reload and a question that is not answered.
	p.activateAbove("Edit this message")
	p.waitFocus("Edited message")
	p.press(", green" + kb.Escape)
	p.wait(`window.asked?.includes("Discard")`)
	p.reload()
	p.wait(`document.querySelector(".message-editor textarea")?.value === "Swap the milk for tea, green"`)
	p.inspect("edit-message")
	p.click("Resend")
	p.waitIn("dialog", "list.md")
	p.inspect("rewind-question")
	p.press(kb.Escape)
	p.waitGone("dialog")
	p.waitFocus("Resend")
	p.press(kb.Enter)
	p.waitFocus("Undo files and send")
	p.press(kb.Enter)
	p.waitSaid("Hi", "Hi there.", "Swap the milk for tea, green", "Green tea it is.")
	const green = "# Shopping\r\n- tea, green\r\n- eggs\r\n"
	wantFile(t, dir, "list.md", green)
	if body := server.Requests()[4].Body; strings.Contains(body, "Tea it is") || strings.Contains(body, "Hello.") {
		t.Errorf("the model was shown another version: %s", body)
	}
	p.inspect("versions")

	p.fill("Message", "also this")
	p.activateAbove("Rewind to before this message")
	p.waitFocus("Undo files and rewind")
	p.activate("Keep files and rewind")
	p.waitSaid("Hi", "Hi there.")
	p.waitTyped("Swap the milk for tea, green\nalso this")
	p.waitIn(".rewound", "3 / 3")
	wantFile(t, dir, "list.md", green)
	p.inspect("rewound")

	p.run(`alcove.call("files.create", { path: "other.txt" })`)
	p.activate("History of changes")
	p.waitIn(".history", "3 turns")
	p.waitIn(".history", "By you")
	p.inspect("history")
	p.press("GREEN")
	p.waitIn(".history", "1 turn")
	p.activate("Review")
	p.waitIn(".history .changes", "Undo")
	p.activate("Undo this turn")
	p.waitIn(".history .badge", "Undone")
	wantFile(t, dir, "list.md", shoppingList)
	p.click("Show it in its conversation")
	p.waitFocus("The turn from the history")
	p.waitText("Green tea it is.")

	p.click("Conversations")
	p.click("Rename, export or delete Hi")
	p.run("window.agree = true")
	p.click("Delete…")
	p.wait(`asked.includes("all its 4 versions") && !document.querySelector(".conversation, .message-user")`)
}
