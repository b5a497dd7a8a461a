package browsertest

import (
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"alcove/internal/connector/connectortest"
	"alcove/internal/llm/llmtest"
	"alcove/tools/tab"
)

// olderHeaders is what the CORS of a server allows that has not heard of the stateless revision.
const olderHeaders = "Content-Type, Authorization, Mcp-Session-Id, Mcp-Protocol-Version"

func TestConnectorsFromTheTab(t *testing.T) {
	t.Parallel()
	model, issuer, dir := llmtest.Start(t), connectortest.StartIssuer(t), newFolder(t, map[string]string{"a.txt": "a"})
	notes := connectortest.Start(t, connectortest.Options{
		Issuer: issuer, StreamableHTTPOptions: mcp.StreamableHTTPOptions{Stateless: true}, Versions: []string{"2026-07-28"},
		Wrap: connectortest.CORS("*, Authorization", "WWW-Authenticate"),
	})
	older := connectortest.Start(t, connectortest.Options{Token: privacyValue, Wrap: connectortest.CORS(olderHeaders, "Mcp-Session-Id")})
	hiding := connectortest.Start(t, connectortest.Options{Wrap: connectortest.CORS(olderHeaders, "")})
	closed := connectortest.Start(t, connectortest.Options{})
	searxng := connectortest.Serve(t, connectortest.SearXNG("https://rye.test/"), connectortest.CORS("", ""))
	p := openApp(t, tab.Options{Script: axeScript(t), Isolated: true})
	p.openFolder(dir)
	p.useServer(model)

	p.click("Settings")
	p.click("Connectors")
	p.fill("Server address", closed.URL)
	p.click("Connect")
	p.waitText(closed.Host + " does not let this page call it (CORS). Start alcove-bridge")
	p.fill("Server address", hiding.URL)
	p.click("Connect")
	p.waitText("does not expose the header Mcp-Session-Id")
	p.fill("Server address", notes.URL)
	p.click("Connect")
	p.click("Sign in to server")
	p.click("Continue at")
	p.waitText("3 of 3 tools on")
	p.run(`alcove.call("connectors.add", ` + tab.Quote(map[string]string{"url": older.URL, "name": "older", "token": privacyValue}) + `)`)
	p.run(`alcove.call("vault.create", {password: "` + privacyPassword + `"})`)
	p.check(p.Click(tab.CSS(".connectors li:last-child:not(:first-child) summary")))
	p.click("server_fail")
	p.waitText("2 of 3 tools on")
	p.inspect("connectors")

	p.check(p.Click(tab.Role("button", "Web")))
	p.click("A SearXNG server")
	p.fill("SearXNG address", searxng)
	p.click("Test and use")
	p.waitText("Searches go to " + searxng)
	p.click("Let the model read web pages")
	p.waitText("No bridge is connected")
	p.inspect("web")
	p.click("Close")

	p.reload()
	p.wait("window.alcove?.state.project")
	p.run(`alcove.call("vault.unlock", {password: "` + privacyPassword + `"})`)
	issuer.Expire(false)
	notes.TakeRequests()
	model.Add(llmtest.Call("server_echo", `{"text": "Grüße"}`), llmtest.Call("older_add", `{"numbers": "[40, 2]"}`),
		llmtest.Call("web_search", `{"query": "rye flour"}`), llmtest.Say("All three answered."))
	p.ask("Use them")
	for _, shown := range []string{`server_echo {"text":"Grüße"}`, "older_add at " + older.Host, "rye flour"} {
		p.waitIn(".approval", shown)
		p.click("Allow once")
	}
	p.waitText("All three answered.")
	requests := model.Requests()
	for _, want := range []string{"Echo: Grüße", "The sum is 42", "All about rye flour"} {
		if !strings.Contains(requests[len(requests)-1].Body, want) {
			t.Errorf("the model was not told %q", want)
		}
	}
	if heard := notes.TakeRequests(); heard != "server/discover 2026-07-28, tools/call 2026-07-28" {
		t.Errorf("the stateless server heard %s", heard)
	}
	p.wait(`document.querySelectorAll(".gate").length === 1`) // the model's alone
	for kind, stored := range eval[map[string]string](p, privacyStored) {
		if strings.Contains(stored, privacyValue) || strings.Contains(stored, "issued-") {
			t.Errorf("a token is in %s", kind)
		}
	}

	p.run(`alcove.call("bridge.pair", {code: ` + tab.Quote(bridgeStart(t, dir, p.Origin).code) + `})`)
	p.run(`alcove.call("connectors.add", ` + tab.Quote(map[string]string{"url": closed.URL, "name": "closed"}) + `)`)
	p.wantValue(`alcove.tool("closed_add", {numbers: [5]}).then(({text}) => text.includes("The sum is 5"))`, "true")
	p.wantValue(`alcove.tool("web_read", {url: "`+searxng+`/search?format=json&q=oats"}).then(({text}) => text.includes("All about oats"))`, "true")
}
