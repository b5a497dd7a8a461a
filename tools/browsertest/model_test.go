package browsertest

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/storage"

	"alcove/tools/tab"
	"alcove/tools/tinygguf"
)

// modelScript leaves `models`, the core's `send`, and `chat`, which reads a whole reply, on the page.
const modelScript = `async (listings) => {
	const { createModels } = await import("/host/model/client.js");
	const { fetchOverPort } = await import("/host/model/port.js");
	window.models = createModels(listings);
	window.phases = [];
	models.subscribe(({ phase }) => phases.at(-1) === phase || phases.push(phase));
	window.send = fetchOverPort(models.connect());
	window.post = (prompt, fields, signal) => {
		const request = { messages: [{ role: "user", content: prompt }], max_tokens: 20, return_progress: true,
			stream_options: { include_usage: true }, ...fields };
		const body = new TextEncoder().encode(JSON.stringify(request));
		return send("tab:/v1/chat/completions", { method: "POST", body, signal });
	};
	window.chat = async (...request) => {
		const response = await post(...request);
		if (!response.ok) return { status: response.status, error: (await response.json()).error.message };
		const events = (await response.text()).trim().split("\n\n").map((line) => line.replace(/^data: /, ""));
		if (events.pop() !== "[DONE]") throw new Error("the stream did not end in [DONE]");
		const chunks = events.map((event) => JSON.parse(event));
		const { usage } = chunks.findLast((chunk) => chunk.usage);
		return {
			status: response.status,
			text: chunks.map((chunk) => chunk.choices[0]?.delta.content ?? "").join(""),
			progress: chunks.filter((chunk) => chunk.prompt_progress).length,
			output: usage.completion_tokens,
			cached: usage.prompt_tokens_details.cached_tokens,
		};
	};
	window.sayHello = (prompt = "hi") => chat(prompt, { grammar: 'root ::= "héllo"' });
	window.endless = { grammar: 'root ::= [a-z] root', max_tokens: 7000 };
}`

type modelState struct {
	Phase, ID, Name, Error, Backend string
	GPUFailure, WrongAnswer         string
	Threads                         int
}

type modelReply struct {
	Status, Progress, Output, Cached int
	Text, Error                      string
}

type storedModel struct {
	ID, Name string
	Bytes    int
	Complete bool
}

func openModels(t *testing.T, options tab.Options) *page {
	t.Helper()
	p := openBlank(t, options)
	p.createModels()
	return p
}

func (p *page) createModels(listings ...modelListing) {
	p.t.Helper()
	p.run("(" + modelScript + ")(" + tab.Quote(append([]modelListing{}, listings...)) + ")")
}

// pickModel leaves a real file in the global `picked`.
func (p *page) pickModel(name string, content []byte) {
	p.t.Helper()
	path := filepath.Join(p.t.TempDir(), name)
	must(p.t, os.WriteFile(path, content, 0o644))
	p.check(p.Handle("picked", path))
	p.run("picked.getFile().then((file) => { picked = file })")
}

func (p *page) loadTinyModel() modelState {
	p.t.Helper()
	p.pickModel("tiny.gguf", tinygguf.Bytes())
	return p.wantModel("models.useFile(picked)", "ready", "")
}

// wantModel checks the state that an expression gives. An empty problem means that there must be none.
func (p *page) wantModel(expression, phase, problem string) modelState {
	p.t.Helper()
	state := eval[modelState](p, expression)
	if state.Phase != phase || !strings.Contains(state.Error, problem) || (problem == "") != (state.Error == "") {
		p.t.Fatalf("%s gave %+v, want phase %q and error %q", expression, state, phase, problem)
	}
	return state
}

func (p *page) wantHello(expression string) modelReply {
	p.t.Helper()
	reply := eval[modelReply](p, expression)
	if reply.Text != "héllo" {
		p.t.Fatalf("%s gave %+v, want the grammar's only sentence", expression, reply)
	}
	return reply
}

func (p *page) wantRefusal(expression string, status int, message string) {
	p.t.Helper()
	if reply := eval[modelReply](p, expression); reply.Status != status || !strings.Contains(reply.Error, message) {
		p.t.Errorf("%s gave %+v, want status %d and %q", expression, reply, status, message)
	}
}

func (p *page) wantStored(want ...storedModel) {
	p.t.Helper()
	if got := eval[[]storedModel](p, "models.stored()"); !slices.Equal(got, want) {
		p.t.Fatalf("stored models are %+v, want %+v", got, want)
	}
}

