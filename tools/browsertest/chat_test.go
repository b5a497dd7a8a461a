package browsertest

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"alcove/internal/llm/llmtest"
	"alcove/tools/tab"
)

// tabToControl presses Tab, or Shift+Tab to go back, until the control with that name has the focus.
func (p *page) tabToControl(name string, back bool) {
	p.t.Helper()
	const has = `((e) => (e.ariaLabel ?? e.innerText).trim())(document.activeElement) === `
	for range 40 {
		if eval[bool](p, has+tab.Quote(name)) {
			return
		}
		if back {
			p.check(p.Press(kb.Tab, kb.ModifierShift))
		} else {
			p.press(kb.Tab)
		}
	}
	p.t.Fatalf("the keyboard does not reach %q", name)
}

func (p *page) wantNoText(text string) {
	p.t.Helper()
	if shown := eval[string](p, "document.body.innerText"); strings.Contains(shown, text) {
		p.t.Errorf("the page shows %q in %q", text, shown)
	}
}

func (p *page) waitInPromptBox() {
	p.t.Helper()
	p.wait(`document.activeElement.name === "prompt"`)
}

func planned(steps string, beside llmtest.Step) llmtest.Step {
	return llmtest.All(llmtest.Call("plan", map[string]string{"steps": steps}), beside)
}

func costing(text, dollars string) llmtest.Step {
	return llmtest.Events(`{"choices":[{"delta":{"content":`+tab.Quote(text)+`},"finish_reason":"stop"}]}`,
		`{"choices":[],"usage":{"prompt_tokens":1200,"completion_tokens":30,"cost":`+dollars+`}}`)
}

func TestChatByKeyboard(t *testing.T) {
	t.Parallel()
	server := llmtest.Start(t)
	dir := newFolder(t, map[string]string{
		"list.md":                            shoppingList,
		".claude/skills/meal-plan/SKILL.md":  "---\ndescription: Plans a week of dinners from what is on the shopping list\nargument-hint: [people]\n---\nCook for $0.",
		".claude/skills/unfinished/SKILL.md": "---\ndescription: Not closed",
	})
	p := openApp(t, tab.Options{Script: axeScript(t)})
	p.useServer(server)
	p.openFolder(dir)
	p.waitIdle()
	p.waitInPromptBox()

	p.startsASkill(server)
	p.followsAPlan(server, dir)
	p.savesATurnAndRunsCommands(server, dir)
	p.stopsAndReloads(server)
	p.sendsToASlowServer(server)
}

func (p *page) startsASkill(server *llmtest.Server) {
	p.press("/")
	p.waitIn(".slash", "Plans a week of dinners")
	p.waitIn(".slash", "Cannot be used")
	p.inspect("slash")
	p.press(kb.Escape)
	p.waitGone(".slash")
	p.press(kb.Backspace + "/dinn")
	p.waitIn(".slash [aria-selected=true]", "/meal-plan")
	p.press(kb.Enter)
	p.waitTyped("/meal-plan ")
	server.Add(costing("Omelettes.", "0.0042"))
	p.press("four" + kb.Enter)
	p.waitIn(".usage", "$0.0042")
	p.waitIn(".message-user", "/meal-plan four")
	p.waitIn("summary", "meal-plan")
	if told := server.Requests()[0].Last().Content; !strings.Contains(told, "Cook for four.") {
		p.t.Errorf("the model was told %q", told)
	}
}

func (p *page) followsAPlan(server *llmtest.Server, dir string) {
	second, release := hold(planned("[x] Read the list\n[>] Swap the milk\n[ ] Swap the eggs", editList("milk", "cream")))
	defer release()
	server.Add(
		planned("[>] Read the list\n[ ] Swap the milk\n[ ] Swap the eggs", readList), second, editList("milk", "oat milk"),
		planned("[x] Read the list\n[x] Swap the milk\n[ ] Swap the eggs", editList("no such line", "tofu")), costing("The milk is oat milk.", "0.02"))
	p.waitIdle()
	p.press("Make the list vegan" + kb.Enter)
	p.waitIn(".plan.live .doing", "Read the list")
	p.inspect("plan")
	release()
	p.waitIn(".plan.live:not([open])", "Swap the milk")
	p.waitText("Decline…")
	p.inspect("plan-asking")
	p.tabToControl("Decline…", true)
	p.press(kb.Enter)
	p.wait(`document.activeElement.name === "reason"`)
	p.press("cream is not vegan" + kb.Enter)
	p.waitIn(".refusal", "Your reason: “cream is not vegan”")
	p.waitIn(".approval", "oat milk")
	p.waitInPromptBox()
	p.tabToControl("Allow once", true)
	p.press(kb.Enter)
	p.waitIn(".usage", "$0.02 · $0.024 so far")
	p.waitGone(".plan.live")
	p.waitIn(".plan", "2 of 3 done")
	wantFile(p.t, dir, "list.md", strings.Replace(shoppingList, "milk", "oat milk", 1))
	p.inspect("turn-done")

	p.run(`document.querySelectorAll(".fold:has(.failed) > summary").forEach((line) => line.click())`)
	p.waitText("What the model was told")
	p.wantNoText("Not done: the user")
}

