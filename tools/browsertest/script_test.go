package browsertest

import (
	"testing"

	"alcove/internal/llm/llmtest"
	"alcove/tools/tab"
)

func TestPageRunsJavaScriptOverAnOverlay(t *testing.T) {
	t.Parallel()
	javaScript := func(code string) llmtest.Step {
		return llmtest.Call("script", map[string]string{"language": "javascript", "code": code})
	}
	dir := newFolder(t, map[string]string{"a.txt": "café\n", "b.txt": "b", "lib.mjs": "export const loud = (text) => text.toUpperCase();"})
	p := openApp(t, tab.Options{Script: axeScript(t), Isolated: true})
	p.useServer(llmtest.Start(t,
		javaScript(`import { loud } from "./lib.mjs";
			for (const [attempt, want] of [
				[() => (function deeper() { deeper() })(), RangeError], [() => require("net"), /Cannot find/],
			]) assert.throws(attempt, want);
			await assert.rejects(import("https://example.invalid/x.js"), /Cannot find/);
			fs.writeFileSync("/tmp/big", Buffer.alloc(5e6, 7));
			assert.equal(fs.readFileSync("/tmp/big")[5e6 - 1], 7);
			fs.writeFileSync("a.txt", loud(fs.readFileSync("a.txt", "utf8")));
			fs.mkdirSync("old");
			fs.renameSync("b.txt", "old/b.txt");
			console.log("sum", 6 * 7);`),
		javaScript(`fs.rmSync("a.txt"); console.log("first"); console.log("waiting", 7 * 7); for (;;);`)))
	p.openFolder(dir)
	p.ask("Tidy up")
	p.waitIn(".approval", "CAFÉ")
	p.waitIn(".run", "sum 42")
	p.inspect("script-approval")
	wantFile(t, dir, "a.txt", "café\n")
	p.click("Allow once")
	p.waitText("waiting 49")
	p.click("Stop")
	p.waitIn(".run-end.failed", "Stopped")
	p.inspect("script-stopped")
	wantFile(t, dir, "a.txt", "CAFÉ\n")
	wantFile(t, dir, "old/b.txt", "b")
}
