package browsertest

import (
	"context"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"alcove/internal/agent/transcript"
	"alcove/internal/index/git/gittest"
	"alcove/internal/llm/llmtest"
	"alcove/internal/sheet/sheettest"
	"alcove/tools/tab"
	"alcove/tools/tinygguf"
)

// offlinePrelude counts the tab's loads, keeps the page from settling until `settle` is called, and asks to save data
// until the line is `unmetered`. It also has boot.js wait for the service worker as long as the test does, since a busy
// machine can outlast a visitor's patience.
const offlinePrelude = `;if (window === top) {
	sessionStorage.loads = Number(sessionStorage.loads ?? 0) + 1;
	const settled = new Promise((resolve) => { window.settle = resolve });
	const later = setTimeout;
	if (!sessionStorage.unmetered) ` + tab.SaveData + `
	window.setTimeout = (work, ms, ...args) => later(work, ms === 5000 && args[0] === false ? 50000 : ms, ...args);
	const idle = requestIdleCallback;
	window.requestIdleCallback = (work, options) => options?.timeout ? settled.then(work) : idle(work);
}`

const (
	offlineState  = `(await import("/alcove/host/offline.js")).offline.state`
	offlineUpdate = `navigator.serviceWorker.getRegistration().then((found) => found.update()).then(() => {})`
	// emptyGzip changes a packed file and leaves it valid.
	emptyGzip = "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff\x03\x00\x00\x00\x00\x00\x00\x00\x00\x00"
	// offlineBefore stands for the worker of the versions that cached nothing.
	offlineBefore = `addEventListener("install", () => skipWaiting()); addEventListener("fetch", () => {})`
)

func TestOfflineFromFirstVisitThroughUpdatesToNoHost(t *testing.T) {
	t.Parallel()
	host := newOfflineHost(t)
	repo := gittest.Empty(t)
	repo.Git("init", "-b", "main")
	repo.Write("a.txt", "one\n")
	repo.Commit("The first commit")
	repo.Write("s.xlsx", string(sheettest.XLSX(sheettest.Sheet{Name: "Sales", Rows: [][]any{{"amount"}, {40}, {2}}})))
	p := openBlank(t, tab.Options{
		Static: host.dir, Base: offlineBase, Offline: true, Wrap: host.wrap, Script: axeScript(t) + "\n" + offlinePrelude,
	})

	p.offlineFirstVisit(host, repo.Dir)
	p.offlineKeepsEssentials(host)
	p.offlineTakesOverAnotherCopy(host)
	p.offlineExplainsAnAlteredCopy(host)
	p.offlineRefusesABrokenUpdate(host)
	p.offlineOffersAnUpdate(host)
	p.offlineKeepsTheRest(host)
	p.offlineWorksWithNoHost()
}

func (p *page) offlineFirstVisit(host *offlineHost, dir string) {
	// The index module loads by the clock, so a slow line stands in for a quick user.
	usable, arrive := context.WithCancel(p.t.Context())
	defer arrive()
	const index = offlineBase + "/index.wasm.gz"
	host.override(index, func(w http.ResponseWriter, r *http.Request) {
		<-usable.Done()
		http.Redirect(w, r, index+"?moved", http.StatusFound)
	})
	p.run("sessionStorage.clear()")
	host.served()
	p.offlineVisit(offlineBase)
	p.wait("window.alcove")
	p.openFolder(dir)
	p.wait(`document.querySelector("textarea:enabled")`)
	requests, bytes := host.served()
	p.fill("Message", "Hello")
	p.t.Logf("the first visit took %d bytes", bytes)
	for name, count := range requests {
		// The browser itself fetches the icon, and looks for a new worker after a load.
		if count > 1 && !slices.Contains([]string{"sw.js", "release.js", "cache.js", "shell.js", "icon.svg"}, path.Base(name)) &&
			name != offlineBase+"/" { // index.html leads there
			p.t.Errorf("%s was fetched %d times", name, count)
		}
	}
	if got := eval[string](p, "[crossOriginIsolated, sessionStorage.loads].join()"); got != "true,2" {
		p.t.Errorf("isolation and loads are %s, want an isolated page after one reload", got)
	}
	p.wait(`(await fetch("worker.js")).headers.get("Content-Security-Policy") === document.querySelector("[http-equiv=Content-Security-Policy]").content`)
	p.wait(`!(await fetch("gate.html")).headers.has("Content-Security-Policy")`)
	p.offlineWantInstallable()
}

// offlineVisit does not wait for a load, which the page's own reload would interrupt.
func (p *page) offlineVisit(base string) {
	p.run("location.href = " + tab.Quote(base+"/"))
	p.wait("location.pathname === " + tab.Quote(base+"/") + " && crossOriginIsolated")
}

