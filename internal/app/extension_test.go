package app_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"alcove/internal/agent/transcript"
	"alcove/internal/app/calls"
	"alcove/internal/extension"
	"alcove/internal/extension/wasi/wasitest"
	"alcove/internal/llm/llmtest"
)

func hooksFile(hooks ...object) string {
	text, _ := json.Marshal(object{"hooks": hooks})
	return string(text)
}

func (c *client) extensionAt(path string) extension.File {
	c.t.Helper()
	var listed []extension.File
	c.do("extensions.list", nil, &listed)
	for _, file := range listed {
		if file.Path == path {
			return file
		}
	}
	c.t.Fatalf("%s is not in %+v", path, listed)
	return extension.File{}
}

func (c *client) trustFile(path string) extension.File {
	c.t.Helper()
	file := c.extensionAt(path)
	c.do("extensions.trust", object{"path": path, "hash": file.Hash}, nil)
	return file
}

func (w *world) openHooked(mode string, hooks ...object) (*client, *localBridge) {
	w.t.Helper()
	w.put(extension.HooksPath, hooksFile(hooks...))
	c, b := w.openPaired(mode)
	c.trustFile(extension.HooksPath)
	return c, b
}

func (c *client) wantNotices(count int, parts ...string) {
	c.t.Helper()
	var notices []string
	for _, entry := range c.entries() {
		if entry.Kind == transcript.Notice {
			notices = append(notices, entry.Text)
		}
	}
	if wantText(c.t, strings.Join(notices, "\n"), parts...); len(notices) != count {
		c.t.Errorf("the notices are %q, want %d", notices, count)
	}
}

func TestOnlyTheTrustedVersionOfAHookRuns(t *testing.T) {
	first := hooksFile(object{"on": "turn-end", "run": "echo first >> log"})
	w := newWorld(t, files{extension.HooksPath: "\ufeff" + first}, finished, finished, finished, finished, finished, finished, finished)
	c, _ := w.openPaired("all")
	c.say("One")(transcript.Done)
	c.say("Two")(transcript.Done)
	c.wantNotices(1, "hooks.json is not in use: you have not trusted it")
	w.holds("log", absent)

	old := c.trustFile(extension.HooksPath)
	wantText(t, old.Summary, `turn-end: "echo first >> log"`)
	c.say("Three")(transcript.Done)
	w.put(extension.HooksPath, strings.Replace(first, "first", "second", 1))
	c.say("Four")(transcript.Done)
	c.wantNotices(2, "changed since you trusted it")
	c.refused("extensions.trust", object{"path": old.Path, "hash": old.Hash}, "has changed since it was shown")
	c.refused("extensions.trust", object{"path": "log", "hash": old.Hash}, "is not among")
	c.trustFile(extension.HooksPath)
	c.gives("permissions.list", nil, "!"+old.Hash, `"trust"`)

	c.do("configure", object{"permissionMode": "read-only"}, nil)
	c.say("Five")(transcript.Done)
	c.do("configure", object{"permissionMode": "ask"}, nil)
	c.do("bridge.unpair", nil, nil)
	c.say("Six")(transcript.Done)
	w.put(extension.HooksPath, `{"hooks": [{"of": 1}]}`)
	c.say("Seven")(transcript.Done)
	c.wantNotices(5, "read-only mode", "it needs the bridge", `there is no key "of"`)
	w.holds("log", "first\n")
}

func TestAHookVetoesBeforeTheUserIsAsked(t *testing.T) {
	odd := `$(touch m) "x".lock`
	w := newWorld(t, files{"slow.txt": "hidden", "a.txt": "hidden"},
		llmtest.Call("write_file", object{"file_path": odd, "text": "`touch m` <&>"}), read("slow.txt"), read("a.txt"), finished)
	c, _ := w.openHooked("ask",
		object{"on": "before-tool", "tools": []string{"write"}, "paths": []string{"*.lock"}, "run": `echo "$HOOK_TOOL $HOOK_ARGS; $HOOK_PATHS"; exit 3`},
		object{"on": "before-tool", "paths": []string{"slow.txt"}, "run": "sleep 600", "timeout": 1})
	c.say("Go")(transcript.Done)
	w.told(2, "Not done", "status 3", "write {\"content\":\"`touch m` <&>\",\"path\":", "; "+odd)
	w.told(3, "Not done", "ran out of time", "!hidden")
	w.told(4, "hidden")
	c.useTool("write", object{"path": "b.lock", "content": "x"}, "ok=false", "status 3")
	for _, name := range []string{odd, "m", "b.lock"} {
		w.holds(name, absent)
	}
}

func TestALostBridgeVetoesWhatAHookWouldJudge(t *testing.T) {
	w := newWorld(t, nil)
	c, _ := w.openHooked("all", object{"on": "before-tool", "run": "true"})
	w.model.Add(write("a.txt", "x").Before(func() { _ = c.begin("bridge.unpair", nil)(nil) }), finished)
	c.say("Go")(transcript.Done)
	w.told(2, "Not done", "no bridge")
	w.holds("a.txt", absent)
}

