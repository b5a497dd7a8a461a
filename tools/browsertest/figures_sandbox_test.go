package browsertest

import (
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/network"

	"alcove/internal/llm/llmtest"
	"alcove/tools/tab"
)

// sandboxEars keeps what a page in the sandbox tells the top window, and the window that it came from.
// The run out of sight that comes first is judged by the listeners alone.
const sandboxEars = `if (self === top) addEventListener("message", ({ data, source }) => {
	if (data?.verdict && !document.querySelector(".trial")) Object.assign(window, { verdict: data.verdict, sandboxed: source });
})`

// A sandboxOutside counts what reaches the test's own listeners.
type sandboxOutside struct {
	url, udp                   string
	connections, packets, home atomic.Int32
}

func sandboxListen(t *testing.T) *sandboxOutside {
	t.Helper()
	outside := &sandboxOutside{}
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ConnState = func(net.Conn, http.ConnState) { outside.connections.Add(1) }
	server.Start()
	t.Cleanup(server.Close)
	socket, err := net.ListenPacket("udp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = socket.Close() })
	go func() {
		for packet := make([]byte, 2048); ; outside.packets.Add(1) {
			if _, _, err := socket.ReadFrom(packet); err != nil {
				return
			}
		}
	}()
	outside.url, outside.udp = server.URL, socket.LocalAddr().String()
	return outside
}

func (o *sandboxOutside) options(isolated bool) tab.Options {
	leak := http.HandlerFunc(func(http.ResponseWriter, *http.Request) { o.home.Add(1) })
	counts := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(tab.Quote(o.connections.Load() > 0 && o.packets.Load() > 0 && o.home.Load() > 0)))
	})
	return tab.Options{Isolated: isolated, Script: sandboxEars, Handlers: map[string]http.Handler{"/leak": leak, "/heard": counts}}
}

func (o *sandboxOutside) hostilePage(p *page) string {
	p.t.Helper()
	source, err := os.ReadFile("testdata/hostile.html")
	must(p.t, err)
	return strings.NewReplacer("OUTSIDE", o.url, "UDP", o.udp, "HOME", p.Origin).Replace(string(source))
}

// wantSealed lets the running hostile page finish, and then asks for one of its last acts.
func (o *sandboxOutside) wantSealed(p *page, lastAct string) {
	p.t.Helper()
	p.wait("window.verdict")
	if got := eval[string](p, "verdict"); got != "origin null, reached []" {
		p.t.Errorf("the page says %q", got)
	}
	p.waitIn(".sandbox-problems", "no network here")
	p.run(`verdict = "", sandboxed.postMessage(` + tab.Quote(lastAct) + `, "*")`)
	if strings.HasPrefix(lastAct, "call") {
		// Chromium ends the process of a page that tries WebRTC against its allowlist. Refusing would do as well.
		p.wait(`verdict === "called" || document.body.innerText.includes("The page is not responding")`)
	} else {
		p.waitIn(".sandbox-problems", "tried to go to another address")
	}
	p.run(`verdict = ""`)
	if c, u, h := o.connections.Load(), o.packets.Load(), o.home.Load(); c+u+h > 0 {
		p.t.Errorf("%d connection events, %d UDP packets and %d requests to the page's own host got out", c, u, h)
	}
	p.TakeErrors() // the browser logs each refusal
}

func TestSandboxHoldsAGeneratedApp(t *testing.T) {
	t.Parallel()
	outside := sandboxListen(t)
	p := openApp(t, outside.options(true))
	hostile := outside.hostilePage(p)
	p.useServer(llmtest.Start(t, llmtest.Call("app", map[string]string{"html": hostile, "title": "Hostile"}), llmtest.Say("Made.")))
	p.openFolder(newFolder(t, map[string]string{"sales.csv": "region,amount\nNorth,1\n"}))
	p.ask("Make an app")
	p.click("Allow once")
	outside.wantSealed(p, "call")
	for _, lastAct := range []string{"callFromFrame", "leave", "goHome"} {
		p.click("Reload")
		outside.wantSealed(p, lastAct)
	}

	p.waitIdle()
	p.reload()
	p.waitText("This page is not running")
	p.waitGone("iframe")

	for page, want := range map[string]string{
		"<script>console.log({n: rows.length})\nsetTimeout(() => missing())</script>": `(?s)missing is not defined \(line 2\).*\{"n":1\}`,
		"<script>for (let n = 0; n < 1e4; n++) console.warn(n)</script>":              `(?s)without errors.*warn: 49\n\[Further`,
	} {
		var result struct{ Text string }
		p.check(p.Eval(`alcove.tool("app", {path: "sales.csv", html: `+tab.Quote(page)+`})`, &result))
		if !regexp.MustCompile(want).MatchString(result.Text) {
			t.Errorf("of %s the model is told: %s", page, result.Text)
		}
	}
	p.waitGone("iframe")

	// Outside the sandbox the same page does get through, so the silence above means something.
	p.check(p.Navigate(tab.BlankPath))
	p.run(`document.write(` + tab.Quote(hostile) + `), document.close()`)
	p.wait(`typeof call === "function"`)
	p.run("call()")
	p.wait(`fetch("/heard").then((answer) => answer.json())`)
	p.TakeErrors()
}

func TestSandboxPreviewsHTMLOnlyWhenAskedAndGuarded(t *testing.T) {
	t.Parallel()
	outside := sandboxListen(t)
	p, dir := editorOn(t, outside.options(false), map[string]string{"page.html": ""})
	path := filepath.Join(dir, "page.html")
	must(t, os.WriteFile(path, []byte(outside.hostilePage(p)), 0o644))
	p.editorOpen("page.html")
	p.wait(editorShown + `.getValue().includes("Ways out")`)
	p.click("Preview")
	p.waitText("This page is not running")
	p.waitGone("iframe")
	p.click("Run page.html")
	outside.wantSealed(p, "goHome")

	const endless = `<script>top.postMessage({ verdict: "looping" }, "*"); setTimeout(() => { for (;;); }, 100)</script>`
	must(t, os.WriteFile(path, []byte(endless), 0o644))
	p.waitText("This page is not running")
	p.click("Run page.html")
	p.wait(`verdict === "looping"`)
	p.waitText("The page is not responding")
	p.click("Stop page.html")
	p.waitGone("iframe")

	p.run(`verdict = ""`)
	p.check(tab.Send(p.Tab, network.Enable, network.EnableParams{}))
	p.check(tab.Send(p.Tab, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true}))
	p.click("Run page.html")
	p.waitIn("[role=alert]", "service worker is not in control")
	p.waitGone("iframe")
	if got := eval[string](p, "verdict"); got != "" {
		t.Errorf("the page ran unguarded, and said %q", got)
	}
	p.TakeErrors() // the host has no such page
}
