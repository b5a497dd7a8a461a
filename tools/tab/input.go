package tab

import (
	_ "embed"
	"fmt"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

//go:embed locate.js
var locateScript string

// Target names an element that a user could reach: visible, enabled and not covered.
type Target struct {
	Selector string `json:"selector,omitempty"`
	Role     string `json:"role,omitempty"`
	Label    string `json:"label,omitempty"`
}

// Label is the control with this text, label or placeholder. A whole match wins over a part.
func Label(label string) Target { return Target{Label: label} }

// Role is like Label among the elements of one ARIA role. An empty label matches any of them.
func Role(role, label string) Target { return Target{Role: role, Label: label} }

// CSS is the first element that matches the selector.
func CSS(selector string) Target { return Target{Selector: selector} }

// Script is an expression that scrolls to the target and gives its centre as {x, y}, or null while it is out of reach.
func (target Target) Script() string {
	return "(() => {" + locateScript + "; return locate(" + Quote(target) + ")})()"
}

// Locate waits for the target, scrolls to it and gives its centre.
func (t *Tab) Locate(target Target) (x, y float64, err error) {
	var point struct{ X, Y float64 }
	if err := t.poll(target.Script(), &point); err != nil {
		return 0, 0, fmt.Errorf("find %s: %w", Quote(target), err)
	}
	return point.X, point.Y, nil
}

// catchMiss swallows the next click if the layout has moved the located element from under it.
const catchMiss = `globalThis.missed = false;
	addEventListener("click", (event) => {
		globalThis.missed = !located.contains(event.target);
		if (missed) event.preventDefault(), event.stopImmediatePropagation();
	}, { capture: true, once: true })`

const clickAttempts = 5

// Click waits for the target and clicks it with the mouse, aiming again if it has moved meanwhile.
func (t *Tab) Click(target Target) error {
	for range clickAttempts {
		x, y, err := t.Locate(target)
		if err == nil {
			err = t.Eval(catchMiss, nil)
		}
		if err == nil {
			err = t.do(chromedp.MouseClickXY(x, y))
		}
		var missed bool
		if err == nil {
			_ = t.Eval("globalThis.missed === true", &missed) // it fails when the click has led to another page
		}
		if !missed {
			return err
		}
	}
	return fmt.Errorf("click %s: it keeps moving", Quote(target))
}

// Type replaces the text of a field and leaves the focus there.
func (t *Tab) Type(target Target, text string) error {
	if err := t.Click(target); err != nil {
		return err
	}
	if err := t.Eval("document.activeElement.select()", nil); err != nil {
		return err
	}
	return Send(t, input.InsertText, input.InsertTextParams{Text: text})
}

// Press presses keys, such as kb.Enter, in whatever has the focus.
func (t *Tab) Press(keys string, modifiers ...chromedp.Modifier) error {
	for _, key := range keys {
		for _, event := range keystroke(key, modifiers) {
			if err := Send(t, input.DispatchKeyEvent, *event); err != nil {
				return err
			}
		}
	}
	return nil
}

// keystroke sends a key's text with the key, as a keyboard does. Sent apart, as chromedp does, the text arrives
// even if the page takes the key.
func keystroke(key rune, modifiers []chromedp.Modifier) []*input.DispatchKeyEventParams {
	events := kb.Encode(key)
	for _, event := range events {
		chromedp.KeyModifiers(modifiers...)(event)
	}
	down, char, up := events[0], events[1], events[len(events)-1]
	if shortcut := down.Modifiers&^int64(kb.ModifierShift) != 0; !shortcut {
		down.Text, down.UnmodifiedText = char.Text, char.UnmodifiedText
	}
	return []*input.DispatchKeyEventParams{down, up}
}

// Drop drags a real file or directory, by its absolute path, onto the target.
func (t *Tab) Drop(target Target, path string) error { return t.DropAll(target, path) }

// DropAll is Drop for several paths at once.
func (t *Tab) DropAll(target Target, paths ...string) error {
	return t.dragTo(target, paths, dropSteps)
}

// DragOver holds files over the target and does not let go. DropAll or CancelDrag ends the drag.
func (t *Tab) DragOver(target Target, paths ...string) error {
	return t.dragTo(target, paths, hoverSteps)
}

// CancelDrag takes the files that DragOver holds out of the window.
func (t *Tab) CancelDrag() error {
	return t.drag(-1, -1, nil, dragSteps{input.DispatchDragEventTypeDragOver, input.DispatchDragEventTypeDragCancel})
}

// DropAt is Drop at a point of the viewport.
func (t *Tab) DropAt(x, y float64, path string) error { return t.drag(x, y, []string{path}, dropSteps) }

type dragSteps []input.DispatchDragEventType

var (
	hoverSteps = dragSteps{input.DispatchDragEventTypeDragEnter, input.DispatchDragEventTypeDragOver}
	dropSteps  = append(hoverSteps, input.DispatchDragEventTypeDrop)
)

func (t *Tab) dragTo(target Target, paths []string, steps dragSteps) error {
	x, y, err := t.Locate(target)
	if err != nil {
		return err
	}
	return t.drag(x, y, paths, steps)
}

func (t *Tab) drag(x, y float64, paths []string, steps dragSteps) error {
	const copyOperation = 1
	data := &input.DragData{Items: []*input.DragDataItem{}, Files: paths, DragOperationsMask: copyOperation}
	for _, step := range steps {
		event := input.DispatchDragEventParams{Type: step, X: x, Y: y, Data: data}
		if err := Send(t, input.DispatchDragEvent, event); err != nil {
			return fmt.Errorf("drag %q: %w", paths, err)
		}
	}
	return nil
}

// Upload chooses real files, by their absolute paths, in the first file input that matches the selector.
// The input may be hidden.
func (t *Tab) Upload(selector string, paths ...string) error {
	if err := t.do(chromedp.SetUploadFiles(chromedp.CSS(selector), paths)); err != nil {
		return fmt.Errorf("upload to %s: %w", selector, err)
	}
	return nil
}

// Handle leaves a handle to a real file or directory in the named global, unseen by the page's listeners.
func (t *Tab) Handle(global, path string) error {
	slot := "globalThis[" + Quote(global) + "]"
	err := t.Eval(`{
		`+slot+` = undefined;
		const done = new AbortController();
		const intercept = async (event) => {
			event.stopImmediatePropagation();
			event.preventDefault();
			if (event.type !== "drop") return;
			done.abort();
			`+slot+` = await event.dataTransfer.items[0].getAsFileSystemHandle();
		};
		for (const type of ["dragenter", "dragover", "drop"]) {
			addEventListener(type, intercept, { capture: true, signal: done.signal });
		}
	}`, nil)
	if err != nil {
		return err
	}
	if err := t.DropAt(20, 20, path); err != nil {
		return err
	}
	return t.Wait(slot)
}