func (p *page) savesATurnAndRunsCommands(server *llmtest.Server, dir string) {
	p.waitIdle()
	p.tabToControl("Save as skill", true)
	p.press(kb.Enter)
	p.wait(`document.activeElement.value === "make-the-list-vegan"`)
	p.press("Meal Plan" + kb.Enter)
	p.waitIn("dialog [role=alert]", "a skill of that name already")
	p.inspect("save-skill")
	p.press("s" + kb.Enter)
	p.waitIn("dialog", "Type /meal-plans to use it")
	p.press(kb.Enter)
	p.wait(`document.activeElement.ariaLabel === "Save as skill"`)
	saved, err := os.ReadFile(filepath.Join(dir, ".claude/skills/meal-plans/SKILL.md"))
	if must(p.t, err); !strings.Contains(string(saved), "oat milk") || strings.Contains(string(saved), "cream") {
		p.t.Errorf("the skill is %s", saved)
	}

	p.tabToControl("Message", false)
	p.press("/undo" + kb.Enter)
	p.waitIn(".note", "Undid")
	wantFile(p.t, dir, "list.md", shoppingList)
	p.waitIdle()
	p.press("/redo" + kb.Enter)
	p.waitIn(".note", "Redid")
	p.waitIdle()
	p.press("/")
	p.waitIn(".slash", "/meal-plans")
	p.press(kb.ArrowDown + kb.ArrowDown + kb.ArrowDown)
	p.waitIn(".slash [aria-selected=true]", "/new")
	asked := len(server.Requests())
	p.press(kb.Enter)
	p.waitGone(".message-user")
	p.press("/undo" + kb.Enter)
	p.waitIn("[role=alert]", "no change to undo")
	if len(server.Requests()) != asked {
		p.t.Error("a command went to the model")
	}
}

// replyIsStored is true once the core has saved the reply in progress up to the given words.
func replyIsStored(words string) string {
	return `import("/host/store.js").then(({ openStore }) => openStore("alcove").values("replies/"))
		.then((records) => records.some((bytes) => new TextDecoder().decode(bytes).includes(` + tab.Quote(words) + `)))`
}

func (p *page) stopsAndReloads(server *llmtest.Server) {
	server.Add(llmtest.Hang("Once upon a time"), llmtest.Hang("there was a fox"), llmtest.Say("The end."))
	p.press("Tell a story" + kb.Enter)
	p.waitIn(".markdown", "Once upon a time")
	p.tabToControl("Stop", false)
	p.press(kb.Enter)
	p.waitText("Continue")
	p.waitInPromptBox()
	p.inspect("stopped")
	p.tabToControl("Continue", true)
	p.press(kb.Enter)
	p.waitIn(".markdown", "there was a fox")
	p.waitInPromptBox()
	p.wait(replyIsStored("a fox"))

	p.reload()
	p.waitText("The turn was interrupted")
	p.waitIn(".markdown", "there was a fox")
	p.click("Continue")
	p.waitText("The end.")
}

// sendsToASlowServer has the message wait for a server that does not even say which model it has.
func (p *page) sendsToASlowServer(server *llmtest.Server) {
	const key = "sk-test-4f9a1c7e2b8d"
	reached, release := context.WithCancel(p.t.Context())
	defer release()
	target, err := url.Parse(server.URL)
	must(p.t, err)
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: target.Scheme, Host: target.Host})
	slow := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		<-reached.Done()
		proxy.ServeHTTP(w, r)
	}))
	p.t.Cleanup(slow.Close)
	p.waitIdle()
	p.run("alcove.configure(" + tab.Quote(map[string]string{"baseUrl": slow.URL + target.Path, "apiKey": key}) + ")")

	server.Add(llmtest.Say("Keep that to yourself."))
	p.ask("Is " + key + " my key?")
	p.waitIn(".message-outgoing", "my key?")
	p.waitIn(".activity", "Waiting for the model")
	p.inspect("sending")
	release()
	p.waitText("Keep that to yourself.")
	p.waitIdle()
	p.waitGone(".message-outgoing")
	p.waitTyped("")
	p.wantNoText(key)
	if eval[bool](p, `JSON.stringify(sessionStorage).includes(`+tab.Quote(key)+`)`) {
		p.t.Error("the message is still kept as unsent")
	}
}
