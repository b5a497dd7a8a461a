package browsertest

import (
	"testing"

	"alcove/tools/tab"
)

// A read that was under way when its project closed calls back into a Go program that has ended, which throws.
func TestAModuleEndsOnceAndQuietly(t *testing.T) {
	t.Parallel()
	p := openBlank(t, tab.Options{})
	got := eval[string](p, `import("/host/spawn.js").then(({ spawnText }) => new Promise((resolve) => {
		const worker = spawnText('import { serveGo } from "' + location.origin + '/host/module-server.js";' +
			'const late = () => { throw new Error("late") }, rest = () => new Promise((go) => setTimeout(go));' +
			'serveGo({ onEnd: async () => { postMessage({ ending: true }); Promise.resolve().then(late); setTimeout(late); await rest(); await rest() } })',
			{ type: "module", name: "syntax" });
		let heard = "";
		worker.onerror = ({ message }) => resolve(message);
		worker.onmessage = ({ data }) => data.ended ? resolve(heard + data.ended) : (heard += "ending, ");
		worker.postMessage({ kind: "close" });
	}))`)
	if want := "ending, stopped with status 0"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
