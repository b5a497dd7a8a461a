package browsertest

import (
	"bytes"
	"context"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"

	"github.com/chromedp/cdproto/browser"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp/kb"
	"github.com/coder/websocket"

	"alcove/tools/tab"
)

func (v bridgeVisit) waitStatus(status string) {
	v.t.Helper()
	v.wait("alcove.state.bridge?.status === " + tab.Quote(status))
}

func (v bridgeVisit) wantCause(code, cause string) {
	v.t.Helper()
	v.wantValue("alcove.bridge.pair("+tab.Quote(code)+").catch((error) => error.data?.cause ?? error.message)", cause)
}

func (v bridgeVisit) failToPair() {
	v.wantCause(v.bridge.code, "local-network")
	permission := &browser.PermissionDescriptor{Name: "loopback-network"}
	v.check(tab.Send(v.Tab, browser.SetPermission, browser.SetPermissionParams{Permission: permission, Setting: browser.PermissionSettingGranted}))
	v.wantCause(v.bridge.code+"X", "token")
	forAnotherPage := bridgeStart(v.t, v.dir, "https://other.test")
	v.wantCause(forAnotherPage.code, "origin")
	v.wantRejection("alcove.bridge.pair("+tab.Quote(forAnotherPage.code)+")", "--origin "+v.Origin)
	v.onewayWantGates()
}

func (v bridgeVisit) pair() {
	v.useServer(v.server)
	v.openFolder(newFolder(v.t, bridgeProject))
	v.click("Settings")
	v.click("Commands")
	v.fill("Pairing code", v.bridge.code)
	v.press(kb.Enter)
	v.waitIn("dialog", "Another folder")
	v.onewayWantGates(onewayOrigin(v.server), "http://"+v.bridge.address+" ws://"+v.bridge.address)
	v.click("Close")
	v.openFolder(v.dir)
	v.waitIn(".bridge-status", "sandboxed")
}

// reconnect pairs through a relay, which drops the first connection while the bridge lives on.
func (v bridgeVisit) reconnect() {
	first, drop := context.WithCancel(v.t.Context())
	defer drop()
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: v.bridge.address})
	relay := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if first.Err() == nil {
			r = r.WithContext(first)
		}
		proxy.ServeHTTP(w, r)
	}))
	v.t.Cleanup(relay.Close)
	address := strings.TrimPrefix(relay.URL, "http://")
	v.run("alcove.bridge.pair(" + tab.Quote("ws://"+address+"/#"+v.bridge.token) + ")")
	v.waitStatus("connected")
	v.onewayWantGates(onewayOrigin(v.server), "http://"+address+" ws://"+address)
	v.run(`alcove.on("status", ({ bridge }) => { window.wasLost ||= bridge?.status === "reconnecting" })`)
	drop()
	v.wait("window.wasLost")
	v.waitStatus("connected")
	v.wantIn(eval[string](v.page, `alcove.tool("run", { command: "cat in.txt" }).then(({ text }) => text)`), "quiet weir")
}

// boundUnreadOutput has a stand-in send without end to a core that reads nothing.
func (v bridgeVisit) boundUnreadOutput() {
	flood := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/health" {
			w.Header().Set("Access-Control-Allow-Origin", v.Origin)
			w.Header().Set("Access-Control-Allow-Headers", "Authorization")
			w.WriteHeader(http.StatusNoContent)
			return
		}
		conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
		if err != nil {
			return
		}
		open, megabyte := conn.CloseRead(v.t.Context()), bytes.Repeat([]byte("x"), 1<<20)
		for err == nil {
			err = conn.Write(open, websocket.MessageText, megabyte)
		}
	}))
	defer flood.Close()
	v.wantValue(`import("./host/gate/pairing.js").then(({ Pairing }) => {
		const [pairing, { port1, port2 }] = [new Pairing(), new MessageChannel()];
		let megabytes = 0;
		return pairing.pair("", () => new Promise((resolve) => {
			port1.onmessage = ({ data }) => data.error ? resolve([data.error.name, megabytes]) : megabytes += data.length >> 20;
			pairing.join({ address: `+tab.Quote(flood.URL)+`, token: "none", protocols: [] }, port2);
		}));
	})`, "Lost,64")
}

func (v bridgeVisit) yieldToAnotherTab() {
	pair := "alcove.bridge.pair(" + tab.Quote(v.bridge.code) + ")"
	other := v.newTab()
	other.wait("window.alcove")
	other.run(pair)
	v.waitStatus("refused")
	v.run("alcove.restart()")
	other.wantValue("alcove.state.bridge.status", "connected")
	other.run("alcove.bridge.unpair()")
	other.onewayWantGates(onewayOrigin(v.server))
	v.check(tab.Send(v.Tab, cdppage.BringToFront, struct{}{}))
	v.run(pair)
	v.waitStatus("connected")
}

func (v bridgeVisit) loseTheBridge() {
	v.run(`alcove.call("vault.unlock", { password: "heron-on-the-weir" })`) // since the restart, commands wait for it
	v.openFolder(v.dir)
	v.waitStatus("connected")
	v.linger(func() { must(v.t, v.bridge.process.Kill()) })
	v.waitIn(".run-end", "The connection to the bridge was lost")
	v.waitIn(".bridge-status", "reconnecting")
	v.click("Commands: reconnecting")
	v.click("Disconnect")
	v.wait("!alcove.state.bridge")
	v.wantCause(v.bridge.code, "down")
	v.onewayWantGates(onewayOrigin(v.server))
}
