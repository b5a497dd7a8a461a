package browsertest

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"alcove/internal/agent/transcript"
	"alcove/internal/llm/llmtest"
	"alcove/tools/tab"
)

// The page hears what the workers do in indexHeard, and gives them orders through indexOrders.
const indexPageScript = `
	window.indexHeard = [];
	window.indexOrders = new BroadcastChannel("index-test");
	indexOrders.onmessage = ({ data }) => indexHeard.push(data);`

const indexObserverSpy = `
	const spy = new BroadcastChannel("index-test");
	self.FileSystemObserver = class extends FileSystemObserver {
		constructor(listener) {
			super((changes) => {
				listener(changes);
				for (const change of changes) spy.postMessage("saw " + change.relativePathComponents.join("/"));
			});
		}
		async observe(...args) {
			await super.observe(...args);
			spy.postMessage("observing");
		}
	};`

const indexNoObserver = `delete self.FileSystemObserver;`

// Reads are reported, and can be slowed down.
const indexReadSpy = `
	const spy = new BroadcastChannel("index-test");
	let delay = 0;
	spy.onmessage = ({ data }) => {
		if (data === "crash") Promise.reject(new RangeError("a test asked for it"));
		if (data === "slow" || data === "fast") {
			delay = data === "slow" ? 400 : 0;
			spy.postMessage("now " + data);
		}
	};
	const read = Blob.prototype.arrayBuffer;
	Blob.prototype.arrayBuffer = async function () {
		spy.postMessage("read " + this.name);
		if (delay) await new Promise((resume) => setTimeout(resume, delay));
		return read.call(this);
	};
	const post = self.postMessage;
	self.postMessage = (message, options) => {
		if (message.ended) spy.postMessage("ended");
		post.call(self, message, options);
	};
	self.addEventListener("unhandledrejection", (event) => event.preventDefault());
	spy.postMessage("started");`

// indexOptions serves both workers with a spy ahead of their own code.
func indexOptions(t *testing.T, corePrelude string) tab.Options {
	handlers := map[string]http.Handler{}
	for name, prelude := range map[string]string{"worker.js": corePrelude, "index-worker.js": indexReadSpy} {
		source, err := os.ReadFile(filepath.Join("../../static", name))
		must(t, err)
		handlers["/"+name] = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/javascript")
			_, _ = fmt.Fprintf(w, "{%s}\n%s", prelude, source)
		})
	}
	return tab.Options{Script: indexPageScript, Handlers: handlers}
}

func (p *page) indexHears(message string) {
	p.t.Helper()
	p.wait("indexHeard.includes(" + tab.Quote(message) + ")")
}

// indexFinds searches once: a result that is right only after a while is a stale one.
func (p *page) indexFinds(query, want string) {
	p.t.Helper()
	got := eval[string](p, `alcove.call("files.search", {query: `+tab.Quote(query)+`}).then(({files}) => files.map(({path}) => path).join(" "))`)
	if got != want {
		p.t.Errorf("%q is found in %q, want %q", query, got, want)
	}
}

func indexPut(t *testing.T, dir, name, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
	must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	// The index does not store a file that is so fresh that it could change again and keep its time.
	must(t, os.Chtimes(filepath.Join(dir, name), time.Time{}, time.Now().Add(-time.Hour)))
}

func (p *page) indexWrites(path, content string) {
	p.t.Helper()
	p.run(`alcove.call("tool", {name: "write", args: ` + tab.Quote(map[string]string{"path": path, "content": content}) + `})`)
}

func TestIndexFollowsChangesAndOutlivesACrash(t *testing.T) {
	t.Parallel()
	dir := newFolder(t, map[string]string{"a.txt": "apple\n", "b.txt": "banana\n"})
	p := openApp(t, indexOptions(t, indexObserverSpy))
	p.openFolder(dir)
	p.indexHears("observing")
	p.indexFinds("apple", "a.txt")

	p.indexWrites("a.txt", "mango\n")
	p.indexFinds("mango", "a.txt")
	p.indexFinds("apple", "")

	indexPut(t, dir, "b.txt", "cherry\n")
	p.indexHears("saw b.txt")
	p.indexFinds("cherry", "b.txt")

	elsewhere := t.TempDir()
	indexPut(t, elsewhere, "new/deep/c.txt", "cherry\n")
	must(t, os.Rename(filepath.Join(elsewhere, "new"), filepath.Join(dir, "new")))
	p.indexHears("saw new")
	p.indexFinds("cherry", "b.txt new/deep/c.txt")

	p.indexWrites("workspace:/w.txt", "cherry\n")
	p.indexFinds("cherry", "b.txt new/deep/c.txt workspace:/w.txt")
	p.run(`alcove.call("workspace.clear")`)
	p.indexFinds("cherry", "b.txt new/deep/c.txt")

	p.run(`indexOrders.postMessage("slow")`)
	p.indexHears("now slow")
	p.indexWrites("late.txt", "lychee\n")
	p.run(`void (window.doomed = alcove.call("files.search", {query: "lychee"}).then(() => "no error", (error) => error.message))`)
	p.indexHears("read late.txt")
	p.run(`indexOrders.postMessage("crash")`)
	if got := eval[string](p, "doomed"); !strings.Contains(got, "a test asked for it. Try again") {
		t.Errorf("a crash is reported as %q", got)
	}
	p.indexFinds("lychee", "late.txt")
}

