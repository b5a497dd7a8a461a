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

// SaveData is a Script with which the browser asks to save data, so that the page fetches only the features that it uses.
const SaveData = `Object.defineProperty(navigator, "connection", { value: { saveData: true } });`

// Options describe the host and the browser. The zero value suits a program run at the top of the checkout.
type Options struct {
	Static       string                  // the directory to serve; "static" by default
	Base         string                  // the sub-path that it is served under, such as "/alcove"
	Path         string                  // the first page; Base + "/" by default
	Offline      bool                    // serve the real release, so that the service worker starts and caches
	Isolated     bool                    // send the headers that allow wasm threads
	Handlers     map[string]http.Handler // further routes, by http.ServeMux pattern
	NoFileAccess bool                    // leave writing to folders ungranted, as for a new visitor
	Public       bool                    // treat the host as a site on the internet rather than as loopback
	Script       string                  // runs in every page before its own scripts
	Flags        map[string]any          // further Chromium flags, without the dashes
	Timeout      time.Duration           // the limit on each action; one minute by default

	Wrap func(http.Handler) http.Handler // stands before the whole host, to watch or change its answers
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
	visitor := &visitor{options: options, program: program, profile: profile, host: serve(options)}
	if !options.NoFileAccess {
		if err := grantFileAccess(profile, visitor.host.URL); err != nil {
			return nil, errors.Join(err, visitor.leave())
		}
	}
	return visitor.launch()
}

// A visitor is what outlasts a restart of the browser.
type visitor struct {
	options          Options
	program, profile string
	host             *httptest.Server
	returning        bool
}

func (v *visitor) launch() (*Tab, error) {
	allocator, stop := chromedp.NewExecAllocator(context.Background(), flags(v.options, v.program, v.profile, v.host)...)
	first, err := newTab(allocator, v.host.URL, v.options, func() error {
		stop()
		if v.returning {
			return nil
		}
		return v.leave()
	})
	if err != nil {
		return nil, err
	}
	first.visitor = v
	return first, nil
}

func (v *visitor) leave() error {
	v.stopHost()
	return os.RemoveAll(v.profile)
}

func (v *visitor) stopHost() {
	v.host.CloseClientConnections()
	v.host.Close()
}

// StopHost ends the server of the page for good. The tab must be the browser's first.
func (t *Tab) StopHost() error {
	if t.visitor == nil {
		return errors.New("only a browser's first tab can stop its host")
	}
	t.visitor.stopHost()
	return nil
}

// Restart quits the browser and starts it again on the same profile and origin. The result replaces the tab,
// which must be the browser's first.
func (t *Tab) Restart() (*Tab, error) {
	if t.visitor == nil {
		return nil, errors.New("only a browser's first tab can restart it")
	}
	t.visitor.returning = true
	err := t.Close()
	t.visitor.returning = false
	if err != nil {
		return nil, errors.Join(err, t.visitor.leave())
	}
	return t.visitor.launch()
}

// Kill ends the browser as a crash would, and starts it again like Restart.
func (t *Tab) Kill() (*Tab, error) {
	if t.visitor == nil {
		return nil, errors.New("only a browser's first tab can kill it")
	}
	if err := chromedp.FromContext(t.ctx).Browser.Process().Kill(); err != nil {
		return nil, err
	}
	t.visitor.returning = true
	_ = t.Close() // a dead browser cannot agree to close
	t.visitor.returning = false
	return t.visitor.launch()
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
	files := site.Handler
	if options.Offline {
		files = site.Offline
	}
	routes.Handle(options.Base+"/", http.StripPrefix(options.Base, files(cmp.Or(options.Static, "static"))))
	routes.HandleFunc(BlankPath, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(`<!doctype html><meta charset="utf-8"><title>Blank</title>`))
	})
	for pattern, handler := range options.Handlers {
		routes.Handle(pattern, handler)
	}
	var host http.Handler = routes
	if options.Isolated {
		host = site.Isolate(host)
	}
	if options.Wrap != nil {
		host = options.Wrap(host)
	}
	return httptest.NewServer(host)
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