func (p *page) limitStorage(size int) {
	p.t.Helper()
	limit := storage.OverrideQuotaForOriginParams{Origin: p.Origin, QuotaSize: new(float64(size))}
	p.check(tab.Send(p.Tab, storage.OverrideQuotaForOrigin, limit))
}

func TestModelGivesTokens(t *testing.T) {
	t.Parallel()
	for name, isolated := range map[string]bool{"plain": false, "isolated": true} {
		t.Run(name, func(t *testing.T) {
			p := openModels(t, tab.Options{Isolated: isolated})
			state := p.loadTinyModel()
			threaded := isolated && eval[int](p, "navigator.hardwareConcurrency") > 1
			if state.Backend != "cpu" || (state.Threads > 1) != threaded {
				t.Errorf("loaded as %+v, want the CPU and threads only when isolated", state)
			}
			reply := eval[modelReply](p, `chat("long ".repeat(100), { grammar: "root ::= [a-z] root" })`)
			if len(reply.Text) != 20 || reply.Output != 20 || reply.Progress < 5 {
				t.Errorf("got %+v, want 20 letters after several reports of progress", reply)
			}
			p.wantHello("sayHello()")
		})
	}
}

func TestModelDescribesItself(t *testing.T) {
	t.Parallel()
	p := openModels(t, tab.Options{})
	for trained, want := range map[uint32]int{512: 512, 131072: 8192} {
		p.pickModel("mine.gguf", tinygguf.WithContext(trained))
		p.wantModel("models.useFile(picked)", "ready", "")
		p.run(`send("tab:/props").then(async (response) => { window.props = await response.json() })`)
		if got := eval[int](p, "props.default_generation_settings.n_ctx"); got != want {
			t.Errorf("a model trained for %d tokens has a context of %d, want %d", trained, got, want)
		}
		p.wantRefusal(`chat("x".repeat(props.default_generation_settings.n_ctx))`, 400, "exceeds the available context size")
	}
	if eval[bool](p, "props.chat_template_caps.supports_tools") {
		t.Error("the model claims native tools")
	}
	if got := eval[string](p, `send("tab:/v1/models").then(async (r) => (await r.json()).data[0].id)`); got != "mine.gguf" {
		t.Errorf("the model is listed as %q", got)
	}
}

func TestModelSurvivesBadRequests(t *testing.T) {
	t.Parallel()
	p := openModels(t, tab.Options{})
	p.wantRefusal("sayHello()", 409, "Choose a model in Settings")
	p.loadTinyModel()
	p.wantRefusal(`chat("hi", { grammar: "root ::= (" })`, 400, "grammar")
	// The runtime cannot report a likely token that is only a part of a character.
	p.wait(`post("hi", { ...endless, logprobs: true, top_logprobs: 40 }).then((r) => r.text()).then((text) => text.includes("invalid UTF-8"))`)
	p.wantHello("sayHello()")
	p.wantRefusal(`chat("hi", { tool_choice: "sometimes" })`, 400, "tool_choice")
	for request, want := range map[string]int{
		`"tab:/v1/chat/completions", { method: "POST", body: "{" }`: 400,
		`"tab:/elsewhere"`: 404,
	} {
		if got := eval[int](p, "send("+request+").then((response) => response.status)"); got != want {
			t.Errorf("%s gave status %d, want %d", request, got, want)
		}
	}
	p.wantHello("sayHello()")
}

func TestModelAbortKeepsThePromptCache(t *testing.T) {
	t.Parallel()
	p := openModels(t, tab.Options{})
	p.loadTinyModel()
	ended := eval[string](p, `(async () => {
		const stopper = new AbortController();
		const response = await post("long ".repeat(100), endless, stopper.signal);
		for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
			if (/"content":"[a-z]/.test(text)) stopper.abort();
		}
		return "not at all";
	})().catch((error) => error.name)`)
	if ended != "AbortError" {
		t.Errorf("the stream was stopped %s", ended)
	}
	if reply := p.wantHello(`sayHello("long ".repeat(100))`); reply.Cached < 500 {
		t.Errorf("only %d tokens came from the cache", reply.Cached)
	}
}

func TestModelQueuesRequests(t *testing.T) {
	t.Parallel()
	p := openModels(t, tab.Options{})
	p.pickModel("tiny.gguf", tinygguf.Bytes())
	got := eval[[]string](p, `{
		models.useFile(picked);
		const stopper = new AbortController();
		const replies = ["a", "b", "c"].map((word) =>
			chat(word, { grammar: 'root ::= "' + word + '"' }, word === "b" ? stopper.signal : null));
		stopper.abort();
		Promise.all(replies.map((reply) => reply.then(({ text }) => text, ({ name }) => name)));
	}`)
	if want := []string{"a", "AbortError", "c"}; !slices.Equal(got, want) {
		t.Errorf("requests made during the load gave %q, want %q", got, want)
	}
}

