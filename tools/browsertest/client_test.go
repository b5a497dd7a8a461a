package browsertest

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"alcove/internal/llm/llmtest"
	"alcove/tools/tab"
)

// startClient starts static/alcove.js without the page around it.
func (p *page) startClient() {
	p.t.Helper()
	p.run(`import("/alcove.js").then(async ({ start }) => { window.alcove = await start(); })`)
}

func openClient(t *testing.T, options tab.Options) *page {
	t.Helper()
	must(t, buildCore())
	p := openBlank(t, options)
	p.startClient()
	return p
}

func (p *page) wantValue(expression, want string) {
	p.t.Helper()
	if got := eval[string](p, "(async () => String(await ("+expression+")))()"); got != want {
		p.t.Errorf("%s is %q, want %q", expression, got, want)
	}
}

func (p *page) wantRejection(expression, want string) {
	p.t.Helper()
	if got := eval[string](p, expression+`.then(() => "no error", (error) => error.message)`); !strings.Contains(got, want) {
		p.t.Errorf("%s failed with %q, want %q in it", expression, got, want)
	}
}

func TestClientRemembersFolders(t *testing.T) {
	t.Parallel()
	const projectID, recentIDs = "alcove.state.project?.id", "(await alcove.folders.recent()).map((f) => f.id)"
	p, first, namesake := openClient(t, tab.Options{}), newFolder(t, nil), newFolder(t, nil)
	revisit := func() {
		p.reload()
		p.startClient()
	}
	p.openFolder(first)
	firstID := eval[string](p, projectID)

	other := p.newTab()
	other.startClient()
	other.wantValue(projectID, firstID)
	other.openFolder(namesake)
	namesakeID := eval[string](other, projectID)
	p.wantValue(recentIDs, namesakeID+","+firstID)
	revisit()
	p.wantValue(projectID, firstID)

	p.run("alcove.folders.close()")
	revisit()
	p.wantValue(projectID, "undefined")

	p.run("alcove.folders.forget(" + tab.Quote(firstID) + ")")
	p.wantValue(recentIDs, namesakeID)
	p.openFolder(first)
	p.wantValue(projectID, firstID)

	must(t, os.Remove(first))
	revisit()
	p.wantValue(projectID, "undefined")
	p.wantRejection("alcove.folders.reconnect("+tab.Quote(firstID)+")", "cannot open project")
	p.wantRejection(`alcove.folders.reconnect("unknown")`, "no longer remembered")
	p.wantRejection(`alcove.openFolder({ kind: "file" })`, "not a folder")
	p.wantValue("(await alcove.folders.reconnect("+tab.Quote(namesakeID)+")).project.id", namesakeID)
}

// This worker is the product's, but a broadcast makes its next message to the page throw, so that Go panics.
const fragileWorker = `import "/worker.js?real";
	new BroadcastChannel("break").onmessage = () => { alcoveHost.send = () => { throw new Error("broken on purpose"); };
		new BroadcastChannel("broken").postMessage(null); };`

func TestClientRestartsAfterAPanic(t *testing.T) {
	t.Parallel()
	server := llmtest.Start(t, llmtest.Say("One."), llmtest.Say("Two."), llmtest.Hang("Thinking"), llmtest.Say("Back."))
	server.RequireKey("secret")
	worker := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.RawQuery == "real" {
			http.ServeFile(w, r, filepath.Join(repoRoot, "static/worker.js"))
			return
		}
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = w.Write([]byte(fragileWorker))
	})
	p := openClient(t, tab.Options{Handlers: map[string]http.Handler{"/worker.js": worker}})
	p.openFolder(newFolder(t, nil))
	p.run(`alcove.configure({ provider: "openai", model: "scripted", context: 8192, apiKey: "secret", baseUrl: ` +
		tab.Quote(server.URL) + `})`)
	p.run(`alcove.prompt("First.")`)
	conversation := eval[string](p, "alcove.state.conversation")
	p.run(`alcove.call("conversation.new").then(() => alcove.prompt("Second."))`)
	p.run(`alcove.call("conversation.open", { id: ` + tab.Quote(conversation) + ` })`)

	p.run(`new Promise((resolve) => {
		alcove.on("crash", ({ message }) => { window.crash = message; });
		alcove.on("delta", resolve);
		window.turn = alcove.prompt("Third.");
		turn.catch(() => {});
	})`)
	p.run(`new Promise((resolve) => {
		(window.broken = new BroadcastChannel("broken")).onmessage = () => resolve();
		new BroadcastChannel("break").postMessage(null);
	})`)
	p.wantRejection(`alcove.call("state")`, "panic: JavaScript error: broken on purpose")
	p.wantRejection("turn", "broken on purpose")
	p.wantValue(`[crash.includes("goroutine"), alcove.state.busy]`, "true,false")

	p.run("alcove.restart()")
	p.wantValue("alcove.state.conversation", conversation)
	p.wantValue(`(await alcove.call("conversation.entries")).at(-1).reason`, "interrupted")
	p.wantValue(`(await alcove.prompt("Again.")).text`, "Back.")

	// An older conversation stays open too, although a new core would choose the latest.
	p.run(`alcove.call("conversation.list").then((list) => alcove.call("conversation.open", { id: list[1].id }))`)
	older := eval[string](p, "alcove.state.conversation")
	p.run("alcove.restart()")
	p.wantValue("alcove.state.conversation", older)
}

func TestClientLoadsACoreThatTheHostDeclaresGzipped(t *testing.T) {
	t.Parallel()
	encoded := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		http.ServeFile(w, r, filepath.Join(repoRoot, "static/core.wasm.gz"))
	})
	p := openClient(t, tab.Options{Handlers: map[string]http.Handler{"/core.wasm.gz": encoded}})
	p.wantValue("alcove.state.settings.permissionMode", "ask")
	p.wantValue(`alcove.call("no.such.method").catch((error) => error.code)`, "-32601")
}

func TestClientSaysWhenItsFilesAreDamaged(t *testing.T) {
	t.Parallel()
	for _, path := range []string{"/core.wasm.gz", "/host/go.js"} {
		portal := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<html>Sign in")) })
		p := openBlank(t, tab.Options{Handlers: map[string]http.Handler{path: portal}})
		p.wantRejection(`import("/alcove.js").then(({ start }) => start())`, "could not be loaded")
		p.check(p.Close())
		p.TakeErrors()
	}
}
