package tab

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// Polling slows down, since on a busy machine each look takes the processor from what it waits for.
const firstPause, longestPause = 20 * time.Millisecond, 200 * time.Millisecond

// Tab is one page in the browser.
type Tab struct {
	Origin  string        // where the page is served, as http://127.0.0.1:PORT
	Timeout time.Duration // the limit on each action

	ctx     context.Context
	options Options
	release func() error
	visitor *visitor // set in a browser's first tab

	mutex  sync.Mutex
	errors []string
}

func newTab(parent context.Context, origin string, options Options, release func() error) (*Tab, error) {
	ctx, cancel := chromedp.NewContext(parent)
	t := &Tab{Origin: origin, Timeout: cmp.Or(options.Timeout, time.Minute), ctx: ctx, options: options}
	t.release = sync.OnceValue(func() error {
		defer cancel()
		return errors.Join(chromedp.Cancel(ctx), release())
	})
	if err := t.start(); err != nil {
		return nil, errors.Join(fmt.Errorf("open a tab: %w", err), t.Close())
	}
	return t, nil
}

func (t *Tab) start() error {
	// The first action ties the browser's life to its context, so it must have no deadline.
	if err := chromedp.Do(t.ctx); err != nil {
		return err
	}
	// chromedp has the browser report every request and style sheet, which costs a tenth of a test's time.
	for _, unwatch := range []cdp.Command[cdp.Empty, cdp.Empty]{network.Disable, css.Disable} {
		if err := Send(t, unwatch, cdp.Empty{}); err != nil {
			return err
		}
	}
	messages := chromedp.Console(t.ctx)
	go func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			t.record(message)
		}
	}()
	go t.leaveWhenAsked(chromedp.Events(t.ctx, page.JavascriptDialogOpening))
	if t.options.Script != "" {
		script := page.AddScriptToEvaluateOnNewDocumentParams{Source: t.options.Script}
		if err := Send(t, page.AddScriptToEvaluateOnNewDocument, script); err != nil {
			return err
		}
	}
	return t.Navigate(cmp.Or(t.options.Path, t.options.Base+"/"))
}

// leaveWhenAsked answers "Leave site?" with yes. Unanswered, the question would block the tab for good.
func (t *Tab) leaveWhenAsked(dialogs iter.Seq2[page.EventJavascriptDialogOpening, error]) {
	for dialog, err := range dialogs {
		if err == nil && dialog.Type == page.DialogTypeBeforeunload {
			err = Send(t, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true})
		}
		if err != nil {
			return
		}
	}
}

// record leaves out failed requests to other hosts, which the page is expected to handle.
func (t *Tab) record(message chromedp.ConsoleMessage) {
	if message.Type != chromedp.ConsoleError && !message.IsException() {
		return
	}
	ownFile := strings.HasPrefix(message.URL, t.Origin+"/") && message.URL != t.Origin+"/favicon.ico"
	if (message.Source == "network" && !ownFile) || strings.Contains(message.Text, "blocked by CORS policy") {
		return
	}
	// The browser puts Options.Script into every frame, also into one that allows no script.
	if t.options.Script != "" && strings.HasPrefix(message.Text, "Blocked script execution in 'about:srcdoc'") {
		return
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.errors = append(t.errors, fmt.Sprintf("%s (%s:%d)", message.Text, message.URL, message.Line+1))
}

// TakeErrors returns the console errors and uncaught exceptions since the last call.
func (t *Tab) TakeErrors() []string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	taken := t.errors
	t.errors = nil
	return taken
}

// NewTab opens the first page again in the same browser.
func (t *Tab) NewTab() (*Tab, error) {
	return newTab(t.ctx, t.Origin, t.options, func() error { return nil })
}

// Close closes the tab, and with the first tab the browser. It may be called twice.
func (t *Tab) Close() error { return t.release() }

// Run runs any chromedp action within the tab's time limit.
func Run[T any](t *Tab, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(t.ctx, t.Timeout)
	defer cancel()
	return chromedp.Run(ctx, action)
}

// Send sends any DevTools command within the tab's time limit.
func Send[P, R any](t *Tab, command cdp.Command[P, R], params P) error {
	return t.do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, command, params)
		return err
	}))
}

func (t *Tab) do(action chromedp.Action[chromedp.Void]) error {
	_, err := Run(t, action)
	return err
}

// Navigate loads a path of the tab's origin.
func (t *Tab) Navigate(path string) error { return t.do(chromedp.Navigate(t.Origin + path)) }

// Reload loads the page again.
func (t *Tab) Reload() error { return t.do(chromedp.Reload()) }

// Eval runs an expression as if from a click, awaits its value and decodes that into result, unless nil.
func (t *Tab) Eval(expression string, result any) error {
	asUser := func(params *runtime.EvaluateParams) { params.UserGesture = new(true) }
	value, err := Run(t, chromedp.Evaluate[[]byte](expression, chromedp.EvalAwaitPromise, asUser))
	if err != nil || result == nil {
		return err
	}
	if len(value) == 0 {
		return errors.New("the value is undefined")
	}
	return json.Unmarshal(value, result)
}

// Wait returns once the expression, awaited, is truthy. One that throws counts as not yet true.
func (t *Tab) Wait(condition string) error {
	if err := t.poll("(async () => Boolean(await ("+condition+")) || null)()", new(bool)); err != nil {
		return fmt.Errorf("wait for %s: %w", condition, err)
	}
	return nil
}

// WaitText returns once the page shows the text.
func (t *Tab) WaitText(text string) error {
	return t.Wait("document.body.innerText.includes(" + Quote(text) + ")")
}

// poll evaluates the expression until it is not null.
func (t *Tab) poll(expression string, result any) error {
	var failure error
	for start := time.Now(); time.Since(start) < t.Timeout && t.ctx.Err() == nil; time.Sleep(min(firstPause+time.Since(start)/4, longestPause)) {
		var value json.RawMessage
		if failure = t.Eval(expression, &value); failure == nil && string(value) != "null" {
			return json.Unmarshal(value, result)
		}
	}
	return errors.Join(fmt.Errorf("not within %s", t.Timeout), failure)
}

// Quote writes a value as JavaScript. It panics if the value has no JSON form.
func Quote(value any) string {
	source, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(source)
}

// SetViewport resizes the page, in CSS pixels.
func (t *Tab) SetViewport(width, height int64) error {
	return t.do(chromedp.EmulateViewport(width, height))
}

// SetColorScheme makes the system's preference "light" or "dark".
func (t *Tab) SetColorScheme(scheme string) error {
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	return Send(t, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features})
}

// Screenshot saves the viewport as a PNG file.
func (t *Tab) Screenshot(path string) error {
	image, err := Run(t, chromedp.CaptureScreenshot())
	if err != nil {
		return err
	}
	return os.WriteFile(path, image, 0o644)
}
