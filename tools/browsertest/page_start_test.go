package browsertest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"

	"alcove/internal/llm/llmtest"
	"alcove/tools/site"
	"alcove/tools/tab"
	"alcove/tools/tinygguf"
)

var staticFiles = site.Handler(filepath.Join(repoRoot, "static"))

// openBeforeTheCore opens the product, whose core does not load until release is called. Defer that too.
func openBeforeTheCore(t *testing.T) (p *page, release func()) {
	t.Helper()
	must(t, buildCore())
	released := make(chan struct{})
	held := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		<-released
		staticFiles.ServeHTTP(w, r)
	})
	p = openPage(t, tab.Options{Handlers: map[string]http.Handler{"/core.wasm.gz": held}})
	return p, sync.OnceFunc(func() { close(released) })
}

func TestPagePaintsBeforeTheCoreLoads(t *testing.T) {
	t.Parallel()
	p, release := openBeforeTheCore(t)
	defer release()
	p.waitText("Choose a model")
	p.wait(`performance.getEntriesByName("first-contentful-paint").length`)
	p.drop(tab.CSS(".drop-zone"), newFolder(t, nil))
	if eval[bool](p, `"alcove" in window`) {
		t.Error("window.alcove is set before the core is ready")
	}
	release()
	p.waitIn(".top-bar", "project")
}

func TestPageSaysWhenTheCoreCannotLoad(t *testing.T) {
	t.Parallel()
	garbage := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("not wasm")) })
	p := openPage(t, tab.Options{Handlers: map[string]http.Handler{"/core.wasm.gz": garbage}})
	p.waitIn("dialog", "Alcove could not start")
	p.waitIn("dialog button", "Reload")
}

func TestPageIgnoresURLParameters(t *testing.T) {
	t.Parallel()
	server := llmtest.Start(t)
	p := openApp(t, tab.Options{Path: "/?provider=openai&baseUrl=" + server.URL + "&prompt=hi#prompt=hi"})
	if state := eval[string](p, "JSON.stringify(alcove.state)"); strings.Contains(state, server.URL) || len(server.Requests()) > 0 {
		t.Errorf("the address was obeyed: %s", state)
	}
}

func TestPageExplainsAMissingPicker(t *testing.T) {
	t.Parallel()
	p := openApp(t, tab.Options{Script: `delete window.showDirectoryPicker; if (location.search) navigator.brave = {}`})
	p.waitText("Firefox and Safari have no folder picker")
	p.check(p.Navigate("/?brave"))
	p.waitText("brave://flags/#file-system-access-api")
}

func TestPageInAFrameLinksToItsOwnTab(t *testing.T) {
	t.Parallel()
	// The embedding page is of another origin, so the frame reports what it shows.
	const report = `if (window !== top) new MutationObserver(() => {
		const link = document.querySelector(".note a[target=_blank]");
		if (link) top.postMessage(link.closest(".note").textContent + " " + link.href, "*");
	}).observe(document, { childList: true, subtree: true })`
	must(t, buildCore())
	p := openBlank(t, tab.Options{Script: report})
	embedder := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `<!doctype html><script>onmessage = ({ data }) => { out.textContent = data }</script>
			<p id="out"></p><iframe src="%s/" width="900" height="700"></iframe>`, p.Origin)
	}))
	t.Cleanup(embedder.Close)
	_, err := tab.Run(p.Tab, chromedp.Navigate(embedder.URL))
	p.check(err)
	p.waitText("embedded in another page")
	p.waitText("Open Alcove in its own tab " + p.Origin + "/")
}

func TestPagePickerOutcomes(t *testing.T) {
	t.Parallel()
	dir := newFolder(t, map[string]string{"list.md": shoppingList})
	p := openApp(t, tab.Options{})
	// A headless browser cannot show the picker, so these stand for the user's answers.
	pick := func(answer string) {
		p.run("window.showDirectoryPicker = () => " + answer)
		p.click("Choose a folder")
	}

	pick(`Promise.reject(new DOMException("", "SecurityError"))`)
	p.waitIn("[role=alert]", "Choose a folder inside one")
	pick(`Promise.reject(new DOMException("", "AbortError"))`)
	p.waitGone("[role=alert], .drop-zone .icon-spinner")
	p.check(p.Handle("chosen", dir))
	pick("Promise.resolve(chosen)")
	p.waitIn(".top-bar", "project")
}

