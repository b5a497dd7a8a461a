package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"alcove/tools/tab"
)

// WebDriver's codes for keys that type no letter.
const (
	enter   = "\uE007"
	control = "\uE009"
	command = "\uE03D"
)

// A user acts on the page. After the first failure, which err keeps, every act does nothing.
type user struct {
	browser     *browser
	screenshots string
	err         error
}

func (u *user) do(act func() error) {
	if u.err == nil {
		u.err = act()
	}
}

// eval decodes the awaited value of an expression into result, unless nil.
func (u *user) eval(expression string, result any) error {
	return u.browser.send("WebDriver:ExecuteScript", object{"script": "return (async () => (" + expression + "))()"}, result)
}

func (u *user) run(expression string) { u.do(func() error { return u.eval(expression, nil) }) }

func (u *user) visit(address string) {
	u.do(func() error { return u.browser.send("WebDriver:Navigate", object{"url": address}, nil) })
	u.run(`(window.faults = [], ["error", "unhandledrejection"].forEach((type) =>
		window.addEventListener(type, (event) => faults.push(String(event.message ?? event.reason)))))`)
	u.wait("window.alcove")
}

func (u *user) wait(condition string) {
	u.do(func() error {
		return retry(func() error {
			var met bool
			if err := u.eval("Boolean(await ("+condition+"))", &met); err != nil || !met {
				return errors.Join(fmt.Errorf("waited in vain for %s", condition), err)
			}
			return nil
		})
	})
}

// see waits for text inside an element. Monaco draws spaces as no-break spaces.
func (u *user) see(selector, text string) {
	u.wait(fmt.Sprintf(`[...document.querySelectorAll(%s)].some((e) => e.innerText.replaceAll("\u00a0", " ").includes(%s))`,
		tab.Quote(selector), tab.Quote(text)))
}

func (u *user) click(target tab.Target) {
	var centre *struct{ X, Y float64 }
	u.do(func() error {
		return retry(func() error {
			if err := u.eval(target.Script(), &centre); err != nil || centre == nil {
				return errors.Join(fmt.Errorf("found no %s", tab.Quote(target)), err)
			}
			return nil
		})
	})
	u.do(func() error {
		return u.perform("pointer", []object{
			{"type": "pointerMove", "x": int(centre.X), "y": int(centre.Y)},
			{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0},
		})
	})
}

func (u *user) press(keys string) { u.do(func() error { return u.perform("key", strokes(keys)) }) }

// shortcut presses a key with Ctrl, or on a Mac with Cmd.
func (u *user) shortcut(key string) {
	modifier := control
	if runtime.GOOS == "darwin" {
		modifier = command
	}
	around := strokes(modifier)
	u.do(func() error { return u.perform("key", append(append(around[:1:1], strokes(key)...), around[1])) })
}

func strokes(keys string) (actions []object) {
	for _, key := range keys {
		actions = append(actions, object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	return actions
}

func (u *user) perform(device string, actions []object) error {
	source := object{"type": device, "id": device, "actions": actions}
	return u.browser.send("WebDriver:PerformActions", object{"actions": []object{source}}, nil)
}

func (u *user) upload(selector string, paths []string) {
	const elementKey = "element-6066-11e4-a52e-4f735466cecf" // fixed by the WebDriver standard
	u.wait("document.querySelector(" + tab.Quote(selector) + ")")
	var found map[string]string
	u.do(func() error {
		return u.browser.send("WebDriver:FindElement", object{"using": "css selector", "value": selector}, &found)
	})
	u.do(func() error {
		return u.browser.send("WebDriver:ElementSendKeys", object{"id": found[elementKey], "text": strings.Join(paths, "\n")}, nil)
	})
}

// finish ends a step: it reports it, takes its picture, and fails on an error that the page did not catch.
func (u *user) finish(step string) error {
	var faults []string
	u.do(func() error { return u.eval("window.faults", &faults) })
	if len(faults) > 0 {
		u.err = fmt.Errorf("uncaught in the page: %q", faults)
	}
	if err := errors.Join(u.err, u.photograph(step)); err != nil {
		var shown string
		_ = u.eval("document.body.innerText.slice(0, 2000)", &shown) // the first failure is the one to report
		return fmt.Errorf("%s: %w\nthe page shows:\n%s", step, err, shown)
	}
	fmt.Println("ok  ", step)
	return nil
}

func (u *user) photograph(step string) error {
	if u.screenshots == "" {
		return nil
	}
	var image []byte
	if err := u.browser.send("WebDriver:TakeScreenshot", object{"full": false}, &image); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(u.screenshots, "firefox-"+strings.ReplaceAll(step, " ", "-")+".png"), image, 0o644)
}
