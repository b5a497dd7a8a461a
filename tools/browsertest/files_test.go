package browsertest

import (
	"os"
	"path/filepath"
	"testing"

	"alcove/tools/tab"
)

func TestFilesThroughTheClient(t *testing.T) {
	t.Parallel()
	dir := newFolder(t, map[string]string{"mixed.txt": "caf\xE9\r\n5%\r9%\nend", "src/a.txt": "a\n"})
	p := openApp(t, tab.Options{})
	p.run(`window.heard = []; alcove.on("files", ({paths}) => heard.push(...(paths ?? ["anything"])))`)
	p.openFolder(dir)
	want := func(expression, want string) {
		t.Helper()
		if got := eval[string](p, expression); got != want {
			t.Errorf("%s\ngives %q, want %q", expression, got, want)
		}
	}

	want(`alcove.call("files.import", {files: [
		{path: "huge.bin", data: new Blob(Array(101).fill(new Blob([new Uint8Array(2 ** 20)])))},
		{path: "in/raw.bin", data: new File([new Uint8Array([0, 255, 13, 10])], "x")},
		{path: "in/empty", data: new Blob([])},
		{path: "stale", data: {$blob: 999999}},
	]}).then(({stored, refused}) => [...stored.map((one) => one.as), ...refused.map((one) => one.path + ": " + one.why)].join("|"))`,
		`in/raw.bin|in/empty|huge.bin: it is larger than the limit of 100 MB|stale: its data must be a Blob, or {"base64": "..."}`)
	wantFile(t, dir, "in/raw.bin", "\x00\xFF\r\n")
	want(`Promise.all(["in/raw.bin", "in/empty", "src/a.txt"].map(async (path) =>
		new Uint8Array(await (await alcove.call("files.read", {path})).data.arrayBuffer()).join())).then((all) => all.join("|"))`,
		"0,255,13,10||97,10")
	want(`alcove.call("files.archive", {path: "src"}).then(async ({name, data}) => name + await data.slice(0, 2).text())`, "src.zipPK")

	// The worker lets go of a call's Blobs when it fails, too.
	want(`(async () => {
		const post = Worker.prototype.postMessage;
		let id;
		Worker.prototype.postMessage = function (message) {
			if (message.blobs) [id] = message.blobs.keys();
			post.call(this, message);
		};
		await alcove.call("files.import", {turn: "wrong", files: [{path: "x", data: new Blob(["x"])}]}).catch(() => {});
		Worker.prototype.postMessage = post;
		const {refused} = await alcove.call("files.import", {files: [{path: "x", data: {$blob: id}}]});
		return typeof id + refused.length;
	})()`, "number1")

	p.run(`alcove.call("files.open", {path: "mixed.txt"}).then(({path, text, version}) =>
		alcove.call("files.save", {path, version, text: text.replace("end", "END")}))`)
	wantFile(t, dir, "mixed.txt", "caf\xE9\r\n5%\r9%\nEND")

	p.wait(`heard.includes("anything")`) // the observer has started
	p.run(`alcove.call("files.create", {path: "own.txt"})`)
	must(t, os.Rename(filepath.Join(dir, "src/a.txt"), filepath.Join(dir, "src/b.txt")))
	p.wait(`["own.txt", "src/a.txt", "src/b.txt"].every((path) => heard.includes(path))`)
	want(`heard.filter((path) => path.endsWith("swap")).join()`, "")

	// A save that is made while the next project opens belongs to the one before.
	want(`Promise.allSettled([alcove.openWorkspace(), alcove.call("files.save", {path: "late.txt", text: "x"})]).then(async ([, save]) =>
		save.reason?.message + "|" + (await alcove.call("files.list", {path: "."})).files)`, "the project has been closed; open it again|")
}