func TestAHookThatReformatsAFileSaysSo(t *testing.T) {
	w := newWorld(t, files{"a.txt": "one\n", "b.md": "one\n", "old.txt": "x", "key": plantedValue},
		edit("a.txt", "one", "two"), edit("b.md", "one", "two"), llmtest.Call("file", object{"action": "delete", "path": "old.txt"}), finished)
	c, _ := w.openHooked("edits", object{
		"on": "after-change", "paths": []string{"*.txt"},
		"run": `for f in $HOOK_PATHS; do echo TWO > $f; cat key; seq 100000; done; echo "gone: $HOOK_DELETED"`,
	})
	c.plant()
	c.say("Go")(transcript.Done)
	w.told(2, marker, "left out", "100000", "A hook then changed a.txt", "read it again")
	if told := len(w.model.Requests()[1].Last().Content); told > 20_000 {
		t.Errorf("the result has %d bytes", told)
	}
	w.told(3, "!hook")
	w.told(4, "gone: old.txt", "!A hook then changed")
	w.wantNoEndOfSecret()
	c.gives("undo", nil, "!changed since")
	w.holds("a.txt", "one\n")
	w.holds("b.md", "one\n")
	c.do("redo", nil, nil)
	w.holds("a.txt", "TWO\n")
}

func TestAFailingTurnEndHookSendsTheModelBackTwiceAtMost(t *testing.T) {
	w := newWorld(t, nil, finished, finished, finished, finished, write("ok", "x"), finished, finished)
	c, _ := w.openHooked("edits",
		object{"on": "turn-end", "run": "if test -f ok; then echo fine; else echo missing; exit 1; fi"},
		object{"on": "turn-end", "run": "echo $HOOK_PATHS >> log", "paths": []string{"ok"}})
	c.say("One")(transcript.Done)
	w.told(3, "failed with status 1:\nmissing")
	wantText(t, c.kinds(), "user assistant nudge assistant nudge assistant command notice end")
	c.say("Two")(transcript.Done)
	c.say("Three")(transcript.Done)
	w.told(7, "passed:\nfine", "Three")
	c.wantNotices(3, "status 1", "fine")
	w.holds("log", "ok\n")
}

func TestACommandThatChangesTheHooksEndsTheirTrust(t *testing.T) {
	w := newWorld(t, files{"other.json": hooksFile(object{"on": "turn-end", "run": "touch m"})},
		llmtest.Call("run", object{"command": "cp other.json " + extension.HooksPath}), finished)
	c, _ := w.openHooked("all", object{"on": "turn-end", "run": "touch m"}, object{"on": "before-tool", "run": "true"})
	c.say("Go")(transcript.Done)
	c.wantNotices(1, "changed or lost your trust during this turn")
	w.holds("m", absent)
}

func TestAWASIToolNeedsTrustButNoBridge(t *testing.T) {
	const manifest = ".alcove/tools/idle.json"
	idle := llmtest.Call("idle", object{})
	w := newWorld(t, files{manifest: `{"version": 1, "description": "Do nothing."}`, ".alcove/tools/idle.wasm": string(wasitest.Idle)}, idle, finished)
	t.Setenv("ALCOVE_HOME", t.TempDir())
	c := w.open("all")
	c.say("Go")(transcript.Done)
	w.told(2, "there is no tool")

	trust := c.trustFile(manifest).Need()
	c.useTool("idle", object{}, "ok=true")
	w.model.Add(idle, idle.Before(func() { _ = c.begin("permissions.revoke", trust)(nil) }), finished)
	c.say("Go")(transcript.Done)
	w.told(4, "!there is no tool", "!Not done")
	w.told(5, "no longer trusted")
}

func TestStopReachesWhatACallByHandStarted(t *testing.T) {
	const manifest = ".alcove/tools/spin.json"
	w := newWorld(t, files{manifest: `{"version": 1, "description": "Never end."}`, ".alcove/tools/spin.wasm": string(wasitest.Spin)})
	t.Setenv("ALCOVE_HOME", t.TempDir())
	c, _ := w.openHooked("all", object{"on": "before-tool", "tools": []string{"write"}, "run": "echo > hooked; sleep 600"})
	c.trustFile(manifest)
	stop := func(wait func(any) error, want string) {
		t.Helper()
		var result calls.ToolResult
		c.do("cancel", nil, nil)
		c.must(wait(&result))
		wantText(t, result.Text, want)
	}
	busy, wait := c.hearing("status"), c.begin("tool", object{"name": "spin"})
	<-busy
	c.gives("state", nil, `"busy":true`)
	stop(wait, "stopped by the user")

	wait = c.begin("tool", object{"name": "write", "args": object{"path": "a.txt", "content": "a"}})
	for !exists(filepath.Join(w.dir, "hooked")) {
		time.Sleep(5 * time.Millisecond)
	}
	stop(wait, "Not done")
	w.holds("a.txt", absent)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// wantNoEndOfSecret looks for what a cut through the planted value would leave. A call's random id holds neither.
func (w *world) wantNoEndOfSecret() {
	w.t.Helper()
	w.wantNowhere(planted+"1", "conversations/")
	w.wantNowhere(planted+"9", "conversations/")
}
