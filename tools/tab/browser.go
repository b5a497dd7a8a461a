// Package tab drives the page in headless Chromium, for tests, smoke runs and benchmarks.
package tab

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/chromedp/chromedp"

	"alcove/tools/site"
)

// BlankPath is an empty page on the same origin, for trying a module on its own.
const BlankPath = "/blank"

// unwantedFeatures are chromedp's own two, and the parts of the toolbar that start a renderer even when headless.
const unwantedFeatures = "Translate,BlinkGenPropertyTrees," +
	"WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,WebUIReloadButton"

// Options describe the host and the browser. The zero value suits a program run at the top of the checkout.
type Options struct {
	Static       string                  // the directory to serve; "static" by default
	Path         string                  // the first page; "/" by default
	Isolated     bool                    // send the headers that allow wasm threads
	Handlers     map[string]http.Handler // further routes, by http.ServeMux pattern
	NoFileAccess bool                    // leave writing to folders ungranted, as for a new visitor
	Public       bool                    // treat the host as a site on the internet rather than as loopback
	Script       string                  // runs in every page before its own scripts
	Flags        map[string]any          // further Chromium flags, without the dashes
	Timeout      time.Duration           // the limit on each action; one minute by default
}

// Open serves the page on loopback and shows it in a new browser on a throwaway profile. Closing the
// returned tab ends all three.
func Open(options Options) (*Tab, error) {
	program, err := findChromium()
	if err != nil {
		return nil, err
	}
	profile, err := os.MkdirTemp("", "alcove-profile-")
	if err != nil {
		return nil, err
	}
	host := serve(options)
	allocator, stop := chromedp.NewExecAllocator(context.Background(), flags(options, program, profile, host)...)
	release := func() error {
		stop()
		host.CloseClientConnections()
		host.Close()
		return os.RemoveAll(profile)
	}
	if !options.NoFileAccess {
		if err := grantFileAccess(profile, host.URL); err != nil {
			return nil, errors.Join(err, release())
		}
	}
	return newTab(allocator, host.URL, options, release)
}

func findChromium() (string, error) {
	if program := os.Getenv("CHROME"); program != "" {
		return exec.LookPath(program)
	}
	const onMac = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome", onMac} {
		if program, err := exec.LookPath(name); err == nil {
			return program, nil
		}
	}
	return "", errors.New("found no Chromium or Chrome; run `make chromium`, or set CHROME to its path")
}

func serve(options Options) *httptest.Server {
	routes := http.NewServeMux()
	routes.Handle("/", site.Handler(cmp.Or(options.Static, "static")))
	routes.HandleFunc(BlankPath, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(`<!doctype html><meta charset="utf-8"><title>Blank</title>`))
	})
	for pattern, handler := range options.Handlers {
		routes.Handle(pattern, handler)
	}
	if options.Isolated {
		return httptest.NewServer(site.Isolate(routes))
	}
	return httptest.NewServer(routes)
}

func flags(options Options, program, profile string, host *httptest.Server) []chromedp.ExecAllocatorOption {
	all := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]),
		chromedp.ExecPath(program), chromedp.UserDataDir(profile), chromedp.WindowSize(1400, 900),
		chromedp.StartTimeout(time.Minute), chromedp.DisableGPU, chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-features", unwantedFeatures))
	if options.Public {
		all = append(all, chromedp.Flag("ip-address-space-overrides", host.Listener.Addr().String()+"=public"))
	}
	for name, value := range options.Flags {
		all = append(all, chromedp.Flag(name, value))
	}
	return all
}

// grantFileAccess answers in advance the prompts that a headless browser cannot show.
func grantFileAccess(profile, origin string) error {
	type object = map[string]any
	allow := object{origin + ",*": object{"setting": 1}}
	guards := object{"file_system_read_guard": allow, "file_system_write_guard": allow}
	preferences, err := json.Marshal(object{"profile": object{"content_settings": object{"exceptions": guards}}})
	if err != nil {
		return err
	}
	if err := os.Mkdir(filepath.Join(profile, "Default"), 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(profile, "Default", "Preferences"), preferences, 0o600)
}
