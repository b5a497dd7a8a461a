package browsertest

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"

	"alcove/internal/document/documenttest"
	"alcove/internal/llm/llmtest"
	"alcove/tools/tab"
)

const (
	onewayNoServiceWorker = `delete Navigator.prototype.serviceWorker`
	onewayGates           = `[...document.querySelectorAll(".gate")].map((gate) => gate.shadowRoot.firstChild.contentWindow)`
	// The browser resolves this name to the test's own listeners, while Alcove takes it for another machine.
	onewayElsewhere = "elsewhere.test"
)

// onewayTry tries each way to an address that a page and a worker have in common. In the core's worker it also
// asks the page for the request, as the core's own guard would not.
const onewayTry = `async (url) => {
	const opens = (connect) => new Promise((onopen, onerror) => Object.assign(connect(), { onopen, onerror }));
	await Promise.allSettled([
		fetch(url, { method: "POST", mode: "no-cors", body: "canary" }),
		import(url + "/module.js"),
		opens(() => new WebSocket(url.replace("http", "ws"))),
		opens(() => new EventSource(url)),
		new FontFace("leak", "url(" + url + "/font)").load(),
		(async () => importScripts(url + "/script.js"))(),
		globalThis.alcoveHost?.startRequest?.(url, { method: "GET" }).head(),
	]);
}`

// onewaySpy copies itself into each worker's blob, since DevTools cannot reach a worker that a worker started.
const onewaySpy = `(function spy() {
	self.Blob = new Proxy(Blob, { construct: (Real, [parts, options]) =>
		new Real(options?.type === "text/javascript" ? ["(" + spy + ")();", ...parts] : parts, options) });
	const orders = (self.onewayOrders = new BroadcastChannel("oneway"));
	if (self.document) orders.onmessage = ({ data }) => data.url || self.tried?.push(data.name);
	else orders.onmessage = ({ data: { url } }) => url && (` + onewayTry + `)(url).then(() => orders.postMessage({ name }));
})()`

func (p *page) onewayTryInPage(address string) {
	p.t.Helper()
	p.run("(" + onewayTry + ")(" + tab.Quote(address) + ")")
}

// onewayTryInWorkers waits for every worker that the browser lists, and gives their names.
func (p *page) onewayTryInWorkers(address string) []string {
	p.t.Helper()
	workers := 0
	_, err := tab.Run(p.Tab, chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		targets, err := chromedp.Targets(ctx)
		for _, found := range targets {
			if found.Type == "worker" {
				workers++
			}
		}
		return err
	}))
	p.check(err)
	p.run("window.tried = []; onewayOrders.postMessage({ url: " + tab.Quote(address) + " })")
	p.wait(fmt.Sprintf("tried.length >= %d", workers))
	return eval[[]string](p, "tried")
}

// onewayWantGates waits until there is a gate for each of these policies, and no other.
func (p *page) onewayWantGates(sources ...string) {
	p.t.Helper()
	p.wait(onewayGates + `.map(({ document }) => document.head.lastElementChild.content.replace("connect-src ", "")).join() === ` +
		tab.Quote(strings.Join(sources, ",")))
}

// A onewayOutside is a server that Alcove is never allowed to reach.
type onewayOutside struct {
	url                   string
	connections, requests atomic.Int32
}

func onewayListen(t *testing.T) *onewayOutside {
	outside := &onewayOutside{}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { outside.requests.Add(1) }))
	server.Config.ConnState = func(net.Conn, http.ConnState) { outside.connections.Add(1) }
	server.Start()
	t.Cleanup(server.Close)
	outside.url = server.URL
	return outside
}

func onewayOrigin(server *llmtest.Server) string { return strings.TrimSuffix(server.URL, "/v1") }

