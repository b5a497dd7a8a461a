package browsertest

import (
	"net/http"
	"path"
	"sync"
	"testing"

	"alcove/internal/llm/llmtest"
	"alcove/tools/tab"
)

// lazyHost notes the size of each script and style that it has served, and refuses the paths that it is given.
type lazyHost struct {
	sizes, refused sync.Map
}

type lazyCounter struct {
	http.ResponseWriter
	bytes int
}

func (c *lazyCounter) Write(data []byte) (int, error) {
	c.bytes += len(data)
	return c.ResponseWriter.Write(data)
}

func (h *lazyHost) wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, refused := h.refused.Load(r.URL.Path); refused {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		counter := &lazyCounter{ResponseWriter: w}
		next.ServeHTTP(counter, r)
		if kind := path.Ext(r.URL.Path); kind == ".js" || kind == ".css" {
			h.sizes.LoadOrStore(r.URL.Path, counter.bytes)
		}
	})
}

func TestViewsLoadWhenTheyAreNeeded(t *testing.T) {
	t.Parallel()
	var host lazyHost
	p, _, _ := openChat(t, tab.Options{Wrap: host.wrap}, llmtest.Say("It is **done**."))
	p.waitIdle()
	p.waitText("list.md")
	total := 0
	for _, size := range host.sizes.Range {
		total += size.(int)
	}
	t.Logf("%d bytes of scripts and styles", total)
	for _, name := range []string{
		"/vendor/marked.js", "/ui/editor/panel.js", "/ui/settings.js", "/ui/figures/figure.js",
		"/ui/chat/citations.js", "/ui/documents/pdf-view.js", "/vendor/docx/preview.js",
	} {
		if _, fetched := host.sizes.Load(name); fetched {
			t.Errorf("%s was fetched before it was needed", name)
		}
	}

	p.ask("Go")
	p.waitIn(".markdown strong", "done")

	host.refused.Store("/ui/automations/panel.js", true)
	p.click("Automations")
	p.waitIn("[role=alert]", "could not be loaded")
	p.click("Try again")
	p.waitIn("[role=alert] button", "Reload")
	p.TakeErrors()
	host.refused.Clear()
	p.reload()
	p.wait("window.alcove")
	p.openFolder(newFolder(t, nil))
	p.click("Automations")
	p.wait(`document.querySelector(".side-view:not([inert]) button") && !document.querySelector(".side-view [role=alert]")`)
}