func (p *page) offlineWantInstallable() {
	_, err := tab.Run(p.Tab, chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		result, err := chromedp.Call(ctx, cdppage.GetInstallabilityErrors, struct{}{})
		for _, obstacle := range result.InstallabilityErrors {
			p.t.Errorf("the app cannot be installed: %s", obstacle.ErrorID)
		}
		return err
	}))
	p.check(err)
}

func (p *page) offlineWaitMissing(tiers string) {
	p.t.Helper()
	p.wait("[...new Set(" + offlineState + ".copy.missing.map(({ tier }) => tier))].sort().join() === " + tab.Quote(tiers))
}

func (p *page) offlineKeepsEssentials(host *offlineHost) {
	p.run("settle()")
	p.offlineWaitMissing("extra,model")
	p.pickModel("tiny.gguf", tinygguf.Bytes())
	p.wantModel("alcove.models.useFile(picked)", "ready", "")
	p.offlineWaitMissing("extra")
	if requests, _ := host.served(); requests[offlineBase+"/core.wasm.gz"]+requests[offlineBase+"/sql.wasm.gz"] > 0 {
		p.t.Errorf("the background fetched the core again, or a module that nobody asked for: %v", requests)
	}
}

func (p *page) offlineTakesOverAnotherCopy(host *offlineHost) {
	other := p.newTab()
	host.override(offlineOther+"/sw.js", offlineScript(offlineBefore))
	other.run(`navigator.serviceWorker.register("/other/sw.js").then(() => {})`)
	other.wait(`(await navigator.serviceWorker.getRegistration("/other/")).active.state === "activated"`)
	host.override(offlineOther+"/sw.js", nil)
	other.offlineVisit(offlineOther)
	other.waitText("Choose a model")
	p.wait("(await caches.keys()).length === 2")
}

