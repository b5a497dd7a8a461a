package browsertest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp/kb"

	"alcove/internal/llm/llmtest"
	"alcove/tools/tab"
)

// answerConfirm stands for the user at the browser's own dialog: `agree` is the answer, `asked` the question.
const answerConfirm = "window.confirm = (question) => { window.asked = question; return window.agree }"

// tabTo moves the focus by keyboard to the control whose name starts with label.
func (p *page) tabTo(label string) {
	p.t.Helper()
	const name = `((e) => e === document.body ? "" : e.ariaLabel ?? (e.labels?.[0] ?? e).innerText)(document.activeElement).trim()`
	for range 40 {
		p.press(kb.Tab)
		if strings.HasPrefix(eval[string](p, name), label) {
			return
		}
	}
	p.t.Fatalf("Tab does not reach %q", label)
}

func (p *page) activate(label string) {
	p.t.Helper()
	p.tabTo(label)
	p.press(kb.Enter)
}

// downloaded waits for a file. Chromium gives it its name only once it is whole.
func (p *page) downloaded(pattern string) []byte {
	p.t.Helper()
	for end := time.Now().Add(p.Timeout); time.Now().Before(end); time.Sleep(20 * time.Millisecond) {
		if found, _ := filepath.Glob(pattern); len(found) > 0 {
			content, err := os.ReadFile(found[0])
			must(p.t, err)
			return content
		}
	}
	p.t.Fatalf("nothing was saved as %s", pattern)
	return nil
}

func TestPageRenamesExportsAndDeletesByKeyboard(t *testing.T) {
	t.Parallel()
	p, _, _ := openChat(t, tab.Options{Script: answerConfirm}, llmtest.Say("Milk and eggs."))
	downloads := t.TempDir()
	p.check(tab.Send(p.Tab, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: downloads}))
	p.ask("What is on the list?")
	p.waitText("Milk and eggs.")
	p.waitIdle()

	p.activate("Conversations")
	p.activate("Rename, export or delete What is")
	p.wait(`document.activeElement.name === "title"`)
	p.press("Groceries <b>" + kb.Enter)
	p.wait(`document.activeElement.ariaLabel === "Rename, export or delete Groceries <b>"`)
	p.press(kb.Enter)
	p.waitText("Export Markdown")
	p.activate("Export Markdown")
	if text := string(p.downloaded(filepath.Join(downloads, "*.md"))); !strings.Contains(text, "Milk and eggs.") {
		t.Errorf("the Markdown export is %q", text)
	}
	p.activate("Export JSON")
	if data := p.downloaded(filepath.Join(downloads, "*.json")); !json.Valid(data) || !strings.Contains(string(data), "Milk and eggs.") {
		t.Errorf("the JSON export is %q", data)
	}

	p.activate("Delete")
	p.wait(`window.asked?.includes("Groceries <b>") && alcove.call("conversation.list").then(({ length }) => length === 1)`)
	p.run("window.agree = true")
	p.press(kb.Enter)
	p.waitGone("dialog, .conversation, .message-user")
	p.wait(`document.activeElement.innerText === "New conversation"`)
}

func TestPageManagesNotes(t *testing.T) {
	t.Parallel()
	p, server, _ := openChat(t, tab.Options{Script: answerConfirm},
		llmtest.Call("remember", map[string]string{"note": "Shop on Fridays"}), llmtest.Say("Noted."), llmtest.Say("Hello."))
	p.ask("Remember that I shop on Fridays")
	p.waitText("Noted.")
	p.click("Remember Shop on Fridays")

	p.click("Settings")
	p.click("Notes")
	p.waitIn(".note-text", "Shop on Fridays")
	p.fill("New note", "Pay in cash")
	p.press(kb.Enter)
	p.click("Edit note: Pay in cash")
	p.fill("Text of the note", "Never mind")
	p.press(kb.Escape)
	p.wait(`document.activeElement.ariaLabel === "Edit note: Pay in cash"`)
	p.press(kb.Enter)
	p.fill("Text of the note", "Pay by card")
	p.press(kb.Enter)
	p.waitIn(".note-text", "Pay by card")
	p.run("window.agree = true")
	p.click("Delete note: Shop on Fridays")
	p.wait(`document.querySelectorAll(".note-text").length === 1`)

	tooLong := strings.Repeat("word ", 2000)
	p.fill("New note", tooLong)
	p.press(kb.Enter)
	p.wait(`document.querySelector("dialog [role=alert]") && document.activeElement.value === ` + tab.Quote(tooLong))

	p.click("Close")
	p.click("New conversation")
	p.waitGone(".message-user")
	p.ask("Hello")
	p.waitText("Hello.")
	if body := server.Requests()[2].Body; !strings.Contains(body, "Pay by card") || strings.Contains(body, "Fridays") {
		t.Errorf("a new conversation starts with %s", body)
	}
}