func TestModelUnloadEndsItsReply(t *testing.T) {
	t.Parallel()
	p := openModels(t, tab.Options{})
	p.loadTinyModel()
	ended := eval[string](p, `post("hi", endless).then((response) => {
		models.remove(models.state.id);
		return response.body.pipeTo(new WritableStream());
	}).catch((error) => error.message)`)
	if !strings.Contains(ended, "unloaded") {
		t.Errorf("the reply ended with %.100q", ended)
	}
	p.wait("models.stored().then((stored) => stored.length === 0)")
	p.wantModel("models.restore()", "idle", "")
}

func TestModelRefusesDamagedFiles(t *testing.T) {
	t.Parallel()
	p := openModels(t, tab.Options{})
	whole := tinygguf.Bytes()
	for _, file := range []struct {
		name    string
		content []byte
		problem string
	}{
		{"empty.gguf", nil, "is not a GGUF model file"},
		{"page.gguf", []byte("<!doctype html>"), "is not a GGUF model file"},
		{"header.gguf", whole[:300], "is cut short"},
		{"weights.gguf", whole[:len(whole)-100], "is cut short"},
		{"noise.gguf", append([]byte("GGUF"), bytes.Repeat([]byte{0xfe}, 5000)...), "could not be loaded"},
		{"kind.gguf", bytes.ReplaceAll(whole, []byte("llama"), []byte("camel")), "could not be loaded"},
	} {
		p.pickModel(file.name, file.content)
		problem := file.name + " " + file.problem
		t.Log(p.wantModel("models.useFile(picked)", "error", problem).Error)
		p.wantRefusal("sayHello()", 409, problem)
	}
	p.wantStored()
	p.loadTinyModel()
	p.wantHello("sayHello()")
}

func TestModelOwnFileIsKept(t *testing.T) {
	t.Parallel()
	p := openModels(t, tab.Options{})
	id := p.loadTinyModel().ID
	p.wantModel("models.useFile(picked)", "ready", "")
	p.run("models.setCpuOnly(true)")
	p.reload()
	p.createModels()
	p.wantStored(storedModel{id, "tiny.gguf", len(tinygguf.Bytes()), true})
	if !eval[bool](p, "models.cpuOnly") {
		t.Error("the choice of CPU was forgotten")
	}
	p.wantHello("models.restore(), sayHello()")
}

func TestModelOwnFileWorksWithoutRoom(t *testing.T) {
	t.Parallel()
	p := openModels(t, tab.Options{})
	p.limitStorage(20_000)
	p.pickModel("tiny.gguf", tinygguf.Bytes())
	p.wantModel("models.useFile(picked)", "ready", "not kept for next time. There is no room")
	p.wantStored()
	p.wantHello("sayHello()")
}

func TestModelLoadStops(t *testing.T) {
	t.Parallel()
	p := openModels(t, tab.Options{})
	p.pickModel("tiny.gguf", tinygguf.Bytes())
	p.run(`window.unsubscribe = models.subscribe(({ phase }) => phase === "loading" && setTimeout(() => models.stop()))`)
	p.wantModel("models.useFile(picked)", "idle", "")
	p.run("unsubscribe()")
	p.wantHello("models.useFile(picked), models.useFile(picked), sayHello()")
}

func TestModelSaysWhenItsRuntimeIsMissing(t *testing.T) {
	t.Parallel()
	for _, file := range []string{"index.js", "wllama.wasm"} {
		missing := http.NotFoundHandler()
		p := openModels(t, tab.Options{Handlers: map[string]http.Handler{"/vendor/wllama/" + file: missing, "/vendor/wllama/fast/" + file: missing}})
		p.pickModel("tiny.gguf", tinygguf.Bytes())
		p.wantModel("models.useFile(picked)", "error", "Reload the page")
		p.TakeErrors()
	}
}

func TestModelNamesAMissingBrowserFeature(t *testing.T) {
	t.Parallel()
	p := openModels(t, tab.Options{Script: "WebAssembly.validate = () => false"})
	p.pickModel("tiny.gguf", tinygguf.Bytes())
	p.wantModel("models.useFile(picked)", "error", "connect a model server")
}