func TestOneWayOut(t *testing.T) {
	t.Parallel()
	outside := onewayListen(t)
	first := llmtest.Start(t, llmtest.Say(strings.ReplaceAll(hostileMarkdown, "HOST", outside.url)))
	p := openApp(t, tab.Options{Script: onewayNoServiceWorker + ";" + onewaySpy, Wrap: shortAddresses, Flags: map[string]any{
		"host-resolver-rules": "MAP " + onewayElsewhere + " 127.0.0.1", "no-proxy-server": true,
	}})
	p.run("window.sameVisit = true")
	p.onewayWantGates()
	p.useServer(first)
	p.onewayWantGates(onewayOrigin(first))

	p.onewayShowHostileText(outside.url)
	p.onewayStartEveryWorker()
	p.onewayTryEverywhere(outside.url)
	p.onewayChangeHost(first)
	p.onewayOddAnswers(outside.url)
	p.onewayDownload()

	if count := outside.connections.Load(); count > 0 {
		t.Errorf("the server that was never allowed saw %d connection events", count)
	}
	p.onewayTryNavigating(outside.url)
	if count := outside.requests.Load(); count > 0 {
		t.Errorf("the server that was never allowed got %d requests", count)
	}
	p.wait("window.sameVisit && !window.ran")
	// Without the policy the same attempts get through, so the silence above means something.
	p.check(p.Navigate(tab.BlankPath))
	p.onewayTryInPage(outside.url)
	if outside.requests.Load() == 0 {
		t.Error("the attempts reach nothing even from a page with no policy")
	}
	p.TakeErrors()
}

func (p *page) onewayShowHostileText(outside string) {
	p.openFolder(newFolder(p.t, map[string]string{"a.json": "{}\n", "a.pdf": string(documenttest.PDF("Hello"))}))
	name := "<img src=" + strings.NewReplacer(":", "&colon;", "/", "&sol;").Replace(outside) + " onerror=window.ran=true>"
	p.run(`alcove.tool("write", { path: ` + tab.Quote("workspace:"+name) + `, content: "x" })`)
	p.ask("Go on")
	p.waitText("The end.")
	p.waitIdle()
	p.shellShortcut("p")
	p.waitIn("[role=option]", "onerror=window.ran=true>")
	p.press("a.json")
	p.check(p.Click(tab.Role("option", "a.json")))
}

func (p *page) onewayStartEveryWorker() {
	p.wait(editorShown + `.getValue() === "{}\n"`)
	p.run(`monaco.editor.getModels()[0].setValue("{,}")`)
	p.wait("monaco.editor.getModelMarkers({}).length > 0")
	p.wait(`alcove.tool("read", { path: "a.pdf" }).then((result) => JSON.stringify(result).includes("Hello"))`)
	p.run(`alcove.tool("write", { path: "a.go", content: "package a\n" })`)
	p.run("window.models = alcove.models")
	p.loadTinyModel()
	if errors := p.TakeErrors(); len(errors) > 0 {
		p.t.Errorf("the policy is in the way of Alcove's own work: %q", errors)
	}
}

// onewayAdd has elements of these tags load the address, and waits until they have given up.
func (p *page) onewayAdd(address string, tags ...string) {
	p.run(`Promise.all(` + tab.Quote(tags) + `.map((words) => new Promise((ended) => {
		const [tag, rel] = words.split(" "), url = ` + tab.Quote(address) + `, element = document.createElement(tag);
		element.onload = element.onerror = () => ended(element.remove());
		document.body.append(Object.assign(element, { rel, href: url, src: url }));
	})))`)
}

// Chromium opens a connection for a navigation before it asks the policy, and then sends nothing on it.
func (p *page) onewayTryNavigating(outside string) {
	p.run(`document.body.appendChild(Object.assign(document.createElement("form"), { action: ` + tab.Quote(outside) + ` })).submit()`)
	p.onewayAdd(outside, "iframe")
}

func (p *page) onewayTryEverywhere(outside string) {
	p.onewayTryInPage(outside)
	p.run("navigator.sendBeacon(" + tab.Quote(outside) + ")")
	p.onewayAdd(outside, "img", "script", "video", "link stylesheet", "link prefetch")
	p.run(onewayGates + `[0].fetch(` + tab.Quote(outside) + `).catch(() => {})`)
	p.wait("frames.length === 0") // where a generated app could look for a gate
	names := p.onewayTryInWorkers(outside)
	for _, want := range []string{"core", "index", "pdf", "syntax", "model", "json", "gate", ""} { // wllama's has no name
		if !slices.Contains(names, want) {
			p.t.Errorf("the worker %q was not among those tried, %q", want, names)
		}
	}
	p.TakeErrors() // the browser logs each refusal
}

