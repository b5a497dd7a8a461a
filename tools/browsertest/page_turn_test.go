package browsertest

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"alcove/internal/llm/llmtest"
	"alcove/tools/tab"
	"alcove/tools/tinygguf"
)

const falseClaim = "I have updated list.md: the milk is now oat milk."

var readList = llmtest.Call("read", map[string]string{"path": "list.md"})

func sayWithUsage(text string, prompt, cached, output int) llmtest.Step {
	return llmtest.Events(
		`{"choices":[{"delta":{"content":`+tab.Quote(text)+`},"finish_reason":"stop"}]}`,
		fmt.Sprintf(`{"choices":[],"usage":{"prompt_tokens":%d,"completion_tokens":%d,"prompt_tokens_details":{"cached_tokens":%d}}}`,
			prompt, output, cached))
}

// hold keeps a step from being answered until release is called. Defer that too, or the server cannot close.
func hold(step llmtest.Step) (held llmtest.Step, release func()) {
	released := make(chan struct{})
	return step.Before(func() { <-released }), sync.OnceFunc(func() { close(released) })
}

func (p *page) steer(text string) {
	p.t.Helper()
	p.fill("Message", text)
	p.press(kb.Enter)
	p.waitIn(".waiting", text)
}

func TestPageSteersATurnAndRetriesItsRequest(t *testing.T) {
	t.Parallel()
	first, release := hold(llmtest.All(llmtest.Say("Looking."), readList))
	defer release()
	p, server, _ := openChat(t, tab.Options{}, first, llmtest.Status(http.StatusBadRequest, "out of order"), llmtest.Say("Two things."))
	p.ask("What is on the list?")
	p.waitIn(".activity", "Waiting for the model")
	p.waitIn(".message-user", "What is on the list?")
	p.steer("Only count them")
	p.waitTyped("")
	release()

	p.waitIn(".note.error", "out of order")
	p.waitGone(".waiting")
	p.waitIn(".message-user", "Only count them")
	if body := server.Requests()[1].Body; !strings.Contains(body, "Only count them") {
		t.Errorf("the next step was not steered: %s", body)
	}
	p.click("Try again")
	p.waitText("Two things.")
	p.waitTyped("")
	if sent := server.Requests(); sent[2].Body != sent[1].Body {
		t.Errorf("Try again sent %s in the place of %s", sent[2].Body, sent[1].Body)
	}
}

func TestPageKeepsASteeringMessageThatWasNotTaken(t *testing.T) {
	t.Parallel()
	p, _, _ := openChat(t, tab.Options{Script: keepWorkers}, llmtest.Hang("Once upon"), llmtest.Hang("Long ago"))
	p.ask("Tell a story")
	p.waitText("Once upon")
	p.steer("With a dragon")
	p.click("Stop")
	p.waitGone(".waiting")
	p.waitTyped("With a dragon")

	p.ask("Tell another")
	p.waitText("Long ago")
	p.steer("With a whale")
	p.run(crashCore)
	p.waitGone(".waiting")
	p.waitTyped("With a whale")
}

func TestPageShowsARetry(t *testing.T) {
	t.Parallel()
	p, _, _ := openChat(t, tab.Options{},
		llmtest.Status(http.StatusTooManyRequests, "Slow down", "Retry-After", "3"), llmtest.Say("At last."),
		llmtest.Drop("A broken start. "), llmtest.Hang("A fresh start."))
	p.ask("Hello")
	p.waitIn(".activity", "The server is busy")
	p.wait(`/^in [123] s$/.test(document.querySelector(".time-left").innerText)`)
	p.waitText("At last.")

	p.ask("Again")
	p.waitText("A fresh start.")
	if shown := eval[string](p, "document.body.innerText"); strings.Contains(shown, "broken start") {
		t.Errorf("the dropped reply is still shown: %q", shown)
	}
}

func TestPageWarnsOfAFalseClaim(t *testing.T) {
	t.Parallel()
	p, _, dir := openChat(t, tab.Options{}, llmtest.Say(falseClaim))
	p.ask("Change the milk to oat milk")
	p.waitIn(".note.warning", "Do not rely on this reply")
	wantFile(t, dir, "list.md", shoppingList)
}

func TestPageShowsContextAndTokenUse(t *testing.T) {
	t.Parallel()
	p, server, _ := openChat(t, tab.Options{}, sayWithUsage("Two things.", 1990, 1500, 10), sayWithUsage("Milk.", 7190, 0, 10))
	p.run("alcove.configure({ context: 10000 })")
	p.waitIdle()
	p.waitGone(".meter")
	p.ask("What is on the list?")
	p.waitIn(".usage", "1,990 tokens in (1,500 cached) · 10 out")
	p.waitIdle()
	const percent = "Math.round(alcove.state.context.used / 100)"
	p.waitIn(".meter:not(.nearly-full)", eval[string](p, percent+` + "%"`))

	p.click("Included context from Alcove")
	p.waitIn(".fold .output", "list.md")
	shown := eval[string](p, `document.querySelector(".fold .output").textContent`)
	if sent := server.Requests()[0].Last().Content; !strings.Contains(sent, shown) {
		t.Errorf("the fold shows %q, but the model was sent %q", shown, sent)
	}

	p.ask("Which is first?")
	p.waitIn(".meter.nearly-full", "% full")
	p.click("of 10,000 tokens")
	p.waitIn("dialog", "Context size")
}

func TestPageFoldsCompactions(t *testing.T) {
	t.Parallel()
	p := openBlank(t, tab.Options{})
	p.run(`(async () => {
		const { h, render } = await import("/vendor/preact.js");
		const { Entries } = await import("/ui/chat/entries.js");
		const entries = [{ seq: 8, kind: "compaction", through: 5 }, { seq: 9, kind: "compaction", through: 7, text: "The gist." }];
		render(h(Entries, { entries }), document.body);
	})()`)
	p.click("Earlier steps were shortened")
	p.waitText("no longer sees")
	p.click("Earlier steps were summarised")
	p.waitIn(".output", "The gist.")
}

// watchWarming counts the calls of `warm` that succeed, and notes whether a turn's progress bar was ever drawn.
const watchWarming = `window.warmed = 0;
	const call = alcove.call.bind(alcove);
	alcove.call = (method, params) => call(method, params).then((result) => (warmed += method === "warm", result));
	new MutationObserver(() => {
		window.progress ??= document.querySelector(".activity progress")?.ariaLabel;
	}).observe(document.body, { childList: true, subtree: true })`

func TestPageWarmsTheModelInTheTab(t *testing.T) {
	t.Parallel()
	p := openApp(t, tab.Options{})
	p.run(watchWarming)
	p.chooseGGUF("tiny.gguf", tinygguf.Bytes())
	p.wait("warmed === 1")
	p.run("alcove.restart()")
	p.wait("warmed === 2")
	p.useServer(llmtest.Start(t))
	p.run(`alcove.configure({ provider: "tab" })`)
	p.wait("warmed === 3")

	p.openFolder(newFolder(t, nil))
	p.ask(strings.Repeat("A long request. ", 150))
	p.wait(`window.progress === "Reading the prompt"`)
	p.press(kb.Escape)
	p.waitIdle()
	if count := eval[int](p, "warmed"); count != 3 {
		t.Errorf("the model was warmed %d times, want 3", count)
	}
}