// A headless browser cannot prompt, so after the first visit the grant reads as lapsed until `answer` is "granted".
const lapseAfterReload = `if (sessionStorage.visited) {
		let state = "prompt";
		FileSystemHandle.prototype.queryPermission = async () => state;
		FileSystemHandle.prototype.requestPermission = async () => navigator.userActivation.isActive ? (state = window.answer) : state;
	}
	sessionStorage.visited = true`

func TestPageReconnectsALapsedFolder(t *testing.T) {
	t.Parallel()
	p, _, _ := openChat(t, tab.Options{Script: lapseAfterReload}, llmtest.Say("Remember this."))
	p.ask("Hello")
	p.waitText("Remember this.")
	p.waitIdle()
	p.reload()

	p.run(`window.answer = "prompt"`)
	p.click("Reconnect project")
	p.waitIn("[role=alert]", "did not give access to project")
	p.run(`window.answer = "granted"`)
	p.click("Reconnect project")
	p.waitText("Remember this.")

	// The address, and not the latest conversation, says where it goes on.
	p.click("New conversation")
	p.wait(`location.hash.endsWith("/new")`)
	p.reload()
	p.waitIn(".address-notice", "needs your permission again")
	p.run(`window.answer = "granted"`)
	p.click("Go there")
	p.waitText("What shall we do")
	p.waitGone(".address-notice")
}

func TestPageExplainsConnectionFailures(t *testing.T) {
	t.Parallel()
	server := llmtest.Start(t)
	gone := httptest.NewServer(http.NotFoundHandler())
	gone.Close()
	p := openApp(t, tab.Options{})
	p.click("On a server")
	try := func(address, want string) {
		t.Helper()
		p.fill("Base URL", address)
		p.click("Test connection")
		p.waitIn(".note", want)
	}

	try(gone.URL+"/v1", "Nothing answered")
	try(server.URL+"/wrong", "Check the address")
	server.SetCORS(false)
	try(server.URL, "CORS")
	server.SetCORS(true)
	server.RequireKey("sesame")
	try(server.URL, "wants an API key")
	p.fill("API key", "sesame")
	try(server.URL, "Connected")
	p.wait("alcove.state.hasKey")
	p.click("Test connection")
	p.waitText("Connected. The server lists 1 model. Alcove is set to use scripted.")

	other := llmtest.Start(t)
	other.RequireKey("sesame")
	try(other.URL, "wants an API key")
	p.reload()
	p.wait("window.alcove && !alcove.state.hasKey")
}

func TestPageDownloadStopsAndResumes(t *testing.T) {
	t.Parallel()
	host := hostModel(t, serveFirstPart(nil), serveModel)
	p := openApp(t, tab.Options{})
	p.click("On a server")
	p.run("alcove.models.catalogue.splice(0, Infinity, " + tab.Quote(host.listing) + ")")
	p.click("In this tab")

	p.click("Download")
	p.waitIn(".model-progress", "40 kB of")
	p.click("Stop")
	p.waitIn(".option", "40 kB of")
	p.click("Resume")
	p.waitText("is ready")
}

func (p *page) chooseGGUF(name string, content []byte) {
	p.t.Helper()
	path := filepath.Join(p.t.TempDir(), name)
	must(p.t, os.WriteFile(path, content, 0o644))
	p.waitText("Open your own .gguf file")
	p.check(p.Upload("input[type=file]", path))
}

func TestPageUsesAnOwnModelFile(t *testing.T) {
	t.Parallel()
	p := openApp(t, tab.Options{Script: "window.confirm = () => true"})
	p.chooseGGUF("broken.gguf", []byte("this is no model"))
	p.waitIn("[role=alert]", "broken.gguf")
	p.chooseGGUF("tiny.gguf", tinygguf.Bytes())
	p.waitText("tiny.gguf is ready")
	p.waitIn(".option.current", "Your own file")
	p.wait("alcove.models.stored().then(([file]) => file.complete)")

	p.reload()
	p.waitText("tiny.gguf is ready")
	p.drop(tab.CSS(".drop-zone"), newFolder(t, nil))
	p.click("Change the model")
	p.click("Delete tiny.gguf")
	p.waitGone(".option.current")
	p.click("Close")
	p.waitText("Alcove needs a model")
}
