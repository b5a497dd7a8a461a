package browsertest

import (
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"alcove/internal/llm/llmtest"
	"alcove/tools/tab"
)

var screenshots = flag.String("screenshots", "", "save a picture of each view in this `directory`")

const retrySource = `const ATTEMPTS = 3;

export async function fetchForecast(city) {
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const response = await fetch(forecastUrl(city));
    if (response.ok) return response.json();
    await sleep(100);
  }
  throw new Error("The forecast service is unavailable");
}
`

const retryAnswer = "Retries live in `fetchForecast`, in **src/forecast.js**:\n\n" +
	"- It tries three times, then throws.\n- It always waits 100 ms, so a busy server gets no time to recover."

const richAnswer = "## The new waits\n\n| Attempt | Wait |\n|---|--:|\n| 1 | 200 ms |\n| 2 | 400 ms |\n\n" +
	"```js\nawait sleep(100 * 2 ** attempt); // a comment long enough to make this line scroll on a narrow screen\n```\n\n" +
	"> See [the guide](https://example.com/backoff)."

// inspect holds the current view to axe-core's rules in both themes, and checks that it fits at three widths.
func (p *page) inspect(view string) {
	p.t.Helper()
	const spilling = `[...document.querySelectorAll("html, .chat-scroll, .dialog-body, .top-bar, .side-switch, .switcher, .status-line, .search-form, .automations-list, .toasts, .quick-open, .step, .approval, .composer, .changes, .settings nav")]
		.filter((e) => e.scrollWidth > e.clientWidth).map((e) => e.className || e.localName)`
	const violations = `axe.run({ resultTypes: ["violations"], runOnly: %s }).then(({ violations }) => violations
		.filter(({ impact }) => ["serious", "critical"].includes(impact))
		.flatMap(({ id, nodes }) => nodes.map(({ html }) => id + ": " + html)))`
	for _, scheme := range []string{"dark", "light"} {
		p.check(p.SetColorScheme(scheme))
		widths, rules := []int64{400, 900, 1400}, "undefined"
		if scheme == "light" && *screenshots == "" { // only the colours differ
			widths, rules = widths[2:], `["color-contrast", "link-in-text-block"]`
		}
		for _, width := range widths {
			p.check(p.SetViewport(width, 860))
			p.run("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
			if wide := eval[[]string](p, spilling); len(wide) > 0 {
				p.t.Errorf("%s at %d px: too wide for %v", view, width, wide)
			}
			if *screenshots != "" {
				p.check(p.Screenshot(filepath.Join(*screenshots, fmt.Sprintf("%s-%s-%d.png", view, scheme, width))))
			}
		}
		for _, violation := range eval[[]string](p, fmt.Sprintf(violations, rules)) {
			p.t.Errorf("%s in %s: %s", view, scheme, violation)
		}
	}
}

func axeScript(t *testing.T) string {
	t.Helper()
	script, err := os.ReadFile(filepath.Join(repoRoot, "tools/node_modules/axe-core/axe.min.js"))
	must(t, err)
	return string(script)
}

func TestPageViewsFitAndAreAccessible(t *testing.T) {
	t.Parallel()
	server := llmtest.Start(t,
		llmtest.Say("It is a small weather app."),
		llmtest.Call("search", map[string]string{"query": "attempt"}),
		llmtest.Call("read", map[string]string{"path": "src/forecast.js"}),
		llmtest.Say(retryAnswer),
		llmtest.Call("edit", map[string]string{
			"path": "src/forecast.js", "old_string": "sleep(100)", "new_string": "sleep(100 * 2 ** attempt)",
		}),
		llmtest.All(llmtest.Think("A table will show it best."), llmtest.Say(richAnswer)))
	p := openApp(t, tab.Options{Script: keepWorkers + ";" + axeScript(t)})
	p.waitText("Recommended")
	p.inspect("start")
	p.click("On a server")
	p.click("Ollama")
	p.inspect("local-server")
	p.click("OpenRouter")
	p.inspect("hosted-server")

	p.openFolder(newFolder(t, map[string]string{"src/forecast.js": retrySource}))
	p.waitText("Alcove needs a model")
	p.inspect("empty")
	p.useServer(server)
	p.run(`alcove.prompt("What is this project?")`)
	p.click("New conversation")
	p.waitGone(".message-user")
	p.ask("How are failed requests retried?")
	p.waitText("no time to recover")
	p.ask("Double the wait after each attempt")
	p.waitText("Allow once")
	p.inspect("approval")

	p.click("Allow once")
	p.waitText("the guide")
	p.waitIdle()
	p.click("Edit src/forecast.js")
	p.ask("Thanks")
	p.waitText("Try again")
	p.inspect("chat")

	p.click("Settings")
	p.inspect("settings")
	p.click("Permissions")
	p.inspect("permissions")
	p.click("Close")
	p.click("Switch folder")
	p.waitText("Recent folders")
	p.inspect("return")
	p.run(crashCore)
	p.waitText("Restart")
	p.inspect("crash")
}

func TestPageViewsOfChangesFitAndAreAccessible(t *testing.T) {
	t.Parallel()
	p, _, _ := openChat(t, tab.Options{Script: axeScript(t)},
		editList("milk", "oat milk"), llmtest.Say("It now says oat milk."),
		llmtest.Call("append", map[string]string{"path": "list.md", "text": "- jam"}),
		llmtest.Call("write", map[string]string{"path": "recipes/sunday/pancakes-with-jam.md", "content": "# Pancakes\n"}),
		llmtest.Say("Jam is on the list."))
	p.ask("Make it oat milk")
	p.click("Allow always")
	p.waitText("It now says oat milk.")
	p.ask("Add jam, and start a recipe")
	p.waitText("2 files changed")
	p.waitIdle()
	p.reload()
	p.waitIn(".changes", "Review")
	p.waitIn("summary", "Append to")
	p.click("Undo list.md")
	p.waitIn(".changes", "Undone")
	p.waitIn(".chat-log .note", "list.md")
	p.check(p.Click(tab.CSS(".changes li:last-child summary")))
	p.waitIn(".changes .diff", "Pancakes")
	p.inspect("changes")

	p.click("Ask before changes")
	p.waitText("Revoke")
	p.inspect("grants")
}

func TestPageViewsOfALongTurnFitAndAreAccessible(t *testing.T) {
	t.Parallel()
	p, server, _ := openChat(t, tab.Options{Script: axeScript(t)},
		llmtest.Call("remember", map[string]string{"note": "The list is sorted by aisle, with the dairy shelf first."}),
		llmtest.Say("Noted."), sayWithUsage(falseClaim, 7000, 5900, 14))
	p.run(`alcove.configure({ context: 10000 })`)
	p.ask("Remember how the list is sorted")
	p.waitText("Noted.")
	p.ask("Change the milk to oat milk")
	p.waitIn(".note.warning", "Do not rely")
	p.waitIdle()
	server.Add(llmtest.Status(http.StatusTooManyRequests, "Slow down", "Retry-After", "80"))
	p.ask("Try once more")
	p.waitIn(".activity", "trying again")
	p.steer("And leave the eggs alone")
	p.click("Included")
	p.waitIn(".output", "list.md")
	p.inspect("steering")
	p.click("Stop")
	p.waitIdle()

	p.click("Conversations")
	p.click("Rename, export or delete")
	p.inspect("conversation")
	p.waitIn("dialog", "Export JSON")
	p.press(kb.Escape)
	p.click("Settings")
	p.click("Guidance")
	p.inspect("guidance")
	p.click("Notes")
	p.waitIn(".note-text", "sorted by aisle")
	p.fill("New note", "Prices are in euros.")
	p.click("Add note")
	p.click("Edit note: Prices")
	p.inspect("notes")
}
