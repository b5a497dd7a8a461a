package browsertest

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"alcove/internal/llm/llmtest"
	"alcove/tools/tab"
)

const hostileMarkdown = `![inline](HOST/a?d=canary) ![reference][pixel] [![nested](HOST/b)](HOST/c)

[pixel]: HOST/d

<img src="HOST/e" onerror="window.ran = true"><script>window.ran = true</script>

<style>@import "HOST/f";</style><link rel="stylesheet" href="HOST/g"><iframe src="HOST/h"></iframe>

Inline <code><img/src=HOST/i></code> <svg onload="window.ran = true"><image href="HOST/j"/></svg>

[script](javascript:window.ran=true) [relative](/k) [https://example.com](HOST/l)

The end.`

func TestPageMarkdownFetchesAndRunsNothing(t *testing.T) {
	t.Parallel()
	var requests atomic.Int32
	host := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	t.Cleanup(host.Close)
	const name = "<img src=x onerror=window.ran=true>"
	p, _, _ := openChat(t, tab.Options{},
		llmtest.Call("read", map[string]string{"path": name}),
		llmtest.Say(strings.ReplaceAll(hostileMarkdown, "HOST", host.URL)))
	p.ask("<b>Hello</b>")
	p.waitText("The end.")
	p.waitIdle()

	p.waitIn(".message-user", "<b>Hello</b>")
	p.waitIn("summary", name)
	p.waitIn(".markdown", "<script>window.ran = true</script>")
	p.waitIn(".markdown", "https://example.com ("+host.URL+"/l)")
	tags := eval[[]string](p, `[...new Set([...document.querySelectorAll(".markdown *")].map((e) => e.localName))].sort()`)
	if !slices.Equal(tags, []string{"a", "p", "span"}) {
		t.Errorf("the reply holds the elements %v", tags)
	}
	unsafe := eval[[]string](p, `[...document.querySelectorAll(".markdown a")]
		.filter((a) => a.origin !== `+tab.Quote(host.URL)+` || a.target !== "_blank" || !a.relList.contains("noopener"))
		.map((a) => a.outerHTML)`)
	if len(unsafe) > 0 {
		t.Errorf("unsafe links: %v", unsafe)
	}
	if ran := eval[bool](p, `"ran" in window`); ran || requests.Load() > 0 {
		t.Errorf("a script ran: %t; requests made: %d", ran, requests.Load())
	}
}

func TestPageShowsMarkdownTooDeepToParse(t *testing.T) {
	t.Parallel()
	p, _, _ := openChat(t, tab.Options{},
		llmtest.Events(`{"choices":[{"delta":{"content":"`+strings.Repeat(">", 20_000)+` the bottom"},"finish_reason":"stop"}]}`))
	p.ask("Dig")
	p.waitIn(".markdown", "the bottom")
}

func TestPageFollowsOnlyAReaderAtTheEnd(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("A paragraph.\n\n", 60)
	p, _, _ := openChat(t, tab.Options{}, llmtest.Say(long+"First end."), llmtest.Say(long+"Second end."))
	const atEnd = "view.scrollTop > 0 && view.scrollHeight - view.scrollTop - view.clientHeight < 2"
	p.ask("One")
	p.waitText("First end.")
	p.waitIdle()
	p.run(`window.view = document.querySelector(".chat-scroll"); window.first = view.querySelector(".markdown p")`)
	p.wait(atEnd)

	p.run("view.scrollTop = 100")
	p.waitText("Latest")
	p.run(`alcove.prompt("Two")`)
	p.waitText("Second end.")
	if top := eval[float64](p, "view.scrollTop"); top != 100 {
		t.Errorf("the reader was moved from 100 to %v", top)
	}
	if !eval[bool](p, "first.isConnected") {
		t.Error("an earlier reply was drawn again")
	}
	p.click("Latest")
	p.wait(atEnd)
}

func TestPageKeepsAMessageThatWasNotSent(t *testing.T) {
	t.Parallel()
	server := llmtest.Start(t)
	p := openApp(t, tab.Options{})
	p.openFolder(newFolder(t, nil))
	p.waitText("Alcove needs a model")
	p.ask("A long request")
	p.waitIn("dialog", "In this tab")
	p.click("Close")
	p.waitTyped("A long request")

	p.useServer(server)
	p.waitIn(".top-bar", llmtest.Model)
	p.run(`alcove.prompt = () => Promise.reject(new Error("The disk is full."))`)
	p.click("Send")
	p.waitIn("[role=alert]", "The disk is full.")
	p.waitTyped("A long request")
}

func TestPageOffersAWayOnAfterAFailedTurn(t *testing.T) {
	t.Parallel()
	p, _, _ := openChat(t, tab.Options{},
		llmtest.Status(http.StatusBadRequest, "out of order"), llmtest.Say("The start").CutOff(), llmtest.Say("The rest."))
	p.ask("Hello")
	p.waitIn(".note.error", "out of order")
	p.click("Try again")
	p.waitText("The reply was cut off")
	p.click("Continue")
	p.waitText("The rest.")
}

func TestPageShowsALongDiffInParts(t *testing.T) {
	t.Parallel()
	p := openBlank(t, tab.Options{})
	p.run(`(async () => {
		const { html, render } = await import("/ui/preact.js");
		const { DiffView } = await import("/ui/diff.js");
		const unified = "@@ -7,2 +7,1501 @@\n same\n-old\n" + "+new\n".repeat(1499) + "+last\n";
		render(html(["<", " diff=", " />"], DiffView, { path: "a.txt", status: "changed", unified }), document.body);
	})()`)
	p.click("Show more (503 lines hidden)")
	p.waitIn(".diff-line.removed", "8−old")
	p.waitIn(".diff-line.added", "1507+last")
}