// offlineExplainsAnAlteredCopy has the other copy lose files, while its host answers with something else.
func (p *page) offlineExplainsAnAlteredCopy(host *offlineHost) {
	const cache = `(await caches.open((await caches.keys()).find((name) => name.includes("/other/"))))`
	other := p.newTab()
	other.offlineVisit(offlineOther)
	lose := func(name string, answer http.HandlerFunc) {
		host.override(offlineOther+"/"+name, answer)
		other.wait(cache + ".delete(" + tab.Quote(name) + ")")
		other.check(tab.Send(other.Tab, network.ClearBrowserCache, struct{}{}))
	}
	other.wait("window.alcove")
	lose("index.html", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<p>Sign in")) })
	other.reload()
	other.wait(`window.alcove && !(await ` + cache + `.match("index.html"))`)
	host.override(offlineOther+"/index.html", nil)

	boot, err := os.ReadFile(filepath.Join(host.dir, "boot.js"))
	must(p.t, err)
	lose("boot.js", offlineScript(string(boot)+"// edited"))
	for _, name := range []string{"worker.js", "ui/app.js"} {
		lose(name, offlineScript("// edited"))
		other.reload()
		other.waitText(name + " is not the file that its release.js describes")
		host.override(offlineOther+"/"+name, nil)
	}
	other.click("Reload")
	other.wait("window.alcove")
	other.TakeErrors()
	p.check(other.Close())
	p.check(tab.Send(p.Tab, cdppage.BringToFront, struct{}{}))
}

func (p *page) offlineRefusesABrokenUpdate(host *offlineHost) {
	const cached = `caches.keys().then((names) => names.filter((name) => name.includes("/alcove/")).join())`
	before := eval[string](p, cached)
	host.override(offlineBase+"/alcove.js", offlineScript("cut short"))
	host.add("alcove.js", "self.updated = true;\n")
	host.add("vendor/pdf/pdfium.wasm.gz", emptyGzip)
	host.add("vendor/wllama/added.js", "\n")
	p.run(offlineUpdate)
	p.wait(offlineState + `.update === "failed"`)
	if after := eval[string](p, cached); after != before {
		p.t.Errorf("the caches were %s, and are %s", before, after)
	}
	p.waitGone(".update-offer")

	p.wait(`(await fetch("vendor/pdf/pdfium.wasm.gz")).status === 409`)
	p.waitIn(".update-offer", "Alcove has changed on its host")
	p.inspect("offline-replaced")
	p.wait(offlineState + `.update === "failed"`)
	p.reload()
	p.wait("window.alcove && !window.updated")
	p.offlineExpectErrors("409")
}

func (p *page) offlineExpectErrors(about string) {
	p.t.Helper()
	for _, message := range p.TakeErrors() {
		if !strings.Contains(message, about) {
			p.t.Errorf("page error: %s", message)
		}
	}
}

func (p *page) offlineOffersAnUpdate(host *offlineHost) {
	p.useServer(llmtest.Start(p.t, llmtest.Hang("Once upon a time")))
	p.ask("Tell a story")
	p.waitText("Once upon a time")
	host.served()
	host.override(offlineBase+"/alcove.js", nil)
	p.wait(offlineUpdate + `.then(() => document.querySelector(".update-offer"))`)
	p.waitIn(".update-offer", "You can update when this turn has finished")
	p.wait(`document.querySelector(".update-offer .primary").disabled`)
	p.inspect("offline-update")
	if requests, _ := host.served(); requests[offlineBase+"/core.wasm.gz"] > 0 {
		p.t.Error("the update fetched the unchanged core")
	}
	p.click("Stop")
	p.waitIdle()

	p.run(`new Promise((held) => navigator.locks.request("alcove:automations/conversation/1", () =>
		new Promise((end) => { window.endUnattended = end; held() })))`)
	p.click("Update and reload")
	p.waitIn(".update-offer", "an automation is running")
	p.run("endUnattended()")

	second := p.newTab()
	second.offlineVisit(offlineBase)
	second.wait("window.alcove && !window.updated")
	p.check(tab.Send(p.Tab, cdppage.BringToFront, struct{}{}))
	p.click("Update and reload")
	p.waitIn(".update-offer", "Close Alcove’s other tabs")
	p.check(second.Close())

	p.click("Update and reload")
	p.wait("window.alcove && window.updated && crossOriginIsolated")
	p.wait(`(await caches.keys()).filter((name) => name.includes("/alcove/")).length === 1`)
	p.wait(`(await caches.keys()).some((name) => name.includes("/other/"))`)
	p.offlineWaitMissing("extra")
}

func (p *page) offlineKeepsTheRest(host *offlineHost) {
	const module = offlineBase + "/sql.wasm.gz"
	open := func() {
		p.click("Settings")
		p.click("Offline")
	}
	open()
	p.waitText("Only what is marked ready works offline")
	p.waitIn(".offline-features .ready", "Chat, editor")
	p.waitIn(".offline-features li:not(.ready)", "Workbooks")

	// On an ordinary line nobody has to ask. The host holds one module back, and then fails to give it.
	held, fail := context.WithCancel(p.t.Context())
	defer fail()
	host.override(module, func(w http.ResponseWriter, _ *http.Request) {
		<-held.Done()
		w.WriteHeader(http.StatusServiceUnavailable)
	})
	p.run("sessionStorage.unmetered = true")
	p.reload()
	p.wait("window.alcove")
	p.run("settle()")
	open()
	p.waitText("being fetched in the background")
	p.wait(`!` + offlineState + `.copy.missing.some(({ path }) => path === "document.wasm.gz")`)
	p.inspect("offline-settings")
	p.activate("Stop")
	p.waitText("Only what is marked ready works offline")
	fail()
	p.press(kb.Enter)
	p.waitIn("dialog [role=alert]", "The host answered 503 for sql.wasm.gz")
	p.waitIn(".offline-features li:not(.ready)", "Workbooks")
	p.offlineExpectErrors("503")
	host.override(module, nil)
	p.run(`dispatchEvent(new Event("online"))`)
	p.waitText("All of Alcove is available offline")
	p.click("Check for updates")
	p.waitText("This is the latest version")
	p.press(kb.Escape)
	p.run(`alcove.configure({ provider: "tab" })`)
}

func (p *page) offlineWorksWithNoHost() {
	p.check(p.StopHost())
	p.check(tab.Send(p.Tab, network.ClearBrowserCache, struct{}{}))
	p.reload()
	p.wait(`crossOriginIsolated && alcove.models.state.phase === "ready"`)
	p.waitIn(".status-line", "The first commit")

	// What random weights write is of no use to the guide, and so is never shown.
	p.run(`alcove.call("conversation.new")`)
	if end := eval[transcript.Entry](p, `alcove.prompt("Hello")`); end.Usage.Output == 0 {
		p.t.Errorf("the model wrote nothing, and the turn ended with %+v", end)
	}

	// Neither feature was used while the host was there.
	p.wait(`JSON.stringify(await alcove.tool("query", { path: "s.xlsx", sql: "select sum(amount) from data" })).includes("42")`)
	p.wait(`JSON.stringify(await alcove.tool("script", { language: "javascript", code: "console.log(111 * 111)" })).includes("12321")`)

	p.editorOpen("a.txt")
	p.editorWant("one\n")
	p.wait(`(await alcove.call("vault.create", { password: "a long password" })).vault.status === "open"`)

	p.click("Switch folder")
	p.waitIn(".offline-mark", "Works offline")
	p.inspect("offline-start")
	p.activate("Works offline")
	p.waitText("All of Alcove is available offline")
}