func (p *page) onewayChangeHost(former *llmtest.Server) {
	step, release := hold(llmtest.Call("read", map[string]string{"path": "a.go"}))
	defer release()
	former.Add(step)
	next := llmtest.Start(p.t, llmtest.Say("Finished on the next."), llmtest.Say("From the next."))

	// A policy cannot name this host, and the address lacks a scheme.
	unnameable := strings.Replace(next.URL, "http://127.0.0.1", "my_server.localhost", 1)
	p.wantValue(`(await alcove.call("models.list", { provider: "openai", baseUrl: `+tab.Quote(unnameable)+` })).models`, llmtest.Model)
	p.onewayWantGates(onewayOrigin(former))

	p.ask("Go on")
	p.waitIn(".activity", "Waiting for the model")
	p.useServer(next)
	p.onewayWantGates(onewayOrigin(former), onewayOrigin(next))
	release()
	p.waitText("Finished on the next.")
	p.onewayWantGates(onewayOrigin(next))
	p.ask("Go on")
	p.waitText("From the next.")
	p.waitIdle()
}

// onewayOddAnswers chooses a server that is no model's, and then leaves it.
func (p *page) onewayOddAnswers(outside string) {
	heard := make(chan string, 100)
	routes := http.NewServeMux()
	routes.HandleFunc("/empty/", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	routes.HandleFunc("/odd/", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(999) })
	routes.Handle("/moved/", http.RedirectHandler(outside, http.StatusTemporaryRedirect))
	odd := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		heard <- r.URL.Path
		w.Header().Set("Access-Control-Allow-Origin", "*")
		routes.ServeHTTP(w, r)
	}))
	p.t.Cleanup(odd.Close)
	p.run(`alcove.configure({ baseUrl: ` + tab.Quote(odd.URL) + ` })`)
	for path, want := range map[string]string{"/empty": "no model API", "/odd": "599", "/moved": "redirects elsewhere"} {
		p.wantRejection(`alcove.call("models.list", { baseUrl: `+tab.Quote(odd.URL+path)+` })`, want)
	}

	p.run(`alcove.configure({ provider: "tab" })`)
	p.onewayWantGates()
	before := len(heard)
	p.onewayTryInPage(odd.URL)
	p.onewayTryInWorkers(odd.URL)
	if len(heard) > before {
		p.t.Error("a former host can still be reached")
	}
	p.TakeErrors()
}

func (p *page) onewayDownload() {
	host := hostModel(p.t, serveFirstPart(nil), serveModel)
	host.listing.URL = strings.Replace(host.listing.URL, "127.0.0.1", onewayElsewhere, 1)
	p.run("models.catalogue.push(" + tab.Quote(host.listing) + ")")
	p.run(`void (window.using = models.use("tiny"))`)
	p.wait(fmt.Sprintf("models.state.done === %d", firstPart))
	p.onewayWantGates(host.listing.URL)
	p.run("alcove.configure({ localOnly: true })")
	p.wantModel("using", "error", "stopped the download from "+onewayElsewhere)
	p.onewayWantGates()
	p.wantModel(`models.use("tiny")`, "error", "machine only")
	host.wantRanges(p.t, "")

	p.run("alcove.configure({ localOnly: false })")
	p.wantModel(`models.use("tiny")`, "ready", "")
	p.onewayWantGates()
	p.wantValue(`(await alcove.call("ledger.list")).requests.filter(({ purpose }) => purpose === "download")
		.map(({ outcome, received }) => outcome + " " + (received ?? 0))`,
		fmt.Sprintf("done %d,refused 0,stopped %d", len(hostedModel)-firstPart, firstPart))

	p.wantValue(`(await import("/host/gate/addresses.js")).connectSources([
		{ address: "https://hf.co", subdomains: true }, { address: "http://[::1]:8080/v1" }, { address: "https://a;b.example/;" },
		{ address: "ws://localhost:9" }])`, "https://*.hf.co http://*:8080 https://* ws://localhost:9")
}