func TestIndexChecksWithoutAnObserverAndOnAReturnVisit(t *testing.T) {
	t.Parallel()
	dir := newFolder(t, map[string]string{"a.txt": "apple\n", "b.txt": "banana\n", "c.txt": "cherry\n"})
	p := openApp(t, indexOptions(t, indexNoObserver))
	p.openFolder(dir)
	p.indexFinds("apple", "a.txt")
	indexPut(t, dir, "b.txt", "a pineapple\n")
	indexPut(t, dir, "new/d.txt", "apples\n")
	must(t, os.Remove(filepath.Join(dir, "a.txt")))
	p.indexFinds("apple", "b.txt new/d.txt")

	// Text beyond the memory budget goes to a scratch file, which lasts as long as the project is open.
	const scratchFiles = `navigator.storage.getDirectory().then((root) => root.getDirectoryHandle("scratch"))
		.then(async (scratch) => (await Array.fromAsync(scratch.keys())).length)`
	indexPut(t, dir, "huge.txt", strings.Repeat("filler, filler, filler and filler\n", 1_600_000)+"a medlar\n")
	p.indexFinds("medlar", "huge.txt")
	p.indexFinds("a medlar", "huge.txt")
	if reads := eval[int](p, `indexHeard.filter((one) => one === "read huge.txt").length`); reads != 1 || eval[int](p, scratchFiles) != 1 {
		t.Errorf("the huge file was read %d times, and there are %d scratch files", reads, eval[int](p, scratchFiles))
	}
	must(t, os.Remove(filepath.Join(dir, "huge.txt")))

	// Closing stores the index, and the reload must not cut that short.
	id := eval[string](p, "alcove.state.project.id")
	p.run("alcove.folders.close()")
	p.indexHears("ended")
	p.wait(scratchFiles + ".then((count) => count === 0)")
	indexPut(t, dir, "c.txt", "a quince\n")
	p.reload()
	p.wait("window.alcove?.state")
	p.openFolder(dir)
	p.indexFinds("quince", "c.txt")
	p.indexHears("read c.txt")
	if got := eval[string](p, `indexHeard.filter((one) => one.startsWith("read ")).join()`); got != "read c.txt" {
		t.Errorf("a return visit did this: %s", got)
	}

	p.run("alcove.folders.close()")
	p.indexHears("ended")
	p.run("alcove.folders.forget(" + tab.Quote(id) + ")")
	p.wait(`indexedDB.databases().then((all) => !all.some(({name}) => name.endsWith(` + tab.Quote(id) + `)))`)
}

func TestIndexShowsAndStopsAFirstPass(t *testing.T) {
	t.Parallel()
	contents := map[string]string{}
	for i := range 1500 {
		contents[fmt.Sprintf("%04d.txt", i)] = fmt.Sprintf("number %d.\n", i)
	}
	p := openApp(t, indexOptions(t, indexObserverSpy))
	p.useServer(llmtest.Start(t, llmtest.Call("search", map[string]string{"query": "number 7."})))
	p.openFolder(newFolder(t, contents))
	p.indexHears("started")
	p.run(`indexOrders.postMessage("slow")`)
	p.indexHears("now slow")
	p.run(`void (window.turn = alcove.call("prompt", {text: "Where is it?"}))`)
	p.wait(`alcove.state.indexing?.total === 1500 && alcove.state.activity?.label === "Indexing the project"`)
	p.run(`alcove.call("cancel")`)
	if got := eval[string](p, "turn.then(({reason}) => reason)"); got != string(transcript.Cancelled) {
		t.Errorf("the turn ended as %q", got)
	}
	p.wait("!alcove.state.indexing")
	if reads := eval[int](p, `indexHeard.filter((one) => one.startsWith("read ")).length`); reads >= len(contents) {
		t.Errorf("the pass went on to read %d files", reads)
	}
	p.run(`indexOrders.postMessage("fast")`)
	p.indexFinds("number 1499.", "1499.txt")
	if starts := eval[int](p, `indexHeard.filter((one) => one === "started").length`); starts != 1 {
		t.Errorf("the module was started %d times", starts)
	}
}
