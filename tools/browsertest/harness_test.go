// Package browsertest tests the page in real Chromium, on real directories.
package browsertest

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"alcove/tools/tab"
)

const repoRoot = "../.."

var (
	buildVendor = sync.OnceValue(func() error { return goCommand(nil, "run", "./tools/build", "vendor") })
	buildCore   = sync.OnceValue(func() error { return goCommand(nil, "run", "./tools/build", "core") })
)

func goCommand(env []string, args ...string) error {
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Env = repoRoot, append(os.Environ(), env...)
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("go %v: %w\n%s", args, err, output)
	}
	return nil
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A page is a tab whose failures end the test. So does any console error that TakeErrors has not claimed.
type page struct {
	*tab.Tab
	t *testing.T
}

// openApp opens the product and waits for its core.
func openApp(t *testing.T, options tab.Options) *page {
	t.Helper()
	must(t, buildCore())
	p := openPage(t, options)
	p.wait("window.alcove")
	return p
}

// openBlank opens an empty page that can import the modules of static/.
func openBlank(t *testing.T, options tab.Options) *page {
	t.Helper()
	options.Path = tab.BlankPath
	return openPage(t, options)
}

// openPage neither builds the core nor waits for it.
func openPage(t *testing.T, options tab.Options) *page {
	t.Helper()
	must(t, buildVendor())
	options.Static = cmp.Or(options.Static, filepath.Join(repoRoot, "static"))
	// A test is over before optimised wasm or a GPU process of its own would pay for itself, and a spinner is drawn in software.
	flags := map[string]any{
		"js-flags": "--wasm-tiering-budget=500000000", "in-process-gpu": true, "disable-software-rasterizer": true, "force-prefers-reduced-motion": true,
	}
	maps.Copy(flags, options.Flags)
	options.Flags = flags
	opened, err := tab.Open(options)
	must(t, err)
	// It spares the start screen seconds of timing the processor. A page that is just reloading goes without.
	_ = opened.Eval(storeSpeed(4e9), nil)
	return watch(t, opened)
}

func watch(t *testing.T, opened *tab.Tab) *page {
	t.Cleanup(func() {
		for _, message := range opened.TakeErrors() {
			t.Errorf("page error: %s", message)
		}
		if err := opened.Close(); err != nil {
			t.Logf("close the tab: %v", err)
		}
	})
	return &page{opened, t}
}

// check adds what the page shows to a failure.
func (p *page) check(err error) {
	p.t.Helper()
	if err != nil {
		var shown string
		_ = p.Eval("document.body.innerText.slice(0, 2000)", &shown)
		p.t.Fatalf("%v\nthe page shows:\n%s", err, shown)
	}
}

func (p *page) newTab() *page {
	p.t.Helper()
	opened, err := p.NewTab()
	p.check(err)
	return watch(p.t, opened)
}

// eval gives the awaited value of an expression.
func eval[T any](p *page, expression string) T {
	p.t.Helper()
	var value T
	p.check(p.Eval(expression, &value))
	return value
}

func (p *page) run(expression string) {
	p.t.Helper()
	p.check(p.Eval(expression, nil))
}

func (p *page) wait(condition string) {
	p.t.Helper()
	p.check(p.Wait(condition))
}

func (p *page) waitText(text string) {
	p.t.Helper()
	p.check(p.WaitText(text))
}

func (p *page) click(label string) {
	p.t.Helper()
	p.check(p.Click(tab.Label(label)))
}

func (p *page) fill(label, text string) {
	p.t.Helper()
	p.check(p.Type(tab.Role("textbox", label), text))
}

func (p *page) press(keys string) {
	p.t.Helper()
	p.check(p.Press(keys))
}

func (p *page) drop(target tab.Target, path string) {
	p.t.Helper()
	p.check(p.Drop(target, path))
}

func (p *page) reload() {
	p.t.Helper()
	p.check(p.Reload())
}

// openFolder opens a real directory through window.alcove.
func (p *page) openFolder(dir string) {
	p.t.Helper()
	p.check(p.Handle("dropped", dir))
	p.run("alcove.openFolder(dropped)")
}

// newFolder makes a directory named "project" that holds the given files.
func newFolder(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "project")
	must(t, os.Mkdir(dir, 0o755))
	for name, content := range files {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(content), 0o644))
	}
	return dir
}

func wantFile(t *testing.T, dir, name, want string) {
	t.Helper()
	got, err := os.ReadFile(filepath.Join(dir, name))
	must(t, err)
	if string(got) != want {
		t.Errorf("%s holds %q, want %q", name, got, want)
	}
}
