package browsertest

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"alcove/tools/tab"
)

// stallOnRequest runs in the core's worker. Told of a method and a count, it lets so many calls through and holds the rest.
const stallOnRequest = `{
	const channel = new BroadcastChannel("test");
	channel.onmessage = ({ data: { type, method, after } }) => {
		const real = globalThis[type].prototype[method];
		globalThis[type].prototype[method] = function (...args) {
			if (after-- > 0) return real.apply(this, args);
			channel.postMessage("stalled");
			return new Promise(() => {});
		};
		channel.postMessage("armed");
	};
}`

var stallableCore = `window.stalling = new BroadcastChannel("test");
	stalling.onmessage = ({ data }) => { window[data] = true };` + inCore(stallOnRequest)

// inCore gives a script for the page that has the core's worker run source first.
func inCore(source string) string {
	return `window.Worker = class extends Worker {
		constructor(url, options) {
			const module = (source) => URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
			super(options?.name === "core" ? module('import "' + module(` + tab.Quote(source) + `) + '"; import "' + url + '";') : url, options);
		}
	}`
}

// countMoved fails unless each file, which holds its own name, is in exactly one place.
func countMoved(t *testing.T, dir string, files map[string]string) (moved int) {
	t.Helper()
	places := map[string]int{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			wantFile(t, dir, name, files[path.Base(name)])
			places[path.Base(name)]++
			moved += strings.Count(name, "/")
		}
		return err
	}))
	for name, count := range places {
		if count != 1 {
			t.Errorf("%s is in %d places", name, count)
		}
	}
	if len(places) != len(files) {
		t.Fatalf("the folder holds %d names, and not %d", len(places), len(files))
	}
	return moved
}

// Headless Chromium cannot move a .py file, so those are copied and then deleted.
func TestKillingTheBrowserInALargeMoveLosesNothing(t *testing.T) {
	t.Parallel()
	files := map[string]string{}
	for i := range 1000 {
		name := fmt.Sprintf("%03d.%s", i, map[bool]string{true: "py", false: "jpg"}[i%20 == 0])
		files[name] = name
	}
	dir := newFolder(t, files)
	p := openApp(t, tab.Options{Script: stallableCore, Timeout: 2 * time.Minute})
	p.openFolder(dir)
	for _, kill := range []struct{ work, stall string }{
		{`alcove.tool("file", {action: "move", path: "*", to: "{ext}/"})`, `{type: "FileSystemFileHandle", method: "move", after: 600}`},
		{`alcove.undo()`, `{type: "FileSystemDirectoryHandle", method: "removeEntry", after: 3}`},
		{`alcove.redo()`, `{type: "FileSystemWritableFileStream", method: "close", after: 1}`},
	} {
		p.run("stalling.postMessage(" + kill.stall + ")")
		p.wait("window.armed")
		p.run("void " + kill.work)
		p.wait("window.stalled")
		again, err := p.Kill()
		must(t, err)
		p = watch(t, again)
		p.wait("window.alcove")
		p.openFolder(dir)
		if moved := countMoved(t, dir, files); moved == 0 || moved == len(files) {
			t.Fatalf("%s was killed with %d files moved", kill.work, moved)
		}
	}
	p.run("alcove.undo()")
	if moved := countMoved(t, dir, files); moved > 0 {
		t.Errorf("undo left %d files where they were moved to", moved)
	}
	if left, _ := filepath.Glob(filepath.Join(dir, "[jp]*")); len(left) > 0 {
		t.Errorf("undo left %v", left)
	}
}
