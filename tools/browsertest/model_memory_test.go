package browsertest

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"alcove/tools/tab"
	"alcove/tools/tinygguf"
)

// heapScript loads a model on the page itself, where wllama's worker can be given a way to tell the size of its heap.
// Every fourth request has one of three fixed prefixes, and the others are never seen again.
const heapScript = `async (build) => {
	if (build === "compat") delete WebAssembly.Suspending;
	const answer = ';{ const asked = new BroadcastChannel("heap"); asked.onmessage = () => asked.postMessage(Module.wasmMemory.buffer.byteLength) }';
	window.Blob = class extends Blob {
		constructor(parts, options) {
			super(String(parts[0]).includes("function wModuleInit") ? [...parts, answer] : parts, options);
		}
	};
	const channel = new BroadcastChannel("heap");
	const heap = () => new Promise((resolve) => {
		channel.onmessage = ({ data }) => resolve(data / 2 ** 20);
		channel.postMessage("");
	});
	const { load } = await import("/host/model/load.js");
	const { runtime } = await load({ name: "wide.gguf", file: picked, webgpu: false, promptCacheMiB: 16, ...(build === "stock" && { build }) });
	const cached = async (content) => {
		const { usage } = await runtime.wllama.createChatCompletion({ messages: [{ role: "user", content }], max_tokens: 1, grammar: 'root ::= "a"' });
		return usage.prompt_tokens_details.cached_tokens;
	};
	const result = { prefixesKept: 0, module: runtime.wllama.getWorkerResources().wasmPath };
	for (let n = 0; n < 200; n++) {
		if (n % 4 > 0) await cached(String(n).padEnd(24, "."));
		else if ((await cached("abc"[n % 3].repeat(20) + n)) >= 20) result.prefixesKept++;
		if (n === 49) result.early = await heap();
	}
	return { ...result, late: await heap(), oldKept: (await cached("1".padEnd(24, "."))) >= 20 };
}`

func TestModelMemoryStaysFlat(t *testing.T) {
	t.Parallel()
	p := openBlank(t, tab.Options{})
	p.Timeout = 5 * time.Minute // all the requests are one step
	builds := []string{"stock", "compat"}
	if eval[bool](p, `import("/vendor/wllama-builds.js").then(({ hasFast }) => hasFast)`) { // only after `make fastcpu`
		builds = append(builds, "fast")
	}
	for _, build := range builds {
		p.reload()
		p.pickModel("wide.gguf", tinygguf.Wide())
		got := eval[struct {
			Early, Late  float64
			PrefixesKept int
			OldKept      bool
			Module       string
		}](p, fmt.Sprintf("(%s)(%q)", heapScript, build))
		t.Logf("%s: %+v", build, got)
		if build != "stock" && !strings.Contains(got.Module, "/"+build+"/") {
			t.Errorf("a browser that needs the %s build ran %s", build, got.Module)
		}
		if got.Late > got.Early || got.OldKept {
			t.Errorf("the %s build's heap went from %.0f to %.0f MiB, and it kept the oldest prompt: %v", build, got.Early, got.Late, got.OldKept)
		}
		if want := 200/4 - 3; got.PrefixesKept != want {
			t.Errorf("the %s build found a fixed prefix in its cache %d times, want %d", build, got.PrefixesKept, want)
		}
	}
}
