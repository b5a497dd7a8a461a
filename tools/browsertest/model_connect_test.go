package browsertest

import (
	"testing"

	"github.com/chromedp/chromedp/kb"

	"alcove/internal/llm/llmtest"
	"alcove/tools/tab"
)

func TestPageIsGreenOnlyWhenTheServerWouldAnswer(t *testing.T) {
	t.Parallel()
	server := llmtest.Start(t, llmtest.Say("Hello again."))
	server.RequireKey("sesame")
	p := openApp(t, tab.Options{Script: axeScript(t)})
	p.waitText("Recommended")
	p.tabTo("In this tab")
	p.press(kb.ArrowRight)
	p.waitText("Base URL")
	p.tabTo("Base URL")
	p.press(server.URL + kb.Tab + "sesame" + kb.Enter)
	p.waitIn(".note.success", "Connected. The server lists 1 model. Alcove is set to use scripted.")
	p.inspect("connected")
	p.openFolder(newFolder(t, nil))
	p.wait(`document.querySelector(".status-dot.ready")`)

	p.reload()
	p.waitIn(".privacy-notice", "This tab has no key for 127.0.0.1")
	p.waitIn(".top-bar", "no key")
	p.waitGone(".status-dot.ready")
	p.inspect("key-dropped")
	p.activate("Enter the key…")
	p.waitIn("dialog .note.warning", "This tab has no key for the server")
	p.inspect("key-again")
	p.tabTo("API key")
	p.press("sesame" + kb.Enter)
	p.waitIn("dialog .note.success", "Connected.")
	p.waitGone(".privacy-notice")
	p.wait(`document.querySelector(".status-dot.ready")`)

	// Trying another server leaves the one in use alone, and says so.
	other := llmtest.Start(t)
	p.fill("Base URL", other.URL)
	p.press(kb.Enter)
	p.waitIn("dialog .note.info", "The server lists 1 model. Nothing has changed yet")
	p.press(kb.Escape)
	p.ask("Hello")
	p.waitText("Hello again.")

	// A server that needs no key stays green.
	p.useServer(other)
	p.reload()
	p.wait(`document.querySelector(".status-dot.ready") && !document.querySelector(".privacy-notice")`)
}