func TestPageSwitchesGuidance(t *testing.T) {
	t.Parallel()
	p, _, _ := openChat(t, tab.Options{})
	p.click("Settings")
	p.click("Guidance")
	for _, choice := range [][2]string{{"Always on", "on"}, {"Always off", "off"}, {"Automatic", "auto"}} {
		p.check(p.Click(tab.Role("radio", choice[0])))
		p.wait("alcove.state.settings.guidance === " + tab.Quote(choice[1]))
	}
}

func TestPagePresetsFillTheFormAndContactNothing(t *testing.T) {
	t.Parallel()
	// The addresses are real ones, so no name resolves and calls are recorded instead of reaching the core.
	p := openApp(t, tab.Options{Flags: map[string]any{"host-resolver-rules": "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"}})
	p.run("window.calls = []; alcove.call = async (method, params) => (method.endsWith(`.check`) || calls.push({ method, ...params }), {})")
	p.click("On a server")
	for _, preset := range []struct{ name, provider, address, says string }{
		{"llama.cpp", "openai", "http://localhost:8080/v1", "llama-server"},
		{"Ollama", "ollama", "http://localhost:11434", "OLLAMA_ORIGINS=" + p.Origin},
		{"LM Studio", "openai", "http://localhost:1234/v1", "--cors"},
		{"vLLM", "openai", "http://localhost:8000/v1", "--enable-auto-tool-choice"},
		{"OpenRouter", "openai", "https://openrouter.ai/api/v1", "go to OpenRouter"},
		{"OpenAI", "openai", "https://api.openai.com/v1", "go to OpenAI"},
		{"Gemini", "openai", "https://generativelanguage.googleapis.com/v1beta/openai", "go to Google"},
		{"Anthropic", "anthropic", "https://api.anthropic.com/v1", "go to Anthropic"},
	} {
		p.fill("API key", "meant for another server")
		p.click(preset.name)
		p.waitIn("form", preset.says)
		needsKey := eval[bool](p, `document.forms[0].apiKey.placeholder === "Required"`)
		if count := eval[int](p, "calls.length"); count > 0 || needsKey != strings.HasPrefix(preset.address, "https:") {
			t.Errorf("%s made %d calls; needs a key: %t", preset.name, count, needsKey)
		}
		p.click("Test connection")
		want := fmt.Sprintf(`[{"method":"models.list","provider":%q,"baseUrl":%q,"apiKey":""}]`, preset.provider, preset.address)
		if got := eval[string](p, "JSON.stringify(calls.splice(0))"); got != want {
			t.Errorf("%s called %s, want %s", preset.name, got, want)
		}
	}
	p.click("Other")
	p.waitGone(".note.warning")
	p.fill("Base URL", "api.openai.com")
	p.waitIn(".note.warning", "go to OpenAI")

	p.run(`alcove.call = async (method, { baseUrl = "" } = {}) => {
		if (method === "configure") return { settings: { baseUrl } };
		if (baseUrl.includes(":8080")) throw Object.assign(new Error("Nothing answered."), { data: { cause: "down" } });
		return { models: ["a", "b"], suggested: baseUrl.includes(":9931") ? "b" : undefined };
	}`)
	p.click("llama.cpp")
	p.click("Test connection")
	p.click("Try localhost:9931")
	p.wait(`document.forms[0].model.value === "b"`)
	p.click("vLLM")
	p.click("Test connection")
	p.waitText("None of them seems to be a model for chat.")
	p.wait(`document.forms[0].model.value === ""`)
}

func TestPageRemembersAPreset(t *testing.T) {
	t.Parallel()
	server := llmtest.Start(t)
	p := openApp(t, tab.Options{})
	p.click("On a server")
	p.click("Ollama")
	p.fill("Base URL", server.URL)
	p.fill("Model", "small")
	p.click("Use this model")
	p.wait(`alcove.state.settings.provider === "ollama"`)
	p.reload()
	p.waitIn(".presets label:has(:checked)", "Ollama")
	p.waitText("Alcove is set to use small")
}
