package browsertest

import (
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/browser"

	"alcove/internal/llm/llmtest"
	"alcove/tools/site"
	"alcove/tools/tab"
)

func TestASecurePageReachesANamedServerOnTheLocalNetwork(t *testing.T) {
	t.Parallel()
	secure := httptest.NewTLSServer(site.Handler(filepath.Join(repoRoot, "static")))
	t.Cleanup(secure.Close)
	server, err := url.Parse(llmtest.Start(t).URL)
	must(t, err)
	must(t, buildCore())
	// Both are on loopback, and the browser is told to take them for the internet and the local network.
	p := openBlank(t, tab.Options{Flags: map[string]any{
		"ip-address-space-overrides": secure.Listener.Addr().String() + "=public," + server.Host + "=local",
		"host-resolver-rules":        "MAP models.lan 127.0.0.1", "no-proxy-server": true, "ignore-certificate-errors": true,
	}})
	p.Origin = secure.URL
	p.check(p.Navigate("/"))
	p.wait("window.alcove")
	p.click("On a server")
	p.fill("Base URL", "models.lan:"+server.Port())
	for _, step := range []struct {
		setting browser.PermissionSetting
		want    string
	}{{browser.PermissionSettingDenied, "Allow local network access"}, {browser.PermissionSettingGranted, "Connected"}} {
		permission := &browser.PermissionDescriptor{Name: "local-network"}
		p.check(tab.Send(p.Tab, browser.SetPermission, browser.SetPermissionParams{Permission: permission, Setting: step.setting}))
		p.click("Test connection")
		p.waitIn(".note", step.want)
	}
}
